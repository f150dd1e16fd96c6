// Results with no run id and no start time can be told from an earlier call's only by their bytes.

import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { talliesByCellCase } from '../../model/cells.js';
import type { CaseTally, Run } from '../../model/run.js';

/** Files are called a replay once the odds against their being alike by chance reach this. */
const ODDS = 1000;
/** So many different durations do not all recur by chance. */
const DISTINCT_TIMES = 5;

function digestOf(paths: string[]): string {
  const digest = createHash('sha256');
  for (const path of paths) if (statSync(path, { throwIfNoEntry: false })?.isFile()) digest.update(readFileSync(path));
  return digest.digest('hex');
}

/** The orders in which a case's passes and fails could have come. */
function ordersOf({ pass, fail }: CaseTally): number {
  let orders = 1;
  for (let taken = 1; taken <= fail; taken++) orders *= (pass + taken) / taken;
  return orders;
}

export class ReplayDetector {
  private readonly copies = new Map<string, number>();

  constructor(firstRunFiles: string[]) {
    this.copies.set(digestOf(firstRunFiles), 1);
  }

  /** Cases that always pass or always fail give the same bytes honestly, so sameness alone proves nothing. */
  isReplay(files: string[], run: Run): boolean {
    const digest = digestOf(files);
    const earlier = this.copies.get(digest) ?? 0;
    this.copies.set(digest, earlier + 1);
    if (earlier === 0) return false;
    const tallies = [...talliesByCellCase(run).values()];
    const orders = tallies.reduce((product, tally) => product * ordersOf(tally), 1);
    return orders ** earlier >= ODDS || new Set(tallies.flatMap(({ time }) => time)).size >= DISTINCT_TIMES;
  }
}
