import { METRICS, type Metric } from '../model/run.js';
import type { Effort, Efforts, EffortVerdict } from '../report/types/report.js';
import { ALPHA } from '../stats/distributions.js';
import { ascending, median, quantile, round3 } from '../stats/summary.js';
import { compare, effortValues, type Pair, valuesIn } from './estimate.js';
import { type RankEstimate, rankAttempts, rankCases } from './methods/ranks.js';
import type { Pairing, Side } from './versus.js';

const FEWEST_TO_SEPARATE = 3;

function quartiles(sorted: number[]): Effort {
  return { median: quantile(sorted, 0.5), q1: quantile(sorted, 0.25), q3: quantile(sorted, 0.75) };
}

function verdictOf({ hasTooFewResults, p, direction }: RankEstimate): EffortVerdict {
  if (hasTooFewResults || p === null) return 'insufficient';
  if (p >= ALPHA) return 'noise';
  return direction < 0 ? 'fewer' : 'more';
}

function areSeparated({ head, base }: Pair<number[]>): boolean {
  if (Math.min(head.length, base.length) < FEWEST_TO_SEPARATE) return false;
  return quantile(head, 1) < quantile(base, 0) || quantile(base, 1) < quantile(head, 0);
}

export function compareEffort({ cases, byCase }: Pairing, metric: Metric): Effort | undefined {
  const estimate = compare(cases, effortValues(metric), byCase ? rankCases : rankAttempts);
  if (!estimate) return undefined;
  const { sorted, pairs, p } = estimate;
  const [own, control] = [quartiles(sorted.head), quartiles(sorted.base)];
  return {
    ...own,
    controlMedian: control.median,
    controlQ1: control.q1,
    controlQ3: control.q3,
    pairs,
    p: p === null ? null : round3(p),
    verdict: verdictOf(estimate),
    separated: areSeparated(sorted),
  };
}

/** A family is measured by its cases' medians. */
function ownEffort(cases: Side, metric: Metric, family: boolean): Effort | undefined {
  const byCase = valuesIn(cases.values(), effortValues(metric));
  return byCase.length > 0 ? quartiles(ascending(family ? byCase.map(median) : byCase.flat())) : undefined;
}

/** A cell's effort, beside its control's if it has one. A metric with an empty side is left out. */
export function effortsOf(cases: Side, beside: Pairing | undefined, family: boolean): Efforts {
  const efforts: Efforts = {};
  for (const metric of METRICS) {
    const effort = beside ? compareEffort(beside, metric) : ownEffort(cases, metric, family);
    if (effort) efforts[metric] = effort;
  }
  return efforts;
}
