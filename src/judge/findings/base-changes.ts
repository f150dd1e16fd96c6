import { groupBy } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import type { ChangeCode } from '../../model/finding-codes.js';
import { listOf, type Message, say } from '../../model/message.js';
import type { Match } from '../../model/run.js';
import { ruleText } from '../../report/text/figures.js';
import { caseNamer, cellInEval, evalName } from '../../report/text/subjects.js';
import type { CellRef, EvalReport } from '../../report/types/report.js';
import type { Finder } from './finder.js';

const MOST_NAMED = 10;
/** A rename takes two names. */
const MOST_RENAMES = 3;

/** These change what the verdict means, so they are not folded. */
const CHANGES_THE_MEANING: ChangeCode[] = [
  'looser-gate',
  'matched-harness',
  'matched-arm',
  'matched-eval',
  'sources-changed',
  'no-shared-cases',
  'cases-edited',
];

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
  return { ofEval, ofCell };
}

/** What is different since the base run, a line for each kind of change. Its `brief` is the words to stress. */
export const baseChanges: Finder = ({ base, judged }) => {
  if (!base) return [];
  const evals = judged.map(({ report }) => report);
  const { ofEval, ofCell } = namer(evals);
  const line = <Item>(
    code: ChangeCode,
    brief: Message,
    rest: Message,
    items: Item[],
    name: (item: Item) => Message,
  ): Finding[] => {
    const most = code.startsWith('matched') ? MOST_RENAMES : MOST_NAMED;
    const more = items.length > most ? say` and ${items.length - most} more` : say``;
    const message = say`${brief}${rest}: ${listOf(items.slice(0, most).map(name), most)}${more}`;
    const place = CHANGES_THE_MEANING.includes(code) ? 'changes' : 'folded-changes';
    return items.length > 0
      ? [finding('change', code, message, { brief, place, figures: { count: items.length } })]
      : [];
  };
  const notComparable = (why: string) =>
    base.notComparable.filter((entry) => entry.why === why).map((entry) => entry.eval);
  const byParts = [...groupBy(base.changed, ({ parts }) => parts.join(', '))].slice(0, MOST_NAMED);
  const none = say``;
  const caseIn = caseNamer(evals);
  const renamed = ({ before, after }: Match) => (before === after ? say`${after}` : say`${before} → ${after}`);
  const matchedAs = (kind: Match['kind'], brief: Message) =>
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
    ...matchedAs('folder', say`Test files paired across folders`),
    ...matchedAs('case', say`Cases paired under another name`),
    ...line('new-cases', say`New cases`, say`, not held to the base`, base.newCases, caseIn),
    ...line('cases-edited', say`Edited cases`, say`, not held to the base`, base.editedCases, caseIn),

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
};
