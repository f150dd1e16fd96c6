import { FEWEST_CASES } from '../../model/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { mannWhitney, signedRank } from '../../stats/rank-tests.js';
import { ascending, median, quantile } from '../../stats/summary.js';
import type { Estimate, Pair } from '../estimate.js';

/** Effort, compared by its medians. Rank tests give a p and no interval. */
export interface RankEstimate extends Estimate {
  readonly sorted: Pair<ArrayLike<number>>;
  readonly p: number | null;
  /** Negative when ours ranks lower. */
  readonly direction: number;
  readonly pairs?: number;
}

function medians(sorted: Pair<ArrayLike<number>>) {
  const [ours, theirs] = [quantile(sorted.ours, 0.5), quantile(sorted.theirs, 0.5)];
  return { sorted, ours, theirs, change: ours - theirs };
}

/** The attempts at one case, by Mann-Whitney. */
export function rankAttempts(pairs: Pair<number[]>[]): RankEstimate {
  const ours = ascending(pairs.flatMap((pair) => pair.ours));
  const theirs = ascending(pairs.flatMap((pair) => pair.theirs));
  const { p, lowestP, direction } = mannWhitney(ours, theirs);
  return { ...medians({ ours, theirs }), p, direction, underFloor: lowestP >= ALPHA };
}

/** The medians of several cases, by signed rank. */
export function rankCases(pairs: Pair<number[]>[]): RankEstimate {
  const ours = pairs.map((pair) => median(pair.ours));
  const theirs = pairs.map((pair) => median(pair.theirs));
  const { p, nonZero, direction } = signedRank(ours.map((value, index) => value - (theirs[index] ?? 0)));
  const sorted = { ours: ascending(ours), theirs: ascending(theirs) };
  return { ...medians(sorted), p, direction, pairs: pairs.length, underFloor: nonZero < FEWEST_CASES };
}
