import { advised } from '../compare/advice.js';
import { heldTo } from '../compare/cell-rules.js';
import { checksOf, scoreMeans } from '../compare/checks.js';
import { liftAgainst, type MeasuredCell, type MeasuredEval } from '../compare/measured-cell.js';
import { passRate } from '../compare/measures.js';
import type { RunHistory } from '../history/run-history.js';
import { groupBy } from '../model/collections.js';
import type { Finding } from '../model/finding.js';
import { OUTCOMES, type Outcome } from '../model/run.js';
import { counted, passesOf, totalOf, worstOf } from '../model/tally.js';
import {
  type CaseReport,
  type CellReport,
  type Comparison,
  type EvalReport,
  FEWEST_ATTEMPTS,
  type Lift,
  leadingComparison,
  leadingLift,
} from '../report/types/report.js';
import { answerer, type CellRulings, casesInRegressions } from './answers.js';
import { outcomeOf } from './outcome.js';
import { questionsOf } from './questions.js';
import { reliabilityOf } from './reliability.js';
import type { RuleContext, Ruling } from './rule.js';

export interface JudgedCell extends MeasuredCell {
  report: CellReport;
  /** The findings that decided its outcome. */
  blockedBy: Finding[];
}

export interface JudgedEval extends MeasuredEval {
  cells: JudgedCell[];
  report: EvalReport;
}

/** A cell that only reports has the outcome of its worst attempt. */
function cellOutcome({ counts, terms }: MeasuredCell, blocking: Finding[]): Outcome {
  if (!terms) return worstOf(OUTCOMES.filter((outcome) => counts[outcome] > 0));
  return blocking.length > 0 || counted(counts) > 0 ? outcomeOf(blocking) : 'skipped';
}

function reportedLift(measured: MeasuredCell, against: Comparison, rulings: CellRulings): Lift | undefined {
  const [compared, unmarked] = [measured[against], liftAgainst(measured, against)];
  if (!compared?.estimate || !unmarked) return undefined;
  const marks = rulings.marks.filter((each) => each.against === against).map(({ mark }) => mark);
  const lift = advised(unmarked, marks, compared.estimate, measured.effort());
  return answerer(measured, against, rulings)(lift, compared.cases, passRate);
}

function caseReports(measured: MeasuredCell, earlier: RunHistory): CaseReport[] {
  const { cell, beside } = measured;
  return [...cell.cases].map(([key, { case: ofCase, pass, fail, error, skipped, cause, errorReason }]) => {
    const [base, past] = [beside?.other.cases.get(key), earlier.ofCase(measured, ofCase)];
    return {
      caseId: ofCase.id,
      name: ofCase.label,
      pass,
      fail,
      error,
      skipped,
      before: base && counted(base) > 0 ? passesOf(base) : undefined,
      record: past && !past.score && past.record.counted > 0 ? past.record : undefined,
      check: cause?.check,
      reason: cause?.reason ?? errorReason,
    };
  });
}

/** Applies the rulings to one cell at a time. */
function cellJudge(
  { scans }: RuleContext,
  rulings: Required<Ruling>,
  earlier: RunHistory,
): (measured: MeasuredCell) => JudgedCell {
  const blocks = groupBy(
    rulings.findings.flatMap((found) => (found.cells ?? []).map((blocked) => ({ ...blocked, found }))),
    ({ cell }) => cell,
  );
  const allMarks = groupBy(rulings.marks, ({ cell }) => cell);
  const tested = new Set(rulings.tested);
  const drops = scans.flatMap((scan) => scan.drops).filter(({ test }) => test.kind !== 'score');
  const regressedIn = (against: Comparison) =>
    casesInRegressions(drops.filter(({ suite }) => suite.comparison === against));
  const regressed = { lift: regressedIn('lift'), sinceBase: regressedIn('sinceBase') };
  return (measured) => {
    const { cell, counts, rate, terms } = measured;
    const blocking = blocks.get(measured) ?? [];
    const outcome = cellOutcome(
      measured,
      blocking.map(({ found }) => found),
    );
    const deciding = blocking.filter(({ found }) => found.blocks === outcome);
    const reasons = deciding.map(({ found, origin, against }) => ({ kind: found.code, origin, against }));
    const own = { reasons, marks: allMarks.get(measured) ?? [], regressed };
    const report: CellReport = {
      key: cell.key,
      arm: cell.arm,
      harness: cell.harness,
      sandbox: cell.sandbox,
      role: cell.role,
      gating: terms !== undefined,
      outcome,
      ...counts,
      cases: cell.cases.size,
      ...rate,
      rule: terms && heldTo(terms),
      reasons,
      untested: terms !== undefined && outcome === 'pass' && !tested.has(measured),
      lift: reportedLift(measured, 'lift', own),
      sinceBase: reportedLift(measured, 'sinceBase', own),
      effort: measured.effort(),
      ...earlier.ofCell(measured),
      reliability: terms?.gate.value === 'all' ? reliabilityOf(cell) : undefined,
      checks: checksOf(cell, measured.beside?.other, measured.strict, answerer(measured, leadingComparison(cell), own)),
      scores: scoreMeans(cell),
      byCase: caseReports(measured, earlier),
      firstFailure: cell.failure,
      firstError: cell.error,
    };
    return { ...measured, report, blockedBy: deciding.map(({ found }) => found) };
  };
}

function evalOutcome(cells: CellReport[]): Outcome {
  const gating = cells.filter((cell) => cell.gating);
  if (gating.length > 0) return worstOf(gating.map(({ outcome }) => outcome));
  return counted(totalOf(cells)) > 0 ? 'pass' : 'skipped';
}

function isEffortNotable(cell: CellReport, evalFailed: boolean): boolean {
  const lift = leadingLift(cell);
  if (!lift || Math.min(lift.variant.counted, lift.control.counted) < FEWEST_ATTEMPTS) return false;
  return Object.values(cell.effort).some(({ verdict }) => evalFailed || verdict === 'fewer' || verdict === 'more');
}

export function verdictsOn(context: RuleContext, rulings: Required<Ruling>, earlier: RunHistory): JudgedEval[] {
  const judgeCell = cellJudge(context, rulings, earlier);
  return context.evals.map((measured) => {
    const { evaluation, title, family } = measured;
    const judged = measured.cells.map(judgeCell);
    const cells = judged.map(({ report }) => report);
    const outcome = evalOutcome(cells);
    const effortNotable = cells.some((cell) => isEffortNotable(cell, outcome === 'fail'));
    const { id, file, questions } = evaluation;
    const report = { id, title, file, family, outcome, cells, effortNotable, questions: questionsOf(questions) };
    return { ...measured, cells: judged, report };
  });
}
