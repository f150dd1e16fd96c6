import type { RateEstimate } from '../compare/methods/rate-estimate.js';
import type { Lift } from '../model/report.js';
import { ALPHA } from '../stats/distributions.js';
import type { MeasuredEval } from './measure.js';

/** How many chances `failOnWorse` has to turn this run red. */
export function countComparisons(evals: MeasuredEval[]): number {
  return evals
    .flatMap(({ cells }) => cells.filter(({ sourced }) => sourced?.rule.failOnWorse))
    .flatMap(({ lift, sinceBase }) => [lift?.estimate, sinceBase?.estimate])
    .filter(Boolean).length;
}

/** Applies `failOnWorse` to one comparison, and notes on its lift why the rule held back. */
export function isConfidentlyWorse(lift: Lift, estimate: RateEstimate, comparisons: number): boolean {
  const alpha = ALPHA / comparisons;
  if (!estimate.couldShowDrop(alpha)) lift.caveats.push('too-few-for-fail-on-worse');
  if (lift.effect !== 'made it worse') return false;
  lift.widenedHi = estimate.intervalAt(alpha).hi;
  if (lift.widenedHi >= 0) lift.caveats.push('worse-not-after-widening');
  return lift.widenedHi < 0;
}
