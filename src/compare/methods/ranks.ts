import { FEWEST_CASES } from '../../report/types/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { mannWhitney, signedRank } from '../../stats/rank-tests.js';
import { ascending, median, quantile } from '../../stats/summary.js';
import type { Estimate, Pair } from '../estimate.js';

/** Effort, compared by its medians. Rank tests give a p and no interval. */
export interface RankEstimate extends Estimate {
  readonly sorted: Pair<number[]>;
  readonly p: number | null;
  /** Negative when the head ranks lower. */
  readonly direction: number;
  readonly pairs?: number;
}

function estimateOf(
  sorted: RankEstimate['sorted'],
  { p, direction }: Pick<RankEstimate, 'p' | 'direction'>,
  hasTooFewResults: boolean,
  pairs?: number,
): RankEstimate {
  const head = quantile(sorted.head, 0.5);
  const base = quantile(sorted.base, 0.5);
  return { sorted, head, base, change: head - base, p, direction, hasTooFewResults, pairs };
}

/** The attempts at one case, by Mann-Whitney. */
export function rankAttempts(pairs: Pair<number[]>[]): RankEstimate {
  const head = ascending(pairs.flatMap((pair) => pair.head));
  const base = ascending(pairs.flatMap((pair) => pair.base));
  const test = mannWhitney(head, base);
  return estimateOf({ head, base }, test, test.lowestP >= ALPHA);
}

/** The medians of several cases, by signed rank. */
export function rankCases(pairs: Pair<number[]>[]): RankEstimate {
  const head = pairs.map((pair) => median(pair.head));
  const base = pairs.map((pair) => median(pair.base));
  const test = signedRank(head.map((own, index) => own - (base[index] ?? 0)));
  const sorted = { head: ascending(head), base: ascending(base) };
  return estimateOf(sorted, test, test.nonZero < FEWEST_CASES, pairs.length);
}
