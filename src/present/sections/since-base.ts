import { groupBy } from '../../model/collections.js';
import { countOf, listOf, type Message, ours, say } from '../../model/message.js';
import type { BaseReport, CaseChange, CellRef, Report } from '../../model/report.js';
import { passes, ruleText } from '../../wording/figures.js';
import { cellInEval, cellNamer, evalName } from '../../wording/subjects.js';
import { type Block, list, title } from '../blocks.js';

const HOUR = 3_600_000;

function age(ms: number): Message {
  if (ms < HOUR) return say`under an hour old`;
  return say`${ms < 48 * HOUR ? countOf(Math.floor(ms / HOUR), 'hour') : countOf(Math.floor(ms / (24 * HOUR)), 'day')} old`;
}

function namer({ evals }: Report) {
  const byId = new Map(evals.map((evaluation) => [evaluation.id, evaluation]));
  const find = (ref: CellRef) => {
    const evaluation = byId.get(ref.eval);
    const cell = evaluation?.cells.find(({ key }) => key === ref.cell);
    return evaluation && cell && { evaluation, cell };
  };
  const ofEval = (id: string) => {
    const evaluation = byId.get(id);
    return evaluation ? evalName(evaluation) : say`${id}`;
  };
  const ofCell = (ref: CellRef) => {
    const found = find(ref);
    return found ? cellInEval(found.evaluation, found.cell) : say`${ref.cell} in ${ofEval(ref.eval)}`;
  };
  const ofCase = (change: CaseChange) => {
    const found = find(change);
    const { before, after } = change;
    const counts = before.counted + after.counted > 2 ? ours(` (${passes(before)} → ${passes(after)})`) : say``;
    if (!found || !change.case) return say`${ofCell(change)}${counts}`;
    const cell = cellNamer(found.evaluation).full(found.cell);
    const where = evals.length > 1 ? say` of ${ofCell(change)}` : cell.text ? say` with ${cell}` : say``;
    return say`case ${change.case}${where}${counts}`;
  };
  return { ofEval, ofCell, ofCase };
}

function changeLines(report: Report, base: BaseReport, most: number): Message[] {
  const { ofEval, ofCell, ofCase } = namer(report);
  const line = <Item>(lead: Message, items: Item[], name: (item: Item) => Message): Message[] => {
    const rest = items.length > most ? say` and ${items.length - most} more` : say``;
    return items.length > 0 ? [say`${lead}: ${listOf(items.slice(0, most).map(name), most)}${rest}`] : [];
  };
  const notComparable = (why: string) =>
    base.notComparable.filter((entry) => entry.why === why).map((entry) => entry.eval);
  const byParts = [...groupBy(base.changed, ({ parts }) => parts.join(', '))].slice(0, most);
  return [
    ...line(
      say`**Looser gate than the base's**`,
      base.loosened,
      (entry) =>
        say`${ofCell(entry)} (${ruleText(entry.before)} → ${entry.after ? ruleText(entry.after) : say`reports only`})`,
    ),
    ...line(say`**Went from pass to fail**`, base.regressed, ofCase),
    ...line(say`Went from fail to pass`, base.fixed, ofCase),
    ...line(say`**Not comparable**, because the eval's own sources changed`, notComparable('sources'), ofEval),
    ...line(say`**Not comparable**, because no case counted in both runs`, notComparable('no-shared-cases'), ofEval),
    ...line(
      say`**New**, so not held to the base`,
      [...base.newEvals.map(ofEval), ...base.newCells.map(ofCell)],
      (name) => name,
    ),
    ...line(say`**Removed**`, [...base.removedEvals.map(ofEval), ...base.removedCells.map(ofCell)], (name) => name),
    ...line(say`**No longer run**`, base.removedCases, (lost) =>
      lost.case ? say`case ${lost.case} of ${ofEval(lost.eval)}` : ofEval(lost.eval),
    ),
    ...byParts.flatMap(([parts, cells]) => line(say`Changed ${parts}`, cells, ofCell)),
  ];
}

/** Which run is the base, and what is different since. */
export function changesSection(report: Report, most: number): Block[] {
  const { base } = report;
  if (!base) return [];
  const facts = [
    ...(base.commit ? [say`commit ${base.commit.slice(0, 7)}`] : []),
    ...(base.ageMs === undefined ? [] : [age(base.ageMs)]),
  ];
  const lines = changeLines(report, base, most);
  const provenance = facts.length > 0 ? say` (${listOf(facts)})` : say``;
  const unchanged = lines.length > 0 ? say`` : say`: the same evals and cases ran.`;
  return [title(['Since the base run'], ...provenance.parts, ...unchanged.parts), ...list(lines)];
}
