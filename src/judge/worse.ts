import { type Contrast, fewestCounted, intervalOf } from '../compare/contrast.js';
import { FEWEST_ATTEMPTS, FEWEST_CASES, type Lift } from '../model/report.js';
import { counted } from '../model/tally.js';
import { ALPHA } from '../stats/distributions.js';
import type { MeasuredEval } from './measure.js';

/** How many chances `failOnWorse` has to turn this run red. */
export function countComparisons(evals: MeasuredEval[]): number {
  return evals
    .flatMap(({ cells }) => cells.filter(({ sourced }) => sourced?.rule.failOnWorse))
    .flatMap(({ lift, sinceBase }) => [lift?.contrast, sinceBase?.contrast])
    .filter(Boolean).length;
}

/** Whether even a fall from all passes to none would be called worse at this size. */
function couldEverFire(contrast: Contrast, alpha: number): boolean {
  if (contrast.method === 't-cases') return contrast.pairs >= FEWEST_CASES;
  const variant = { pass: 0, fail: counted(contrast.variant), score: 0 };
  const control = { pass: counted(contrast.control), fail: 0, score: counted(contrast.control) };
  if (contrast.method === 'newcombe-wilson') {
    return fewestCounted(contrast) >= FEWEST_ATTEMPTS && intervalOf({ ...contrast, variant, control }, alpha).hi < 0;
  }
  const table = { both: 0, variantOnly: 0, controlOnly: contrast.pairs, neither: 0 };
  return contrast.pairs >= FEWEST_CASES && intervalOf({ ...contrast, table }, alpha).hi < 0;
}

/** Applies `failOnWorse` to one comparison, and notes on its lift why the rule held back. */
export function isConfidentlyWorse(lift: Lift, contrast: Contrast, comparisons: number): boolean {
  const alpha = ALPHA / comparisons;
  if (!couldEverFire(contrast, alpha)) lift.caveats.push('too-few-for-fail-on-worse');
  if (lift.effect !== 'made it worse') return false;
  lift.widenedHi = intervalOf(contrast, alpha).hi;
  if (lift.widenedHi >= 0) lift.caveats.push('worse-not-after-widening');
  return lift.widenedHi < 0;
}
