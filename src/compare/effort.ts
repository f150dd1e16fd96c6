import { type Cell, METRICS, type Metric } from '../model/run.js';
import { type Effort, type Efforts, type EffortVerdict, FEWEST_CASES } from '../report/types/report.js';
import { ALPHA } from '../stats/distributions.js';
import { mannWhitney, signedRank } from '../stats/rank-tests.js';
import { ascending, median, quantile, round3 } from '../stats/summary.js';
import { effortValues, type Pair, valuesIn, valuesOf } from './estimate.js';
import type { MeasuredCell } from './measured-cell.js';
import type { Versus } from './versus.js';

const FEWEST_TO_SEPARATE = 3;

function quartiles(sorted: number[]): Effort {
  return { median: quantile(sorted, 0.5), q1: quantile(sorted, 0.25), q3: quantile(sorted, 0.75) };
}

/** The attempts at one case, by Mann-Whitney. */
function rankAttempts(pairs: Pair<number[]>[]) {
  const head = ascending(pairs.flatMap((pair) => pair.head));
  const base = ascending(pairs.flatMap((pair) => pair.base));
  const test = mannWhitney(head, base);
  return { ...test, head, base, hasTooFewResults: test.lowestP >= ALPHA };
}

/** The medians of several cases, by signed rank. */
function rankCases(pairs: Pair<number[]>[]) {
  const medians = pairs.map(({ head, base }) => ({ head: median(head), base: median(base) }));
  const test = signedRank(medians.map(({ head, base }) => head - base));
  const sorted = (side: 'head' | 'base') => ascending(medians.map((pair) => pair[side]));
  return { ...test, head: sorted('head'), base: sorted('base'), hasTooFewResults: test.nonZero < FEWEST_CASES };
}

function verdictOf({
  hasTooFewResults,
  p,
  direction,
}: ReturnType<typeof rankAttempts | typeof rankCases>): EffortVerdict {
  if (hasTooFewResults || p === null) return 'insufficient';
  if (p >= ALPHA) return 'noise';
  return direction < 0 ? 'fewer' : 'more';
}

function areSeparated({ head, base }: Pair<number[]>): boolean {
  if (Math.min(head.length, base.length) < FEWEST_TO_SEPARATE) return false;
  return quantile(head, 1) < quantile(base, 0) || quantile(base, 1) < quantile(head, 0);
}

export function compareEffort({ cases, byCase }: Versus, metric: Metric): Effort | undefined {
  const pairs = valuesOf(cases, effortValues(metric));
  if (pairs.length === 0) return undefined;
  const ranked = byCase ? rankCases(pairs) : rankAttempts(pairs);
  return {
    ...quartiles(ranked.head),
    controlMedian: quantile(ranked.base, 0.5),
    pairs: byCase ? pairs.length : undefined,
    p: ranked.p === null ? null : round3(ranked.p),
    verdict: verdictOf(ranked),
    separated: areSeparated(ranked),
  };
}

/** A family is measured by its cases' medians. */
function ownEffort({ cases }: Cell, metric: Metric, family: boolean): Effort | undefined {
  const byCase = valuesIn(cases.values(), effortValues(metric));
  return byCase.length > 0 ? quartiles(ascending(family ? byCase.map(median) : byCase.flat())) : undefined;
}

/** A cell's effort, beside its control's if it has one. A metric with an empty side is left out. */
export function effortsOf({ cell, beside, family }: MeasuredCell): Efforts {
  const efforts: Efforts = {};
  for (const metric of METRICS) {
    const effort = beside ? compareEffort(beside, metric) : ownEffort(cell, metric, family);
    if (effort) efforts[metric] = effort;
  }
  return efforts;
}
