import { type Finding, placedAt } from '../../model/finding.js';
import { countOf, grouped, say } from '../../model/message.js';
import { type Block, column, folded, type Line, lineOf, moreRow, table } from '../blocks.js';
import { passes } from '../text/figures.js';
import { caseNamer, cellNamer } from '../text/subjects.js';
import type { CaseChange, Report } from '../types/report.js';
import type { JobContext } from './footer.js';
import { recordFinder } from './records.js';
import { sidesOf } from './sides.js';

function stressed({ parts, brief }: Finding): Line {
  return brief?.text
    ? [{ strong: lineOf(brief) }, ...lineOf({ parts: parts.slice(brief.parts.length) })]
    : lineOf({ parts });
}

function listed(findings: Finding[], most: number): Block[] {
  return findings.length > 0 ? [{ kind: 'list', items: findings.slice(0, most).map(stressed) }] : [];
}

const MOST_EVAL_CHANGES = 8;

export function evalChangesTable({ evalChanges = [] }: Report, context: JobContext, rows: number): Block[] {
  const { before, after } = sidesOf({}, context);
  const most = Math.min(rows, MOST_EVAL_CHANGES);
  const lines = evalChanges
    .slice(0, most)
    .map(({ shown, cases }): Line[] => [
      lineOf(shown.what),
      cases ? [grouped(cases)] : [],
      lineOf(shown.before),
      lineOf(shown.after),
    ]);
  return table(
    [column('What changed'), column('cases', true), { title: before }, { title: after }],
    [...lines, ...moreRow(evalChanges.length, most)],
  );
}

export function changesInSight({ findings }: Report, most: number): Block[] {
  return listed(placedAt(findings, 'changes'), most);
}

export function otherChangesFold({ findings, base }: Report, most: number): Block[] {
  const added = base?.newCases.length
    ? `${countOf(base.newCases.length, 'new case').text}, and what else`
    : 'What else';
  return folded(`${added} differs from the base run`, listed(placedAt(findings, 'folded-changes'), most));
}

function flipTable(first: string, flips: CaseChange[], report: Report, context: JobContext, most: number): Block[] {
  const caseName = caseNamer(report.evals);
  const recordOf = recordFinder(report, context);
  const byId = new Map(report.evals.map((evaluation) => [evaluation.id, evaluation]));
  const cellName = (flip: CaseChange) => {
    const evaluation = byId.get(flip.eval);
    const cell = evaluation?.cells.find(({ key }) => key === flip.cell);
    return evaluation && cell ? cellNamer(evaluation).full(cell).parts : [];
  };
  const size = ({ before, after }: CaseChange) => Math.abs(after.pass / after.counted - before.pass / before.counted);
  const rows = flips
    .toSorted((a, b) => size(b) - size(a))
    .slice(0, most)
    .map((flip): Line[] => [
      [...caseName(flip).parts, ...recordOf(flip.caseId, [flip.cell])],
      cellName(flip),
      [passes(flip.before)],
      [passes(flip.after)],
    ]);
  const { before, after } = sidesOf({}, context);
  const more = flips.length > most ? [[say`…and ${flips.length - most} more`.parts]] : [];
  return table(
    [column(first), column('with'), { title: before, right: true }, { title: after, right: true }],
    [...rows, ...more],
  );
}

/** The cases that went the other way, and are not behind the verdict. */
export function movedFold(report: Report, context: JobContext, most: number): Block[] {
  const { base, broke, suites } = report;
  if (!base) return [];
  const identity = ({ caseId }: { caseId: string }) => caseId;
  const told = new Set(
    [...broke, ...(report.recheck?.cases.filter(({ head }) => head.counted > 0) ?? [])].map(identity),
  );
  const [fell, rose] = [
    base.regressed.filter((flip) => !told.has(identity(flip))),
    base.fixed.filter((flip) => !report.recheck || !told.has(identity(flip))),
  ];
  const count = (flips: CaseChange[]) => new Set(flips.map(identity)).size;
  const suite = suites.find(({ against }) => against === 'base');
  if (suite && !suite.passRateTested) return [];
  const isNoise =
    suite?.scanned &&
    !report.recheck &&
    suite.effect !== 'made it worse' &&
    !report.findings.some(({ code }) => code === 'control-regressed');
  const parts = [
    ...(fell.length > 0
      ? [
          `${countOf(count(fell), told.size > 0 ? 'other case' : 'case').text} fell${isNoise ? ', no more than chance explains' : ''}`,
        ]
      : []),
    ...(rose.length > 0 ? [`${countOf(count(rose), 'case').text} went from fail to pass`] : []),
  ];
  return folded(parts.join('; '), [
    ...flipTable('Fell', fell, report, context, most),
    ...flipTable('Improved', rose, report, context, most),
  ]);
}
