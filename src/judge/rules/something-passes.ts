import { cellsOf, talliesOf } from '../../model/cells.js';
import { finding } from '../../model/finding.js';
import { say } from '../../model/message.js';
import type { Cell } from '../../model/run.js';
import { earnedNothing } from '../../model/tally.js';
import { quoting } from '../../report/text/subjects.js';
import type { RuleContext, Ruling } from '../rule.js';

function isDecidedByGradedScore({ decidedBy, scores }: Cell): boolean {
  return Boolean(decidedBy && scores.get(decidedBy.score)?.graded);
}

/** For a run that every other rule lets through. If neither side passes anything, nothing could have got worse. */
export function somethingPasses({ evidence: { run, base }, cells }: RuleContext): Ruling {
  if (!cells.some(({ versus }) => versus.base?.estimate || versus.control?.estimate)) return {};
  const both = [...cellsOf(run), ...(base && 'run' in base ? cellsOf(base.run) : [])];
  if (both.some(isDecidedByGradedScore) || !talliesOf(both).every(earnedNothing)) return {};
  const first = quoting(say`First failure:`, both.find(({ failure }) => failure)?.failure);
  const message = say`No attempt passed on either side, so no drop could show.${first} A missing API key looks like this: check the job's secrets, and run both sides again. If every case really fails, add one that passes.`;
  const brief = say`nothing passes on either side`;
  return { findings: [finding('problem', 'nothing-passes', message, { brief, acceptable: true })] };
}
