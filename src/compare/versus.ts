import type { CaseTally, Cell, Eval, Sample } from '../model/run.js';
import { counted, sumOf } from '../model/tally.js';
import { clamped, tInterval, wilson } from '../stats/intervals.js';
import { spread } from '../stats/summary.js';
import { compare, type Measure, type Method, type Pair, passRate, valuesOf } from './estimate.js';
import { liftMethod } from './lift.js';
import { afterSeveralLooks, cautiousLift } from './methods/cautious.js';
import type { RateEstimate } from './methods/rate-estimate.js';

/** A cell's cases, or some of them, by key. */
type Side = ReadonlyMap<string, CaseTally>;

/** Those of the head's cases that the base has too. */
export function pairsWith(heads: Iterable<CaseTally>, other: Side): Pair<CaseTally>[] {
  return [...heads].flatMap((head) => {
    const base = other.get(head.case.key);
    return base ? { head, base } : [];
  });
}

/** A family is an eval with several cases. */
export function isFamily({ declaredCases, cells }: Eval): boolean {
  const keys = new Set([...cells.values()].flatMap(({ cases }) => [...cases.keys()]));
  return keys.size > 1 || declaredCases > 1;
}

/** A cell set against another: its control, or itself in another run. */
export interface Versus {
  other: Cell;
  /** The cases that both sides have. */
  cases: Pair<CaseTally>[];
  /** The number of distinct cases on either side. */
  size: number;
  /** The unit of comparison is the case and not the attempt, because attempts at one case are correlated. */
  byCase: boolean;
  /** Absent where the two have nothing counted to compare. */
  estimate?: RateEstimate;
  /** What `minLift` and the effect word go by. It is `estimate`, unless that cannot be trusted. */
  decisive?: RateEstimate;
}

/** A cautious interval decides where attempts were added after a look, or the usual one has no width. The floors for a word stay. */
export function estimatesOf(
  cases: Pair<CaseTally>[],
  measure: Measure<Sample>,
  method: Method<Sample, RateEstimate>,
  hasAddedAttempts = false,
): Pick<Versus, 'estimate' | 'decisive'> {
  const estimate = compare(cases, measure, method);
  if (!estimate || !(hasAddedAttempts || estimate.zeroWidth)) return { estimate, decisive: estimate };
  const cautious = (hasAddedAttempts ? afterSeveralLooks : cautiousLift)(valuesOf(cases, measure));
  return { estimate, decisive: { ...cautious, hasTooFewResults: estimate.hasTooFewResults } };
}

export function versus(cell: Cell, other: Cell, family: boolean, strict = false): Versus {
  const cases = pairsWith(cell.cases.values(), other.cases);
  const size = cell.cases.size + other.cases.size - cases.length;
  const byCase = family || size > 1;
  return { cases, size, byCase, other, ...estimatesOf(cases, passRate, liftMethod(byCase, strict)) };
}

export function countedCases(side: Side): CaseTally[] {
  return [...side.values()].filter((sample) => counted(sample) > 0);
}

/** `cases` are those that counted something. */
export function rateOf(cases: Sample[], family: boolean): { rate: number | null; rateLo: number; rateHi: number } {
  const total = sumOf(cases);
  if (cases.length === 0) return { rate: null, rateLo: 0, rateHi: 1 };
  // Repeats of one case are not independent, so a family with repeats takes its spread from its cases.
  const rates = spread(cases.map((sample) => sample.score / counted(sample)));
  const interval = family && counted(total) > cases.length ? tInterval(rates) : wilson(total.score, counted(total));
  const { lo, hi } = clamped(interval.lo, interval.hi, 0);
  return { rate: rates.mean, rateLo: lo, rateHi: hi };
}
