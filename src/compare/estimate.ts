import { isPresent } from '../model/collections.js';
import type { CaseTally } from '../model/run.js';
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
  readonly underFloor: boolean;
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
