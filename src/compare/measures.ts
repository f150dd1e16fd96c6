import type { Metric, Sample } from '../model/run.js';
import { counted } from '../model/tally.js';
import type { Measure } from './estimate.js';

export const passRate: Measure<Sample> = (tally) => (counted(tally) > 0 ? tally : undefined);

export function checkRate(label: string): Measure<Sample> {
  return ({ checks }) => checks?.get(label);
}

export function effortValues(metric: Metric): Measure<number[]> {
  return ({ [metric]: values }) => (values.length > 0 ? values : undefined);
}
