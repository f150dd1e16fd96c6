// An eval's cases, checks, effort and pairwise questions. None of them gates by itself.

import { groupBy } from '../../model/collections.js';
import { ofSeverity } from '../../model/finding.js';
import { counted, type Passes, passesOf } from '../../model/tally.js';
import { type Block, column, folded, list, title } from '../blocks.js';
import type { SizeLimits } from '../layout.js';
import { effortChanges, passes, percent } from '../text/figures.js';
import { evalName } from '../text/subjects.js';
import { type CaseReport, type CellReport, type EvalReport, type Report, topRows } from '../types/report.js';
import { type CaseRowMaker, causeLine } from './cases.js';
import { liftEffect } from './cell-row.js';
import { atMost } from './remarks.js';
import { answerRow, differingEfforts, medianEffortRow, type Row, rowTable } from './rows.js';

/** Against the base run, the other folds have all this. A control's figures stand beside its variants'. */
function detailedCells({ cells }: EvalReport): CellReport[] {
  return cells.filter(({ role, versus }) => role === 'variant' || (role === 'plain' && !versus.base));
}

/** The cases that differ from the control or did not always pass, the largest difference first. */
function caseRows(evaluation: EvalReport, rowOf: CaseRowMaker, told: ReadonlySet<string>, most: number) {
  const share = ({ pass, counted }: Passes) => pass / counted;
  const gap = (own: CaseReport) => (own.before ? Math.abs(share(passesOf(own)) - share(own.before)) : 0);
  const cases = (evaluation.family ? detailedCells(evaluation) : [])
    .flatMap(({ key, byCase, versus: { control: lift } }) =>
      lift?.answer.score ? [] : byCase.map((own) => ({ key, own, hasControl: Boolean(lift) })),
    )
    .filter(
      ({ own, hasControl }) =>
        counted(own) > 0 && (gap(own) > 0 || own.fail > 0) && (hasControl || !told.has(own.caseId)),
    )
    .sort((a, b) => gap(b.own) - gap(a.own));
  const rows = cases
    .slice(0, most)
    .map(({ key, own }) =>
      rowOf({ ...own, eval: evaluation.id, case: own.name, cells: [key], after: passesOf(own) }, causeLine(own)),
    );
  return { rows, total: cases.length };
}

/** Checks that differ from the control or failed. A lone one that decides every attempt would repeat the pass rate. */
function checkRows(cell: CellReport): Row[] {
  return cell.checks
    .filter(({ pass, counted: all, control }) => pass < all || (control && control.pass < control.counted))
    .filter((check) => cell.checks.length > 1 || check.pass !== cell.pass)
    .map(({ label, control, lift, failure, ...own }) => ({
      ...(lift && { ...answerRow([], lift.answer), note: liftEffect(lift) }),
      name: ['check ', { code: label }],
      before: control && [passes(control)],
      after: [passes(own)],
      more: [[column('First failure'), failure ? [{ code: failure.message }] : []]],
    }));
}

/** Where any kind of effort differs beyond noise, every kind that differs is listed. */
function effortRows({ effort, versus: { control: lift } }: CellReport): Row[] {
  return lift && effortChanges(effort).length > 0
    ? differingEfforts(effort).map(([metric, each]) => medianEffortRow(metric, each))
    : [];
}

export function detailsFold(report: Report, rowOf: CaseRowMaker, { detailed, rows: mostRows }: SizeLimits): Block[] {
  const answers = groupBy(ofSeverity(report.findings, 'answer'), ({ subject }) => subject?.eval);
  const told = new Set(report.broke.map(({ caseId }) => caseId));
  const isLone = report.evals.flatMap(detailedCells).length === 1;
  const sections: Block[][] = [];
  for (const evaluation of report.evals) {
    if (sections.length >= detailed) break;
    const cells = detailedCells(evaluation);
    const measures = cells.flatMap((cell) =>
      [...checkRows(cell), ...(isLone || cell.inPool ? [] : effortRows(cell))].map((row) => ({
        ...row,
        name: cells.length > 1 ? [...cell.names.inEval.parts, ' · ', ...row.name] : row.name,
      })),
    );
    const titles = { before: ['control'], after: [cells.some(({ versus }) => versus.control) ? 'variant' : 'pass'] };
    const cases = caseRows(evaluation, rowOf, told, mostRows);
    const blocks = [
      ...rowTable(cases.rows, { ...titles, name: ['Case'], note: ['First failure'] }, cases.total),
      ...rowTable(measures.slice(0, mostRows), titles, measures.length),
      ...list(atMost(answers.get(evaluation.id) ?? [], mostRows)),
    ];
    if (blocks.length > 0)
      sections.push(report.evals.length > 1 ? [title(evalName(evaluation).parts), ...blocks] : blocks);
  }
  return folded('Cases, checks and effort', sections.flat());
}

/** pass@k and pass^k, for each arm that has several attempts at every case. */
export function consistencyFold(report: Report, most: number): Block[] {
  const measured = topRows(report).flatMap(({ consistency, names, pooled }) =>
    consistency ? [{ ...consistency, names, pooled }] : [],
  );
  const [k = 0, otherK] = new Set(measured.map((cell) => cell.k));
  const suffix = otherK === undefined ? String(k) : 'k';
  const rows = measured.slice(0, most).map(
    ({ names, pooled, passAtK, passAllK, k: own }): Row => ({
      name: (report.evals.length > 1 || pooled || !names.inEval.text ? names.inRun : names.inEval).parts,
      more: [
        [column('k', true), otherK === undefined ? [] : [String(own)]],
        [{ title: [`pass@${suffix}`, { aside: 'one passes' }], right: true }, [percent(passAtK)]],
        [{ title: [`pass^${suffix}`, { aside: 'all pass' }], right: true }, [percent(passAllK)]],
      ],
    }),
  );
  return folded(`pass@${suffix} and pass^${suffix}`, rowTable(rows, {}, measured.length));
}
