import { ruleSummary } from '../compare/cell-rules.js';
import { checksOf, scoreMeans } from '../compare/checks.js';
import { consistencyOf } from '../compare/consistency.js';
import { effortsOf } from '../compare/effort.js';
import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import { countedCases } from '../compare/versus.js';
import type { RunHistory } from '../history/run-history.js';
import { scoreWithoutThreshold } from '../model/cells.js';
import { entryOf, groupBy } from '../model/collections.js';
import type { Finding } from '../model/finding.js';
import { type Against, type CaseTally, OUTCOMES, type Outcome } from '../model/run.js';
import { counted, passesOf, totalOf, worstOf } from '../model/tally.js';
import { cellNamer, evalName } from '../report/text/subjects.js';
import {
  type CaseReport,
  type CellFigures,
  type CellReport,
  type EvalReport,
  mainAgainst,
} from '../report/types/report.js';
import { casesInRegressions } from '../scan/answers.js';
import { answerer, type Ruled, reportedLift } from './lifts/answers.js';
import { outcomeOf } from './outcome.js';
import { questionsOf } from './questions.js';
import type { RuleContext, Ruling } from './rule.js';

export interface JudgedCell extends MeasuredCell {
  report: CellReport;
}

export interface JudgedEval extends MeasuredEval {
  cells: JudgedCell[];
  report: EvalReport;
}

/** A cell that only reports has the outcome of its worst attempt. */
function cellOutcome({ counts, heldTo }: MeasuredCell, blocking: { found: Finding }[]): Outcome {
  if (!heldTo) return worstOf(OUTCOMES.filter((outcome) => counts[outcome] > 0));
  return blocking.length > 0 || counted(counts) > 0 ? outcomeOf(blocking.map(({ found }) => found)) : 'skipped';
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

/** Applies the rulings to one cell or pool at a time. */
function cellJudge({ scans }: RuleContext, rulings: Required<Ruling>) {
  const blocks = groupBy(
    rulings.findings.flatMap((found) => (found.cells ?? []).map((blocked) => ({ ...blocked, found }))),
    ({ cell }) => cell,
  );
  const marks = groupBy(rulings.marks, ({ cell }) => cell);
  const tested = new Set(rulings.tested);
  const regressedSets = new Map<string, ReadonlySet<CaseTally>>();
  const dropsAgainst = (against: Against) =>
    scans.flatMap(({ suite, drops }) => (suite.against === against ? drops : []));
  const regressedIn = (against: Against, score?: string) =>
    entryOf(regressedSets, `${against} ${score}`, () => casesInRegressions(dropsAgainst(against), score));

  return (measured: MeasuredCell, namer: ReturnType<typeof cellNamer>) => {
    const { cell, counts, rate, heldTo, firstRun } = measured;
    const blocking = blocks.get(measured) ?? [];
    const outcome = cellOutcome(measured, blocking);
    const reasons = blocking
      .filter(({ found }) => found.blocks === outcome)
      .map(({ found, origin, against }) => ({ kind: found.code, found, origin, against }));
    const ruled = (against: Against): Ruled => ({
      broken: reasons.filter((reason) => reason.against === against).map(({ kind }) => kind),
      marks: (marks.get(measured) ?? []).filter((each) => each.against === against).map(({ mark }) => mark),
      regressed: (score) => regressedIn(against, score),
      isUnsound: against === 'base' && scans.some(({ hasUnsoundBase }) => hasUnsoundBase),
    });
    const figures: CellFigures = {
      key: cell.key,
      names: {
        eval: evalName(measured),
        arm: namer.arm(cell),
        harness: namer.harness(cell),
        inEval: namer.full(cell),
        inRun: measured.name,
      },
      arm: cell.arm,
      harness: cell.harness,
      sandbox: cell.sandbox,
      role: cell.role,
      gating: heldTo !== undefined,
      outcome,
      ...counts,
      cases: cell.cases.size,
      ...rate,
      rule: heldTo && ruleSummary(heldTo),
      reasons,
      hasAddedAttempts: measured.firstRun !== undefined,
      untested: heldTo !== undefined && outcome === 'pass' && !tested.has(measured),
      versus: {
        control: reportedLift(measured, 'control', ruled('control')),
        base: reportedLift(measured, 'base', ruled('base')),
      },
      effort: effortsOf(measured),
      scores: scoreMeans(cell),
      consistency: scoreWithoutThreshold(cell)
        ? undefined
        : consistencyOf(countedCases(cell.cases), firstRun && countedCases(firstRun.cell.cases)),
    };
    return { figures, answered: answerer(measured, ruled(mainAgainst(cell))) };
  };
}

function evalOutcome(cells: CellReport[]): Outcome {
  const gating = cells.filter((cell) => cell.gating);
  if (gating.length > 0) return worstOf(gating.map(({ outcome }) => outcome));
  return counted(totalOf(cells)) > 0 ? 'pass' : 'skipped';
}

/** Every eval's cells and every pool, with their outcomes and figures. */
export function verdictsOn(context: RuleContext, rulings: Required<Ruling>, earlier: RunHistory) {
  const judgeCell = cellJudge(context, rulings);
  const pooled = new Set(context.pools.flatMap(({ members }) => members));
  const judged = context.evals.map((measuredEval): JudgedEval => {
    const { evaluation, title, family } = measuredEval;
    const { id, file, questions } = evaluation;
    const namer = cellNamer({ title, cells: [...evaluation.cells.values()] });
    const judgedCells = measuredEval.cells.map((measured): JudgedCell => {
      const { figures, answered } = judgeCell(measured, namer);
      const { cell, beside, strict } = measured;
      const report = {
        ...figures,
        ...earlier.ofCell(measured),
        evalId: id,
        inPool: pooled.has(measured),
        checks: checksOf(cell, beside?.other, strict, answered),
        byCase: caseReports(measured, earlier),
        firstFailure: cell.failure,
      };
      return { ...measured, report };
    });
    const cells = judgedCells.map(({ report }) => report);
    const report = { id, title, file, family, outcome: evalOutcome(cells), cells, questions: questionsOf(questions) };
    return { ...measuredEval, cells: judgedCells, report };
  });
  const namer = cellNamer({ title: '', cells: context.pools.map(({ cell }) => cell) });
  const judgedPools = context.pools.map((pool) => {
    const gating = context.heldPools.includes(pool);
    return { ...pool, report: { ...judgeCell(pool, namer).figures, gating, pooled: pool.members.length } };
  });
  return { judged, judgedPools };
}
