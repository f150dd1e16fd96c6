import { advised } from '../../compare/advice.js';
import { compare } from '../../compare/estimate.js';
import { liftMethod } from '../../compare/lift.js';
import { passRate } from '../../compare/measures.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import type { Sourced } from '../../config/policy.js';
import type { Finding } from '../../model/finding.js';
import { finding } from '../../model/finding.js';
import { type Message, ours, say } from '../../model/message.js';
import { type Comparison, type Lift, leadingComparison } from '../../model/report.js';
import { apart, points, signed } from '../../wording/figures.js';
import { moreEvidence } from '../../wording/next-step.js';
import { liftAgainst } from '../measure.js';
import { cellRule, type GatingCell, type Ruling } from '../rule.js';
import { lostItsControl } from './outages.js';

export function missesMinLift({ interval }: RateEstimate, bar: number): boolean {
  return interval.lo < bar;
}

function howToClear(lift: Lift, bar: number): Message {
  const isDrop = lift.effect === 'made it worse';
  const advice = moreEvidence(
    lift,
    isDrop ? say`The drop is real, so fix it first; otherwise, clearing the bar` : say`Clearing it`,
  );
  if (advice) return advice;
  if (bar >= 0 && lift.points <= 0 && !isDrop) {
    return say`More runs are unlikely to help, since there is no gain here to prove. To ask only for "no worse", use a negative margin such as \`minLift: -0.1\`, or \`fail-on-worse\`.`;
  }
  const why = lift.points > bar ? say`too close to the bar` : say`not above the bar`;
  return say`More runs are unlikely to help, since the lift itself is ${why}. Improve the change, or lower \`minLift\`.`;
}

function explain(lift: Lift, against: Comparison, { value, origin }: Sourced<number>): Message {
  const [lowest, bar] = apart(lift.lo, value);
  const since = against === 'sinceBase' ? say` since the base run` : say``;
  return say`The lift${since} could be as low as ${ours(signed(lowest))}, and \`minLift\` (from ${origin}) asks for ${ours(bar === 0 ? 'a proven gain' : signed(bar))}. ${howToClear(lift, value)}`;
}

function withoutLift(cell: GatingCell, origin: Message): Ruling {
  if (cell.cell.role !== 'variant' || lostItsControl(cell)) return {};
  const explanation = say`\`minLift\` (from ${origin}) needs a lift, and no control ran the same cases on this harness. Run the control arm too.`;
  return {
    breaches: [{ cell, outcome: 'error', reason: { kind: 'no-lift', origin }, brief: say`no control`, explanation }],
  };
}

function metByNoWidth(cell: GatingCell, against: Comparison, bar: number): Finding[] {
  const compared = cell[against];
  const strict = compared?.estimate?.zeroWidth && compare(compared.cases, passRate, liftMethod(true, true));
  if (!strict || !missesMinLift(strict, bar)) return [];
  const message = say`\`minLift\` is met in ${cell.name} only because every case moved alike, which gives an interval of no width. Under \`intervals: strict\` the lift could be as low as ${ours(points(strict.interval.lo))}, which misses it.`;
  return [finding('doubt', 'zero-width', message, { brief: say`\`minLift\` was met by an interval of no width` })];
}

export const minLift = cellRule('minLift', (cell, setting) => {
  const { value, origin } = setting;
  const against = leadingComparison(cell.cell);
  const [estimate, unmarked] = [cell[against]?.estimate, liftAgainst(cell, against)];
  if (!estimate || !unmarked) return withoutLift(cell, origin);
  const mark = { minLift: value, missedMinLift: missesMinLift(estimate, value) };
  const judged = { tested: [cell], marks: [{ cell, against, mark }] };
  if (!mark.missedMinLift) return { ...judged, findings: metByNoWidth(cell, against, value) };
  const explanation = explain(advised({ ...unmarked, ...mark }, estimate, cell.effort), against, setting);
  const figures = { lo: unmarked.lo, minLift: value };
  return {
    ...judged,
    breaches: [{ cell, outcome: 'fail', reason: { kind: 'min-lift', origin, against }, figures, explanation }],
  };
});
