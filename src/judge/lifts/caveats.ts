// What qualifies a run's lifts.

import { type Finding, finding } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import { countOf, type Message, say, trusted } from '../../model/message.js';
import { passesOf } from '../../model/tally.js';
import { passes, roughly } from '../../report/text/figures.js';
import { type CellFigures, hasLiftRule, type Lift, mainAgainst, mainLift } from '../../report/types/report.js';
import type { Finder, Judgement } from '../judge.js';
import type { JudgedCell } from '../verdict.js';
import { liftAdvice } from './advice.js';

function caveatsOf({ answer, unpaired, caveats, pairs = 1 }: Lift): [FindingCode, Message][] {
  const wording: Record<Lift['caveats'][number], Message> = {
    'small-sample': say`With under 10 runs of each, this word is wrong somewhat more often than 1 time in 20.`,
    'zero-width': say`Every case moved by the same amount, so the interval was widened to allow for chance.`,
    'these-cases-only': say`With only ${pairs} cases, the interval speaks of these and of no others.`,
  };
  // These qualify the cell's own estimate, which is not shown where the scan decides.
  const found = (answer.by === 'cell' ? caveats : []).map((caveat): [FindingCode, Message] => [
    caveat === 'zero-width' ? caveat : 'small-sample',
    wording[caveat],
  ]);
  if (!unpaired) return found;
  const left = say`${countOf(unpaired, 'case was', 'cases were')} left unpaired, with nothing counted on one side or both.`;
  return [...found, ['unpaired', left]];
}

function liftCaveats({ report, subject }: Pick<JudgedCell, 'subject'> & { report: CellFigures }): Finding[] {
  const lift = mainLift(report);
  // Against the base, a cell's own lift is shown only under a rule that reads it. In a pool, it is not the news.
  const isNews = (report.role !== 'plain' || hasLiftRule(report)) && !report.inPool;
  const section = isNews ? 'subject' : 'table';
  return (lift ? caveatsOf(lift) : []).map(([code, message]) =>
    finding('advice', code, message, { subject: report.pooled ? undefined : subject, section }),
  );
}

/** What a recheck bought for the lifts, and why their intervals are wider for it. */
function purchase({ evidence: { recheck }, judgedCells }: Judgement): Finding[] {
  if (!recheck?.lifts?.attempts) return [];
  const { attempts, cost } = recheck.lifts;
  const grown = judgedCells.filter(({ report }) => mainLift(report)?.answer.level);
  const [only, another] = grown;
  const price = say`${countOf(attempts, 'more attempt')}${cost > 0 ? trusted(`, for about ${roughly('cost', cost)}`) : say``}`;
  const before = only && !another ? only.firstRun?.versus[mainAgainst(only.cell)]?.estimate : undefined;
  const first = before
    ? trusted(`The first run, at ${passes(passesOf(before.variant))} against ${passes(passesOf(before.control))},`)
    : say`The first run`;
  const level = only ? say` The interval is 99% where it looked more than once.` : say``;
  const sideBySide =
    only && mainAgainst(only.cell) === 'base' ? say` Only attempts made side by side on both commits count.` : say``;
  const message = say`${first} could not tell, so liftgate ran ${price}.${sideBySide}${level}`;
  return [finding('advice', 'lift-attempts', message, { figures: { attempts, cost } })];
}

export const liftRemarks: Finder = (judgement) => [
  ...purchase(judgement),
  ...liftAdvice(judgement),
  ...[...judgement.judgedPools.filter(({ report }) => report.gating), ...judgement.judgedCells].flatMap(liftCaveats),
];
