// The evals one by one: those that broke a rule of their own, and the rest.

import type { FindingCode } from '../../model/finding-codes.js';
import { countOf, joined, type Message, say } from '../../model/message.js';
import type { Outcome } from '../../model/run.js';
import { type Block, list, paragraph, separated, title } from '../blocks.js';
import { type Remark, saidOnce } from '../findings.js';
import type { SizeLimits } from '../size/limits.js';
import { cellInEval, cellNamer, evalName } from '../text/subjects.js';
import { type CellReport, type EvalReport, leadingLift } from '../types/report.js';
import { cellTable, flakiness, hasComparison, isBlocking, passCount, type TableStyle } from './cell-table.js';

export type View = SizeLimits & Pick<TableStyle, 'isAlone' | 'findingsOn'>;

/** Rules whose sentence says all that a table of the cells would. */
const SELF_EXPLAINING: FindingCode[] = [
  'regression',
  'check-gate',
  'slice-gate',
  'score-bound',
  'effort-budget',
  'rule-lapsed',
  'no-pass-score',
];

/** A lone count needs no table. */
function figuresOf(evaluation: EvalReport, view: View): Block[] {
  const { isAlone } = view;
  const name = evalName(evaluation).parts;
  const [cell, another] = evaluation.cells;
  const heading = isAlone ? [] : [title(name)];
  const kinds = evaluation.cells.flatMap(({ reasons }) => reasons.map(({ kind }) => kind));
  if (kinds.every((kind) => SELF_EXPLAINING.includes(kind))) return heading;
  if (!cell || another || hasComparison(evaluation))
    return [...heading, ...cellTable([evaluation], { ...view, plots: true, compact: false })];
  const line = [
    { mark: cell.outcome },
    ' ',
    { strong: name },
    ' · ',
    ...separated([passCount(cell), flakiness(cell)], ' · '),
  ];
  return isAlone && cell.error + cell.skipped === 0 && cell.flakyCases === 0 ? [] : [{ kind: 'paragraph', line }];
}

function explanationsOf(evaluation: EvalReport, { findingsOn }: View, nameOf: (cell: CellReport) => Message): Remark[] {
  return evaluation.cells.flatMap((cell) => {
    const remark = joined(findingsOn('breach', evaluation, cell), ' ');
    return remark.text ? [{ about: nameOf(cell), remark }] : [];
  });
}

export function failureSection(evaluation: EvalReport, view: View): Block[] {
  const { rows, findingsOn } = view;
  const needsNames = evaluation.cells.filter(({ role, gating }) => gating || role !== 'control').length > 1;
  const nameOf = needsNames ? cellNamer(evaluation).full : () => say``;
  const remarks = evaluation.cells
    .filter(isBlocking)
    .flatMap((cell) => findingsOn('advice', evaluation, cell).map((remark) => ({ about: nameOf(cell), remark })));
  return [
    ...figuresOf(evaluation, view),
    ...saidOnce(explanationsOf(evaluation, view, nameOf), rows).map(paragraph),
    ...list([...saidOnce(remarks, rows), ...findingsOn('advice', evaluation)]),
  ];
}

export function furtherFailures(evals: EvalReport[], view: View, afterOthers: boolean): Block[] {
  const shown = evals.slice(0, view.failing);
  if (shown.length === 0) return [];
  const explanations = shown
    .slice(0, view.rows)
    .flatMap((evaluation) => explanationsOf(evaluation, view, (cell) => cellInEval(evaluation, cell)));
  return [
    title(say`${countOf(evals.length, afterOthers ? 'more eval' : 'eval')} did not pass`.parts),
    ...cellTable(shown, { ...view, compact: true }),
    ...list(saidOnce(explanations, view.rows)),
  ];
}

export function restSummary(evals: EvalReport[]): string {
  const gates = ({ cells }: EvalReport) => cells.some(({ gating }) => gating);
  const ending = (outcome: Outcome) =>
    evals.filter((evaluation) => evaluation.outcome === outcome && gates(evaluation)).length;
  const counts = [
    say`${countOf(ending('fail'), 'eval')} fell with the regression`,
    say`${countOf(ending('pass'), 'eval')} passed`,
    countOf(evals.filter((evaluation) => !gates(evaluation)).length, 'eval only reports', 'evals only report'),
    say`${countOf(ending('skipped'), 'eval')} skipped`,
  ];
  return counts.flatMap(({ text }) => (text.startsWith('0') ? [] : [text])).join(', ');
}

/** One table for many evals, those that differ first. */
export function restTable(evals: EvalReport[], view: View): Block[] {
  const lowest = ({ cells }: EvalReport) =>
    Math.min(...cells.slice(0, 50).map((cell) => leadingLift(cell)?.points || (cell.fail > 0 ? 2 : 3)));
  const shown = evals
    .map((evaluation) => ({ evaluation, rank: lowest(evaluation) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, view.passing)
    .map(({ evaluation }) => evaluation);
  const remarks = shown.flatMap((evaluation) =>
    evaluation.cells.flatMap((cell) =>
      view.findingsOn('advice', evaluation, cell).map((remark) => ({
        about: view.isAlone ? cellNamer(evaluation).full(cell) : cellInEval(evaluation, cell),
        remark,
      })),
    ),
  );
  return [...cellTable(shown, { ...view, compact: true }), ...list(saidOnce(remarks, view.rows))];
}
