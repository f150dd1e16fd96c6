// What qualifies a cell's lift.

import { type Finding, finding } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import { countOf, type Message, say } from '../../model/message.js';
import { hasLiftRule, type Lift, mainLift } from '../../report/types/report.js';
import type { Finder } from '../judge.js';
import type { JudgedCell } from '../verdict.js';
import { liftAdvice } from './advice.js';

function caveatsOf({ answer, unpaired, caveats }: Lift): [FindingCode, Message][] {
  const found: [FindingCode, Message][] = [];
  // These qualify the cell's own estimate, which is not shown where the scan decides.
  if (answer.by === 'cell' && caveats.includes('small-sample'))
    found.push([
      'small-sample',
      say`With under 10 runs of each, this word is wrong somewhat more often than 1 time in 20.`,
    ]);
  if (answer.by === 'cell' && caveats.includes('zero-width'))
    found.push([
      'zero-width',
      say`Every case moved by the same amount, so the interval was widened to allow for chance.`,
    ]);
  if (unpaired)
    found.push([
      'unpaired',
      say`${countOf(unpaired, 'case was', 'cases were')} left unpaired, with nothing counted on one side or both.`,
    ]);
  return found;
}

export function liftCaveats({ report, subject }: JudgedCell): Finding[] {
  const lift = mainLift(report);
  // Against the base, a cell's own lift is shown only under a rule that reads it. In a pool, it is not the news.
  const isNews = (report.role !== 'plain' || hasLiftRule(report)) && !report.inPool;
  const section = isNews ? 'subject' : 'table';
  return (lift ? caveatsOf(lift) : []).map(([code, message]) => finding('advice', code, message, { subject, section }));
}

export const liftRemarks: Finder = (judgement) => [
  ...liftAdvice(judgement),
  ...judgement.judgedCells.flatMap(liftCaveats),
];
