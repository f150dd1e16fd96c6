import { type Finding, finding } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import { countOf, type Message, say } from '../../model/message.js';
import { moreEvidence } from '../../report/text/next-step.js';
import { hasLiftRule, type Lift, mainLift } from '../../report/types/report.js';
import type { Finder } from '../judge.js';
import type { JudgedCell } from '../verdict.js';

/** An interval within this of 0 rules out any difference that matters. */
const NARROW = 0.1;

function howToSettle(lift: Lift): Message {
  if (lift.minLift !== undefined) return say`It clears \`minLift\` all the same, so it needs no more runs.`;
  const advice = moreEvidence(lift, say`Telling this from noise`);
  if (advice) return advice;
  const {
    after: variant,
    before: control,
    estimate: { lo, hi },
  } = lift;
  if (variant.pass === 0 && control.pass === 0)
    return say`Nothing passed on either side, so check that the eval itself works.`;
  if (variant.pass === variant.counted && control.pass === control.counted) {
    return say`Both sides passed every time, so more runs are unlikely to help. A harder case could tell them apart.`;
  }
  if (Math.max(-lo, hi) > NARROW)
    return say`The interval is too wide to call the two alike. More runs or cases would narrow it.`;
  return say`The two sides are so close that more runs are unlikely to help. Treat them as alike, or add a case that the change should fix.`;
}

function caveatsOf({ answer, unpaired, ...lift }: Lift): [FindingCode, Message][] {
  // They qualify the cell's own estimate, which is not shown where the scan decides.
  const caveats = answer.by === 'cell' ? lift.caveats : [];
  const found: [FindingCode, Message][] = [];
  if (caveats.includes('small-sample'))
    found.push([
      'small-sample',
      say`With under 10 runs of each, this word is wrong somewhat more often than 1 time in 20.`,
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

/** The next step for a lift that is unsure, and what qualifies its lifts. */
function findingsOnCell({ report, subject }: JudgedCell): Finding[] {
  const leading = mainLift(report);
  // A cell that blocks has its next step already, and one that the scan guards needs no word of its own.
  const needsStep = report.reasons.length === 0 && !(report.rule?.failOnRegression && report.role === 'plain');
  const unsure =
    leading?.estimate.effect === "can't tell yet" &&
    leading.answer.effect === leading.estimate.effect &&
    !leading.missedMinLift &&
    needsStep;
  // Against the base, a cell's own lift is shown only under a rule that reads it.
  const section = report.role !== 'plain' || hasLiftRule(report) ? 'subject' : 'table';
  const advice = (code: FindingCode, message: Message) => finding('advice', code, message, { subject });
  return [
    ...(unsure ? [advice('unsure', howToSettle(leading))] : []),
    ...(leading ? caveatsOf(leading) : []).map(([code, message]) =>
      finding('advice', code, message, { subject, section }),
    ),
  ];
}

export const liftRemarks: Finder = ({ judgedCells }) => judgedCells.flatMap(findingsOnCell);
