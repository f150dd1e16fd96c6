import { type Contrast, pointsOf } from '../compare/contrast.js';
import { type Advice, type Efforts, FEWEST_ATTEMPTS, FEWEST_CASES, type Lift } from '../model/report.js';
import type { Sample } from '../model/run.js';
import { counted } from '../model/tally.js';
import { attemptsToClear, casesToClearPaired, casesToClearT } from '../stats/power.js';

export const MOST_ADVISED = 1000;

/** The lowest rounded bound that excludes 0. */
export const ABOVE_ZERO = 0.001;

/** The bar that more evidence should clear. Without a `minLift`, a drop is mirrored into a gain. */
interface Target {
  bar: number;
  mirrored: boolean;
}

function runsAdvice({ variant, control }: Contrast, { bar, mirrored }: Target): Advice {
  const [higher, lower] = mirrored ? [control, variant] : [variant, control];
  const runsAt = (rateOf: (sample: Sample) => number) =>
    attemptsToClear(rateOf(higher), rateOf(lower), bar, FEWEST_ATTEMPTS, MOST_ADVISED);
  const runsNeeded = runsAt((sample) => sample.score / counted(sample));
  // Observed rates flatter a small sample, so half a pass and half a fail pull each towards the middle.
  const runsLikely = runsNeeded === null ? null : runsAt((sample) => (sample.score + 0.5) / (counted(sample) + 1));
  if (runsNeeded === null) return { runsNeeded, runsLikely };
  const attempts = [variant, control].reduce((sum, side) => sum + Math.max(0, runsNeeded - counted(side)), 0);
  return { runsNeeded, runsLikely, extra: { attempts } };
}

function casesToClear(
  contrast: Contrast & { pairs: number },
  { bar, mirrored }: Target,
  forWord: boolean,
): number | null {
  const fewest = Math.max(FEWEST_CASES, contrast.pairs + 1);
  const most = Math.max(MOST_ADVISED, 10 * contrast.pairs);
  if (contrast.method === 'newcombe-paired') {
    const { table } = contrast;
    const facing = mirrored ? { ...table, variantOnly: table.controlOnly, controlOnly: table.variantOnly } : table;
    return casesToClearPaired(facing, bar, forWord ? FEWEST_CASES : 0, fewest, most);
  }
  // One pair shows no spread, so all that can be advised is the floor.
  if (contrast.method !== 't-cases' || contrast.pairs < 2) return fewest;
  const { spread } = contrast;
  return casesToClearT({ ...spread, mean: mirrored ? -spread.mean : spread.mean }, bar, fewest, most);
}

function casesAdvice(contrast: Contrast & { pairs: number }, target: Target, forWord: boolean): Advice {
  const points = pointsOf(contrast) * (target.mirrored ? -1 : 1);
  const casesNeeded = points > target.bar ? casesToClear(contrast, target, forWord) : null;
  if (casesNeeded === null) return { casesNeeded };
  const attemptsPerCase = (counted(contrast.variant) + counted(contrast.control)) / contrast.pairs;
  return { casesNeeded, extra: { attempts: Math.round((casesNeeded - contrast.pairs) * attemptsPerCase) } };
}

/** What it would take to settle a lift that missed its `minLift`, or earned no word. */
export function adviceFor(lift: Lift, contrast: Contrast, efforts: Efforts): Advice {
  if (!lift.missedMinLift && lift.effect !== "can't tell yet") return {};
  const { minLift } = lift;
  const target =
    minLift === undefined ? { bar: ABOVE_ZERO, mirrored: lift.points < 0 } : { bar: minLift, mirrored: false };
  const advice =
    contrast.method === 'newcombe-wilson'
      ? runsAdvice(contrast, target)
      : casesAdvice(contrast, target, minLift === undefined);
  const { extra } = advice;
  for (const metric of ['time', 'tokens'] as const) {
    const effort = efforts[metric];
    if (extra && effort)
      extra[metric] = Math.round((extra.attempts * (effort.median + (effort.controlMedian ?? effort.median))) / 2);
  }
  return advice;
}
