import { groupBy } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import type { ChangeCode } from '../../model/finding-codes.js';
import { listOf, type Message, say } from '../../model/message.js';
import type { Match } from '../../model/run.js';
import { ruleText } from '../../report/text/figures.js';
import { caseNamer, evalName } from '../../report/text/subjects.js';
import type { CellRef } from '../../report/types/report.js';
import type { Finder } from '../judge.js';

const MOST_NAMED = 10;
/** Fewer, because each rename shows two names. */
const MOST_RENAMES = 3;

/** These change what the verdict means, so they are not folded. */
const UNFOLDED: ChangeCode[] = [
  'looser-gate',
  'matched-harness',
  'matched-arm',
  'matched-eval',
  'sources-changed',
  'no-shared-cases',
  'cases-edited',
];

/** `brief` is the part of the line that the comment stresses. There is no line without names. */
function line(code: ChangeCode, names: Message[], brief: Message, rest = say``): Finding[] {
  if (names.length === 0) return [];
  const message = say`${brief}${rest}: ${listOf(names, code.startsWith('matched') ? MOST_RENAMES : MOST_NAMED)}`;
  const place = UNFOLDED.includes(code) ? 'changes' : 'folded-changes';
  return [finding('change', code, message, { brief, section: place, figures: { count: names.length } })];
}

/** What differs from the base run, with a line for each kind of change. */
export const baseChanges: Finder = ({ base, judged }) => {
  if (!base) return [];
  const evals = new Map(judged.map(({ report }) => [report.id, report]));
  const ofCase = caseNamer([...evals.values()]);
  const ofEval = (id: string) => {
    const evaluation = evals.get(id);
    return evaluation ? evalName(evaluation) : say`${id}`;
  };
  const ofCell = (ref: CellRef) => {
    const evaluation = evals.get(ref.eval);
    const cell = evaluation?.cells.find(({ key }) => key === ref.cell);
    return evaluation && cell ? cell.names.inRun : say`${ref.cell} in ${ofEval(ref.eval)}`;
  };
  const loosened = base.loosened.map(
    ({ before, after, ...ref }) =>
      say`${ofCell(ref)} (${ruleText(before)} → ${after ? ruleText(after) : say`reports only`})`,
  );
  const matched = (kind: Match['kind'], brief: Message) => {
    const names = base.matched
      .filter((match) => match.kind === kind)
      .map(({ before, after }) => (before === after ? say`${after}` : say`${before} → ${after}`));
    return line(`matched-${kind}`, names, brief);
  };
  const notComparable = (code: ChangeCode, why: string, because: Message) => {
    const names = base.notComparable.filter((entry) => entry.why === why).map((entry) => ofEval(entry.eval));
    return line(code, names, say`Not comparable`, because);
  };
  const added = [...base.newEvals.map(ofEval), ...base.newCells.map(ofCell)];
  const byParts = [...groupBy(base.changed, ({ parts }) => parts.join(', '))].slice(0, MOST_NAMED);
  return [
    ...line('looser-gate', loosened, say`Looser gate than the base's`),
    ...matched('harness', say`Compared across a swap of model`),
    ...matched('arm', say`Compared across a swap of arm`),
    ...matched('eval', say`Evals paired under another name`),
    ...matched('folder', say`Test files paired across folders`),
    ...matched('case', say`Cases paired under another name`),
    ...line('new-cases', base.newCases.map(ofCase), say`New cases`, say`, not held to the base`),
    ...line('cases-edited', base.editedCases.map(ofCase), say`Edited cases`, say`, not held to the base`),
    ...notComparable('sources-changed', 'sources', say`, because the eval's own sources changed`),
    ...notComparable('no-shared-cases', 'no-shared-cases', say`, because no case counted in both runs`),
    ...line('new', added, say`New`, say`, so not held to the base`),
    ...line('removed', [...base.removedEvals.map(ofEval), ...base.removedCells.map(ofCell)], say`Removed`),
    ...line('no-longer-run', base.removedCases.map(ofCase), say`No longer run`),
    ...byParts.flatMap(([parts, cells]) =>
      line('fingerprint-changed', cells.map(ofCell), say``, say`Changed ${parts}`),
    ),
  ];
};
