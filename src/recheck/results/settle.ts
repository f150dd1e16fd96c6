import type { Scan } from '../../scan/scan.js';
import { freshDrop, type Rechecked, type RecheckedScan } from './subjects.js';

export function isDismissed({ result: { state, baseFails } }: Rechecked): boolean {
  return (state === 'cleared' || state === 'noise') && !baseFails;
}

const isProven = ({ result: { state } }: Rechecked) => state === 'confirmed' || state === 'broke';

/** The scan, with what the recheck proved in place of what it settled. A regression that it left open stands. */
export function settled(scan: Scan, { groups, cases }: RecheckedScan): Scan {
  const all: Rechecked[] = [...groups, ...cases];
  const closed = new Set(
    all.flatMap((each) => (isProven(each) || isDismissed(each) || each.result.baseFails ? [each.flagged] : [])),
  );
  const proven = all.filter(isProven).flatMap((each) => freshDrop(scan, each));
  return { ...scan, drops: [...proven, ...scan.drops.filter((drop) => !closed.has(drop))] };
}
