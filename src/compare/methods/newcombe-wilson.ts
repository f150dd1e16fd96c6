import type { Sample } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { type Advice, FEWEST_ATTEMPTS } from '../../report/types/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { newcombe } from '../../stats/intervals.js';
import { attemptsToClear } from '../../stats/power.js';
import { round3 } from '../../stats/summary.js';
import type { Pair } from '../estimate.js';
import { type Goal, MOST_ADVISED, type RateEstimate, rounded, shrunkRate, sideTotals, zAt } from './rate-estimate.js';

function adviseRuns(variant: Sample, control: Sample, { bar, mirrored }: Goal): Advice {
  const [higher, lower] = mirrored ? [control, variant] : [variant, control];
  const runsAt = (rateOf: (sample: Sample) => number) =>
    attemptsToClear(rateOf(higher), rateOf(lower), bar, FEWEST_ATTEMPTS, MOST_ADVISED);
  const runsNeeded = runsAt((sample) => sample.score / counted(sample));
  return { runsNeeded, runsLikely: runsNeeded === null ? null : runsAt(shrunkRate) };
}

/** Two independent rates: the attempts at one case. */
export function newcombeWilson(pairs: Pair<Sample>[]): RateEstimate {
  const { variant, control } = sideTotals(pairs);
  const [n, m] = [counted(variant), counted(control)];
  const intervalAt = (alpha: number) => rounded(newcombe(variant.score, n, control.score, m, zAt(alpha)));
  const hasTooFewResults = Math.min(n, m) < FEWEST_ATTEMPTS;
  return {
    method: 'newcombe-wilson',
    variant,
    control,
    head: variant.score / n,
    base: control.score / m,
    change: variant.score / n - control.score / m,
    interval: intervalAt(ALPHA),
    exactInterval: newcombe(variant.score, n, control.score, m),
    hasTooFewResults,
    intervalAt,
    couldShowDrop: (alpha) => !hasTooFewResults && round3(newcombe(0, n, m, m, zAt(alpha)).hi) < 0,
    sizeFor: (goal) => adviseRuns(variant, control, goal),
  };
}
