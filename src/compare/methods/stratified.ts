import type { Sample } from '../../model/run.js';
import { counted, type Passes } from '../../model/tally.js';
import { type Effect, FEWEST_ATTEMPTS } from '../../report/types/report.js';
import { ALPHA } from '../../stats/distributions.js';
import {
  type AlikeStrata,
  type ExactTest,
  exactTest,
  groupAlike,
  isAtMost,
  type Stratum,
  stratifiedLift,
  weightOf,
} from '../../stats/exact-test.js';
import type { Interval } from '../../stats/intervals.js';
import { NEGLIGIBLE, sum } from '../../stats/summary.js';
import type { Estimate, Pair } from '../estimate.js';

/** A pass rate over cases from any number of cells. Each case weighs by its attempts. */
export interface StratifiedEstimate extends Estimate {
  readonly interval: Interval;
  readonly variant: Passes;
  readonly control: Passes;
  readonly p: number;
  readonly effect: Effect | null;
}

/** The word follows p, since a bound may be exactly 0. */
function wordFor(change: number, { p, pUp }: ExactTest): Effect | null {
  if (isAtMost(p, ALPHA / 2)) return 'made it worse';
  if (isAtMost(pUp, ALPHA / 2)) return 'helped';
  return Math.abs(change) < NEGLIGIBLE ? null : "can't tell yet";
}

/** `test` may be given, where the scan has run it already. */
export function stratified(kinds: readonly AlikeStrata[], test = exactTest(kinds)): StratifiedEstimate {
  const { lift, lo, hi } = stratifiedLift(kinds, test);
  const over = (countOf: (stratum: Stratum) => number) => sum(kinds, (kind) => kind.copies * countOf(kind));
  const variant = { pass: over(({ a }) => a), counted: over(({ n }) => n) };
  const control = { pass: over(({ c }) => c), counted: over(({ m }) => m) };
  const base = sum(kinds, (kind) => (kind.copies * weightOf(kind) * kind.c) / kind.m) / over(weightOf);
  const hasTooFewResults = Math.min(variant.counted, control.counted) < FEWEST_ATTEMPTS;
  return {
    variant,
    control,
    head: base + lift,
    base,
    change: lift,
    interval: { lo, hi },
    hasTooFewResults,
    p: test.p,
    effect: hasTooFewResults ? "can't tell yet" : wordFor(lift, test),
  };
}

export function stratumOf({ head, base }: Pair<Sample>): Stratum {
  return { a: head.pass, n: counted(head), c: base.pass, m: counted(base) };
}

export function stratifiedOver(pairs: Pair<Sample>[]): StratifiedEstimate {
  return stratified(groupAlike(pairs.map(stratumOf)));
}
