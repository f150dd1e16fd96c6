import { countOf, say } from '../../model/message.js';
import { type Block, column, folded, type Line, moreRow, paragraph, table } from '../blocks.js';
import { passes, scorePair } from '../text/figures.js';
import { caseNamer, cellNamer } from '../text/subjects.js';
import type { CaseRecheck, GroupRecheck } from '../types/recheck.js';
import type { Report } from '../types/report.js';
import { printable } from '../writers/untrusted.js';
import { groupName, measureIn } from './change-rows.js';
import type { JobContext } from './footer.js';
import { sidesOf } from './sides.js';
import { casesTable } from './what-broke.js';

function groupRow(group: GroupRecheck): Line[] {
  const { scope, base, head, before = 0, after = 0 } = group;
  const where = scope === 'suite' ? ['All cases', { aside: countOf(group.cases, 'case').text }] : groupName(group);
  const figures = base && head ? [passes(base), passes(head)] : scorePair(before, after);
  return [measureIn(group, where), ...figures.map((figure) => [{ strong: [figure] }])];
}

/** The fresh counts of what the recheck proved. `caseRows` are those of the cases behind that. */
export function freshCounts({ recheck }: Report, caseRows: Line[][], context: JobContext): Block[] {
  const confirmed = recheck?.groups.filter(({ state }) => state === 'confirmed') ?? [];
  return casesTable('Run again, side by side', sidesOf({}, context), [...confirmed.map(groupRow), ...caseRows]);
}

const STATES: CaseRecheck['state'][] = ['broke', 'fixed', 'open', 'noise'];

/** Every single case that was pursued, and what came of it. */
export function recheckFold({ recheck, evals }: Report, context: JobContext, most: number): Block[] {
  const cases = recheck?.cases.filter(({ head }) => head.counted > 0) ?? [];
  if (cases.every(({ state }) => state === 'broke')) return [];
  const [caseName, byId] = [caseNamer(evals), new Map(evals.map((evaluation) => [evaluation.id, evaluation]))];
  const rows = cases
    .toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state))
    .slice(0, most)
    .map((found): Line[] => {
      const evaluation = byId.get(found.eval);
      const cell = evaluation?.cells.find(({ key }) => key === found.cell);
      return [
        caseName(found).parts,
        evaluation && cell ? cellNamer(evaluation).full(cell).parts : [],
        found.kind === 'rate' ? [] : [found.kind === 'errors' ? 'no error' : { code: found.measure }],
        [passes(found.base)],
        [passes(found.head)],
        [found.state],
      ];
    });
  const { before, after } = sidesOf({}, context);
  const columns = [
    column('case'),
    column('with'),
    column('in'),
    { title: before, right: true },
    { title: after, right: true },
    column('verdict'),
  ];
  return folded(
    `${countOf(cases.length, 'case was', 'cases were').text} run again`,
    table(columns, [...rows, ...moreRow(cases.length, most)]),
  );
}

export function reproduction({ recheck }: Report): Block[] {
  const text = recheck?.reproduce;
  if (text === undefined) return [];
  // A command that was cut short, or put on one line, would not run.
  return printable(text) === text
    ? [paragraph(say`To see it fail:`), { kind: 'command', text }]
    : [paragraph(say`To see it fail, run the command under \`recheck.reproduce\` in the JSON report.`)];
}
