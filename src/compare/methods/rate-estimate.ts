import type { Sample } from '../../model/run.js';
import { counted, sumOf } from '../../model/tally.js';
import { type Advice, FEWEST_CASES, type Lift } from '../../report/types/report.js';
import { ALPHA, normalQuantile, Z_95 } from '../../stats/distributions.js';
import type { Interval } from '../../stats/intervals.js';
import { round3 } from '../../stats/summary.js';
import type { Estimate, Pair } from '../estimate.js';

/** The bar that more evidence should clear. Without a `minLift`, a drop is mirrored into a gain. */
export interface Goal {
  bar: number;
  mirrored: boolean;
  /** An effect word is wanted, which has floors of its own. */
  word: boolean;
}

/** What each of the methods for a cell's pass rate gives. */
export interface RateEstimate extends Estimate {
  readonly method: Lift['method'];
  readonly variant: Sample;
  readonly control: Sample;
  /** Rounded to 3 decimals, as gates and words take it. */
  readonly interval: Interval;
  readonly exactInterval: Interval;
  /** Only where cases were paired. */
  readonly paired?: Required<Pick<Lift, 'pairs'>> & Pick<Lift, 'discordant' | 'p'>;
  readonly zeroWidth?: boolean;
  /** Of its interval, where that is not 95%. */
  readonly level?: number;
  intervalAt(alpha: number): Interval;
  /** Whether even a fall from all passes to none would be called worse at this size. */
  couldShowDrop(alpha: number): boolean;
  /** How much more it would take to reach a goal. */
  sizeFor(goal: Goal): Advice;
}

export const MOST_ADVISED = 1000;

/** The lowest rounded bound that excludes 0. */
export const ABOVE_ZERO = 0.001;

export function rounded({ lo, hi }: Interval): Interval {
  return { lo: round3(lo), hi: round3(hi) };
}

export function zAt(alpha: number): number {
  return alpha === ALPHA ? Z_95 : normalQuantile(1 - alpha / 2);
}

/** A small sample flatters a rate, so half a pass and half a fail pull it towards the middle. */
export function shrunkRate(sample: Sample): number {
  return (sample.score + 0.5) / (counted(sample) + 1);
}

export function sideTotals(pairs: Pair<Sample>[]): Pick<RateEstimate, 'variant' | 'control'> {
  return { variant: sumOf(pairs.map(({ head }) => head)), control: sumOf(pairs.map(({ base }) => base)) };
}

/** The advice of a paired method, given how it finds the fewest cases within a range. */
export function adviseCases(
  pairs: Pair<Sample>[],
  change: number,
  { bar, mirrored }: Goal,
  search: (fewest: number, most: number) => number | null,
): Advice {
  const { length } = pairs;
  if ((mirrored ? -change : change) <= bar) return { casesNeeded: null };
  return { casesNeeded: search(Math.max(FEWEST_CASES, length + 1), Math.max(MOST_ADVISED, 10 * length)) };
}
