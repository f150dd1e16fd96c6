import { asDrop, type Drop } from '../../scan/drop.js';
import type { Scan } from '../../scan/scan.js';
import { freshCases, type Rechecked, type RecheckedScan } from './subjects.js';

export function isDismissed({ result: { state, baseFails } }: Rechecked): boolean {
  return (state === 'cleared' || state === 'noise') && !baseFails;
}

const isProven = ({ result: { state } }: Rechecked) => state === 'confirmed' || state === 'broke';

/** Replaces the drops that the recheck settled with those that it proved. A drop that it left open stands. */
export function settled(scan: Scan, { groups, cases }: RecheckedScan): Scan {
  const all: Rechecked[] = [...groups, ...cases];
  const closed = new Set(
    all.flatMap((each) => (isProven(each) || isDismissed(each) || each.result.baseFails ? [each.flagged] : [])),
  );
  const proven = all
    .filter(isProven)
    .flatMap(({ result, test, group }) =>
      asDrop(scan.suite, test, { ...result, group }, freshCases(group.cases, result.fresh)),
    )
    .map((drop): Drop => ({ ...drop, rechecked: true }));
  return { ...scan, drops: [...proven, ...scan.drops.filter((drop) => !closed.has(drop))] };
}
