// The interval for a lift that the usual one cannot be trusted with: a t interval of no width, or attempts that were added after a look.

import type { Sample } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { FEWEST_CASES } from '../../report/types/report.js';
import type { Pair } from '../estimate.js';
import { areSingleAttempts, newcombeByCase } from './newcombe-paired.js';
import { newcombeWilson } from './newcombe-wilson.js';
import { type RateEstimate, sideTotals } from './rate-estimate.js';
import { tCases } from './t-cases.js';

/** Gives both sides of a case the weight of the smaller, so that errors on hard cases cannot flatter the sums. */
function balanced({ head, base }: Pair<Sample>): Pair<Sample> {
  const attempts = Math.min(counted(head), counted(base));
  const scaled = (side: Sample): Sample => {
    const share = attempts / counted(side);
    return { pass: share * side.pass, fail: share * side.fail, score: share * side.score };
  };
  return { head: scaled(head), base: scaled(base) };
}

/** Under six cases a t interval could prove almost nothing. Newcombe's on the summed attempts speaks only of these cases. */
export function cautiousLift(pairs: Pair<Sample>[]): RateEstimate {
  if (pairs.length === 1) return newcombeWilson(pairs);
  if (areSingleAttempts(pairs)) return newcombeByCase(pairs);
  if (pairs.length >= FEWEST_CASES) return tCases(pairs, true);
  return { ...newcombeWilson(pairs.map(balanced)), ...sideTotals(pairs), paired: { pairs: pairs.length, p: null } };
}

/** Looking again and again at a 95% interval would pass a useless variant up to 1 time in 5, so later looks take 99%. */
export const LATER_ALPHA = 0.01;

export function afterSeveralLooks(pairs: Pair<Sample>[]): RateEstimate {
  const estimate = cautiousLift(pairs);
  const interval = estimate.intervalAt(LATER_ALPHA);
  return { ...estimate, interval, exactInterval: interval, level: 1 - LATER_ALPHA };
}
