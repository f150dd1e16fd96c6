import { FEWEST_CASES } from '../../model/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { mannWhitney, signedRank } from '../../stats/rank-tests.js';
import { ascending, median, quantile } from '../../stats/summary.js';
import type { Estimate, Pair } from '../estimate.js';

/** Effort, compared by its medians. Rank tests give a p and no interval. */
export interface RankEstimate extends Estimate {
  readonly sorted: Pair<number[]>;
  readonly p: number | null;
  /** Negative when ours ranks lower. */
  readonly direction: number;
  readonly pairs?: number;
}

function estimateOf(
  sorted: RankEstimate['sorted'],
  { p, direction }: Pick<RankEstimate, 'p' | 'direction'>,
  underFloor: boolean,
  pairs?: number,
): RankEstimate {
  const ours = quantile(sorted.ours, 0.5);
  const theirs = quantile(sorted.theirs, 0.5);
  return { sorted, ours, theirs, change: ours - theirs, p, direction, underFloor, pairs };
}

/** The attempts at one case, by Mann-Whitney. */
export function rankAttempts(pairs: Pair<number[]>[]): RankEstimate {
  const ours = ascending(pairs.flatMap((pair) => pair.ours));
  const theirs = ascending(pairs.flatMap((pair) => pair.theirs));
  const test = mannWhitney(ours, theirs);
  return estimateOf({ ours, theirs }, test, test.lowestP >= ALPHA);
}

/** The medians of several cases, by signed rank. */
export function rankCases(pairs: Pair<number[]>[]): RankEstimate {
  const ours = pairs.map((pair) => median(pair.ours));
  const theirs = pairs.map((pair) => median(pair.theirs));
  const test = signedRank(ours.map((own, index) => own - (theirs[index] ?? 0)));
  const sorted = { ours: ascending(ours), theirs: ascending(theirs) };
  return estimateOf(sorted, test, test.nonZero < FEWEST_CASES, pairs.length);
}
