import { groupBy } from '../../model/collections.js';
import { say } from '../../model/message.js';
import { METRICS, type Metric } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { type Block, column, type Line, list, moreRow, table, title } from '../blocks.js';
import { atMost, type FindingsOn } from '../findings.js';
import { interval, measure, passes, points, pValue } from '../text/figures.js';
import { cellNamer, evalName } from '../text/subjects.js';
import type { CaseReport, CellReport, Effort, EvalReport } from '../types/report.js';
import { effectWords } from './cell-table.js';
import { spanOf } from './change-rows.js';

const MOST_CELL_COLUMNS = 8;

const METRIC_TITLES: Record<Metric, string> = {
  tools: 'tool calls',
  time: 'agent time',
  tokens: 'tokens',
  cost: 'cost',
};

function caseCount(tally: CaseReport | undefined): Line {
  if (!tally) return [];
  if (counted(tally) === 0) return [tally.error > 0 ? 'error' : 'skipped'];
  return [passes({ pass: tally.pass, counted: counted(tally) })];
}

/** Cases in which the cells differ come first, then those that failed. */
function caseTable(evaluation: EvalReport, most: number): Block[] {
  const cells = evaluation.family ? evaluation.cells.slice(0, MOST_CELL_COLUMNS) : [];
  const byId = cells.map(({ byCase }) => new Map(byCase.map((own) => [own.caseId, own])));
  const rateOf = (own: CaseReport) => own.pass / (counted(own) || 1);
  const differs = (own: CaseReport) => byId.some((ofCell) => rateOf(ofCell.get(own.caseId) ?? own) !== rateOf(own));
  const ordered = [
    ...(cells[0]?.byCase.filter(differs) ?? []),
    ...judgedCells({ cells }).flatMap(({ byCase }) => byCase.filter(({ fail, error }) => fail + error > 0)),
    ...cells.flatMap(({ byCase }) => byCase),
  ];
  const shown = [...new Map(ordered.map(({ caseId, name }) => [caseId, name]))].slice(0, most);
  const names = cellNamer(evaluation);
  return table(
    [
      column('case'),
      ...cells.map((cell) => ({ title: names.full(cell).text ? names.full(cell).parts : ['pass'], right: true })),
    ],
    [
      ...shown.map(([id, name]) => [[{ code: name }], ...byId.map((ofCell) => caseCount(ofCell.get(id)))]),
      ...moreRow(Math.max(0, ...cells.map(({ cases }) => cases)), shown.length),
    ],
  );
}

/** A control's figures stand beside its variants', so it needs no rows of its own. */
function judgedCells({ cells }: Pick<EvalReport, 'cells'>): CellReport[] {
  return cells.filter(({ role }) => role !== 'control');
}

function checkTable(evaluation: EvalReport, most: number): Block[] {
  const names = cellNamer(evaluation);
  const cells = judgedCells(evaluation);
  const byKey = groupBy(evaluation.cells, ({ key }) => key);
  const checks = cells.flatMap((cell) => cell.checks.map((check) => ({ cell, check })));
  const isTelling = ({ check }: (typeof checks)[number]) =>
    2 * Number(Boolean(check.lift?.points)) + Number(check.pass < check.counted);
  const rows = checks
    .sort((a, b) => isTelling(b) - isTelling(a))
    .slice(0, most)
    .map(({ cell, check: { label, control, lift, failure, ...own } }): Line[] => {
      const controlFailure = byKey
        .get(cell.lift?.vs ?? '')?.[0]
        ?.checks.find((other) => other.label === label)?.failure;
      const isShown = lift && (lift.answer.effect !== null || lift.points !== 0);
      const firstFailure = failure
        ? say`${failure.message}`
        : controlFailure && say`control: ${controlFailure.message}`;
      return [
        [{ code: label }],
        cells.length > 1 ? names.full(cell).parts : [],
        control ? [passes(control)] : [],
        [passes(own)],
        lift ? effectWords(lift) : [],
        isShown ? [points(lift.answer.change)] : [],
        isShown ? [interval(spanOf(lift.answer))] : [],
        firstFailure?.parts ?? [],
      ];
    });
  const reference = cells.some(({ role }) => role === 'plain') ? 'base' : 'control';
  return table(
    [
      column('check'),
      column('with'),
      column(reference, true),
      column('pass', true),
      column('effect'),
      column('lift', true),
      column('95% interval', true),
      column('first failure'),
    ],
    [...rows, ...moreRow(checks.length, most)],
  );
}

function effortVerdict(metric: Metric, { verdict, p, pairs, separated }: Effort): Line {
  if (verdict === 'noise') return ['within noise'];
  if (verdict === 'insufficient')
    return [`too few ${pairs ? 'differing cases' : 'attempts'} to test${separated ? ', but no overlap' : ''}`];
  const isAmount = metric === 'time' || metric === 'cost';
  return [
    { strong: [`${isAmount && verdict === 'fewer' ? 'less' : verdict} ${METRIC_TITLES[metric]}`] },
    ` (${pValue(p ?? 1)})`,
  ];
}

function effortTable(evaluation: EvalReport, most: number): Block[] {
  const names = cellNamer(evaluation);
  const cells = evaluation.effortNotable ? judgedCells(evaluation).slice(0, most) : [];
  const rows = cells.flatMap((cell) =>
    METRICS.flatMap((metric): Line[][] => {
      const effort = cell.effort[metric];
      if (effort?.controlMedian === undefined) return [];
      const { median, q1, q3, controlMedian, controlQ1 = controlMedian, controlQ3 = controlMedian } = effort;
      const spread = (centre: number, low: number, high: number): Line => [
        measure(metric, centre),
        ...(low === high ? [] : [{ aside: `${measure(metric, low)} to ${measure(metric, high)}` }]),
      ];
      const name = cells.length > 1 ? names.full(cell).parts : [];
      return [
        [
          [METRIC_TITLES[metric]],
          name,
          spread(controlMedian, controlQ1, controlQ3),
          spread(median, q1, q3),
          effortVerdict(metric, effort),
        ],
      ];
    }),
  );
  const reference = cells.some(({ role }) => role === 'plain') ? 'base' : 'control';
  return table(
    [
      column('median effort, with quartiles'),
      column('with'),
      column(reference, true),
      column(reference === 'base' ? 'this run' : 'variant', true),
      column('verdict'),
    ],
    rows,
  );
}

export function hasDetails(evaluation: EvalReport): boolean {
  const { family, effortNotable, questions } = evaluation;
  return (
    family ||
    effortNotable ||
    questions.some(({ results, error }) => results.length > 0 || error) ||
    judgedCells(evaluation).some(({ checks }) => checks.length > 0)
  );
}

/** An eval's cases, checks, effort and questions. None of them gates by itself. */
export function detailsOf(evaluation: EvalReport, most: number, findingsOn: FindingsOn): Block[] {
  return [
    title(evalName(evaluation).parts),
    ...caseTable(evaluation, most),
    ...checkTable(evaluation, most),
    ...effortTable(evaluation, most),
    ...list(atMost(findingsOn('answer', evaluation), most)),
  ];
}
