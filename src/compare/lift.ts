import type { LiftState } from '../model/recheck.js';
import type { Sample } from '../model/run.js';
import { counted, passesOf } from '../model/tally.js';
import { type Difference, type Effect, FEWEST_ATTEMPTS, type Lift } from '../report/types/report.js';
import { NEGLIGIBLE, round3 } from '../stats/summary.js';
import type { Estimate, Method } from './estimate.js';
import { areSingleAttempts, newcombeByCase } from './methods/newcombe-paired.js';
import { newcombeWilson } from './methods/newcombe-wilson.js';
import { ABOVE_ZERO, type RateEstimate } from './methods/rate-estimate.js';
import { tCases } from './methods/t-cases.js';

/** Below this many attempts a side, a word is wrong somewhat more often than 1 time in 20. */
const SMALL_SAMPLE = 10;

/** The method that the design calls for. */
export function liftMethod(byCase: boolean, strict = false): Method<Sample, RateEstimate> {
  return (pairs) => {
    if (!byCase) return newcombeWilson(pairs);
    return areSingleAttempts(pairs) ? newcombeByCase(pairs) : tCases(pairs, strict);
  };
}

export function fewestCounted({ variant, control }: RateEstimate): number {
  return Math.min(counted(variant), counted(control));
}

/** Null where the two sides are level. */
export function effectOf({ hasTooFewResults, change, interval }: Estimate): Effect | null {
  if (hasTooFewResults) return "can't tell yet";
  if (Math.abs(change) < NEGLIGIBLE) return null;
  if (interval && interval.lo > 0) return 'helped';
  return interval && interval.hi < 0 ? 'made it worse' : "can't tell yet";
}

export function differenceOf({ base, head, change, interval }: Estimate, effect: Effect | null): Difference {
  return { before: base, after: head, change, lo: interval?.lo ?? null, hi: interval?.hi ?? null, effect };
}

/** An estimate as the report gives it. `size` is how many cases either side has. */
export function liftOf(estimate: RateEstimate, vs: string, size: number, decisive = estimate): Lift {
  const { variant, control, method, interval, paired } = estimate;
  const effect = effectOf(estimate);
  const decided = differenceOf(decisive, effectOf(decisive));
  const caveats: Lift['caveats'] = [];
  if ((effect === 'helped' || effect === 'made it worse') && fewestCounted(estimate) < SMALL_SAMPLE && !decisive.level)
    caveats.push('small-sample');
  if (estimate.zeroWidth && !decisive.level) caveats.push('zero-width');
  if (decisive.method === 'newcombe-wilson' && decisive.paired) caveats.push('these-cases-only');
  return {
    vs,
    before: passesOf(control),
    after: passesOf(variant),
    estimate: { ...differenceOf(estimate, effect), change: round3(estimate.change), ...interval },
    method,
    pairs: paired?.pairs,
    unpaired: paired && size - paired.pairs,
    discordant: paired?.discordant,
    p: paired?.p,
    caveats,
    answer: { ...decided, ...decisive.exactInterval, by: 'cell', level: decisive.level },
  };
}

/** Adds what it would take to settle a lift that missed its `minLift`, or earned no word. */
export function withAdvice(lift: Lift, estimate: RateEstimate): Lift {
  const { minLift, missedMinLift } = lift;
  const { effect, change } = lift.estimate;
  if (!missedMinLift && effect !== "can't tell yet") return lift;
  const word = minLift === undefined;
  return { ...lift, ...estimate.sizeFor({ bar: minLift ?? ABOVE_ZERO, mirrored: word && change < 0, word }) };
}

/**
 * Under a recheck, a lift of fewer than four attempts a side is not yet proven, whatever its interval.
 * Nor is one that clears its bar only by rounding, as 4 of 5 against 1 of 5 does: that alone would pass 1 useless variant in 40.
 */
export function stateOf(estimate: RateEstimate, bar: number): LiftState {
  const { lo, hi } = estimate.exactInterval;
  if (lo >= bar - NEGLIGIBLE && fewestCounted(estimate) >= FEWEST_ATTEMPTS) return 'proven';
  return hi < bar ? 'short' : 'open';
}
