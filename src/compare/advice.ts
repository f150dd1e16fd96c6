import type { Advice, Effort, Efforts, Lift } from '../report/types/report.js';
import { ABOVE_ZERO, type RateEstimate } from './methods/rate-estimate.js';

/** What it would take to settle a lift that missed its `minLift`, or earned no word. */
function adviceFor(lift: Lift, estimate: RateEstimate, efforts: Efforts): Advice {
  const { minLift, missedMinLift } = lift;
  const { effect, change } = lift.estimate;
  if (!missedMinLift && effect !== "can't tell yet") return {};
  const word = minLift === undefined;
  const advice = estimate.sizeFor({ bar: minLift ?? ABOVE_ZERO, mirrored: word && change < 0, word });
  if (!advice.extra) return advice;
  const { attempts } = advice.extra;
  const total = (effort?: Effort) =>
    effort && Math.round((attempts * (effort.median + (effort.controlMedian ?? effort.median))) / 2);
  advice.extra = { attempts, time: total(efforts.time), tokens: total(efforts.tokens) };
  return advice;
}

/** The report of a lift, from its plain figures, what rules marked on it, and the advice that follows. */
export function advised(plain: Lift, marks: Partial<Lift>[], estimate: RateEstimate, efforts: Efforts): Lift {
  const lift: Lift = Object.assign({}, plain, ...marks);
  return { ...lift, ...adviceFor(lift, estimate, efforts) };
}
