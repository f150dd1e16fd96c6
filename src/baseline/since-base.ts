import { heldTo, termsOf } from '../compare/cell-rules.js';
import type { Pair } from '../compare/estimate.js';
import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import { layersFor, type Policy } from '../config/policy.js';
import { strictness } from '../model/gate.js';
import type { BaseRun, CaseTally, Eval, Sample } from '../model/run.js';
import { counted, passesOf } from '../model/tally.js';
import type { BaseReport, CellRef, HeldTo } from '../report/types/report.js';

function isLooser(before: HeldTo, after: HeldTo | undefined): boolean {
  if (!after || strictness(after.gate) < strictness(before.gate)) return true;
  return (after.minLift ?? -Infinity) < (before.minLift ?? -Infinity);
}

/** A case has flipped when most of its attempts now go the other way. */
function addFlips(report: BaseReport, ref: CellRef, cases: Pair<CaseTally>[]): void {
  const leaning = ({ pass, fail }: Sample) => Math.sign(pass - fail);
  for (const { head: after, base: before } of cases) {
    if (leaning(before) * leaning(after) >= 0) continue;
    report[leaning(after) < 0 ? 'regressed' : 'fixed'].push({
      ...ref,
      caseId: after.case.id,
      case: after.case.label,
      before: passesOf(before),
      after: passesOf(after),
    });
  }
}

function addCellChanges(report: BaseReport, baseEval: Eval, measured: MeasuredCell, policy: Policy): void {
  const { cell, base, sinceBase, terms } = measured;
  const ref = { eval: baseEval.id, cell: cell.key };
  if (!base) {
    report.newCells.push(ref);
    return;
  }
  const parts = base.changed.filter((part) => part !== 'gate');
  if (parts.length > 0) report.changed.push({ ...ref, parts });
  if (sinceBase) addFlips(report, ref, sinceBase.cases);
  const baseTerms = termsOf(baseEval, base.cell, layersFor(policy, baseEval.id), true);
  const [before, after] = [baseTerms && heldTo(baseTerms), terms && heldTo(terms)];
  if (before && isLooser(before, after)) report.loosened.push({ ...ref, before, after: after ?? null });
}

function whyNotComparable(cells: MeasuredCell[]): BaseReport['notComparable'][number]['why'] | undefined {
  if (cells.some(({ base, sinceBase }) => base && !sinceBase)) return 'sources';
  const unmatched = cells.some(({ sinceBase, counts }) => sinceBase && !sinceBase.estimate && counted(counts) > 0);
  return unmatched ? 'no-shared-cases' : undefined;
}

function addNewAndEdited(report: BaseReport, id: string, cells: MeasuredCell[]): void {
  const [added, edited] = [new Set<string>(), new Set<string>()];
  for (const { cell, base, sinceBase } of cells) {
    if (!base || !sinceBase) continue;
    for (const [key, tally] of cell.cases) {
      if (!base.cell.cases.has(key)) added.add(tally.case.label);
      else if (base.edited.has(key)) edited.add(tally.case.label);
    }
  }
  for (const label of added) report.newCases.push({ eval: id, case: label });
  for (const label of edited) report.editedCases.push({ eval: id, case: label });
}

function addLosses(report: BaseReport, baseEval: Eval, cells: MeasuredCell[]): void {
  const matched = new Set(cells.map(({ base }) => base?.cell));
  for (const baseCell of baseEval.cells.values()) {
    if (!matched.has(baseCell)) report.removedCells.push({ eval: baseEval.id, cell: baseCell.key });
  }
  // Skipping a case takes it out of the comparison just as deleting it does.
  const lost = new Map<string, string>();
  for (const { cell, base } of cells) {
    for (const [caseKey, before] of base?.cell.cases ?? []) {
      const after = cell.cases.get(caseKey);
      if (counted(before) > 0 && (!after || counted(after) + after.error === 0)) lost.set(caseKey, before.case.label);
    }
  }
  for (const label of lost.values()) report.removedCases.push({ eval: baseEval.id, case: label });
}

/** What is different since the base run, other than the rates. */
export function changesSince(
  { run, commit, ageMs, behind, matches = [] }: BaseRun,
  evals: MeasuredEval[],
  policy: Policy,
): BaseReport {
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
    for (const measured of cells) addCellChanges(report, baseEval, measured, policy);
    addLosses(report, baseEval, cells);
    addNewAndEdited(report, evaluation.id, cells);
    const why = whyNotComparable(cells);
    if (why) report.notComparable.push({ eval: evaluation.id, why });
  }
  return report;
}
