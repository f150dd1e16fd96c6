import { countOf, type Message, ours, say } from '../model/message.js';
import type { Lift } from '../model/report.js';
import { amount, duration } from '../wording/figures.js';

function costOf({ extra }: Lift, size: number): Message {
  const costs = [
    extra?.time && extra.time >= 1000 ? `${duration(extra.time)} of agent time` : '',
    extra?.tokens ? `${amount(extra.tokens)} tokens` : '',
  ].filter(Boolean);
  if (!extra?.attempts || costs.length === 0) return say``;
  return say` Reaching ${size} adds ${countOf(extra.attempts, 'attempt')}, about ${ours(costs.join(' and '))}.`;
}

function moreEvidence(lift: Lift, goal: Message): Message | undefined {
  const { runsNeeded, runsLikely, casesNeeded, pairs = 0 } = lift;
  if (casesNeeded) {
    return say`${goal} takes about ${casesNeeded} cases like ${pairs === 1 ? say`this one` : say`these ${pairs}`}.${costOf(lift, casesNeeded)}`;
  }
  if (!runsNeeded) return undefined;
  const cautious = runsLikely ? say`; plan for about ${runsLikely}` : say`; it may take far more`;
  const caveat = runsLikely && runsLikely <= runsNeeded ? say`` : cautious;
  return say`${goal} takes ${runsNeeded} runs a side if these rates hold exactly${caveat}.${costOf(lift, runsNeeded)}`;
}

/** The next step for a lift that missed its `minLift`. */
export function howToClear(lift: Lift): Message {
  const { points, minLift = 0, effect } = lift;
  const advice = moreEvidence(
    lift,
    effect === 'made it worse' ? say`The drop is real, so fix it first; otherwise, clearing the bar` : say`Clearing it`,
  );
  if (advice) return advice;
  if (minLift >= 0 && points <= 0 && effect !== 'made it worse') {
    return say`More runs are unlikely to help, since there is no gain here to prove. To ask only for "no worse", use a negative margin such as \`minLift: -0.1\`, or \`fail-on-worse\`.`;
  }
  const why = points > minLift ? say`too close to the bar` : say`not above the bar`;
  return say`More runs are unlikely to help, since the lift itself is ${why}. Improve the change, or lower \`minLift\`.`;
}

/** The next step for a lift that earned no word. */
export function howToSettle(lift: Lift): Message {
  if (lift.minLift !== undefined && !lift.missedMinLift)
    return say`It clears \`minLift\` all the same, so it needs no more runs.`;
  const advice = moreEvidence(lift, say`Telling this from noise`);
  if (advice) return advice;
  const { variant, control } = lift;
  if (variant.pass === variant.counted && control.pass === control.counted) {
    return say`Both sides passed every time, so more runs are unlikely to help. A harder case could tell them apart.`;
  }
  return say`The two sides are so close that more runs are unlikely to help. Treat them as alike, or add a case that the change should fix.`;
}
