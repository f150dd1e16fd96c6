import { compare, passRate } from '../../compare/estimate.js';
import { advised, liftMethod } from '../../compare/lift.js';
import { liftAgainst } from '../../compare/measured-cell.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import type { Sourced } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { type Message, say, trusted } from '../../model/message.js';
import type { Against } from '../../model/run.js';
import { passesOf } from '../../model/tally.js';
import { apart, passes, percent, points, settingShare, signed } from '../../report/text/figures.js';
import { moreEvidence, providerStep } from '../../report/text/next-step.js';
import { type Lift, mainAgainst } from '../../report/types/report.js';
import { fallenCases } from '../culprits.js';
import { breach, cellRule, type GatingCell, type Ruling } from '../rule.js';
import { controlOnlyErrored } from './outages.js';

export function missesMinLift({ interval }: RateEstimate, bar: number): boolean {
  return interval.lo < bar;
}

function howToClear(lift: Lift, bar: number): Message {
  const isDrop = lift.estimate.effect === 'made it worse';
  if (isDrop && lift.estimate.change <= bar)
    return say`The drop is real: find what the change broke, and fix it or revert it.`;
  const advice = moreEvidence(
    lift,
    isDrop ? say`The drop is real, so fix it first; otherwise, clearing the bar` : say`Clearing it`,
  );
  if (advice) return advice;
  if (lift.after.pass === 0 && lift.before.pass > 0)
    return say`Nothing passed: find what the change broke, and fix it or revert it.`;
  if (bar >= 0 && lift.estimate.change <= 0) {
    return say`More runs are unlikely to help, since there is no gain here to prove. To ask only for "no worse", use a negative margin such as \`minLift: -0.1\`, or \`fail-on-regression\`.`;
  }
  const why = lift.estimate.change > bar ? say`too close to the bar` : say`not above the bar`;
  return say`More runs are unlikely to help, since the lift itself is ${why}. Improve the change, or lower \`minLift\`.`;
}

function explain(lift: Lift, against: Against, { value, origin }: Sourced<number>): Message {
  const [lowest, bar] = apart(lift.answer.lo ?? lift.estimate.lo, value);
  const since = against === 'base' ? say` since the base run` : say``;
  return say`The lift${since} could be as low as ${trusted(signed(lowest))}, and \`minLift\` (from ${origin}) asks for ${trusted(bar === 0 ? 'a proven gain' : signed(bar))}.`;
}

function withoutLift(cell: GatingCell, origin: Message): Ruling {
  if (cell.cell.role !== 'variant' || controlOnlyErrored(cell)) return {};
  const explanation = say`\`minLift\` (from ${origin}) needs a lift, and no control ran the same cases on this model.`;
  const next = say`Run the control arm too.`;
  return {
    findings: [breach(cell, 'no-lift', explanation, { blocks: 'error', origin, next, brief: say`no control` })],
  };
}

function metByNoWidth(cell: GatingCell, against: Against, bar: number): Finding[] {
  const compared = cell.versus[against];
  const strict = compared?.estimate?.zeroWidth && compare(compared.cases, passRate, liftMethod(true, true));
  if (!strict || !missesMinLift(strict, bar)) return [];
  const counts = trusted(`${passes(passesOf(strict.variant))} passed, against ${passes(passesOf(strict.control))}`);
  const message = say`${cell.name} meets \`minLift\` only because every case moved alike (${counts}), which leaves its interval no width. The lift could really be as low as ${trusted(points(strict.exactInterval.lo))}. Set \`intervals: strict\`, which allows for that.`;
  return [finding('doubt', 'zero-width', message, { brief: say`the lift is less sure than it looks` })];
}

export const minLift = cellRule('minLift', (cell, setting) => {
  const { value, origin } = setting;
  const against = mainAgainst(cell.cell);
  const [estimate, unmarked] = [cell.versus[against]?.estimate, liftAgainst(cell, against)];
  if (!estimate || !unmarked) return withoutLift(cell, origin);
  const mark = { minLift: value, missedMinLift: missesMinLift(estimate, value) };
  const [tested, marks] = [[cell], [{ cell, against, mark }]];
  if (!mark.missedMinLift) return { tested, marks, findings: metByNoWidth(cell, against, value) };
  const culprits = unmarked.estimate.change < 0 ? fallenCases(cell, against) : [];
  const explanation = explain(unmarked, against, setting);
  const next = providerStep(culprits) ?? howToClear(advised(unmarked, [mark], estimate, cell.effort()), value);
  const brief = say`misses \`minLift: ${trusted(settingShare(value))}\``;
  const figures = { lo: unmarked.estimate.lo, minLift: value };
  const change = trusted(`from ${percent(estimate.base)} to ${percent(estimate.head)}`);
  const headline =
    unmarked.estimate.effect === 'made it worse'
      ? say`${cell.name} fell ${change}`
      : say`${cell.name} has not proven the lift that is required`;
  return {
    tested,
    marks,
    findings: [
      breach(cell, 'min-lift', explanation, { origin, against, figures, brief, next, headline, cases: culprits }),
    ],
  };
});
