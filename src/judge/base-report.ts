// The report's `base` section: what differs from the base run, other than the rates.

import { type Fate, isRemoved } from '../baseline/account.js';
import { cellRulesOf, ruleSummary } from '../compare/cell-rules.js';
import type { Pair } from '../compare/estimate.js';
import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import { type BaseRun, type CaseTally, type Eval, type Sample, strictness } from '../model/run.js';
import { counted, passesOf } from '../model/tally.js';
import type { BaseReport, CellRef, HeldTo } from '../report/types/report.js';

function isLooser(before: HeldTo, after: HeldTo | undefined): boolean {
  if (!after || strictness(after.gate) < strictness(before.gate)) return true;
  return (after.minLift ?? -Infinity) < (before.minLift ?? -Infinity);
}

/** A case has flipped when most of its attempts now go the other way. */
function addFlips(report: BaseReport, ref: CellRef, cases: Pair<CaseTally>[]): void {
  const majority = ({ pass, fail }: Sample) => Math.sign(pass - fail);
  for (const { head, base } of cases) {
    if (majority(base) * majority(head) >= 0) continue;
    const flip = { ...ref, caseId: head.case.id, case: head.case.label, before: passesOf(base), after: passesOf(head) };
    report[majority(head) < 0 ? 'regressed' : 'fixed'].push(flip);
  }
}

function addCellChanges(
  report: BaseReport,
  baseEval: Eval,
  { cell, base, versus, heldTo, layers }: MeasuredCell,
): void {
  const ref = { eval: baseEval.id, cell: cell.key };
  if (!base) {
    report.newCells.push(ref);
    return;
  }
  const parts = base.changed.filter((part) => part !== 'gate');
  if (parts.length > 0) report.changed.push({ ...ref, parts });
  addFlips(report, ref, versus.base?.cases ?? []);
  // Both sides are read under this run's policy, so only a gate that a record stores can differ.
  const baseTerms = cellRulesOf(baseEval, base.cell, layers, true);
  const [before, after] = [baseTerms && ruleSummary(baseTerms), heldTo && ruleSummary(heldTo)];
  if (before && isLooser(before, after)) report.loosened.push({ ...ref, before, after: after ?? null });
}

/** Each case is listed once, however many cells ran it. A cell that is new or not comparable stands for its cases. */
function addCaseChanges(report: BaseReport, id: string, cells: MeasuredCell[]): void {
  const compared = cells.flatMap(({ versus, account }) => (versus.base ? account.base : []));
  const labelsOf = (wanted: Fate) =>
    new Set(compared.flatMap(({ fate, head }) => (head && fate === wanted ? head.case.label : [])));
  for (const label of labelsOf('new')) report.newCases.push({ eval: id, case: label });
  for (const label of labelsOf('edited')) report.editedCases.push({ eval: id, case: label });

  const removed = cells.flatMap(({ account }) => account.base.filter(isRemoved));
  const labels = new Map(removed.map((entry) => [entry.case.key, entry.case.label]));
  for (const label of labels.values()) report.removedCases.push({ eval: id, case: label });
}

function whyNotComparable(cells: MeasuredCell[]): BaseReport['notComparable'][number]['why'] | undefined {
  if (cells.some(({ base, versus }) => base && !versus.base)) return 'sources';
  const unmatched = cells.some(({ versus, counts }) => versus.base && !versus.base.estimate && counted(counts) > 0);
  return unmatched ? 'no-shared-cases' : undefined;
}

export function baseReportOf({ run, commit, ageMs, behind, matches = [] }: BaseRun, evals: MeasuredEval[]): BaseReport {
  const ids = new Set(evals.map(({ evaluation }) => evaluation.id));
  const report: BaseReport = {
    commit: commit ?? run.commit,
    ageMs,
    behind,
    matched: matches,
    newCases: [],
    editedCases: [],
    newEvals: [...ids].filter((id) => !run.evals.has(id)),
    removedEvals: [...run.evals.keys()].filter((id) => !ids.has(id)),
    newCells: [],
    removedCells: [],
    removedCases: [],
    notComparable: [],
    changed: [],
    regressed: [],
    fixed: [],
    loosened: [],
  };
  for (const { evaluation, cells } of evals) {
    const baseEval = run.evals.get(evaluation.id);
    if (!baseEval) continue;
    for (const measured of cells) addCellChanges(report, baseEval, measured);
    for (const [identity, { key }] of baseEval.cells) {
      if (!evaluation.cells.has(identity)) report.removedCells.push({ eval: baseEval.id, cell: key });
    }
    addCaseChanges(report, evaluation.id, cells);
    const why = whyNotComparable(cells);
    if (why) report.notComparable.push({ eval: evaluation.id, why });
  }
  return report;
}
