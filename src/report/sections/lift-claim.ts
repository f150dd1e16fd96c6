// What the heading says of a run's lifts: the effect word and the size.

import { groupBy } from '../../model/collections.js';
import { distinct, joined, listOf, type Message, say, trusted } from '../../model/message.js';
import type { Against } from '../../model/run.js';
import { NEGLIGIBLE } from '../../stats/summary.js';
import { decimalsFor, effortChanges, points, withSign } from '../text/figures.js';
import {
  type Answer,
  type CellFigures,
  cellsIn,
  type Effect,
  type Efforts,
  hasLiftRule,
  type Report,
  topRows,
} from '../types/report.js';
import type { JobContext } from './footer.js';
import { effortsIn } from './rows.js';

/** Pass rates within this of each other are alike enough for effort to be the news. */
const ALIKE = 0.05;

export interface Claim {
  text: Message;
  /** The same for after a colon, with the size in brackets. */
  inBrackets: Message;
  /** It says that the two sides are alike, or that one is better. */
  isGood: boolean;
  /** The pools and cells that it speaks of. */
  about: CellFigures[];
}

function sizeOf({ change, before, after, score }: Answer): Message {
  if (score) return say`${trusted(withSign(change, decimalsFor(before, after)))} in ${score.name}`;
  return trusted(`${points(change)} ${Math.abs(Math.round(100 * change)) === 1 ? 'point' : 'points'}`);
}

/** `over` says how many evals it covers. */
export function claimOf(name: Message, answer: Answer, over = say``, efforts: Efforts = {}): Omit<Claim, 'about'> {
  const { effect, change } = answer;
  const sized = (words: Message) => say`${words} (${sizeOf(answer)}${over})`;
  const claim = (text: Message, isGood = false) => ({ text, inBrackets: text, isGood });
  if (effect === 'helped')
    return { ...claim(sized(say`${name} helped`), true), text: say`${name} helped: ${sizeOf(answer)}${over}` };
  if (effect === 'made it worse') return claim(sized(say`${name} made it worse`));
  const [saving] = effortChanges(
    Object.fromEntries(effortsIn(efforts).filter(([, { verdict }]) => verdict === 'fewer')),
  );
  const isLevel = Math.abs(change) < NEGLIGIBLE;
  if (saving && (isLevel || (!answer.score && Math.abs(change) <= ALIKE)))
    return claim(say`${name} did ${isLevel ? say`` : say`about `}as well with ${trusted(saving)}${over}`, true);
  return claim(
    effect === null && isLevel
      ? say`${name} did no better and no worse${over}`
      : sized(say`can't tell yet whether ${name} helps`),
  );
}

/** Several arms or models, by effect word: those that helped first. */
function claimOfSeveral(
  rows: { cell: CellFigures; answer: Answer }[],
  nameOf: (cell: CellFigures) => Message,
): Omit<Claim, 'about'> {
  const byWord = groupBy(rows, ({ answer }) => answer.effect ?? "can't tell yet");
  const phrase = (effect: Effect, words: (names: Message) => Message): Message[] => {
    const some = byWord.get(effect) ?? [];
    const elsewhere = new Set(rows.filter((row) => !some.some((own) => own === row)).map(({ cell }) => cell.arm));
    const names = distinct(
      some.map(({ cell }) => (elsewhere.has(cell.arm) || cell.role === 'plain' ? nameOf(cell) : cell.names.arm)),
    );
    if (names.length === 0) return [];
    const sizes = distinct(
      some.toSorted((a, b) => a.answer.change - b.answer.change).map(({ answer }) => sizeOf(answer)),
    );
    const [least, most] = [sizes[0] ?? say``, sizes.at(-1) ?? say``];
    const size =
      sizes.length === 1
        ? least
        : say`${some[0]?.answer.score ? least : trusted(least.text.split(' ')[0] ?? '')} to ${most}`;
    return [say`${words(listOf(names, 2))}${effect === "can't tell yet" ? say`` : say` (${size})`}`];
  };
  const phrases = [
    ...phrase('helped', (names) => say`${names} helped`),
    ...phrase('made it worse', (names) => say`${names} made it worse`),
    ...phrase("can't tell yet", (names) => say`can't tell yet for ${names}`),
  ];
  const text = joined(phrases, '; ');
  return { text, inBrackets: text, isGood: byWord.has('helped') };
}

/** Undefined unless the run compares arms, or holds its cells' lifts since the base run to a rule. */
export function liftClaim(report: Report, { baseBranch }: JobContext): Claim | undefined {
  const against: Against = cellsIn(report).some(({ versus }) => versus.control) ? 'control' : 'base';
  const isShown = (cell: CellFigures) => against === 'control' || (cell.role === 'plain' && hasLiftRule(cell));
  const rows = topRows(report).flatMap((cell) => {
    const answer = cell.versus[against]?.answer;
    return answer && isShown(cell) ? [{ cell, answer }] : [];
  });
  const [first, second] = rows;
  if (!first) return undefined;
  const about = rows.map(({ cell }) => cell);
  if (second)
    return { ...claimOfSeveral(rows, ({ names }) => (report.evals.length > 1 ? names.inRun : names.inEval)), about };
  const { names, pooled, effort } = first.cell;
  const name = against === 'control' ? names.arm : baseBranch === undefined ? say`this run` : say`this PR`;
  return { ...claimOf(name, first.answer, pooled ? say` over ${pooled} evals` : say``, effort), about };
}
