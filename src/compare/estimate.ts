import { isPresent } from '../model/collections.js';
import type { CaseTally, Metric, Sample } from '../model/run.js';
import { counted, ran } from '../model/tally.js';
import type { Interval } from '../stats/intervals.js';

/** One case, or one measure of it, on both sides of a comparison. Between arms, the variant is the head and its control the base. */
export interface Pair<Value> {
  head: Value;
  base: Value;
}

/** How a measure differs between two sides. */
export interface Estimate {
  readonly head: number;
  readonly base: number;
  /** The head less the base. */
  readonly change: number;
  /** At 95%. Absent where the method, or this little data, gives none. */
  readonly interval?: Interval;
  /** There are too few results for an effect word. */
  readonly hasTooFewResults: boolean;
}

/** What is read from a case. Undefined where the case has nothing to compare. */
export type Measure<Value> = (tally: CaseTally) => Value | undefined;

/** How paired values become an estimate. It is given at least one pair. */
export type Method<Value, Result extends Estimate> = (pairs: Pair<Value>[]) => Result;

export function valuesOf<Value>(cases: readonly Pair<CaseTally>[], measure: Measure<Value>): Pair<Value>[] {
  return cases
    .map(({ head, base }) => ({ head: measure(head), base: measure(base) }))
    .filter((pair): pair is Pair<Value> => pair.head !== undefined && pair.base !== undefined);
}

/** The same for one side alone. */
export function valuesIn<Value>(cases: Iterable<CaseTally>, measure: Measure<Value>): Value[] {
  return Array.from(cases, (tally) => measure(tally)).filter(isPresent);
}

/** The one comparison, whether the cases are a cell's, a slice's or a suite's. */
export function compare<Value, Result extends Estimate>(
  cases: readonly Pair<CaseTally>[],
  measure: Measure<Value>,
  method: Method<Value, Result>,
): Result | undefined {
  const pairs = valuesOf(cases, measure);
  return pairs.length > 0 ? method(pairs) : undefined;
}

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
