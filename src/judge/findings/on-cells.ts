import { type Finding, finding } from '../../model/finding.js';
import { countOf, type Message, say } from '../../model/message.js';
import { type Lift, leadingLift } from '../../model/report.js';
import { moreEvidence } from '../../wording/next-step.js';
import type { JudgedCell } from '../verdict.js';

function howToSettle(lift: Lift): Message {
  if (lift.minLift !== undefined) return say`It clears \`minLift\` all the same, so it needs no more runs.`;
  const advice = moreEvidence(lift, say`Telling this from noise`);
  if (advice) return advice;
  const { variant, control } = lift;
  if (variant.pass === variant.counted && control.pass === control.counted) {
    return say`Both sides passed every time, so more runs are unlikely to help. A harder case could tell them apart.`;
  }
  return say`The two sides are so close that more runs are unlikely to help. Treat them as alike, or add a case that the change should fix.`;
}

function caveatsOf({ caveats, unpaired }: Lift): [code: string, Message][] {
  const found: [string, Message][] = [];
  if (caveats.includes('small-sample'))
    found.push([
      'small-sample',
      say`Under 10 attempts a side, this word is wrong somewhat more often than 1 time in 20.`,
    ]);
  if (caveats.includes('zero-width'))
    found.push([
      'zero-width',
      say`Every case moved by the same amount, so the interval has no width and overstates certainty.`,
    ]);
  if (unpaired)
    found.push([
      'unpaired',
      say`${countOf(unpaired, 'case was', 'cases were')} left unpaired, with nothing counted on one side or both.`,
    ]);
  return found;
}

/** Why a cell did not pass, the next step for a lift that is unsure, and what qualifies its lifts. */
export function findingsOnCell({ report, breaches, subject }: JudgedCell): Finding[] {
  const leading = leadingLift(report);
  // A cell that blocks already has its next step, so it gets a second only if there is a size to name.
  const needsStep = breaches.length === 0 || leading?.extra !== undefined;
  const unsure = leading?.effect === "can't tell yet" && !leading.missedMinLift && needsStep;
  const sinceBase = report.sinceBase && report.sinceBase !== leading ? caveatsOf(report.sinceBase) : [];
  const advice = (code: string, message: Message) => finding('advice', code, message, { subject });
  return [
    ...breaches.flatMap(({ reason, explanation, brief, figures }) =>
      explanation ? [finding('breach', reason.kind, explanation, { subject, figures, brief })] : [],
    ),
    ...(unsure ? [advice('unsure', howToSettle(leading))] : []),
    ...(leading ? caveatsOf(leading).map(([code, message]) => advice(code, message)) : []),
    ...sinceBase.map(([code, message]) => advice(code, say`Since base: ${message}`)),
  ];
}
