import type { Metric, Sample } from '../model/run.js';
import { counted, ran } from '../model/tally.js';
import type { Measure } from './estimate.js';

export const passRate: Measure<Sample> = (tally) => (counted(tally) > 0 ? tally : undefined);

/** A check's results. A score that is only ever 0 or 1 is a check too, which passes at `good`. */
export function checkRate(label: string, good = 1): Measure<Sample> {
  return ({ checks, scores }) => {
    const check = checks?.get(label);
    const values = check ? undefined : scores?.get(label)?.values;
    if (!values) return check;
    const pass = values.filter((value) => value === good).length;
    return { pass, fail: values.length - pass, score: pass };
  };
}

export function scoreValues(name: string): Measure<number[]> {
  return ({ scores }) => scores?.get(name)?.values;
}

export function effortValues(metric: Metric): Measure<number[]> {
  return (tally) => (tally[metric].length > 0 ? tally[metric] : undefined);
}

/** Here an attempt passes by having no error. */
export const noErrorRate: Measure<Sample> = (tally) =>
  ran(tally) > 0 ? { pass: counted(tally), fail: tally.error, score: counted(tally) } : undefined;
