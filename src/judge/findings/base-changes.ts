import { groupBy } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import { listOf, type Message, ours, say } from '../../model/message.js';
import type { BaseReport, CaseChange, CellRef, EvalReport } from '../../model/report.js';
import { passes, ruleText } from '../../wording/figures.js';
import { cellInEval, cellNamer, evalName } from '../../wording/subjects.js';

const MOST_NAMED = 10;

function namer(evals: EvalReport[]) {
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

/** What is different since the base run, a line for each kind of change. Its `brief` is the words to stress. */
export function baseChanges(base: BaseReport, evals: EvalReport[]): Finding[] {
  const { ofEval, ofCell, ofCase } = namer(evals);
  const line = <Item>(
    code: string,
    brief: Message,
    rest: Message,
    items: Item[],
    name: (item: Item) => Message,
  ): Finding[] => {
    const more = items.length > MOST_NAMED ? say` and ${items.length - MOST_NAMED} more` : say``;
    const message = say`${brief}${rest}: ${listOf(items.slice(0, MOST_NAMED).map(name), MOST_NAMED)}${more}`;
    return items.length > 0 ? [finding('change', code, message, { brief, figures: { count: items.length } })] : [];
  };
  const notComparable = (why: string) =>
    base.notComparable.filter((entry) => entry.why === why).map((entry) => entry.eval);
  const byParts = [...groupBy(base.changed, ({ parts }) => parts.join(', '))].slice(0, MOST_NAMED);
  const none = say``;
  const caseIn = (found: { eval: string; case: string }) =>
    !found.case
      ? ofEval(found.eval)
      : evals.length > 1
        ? say`${found.case} of ${ofEval(found.eval)}`
        : say`${found.case}`;
  const renamed = ({ before, after }: BaseReport['matched'][number]) =>
    before === after ? say`${after}` : say`${before} → ${after}`;
  const matchedAs = (kind: string, brief: Message) =>
    line(
      `matched-${kind}`,
      brief,
      none,
      base.matched.filter((match) => match.kind === kind),
      renamed,
    );
  return [
    ...line(
      'looser-gate',
      say`Looser gate than the base's`,
      none,
      base.loosened,
      (entry) =>
        say`${ofCell(entry)} (${ruleText(entry.before)} → ${entry.after ? ruleText(entry.after) : say`reports only`})`,
    ),
    ...matchedAs('harness', say`Compared across a swap of model`),
    ...matchedAs('arm', say`Compared across a swap of arm`),
    ...matchedAs('eval', say`Evals paired under another name`),
    ...matchedAs('case', say`Cases paired under another name`),
    ...line('new-cases', say`New cases`, say`, not held to the base`, base.newCases, caseIn),
    ...line('cases-edited', say`Edited cases`, say`, not held to the base`, base.editedCases, caseIn),
    ...line('cases-regressed', say`Went from pass to fail`, none, base.regressed, ofCase),
    ...line('cases-fixed', none, say`Went from fail to pass`, base.fixed, ofCase),
    ...line(
      'sources-changed',
      say`Not comparable`,
      say`, because the eval's own sources changed`,
      notComparable('sources'),
      ofEval,
    ),
    ...line(
      'no-shared-cases',
      say`Not comparable`,
      say`, because no case counted in both runs`,
      notComparable('no-shared-cases'),
      ofEval,
    ),
    ...line(
      'new',
      say`New`,
      say`, so not held to the base`,
      [...base.newEvals.map(ofEval), ...base.newCells.map(ofCell)],
      (name) => name,
    ),
    ...line(
      'removed',
      say`Removed`,
      none,
      [...base.removedEvals.map(ofEval), ...base.removedCells.map(ofCell)],
      (name) => name,
    ),
    ...line('no-longer-run', say`No longer run`, none, base.removedCases, caseIn),
    ...byParts.flatMap(([parts, cells]) => line('fingerprint-changed', none, say`Changed ${parts}`, cells, ofCell)),
  ];
}
