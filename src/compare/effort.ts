import { type Effort, type Efforts, type EffortVerdict, FEWEST_CASES } from '../model/report.js';
import { type CaseTally, METRICS, type Metric } from '../model/run.js';
import { ALPHA } from '../stats/distributions.js';
import { mannWhitney, signedRank } from '../stats/rank-tests.js';
import { ascending, median, quantile, round3 } from '../stats/summary.js';

type Cases = ReadonlyMap<string, CaseTally>;

const FEWEST_TO_SEPARATE = 3;

/** A family is measured by its cases' medians, since attempts at one case resemble each other. */
function sampleOf(cases: Cases, metric: Metric, byCase: boolean): ArrayLike<number> {
  const sample: number[] = [];
  for (const { [metric]: values } of cases.values()) {
    if (!byCase) for (const value of values) sample.push(value);
    else if (values.length > 0) sample.push(median(values));
  }
  return ascending(sample);
}

function quartiles(sorted: ArrayLike<number>): Effort {
  return { median: quantile(sorted, 0.5), q1: quantile(sorted, 0.25), q3: quantile(sorted, 0.75) };
}

function verdictOf(sufficient: boolean, p: number | null, direction: number): EffortVerdict {
  if (!sufficient || p === null) return 'insufficient';
  if (p >= ALPHA) return 'noise';
  return direction < 0 ? 'fewer' : 'more';
}

function areSeparated(first: ArrayLike<number>, second: ArrayLike<number>): boolean {
  if (Math.min(first.length, second.length) < FEWEST_TO_SEPARATE) return false;
  return quantile(first, 1) < quantile(second, 0) || quantile(second, 1) < quantile(first, 0);
}

function sideBySide(ours: ArrayLike<number>, theirs: ArrayLike<number>, test: Partial<Effort>): Effort {
  const control = quartiles(theirs);
  const beside = { controlMedian: control.median, controlQ1: control.q1, controlQ3: control.q3 };
  return Object.assign(quartiles(ours), beside, test, { separated: areSeparated(ours, theirs) });
}

function compareAttempts(variant: Cases, control: Cases, metric: Metric): Effort | undefined {
  const [ours, theirs] = [sampleOf(variant, metric, false), sampleOf(control, metric, false)];
  if (ours.length === 0 || theirs.length === 0) return undefined;
  const { p, lowestP, direction } = mannWhitney(ours, theirs);
  return sideBySide(ours, theirs, { p: round3(p), verdict: verdictOf(lowestP < ALPHA, p, direction) });
}

function compareCases(variant: Cases, control: Cases, metric: Metric): Effort | undefined {
  const ours: number[] = [];
  const theirs: number[] = [];
  variant.forEach((tally, caseKey) => {
    const other = control.get(caseKey)?.[metric];
    if (!other?.length || tally[metric].length === 0) return;
    ours.push(median(tally[metric]));
    theirs.push(median(other));
  });
  if (ours.length === 0) return undefined;
  const { p, nonZero, direction } = signedRank(ours.map((value, index) => value - (theirs[index] ?? 0)));
  return sideBySide(ascending(ours), ascending(theirs), {
    pairs: ours.length,
    p: p === null ? null : round3(p),
    verdict: verdictOf(nonZero >= FEWEST_CASES, p, direction),
  });
}

export function compareEffort(variant: Cases, control: Cases, metric: Metric, byCase: boolean): Effort | undefined {
  return (byCase ? compareCases : compareAttempts)(variant, control, metric);
}

function ownEffort(cases: Cases, metric: Metric, byCase: boolean): Effort | undefined {
  const sorted = sampleOf(cases, metric, byCase);
  return sorted.length > 0 ? quartiles(sorted) : undefined;
}

/** A cell's effort, beside its control's if it has one. A metric with an empty side is left out. */
export function effortsOf(cases: Cases, control: Cases | undefined, byCase: boolean): Efforts {
  const efforts: Efforts = {};
  for (const metric of METRICS.filter((name) => name !== 'cost')) {
    const effort = control ? compareEffort(cases, control, metric, byCase) : ownEffort(cases, metric, byCase);
    if (effort) efforts[metric] = effort;
  }
  return efforts;
}
