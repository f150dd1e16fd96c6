// How many attempts a case it takes to prove a lift.

import type { Sample } from '../model/run.js';
import { counted } from '../model/tally.js';
import { FEWEST_ATTEMPTS, FEWEST_CASES } from '../report/types/report.js';
import { normalQuantile, tQuantile } from '../stats/distributions.js';
import { mean, spread } from '../stats/summary.js';
import type { Pair } from './estimate.js';
import { cautiousLift } from './methods/cautious.js';
import { MOST_ADVISED, type RateEstimate, shrunkRate } from './methods/rate-estimate.js';

export interface Proof {
  bar: number;
  /** The interval is two-sided at this level. */
  alpha: number;
  /** The chance of success that is wanted. */
  power: number;
  /** The interval is a t interval over the cases. */
  byCases: boolean;
  /** The pool that these cases are part of. Its lift is a better guess at theirs than their own few attempts. */
  pool?: RateEstimate;
}

export interface Sizing {
  /** Attempts at each case, in each arm. */
  repeats: number;
  /** The true lift that this assumes. */
  lift: number;
}

/** The variance of a case's difference in two parts: `within` falls with more attempts, and `between` only with more cases. */
function variancesOf(pairs: Pair<Sample>[], { variant, control }: RateEstimate): { within: number; between: number } {
  const ofRate = (rate: number) => rate * (1 - rate);
  const repeats = mean(pairs.map(({ head, base }) => Math.min(counted(head), counted(base))));
  // One attempt a case cannot tell the parts apart, and under six cases the attempts are summed.
  if (repeats < 2 || pairs.length < FEWEST_CASES)
    return { within: ofRate(shrunkRate(variant)) + ofRate(shrunkRate(control)), between: 0 };
  const rateOf = (side: Sample) => side.score / counted(side);
  const within =
    (mean(pairs.map(({ head, base }) => ofRate(rateOf(head)) + ofRate(rateOf(base)))) * repeats) / (repeats - 1);
  const { deviation } = spread(pairs.map(({ head, base }) => rateOf(head) - rateOf(base)));
  return { within, between: Math.max(0, deviation ** 2 - within / repeats) };
}

/**
 * Assumes the observed lift, shrunk a little. Where that is not clearly above the bar, it assumes the upper end of the 80% interval.
 * Undefined where no number of attempts up to the most advised would do.
 */
export function attemptsToProve(
  pairs: Pair<Sample>[],
  { bar, alpha, power, byCases, pool }: Proof,
): Sizing | undefined {
  const estimate = cautiousLift(pairs);
  const { within, between } = variancesOf(pairs, pool ?? estimate);
  const { length } = pairs;
  const now = Math.max(...pairs.map(({ head }) => counted(head)));
  const margin =
    (byCases ? tQuantile(1 - alpha / 2, length - 1) : normalQuantile(1 - alpha / 2)) + normalQuantile(power);
  const sizeFor = (lift: number): Sizing[] => {
    const room = (length * (lift - bar) ** 2) / margin ** 2 - between;
    // Near 0% and 100% the normal curve is too hopeful: Wilson's interval takes z² more attempts than it does.
    const byNormal = Math.ceil(within / room + normalQuantile(1 - alpha / 2) ** 2 / length);
    const repeats = Math.max(byNormal, now + 1, Math.ceil(FEWEST_ATTEMPTS / length));
    const isWithinReach = (repeats - now) * length <= Math.max(MOST_ADVISED, 10 * now * length);
    return lift > bar && room > 0 && isWithinReach ? [{ repeats, lift }] : [];
  };
  const likely = ({ variant, control }: RateEstimate) => sizeFor(shrunkRate(variant) - shrunkRate(control));
  return [...(pool ? likely(pool) : []), ...likely(estimate), ...sizeFor(estimate.intervalAt(HOPE_ALPHA).hi)][0];
}

/** There is hope for a lift while the upper end of its 80% interval is well above the bar. */
export const HOPE_ALPHA = 0.2;
