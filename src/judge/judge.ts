import type { Policy } from '../config/policy.js';
import { groupBy } from '../model/collections.js';
import { distinct, type Message } from '../model/message.js';
import {
  type CellReport,
  type EvalReport,
  FEWEST_ATTEMPTS,
  leadingLift,
  type Report,
  type Totals,
} from '../model/report.js';
import type { Evidence, Outcome, Run } from '../model/run.js';
import { counted, totalOf, worstOf } from '../model/tally.js';
import { reportCell } from './cell-report.js';
import { changesSince } from './changes.js';
import { isFlaky } from './history/earlier-runs.js';
import { factorEffects } from './history/factor-effects.js';
import { type MeasuredEval, measureEval } from './measure.js';
import { disagreements, notesOf } from './notes.js';
import { findingsOf } from './problems.js';
import { questionsOf } from './questions.js';
import { suiteChanceOf } from './reliability.js';
import { originsOf } from './terms.js';
import { countComparisons } from './worse.js';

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

function reportEval(
  { evaluation, family, cells: measured }: MeasuredEval,
  comparisons: number,
  history: Run[],
): EvalReport {
  const { id, title, file, questions } = evaluation;
  const cells = measured.map((cell) => reportCell(cell, family, comparisons, isFlaky(history, id, cell)));
  const outcome = evalOutcome(cells);
  const effortNotable = cells.some((cell) => isEffortNotable(cell, outcome === 'fail'));
  return { id, title, file, family, outcome, cells, effortNotable, questions: questionsOf(questions) };
}

/** Titles leave out the file, which is needed again where two files use the same one. */
function makeTitlesUnique(evals: EvalReport[]): void {
  for (const namesakes of groupBy(evals, ({ title }) => title).values()) {
    for (const evaluation of namesakes.length > 1 ? namesakes : []) evaluation.title = evaluation.id;
  }
}

function totalsOf(cells: CellReport[]): Totals {
  const gating = cells.filter((cell) => cell.gating);
  const ending = (outcome: Outcome) => gating.filter((cell) => cell.outcome === outcome).length;
  const lifts = cells.flatMap((cell) => leadingLift(cell) ?? []);
  const called = (effect: (typeof lifts)[number]['effect']) => lifts.filter((lift) => lift.effect === effect).length;
  return {
    gating: gating.length,
    passed: ending('pass'),
    untested: gating.filter(({ untested }) => untested).length,
    failed: ending('fail'),
    errored: ending('error'),
    skipped: ending('skipped'),
    helped: called('helped'),
    worse: called('made it worse'),
    unsure: called("can't tell yet"),
    alike: called(null),
  };
}

export function judge(evidence: Evidence, policy: Policy): Report {
  const { run, history } = evidence;
  const base = evidence.base && 'run' in evidence.base ? evidence.base : undefined;
  const measured = [...run.evals.values()].map((evaluation) =>
    measureEval(evaluation, policy, base?.run, evidence.base !== undefined),
  );
  const comparisons = countComparisons(measured);
  const judged = measured.map((evaluation) => ({
    ...evaluation,
    report: reportEval(evaluation, comparisons, history),
  }));
  const evals = judged.map(({ report }) => report);
  makeTitlesUnique(evals);

  const cells = evals.flatMap((evaluation) => evaluation.cells);
  const totals = totalsOf(cells);
  const { problems, warnings } = findingsOf(evidence, evals, policy);
  const outcome = totals.failed > 0 ? 'fail' : totals.errored > 0 || problems.length > 0 ? 'error' : 'pass';
  return {
    kind: 'liftgate-report',
    version: 1,
    outcome,
    blocking: outcome !== 'pass' && !policy.reportOnly,
    reportOnly: policy.reportOnly,
    badInput: false,
    commit: run.commit,
    totals,
    problems,
    warnings: [...warnings, ...disagreements(judged)],
    notes: notesOf(run, judged),
    policyFrom: distinct(
      measured.flatMap((evaluation) => evaluation.cells.flatMap(({ sourced }) => (sourced ? originsOf(sourced) : []))),
    ),
    comparisons,
    suiteChance: suiteChanceOf(cells),
    historyRuns: history.length,
    base: base && changesSince(base, measured, policy),
    evals,
    effects: factorEffects(measured, history),
  };
}

/** The report of a run that could not be judged at all. It always blocks. */
export function refusal(problem: Message): Report {
  return {
    kind: 'liftgate-report',
    version: 1,
    outcome: 'error',
    blocking: true,
    reportOnly: false,
    badInput: true,
    totals: totalsOf([]),
    problems: [problem],
    warnings: [],
    notes: [],
    policyFrom: [],
    comparisons: 0,
    historyRuns: 0,
    evals: [],
    effects: [],
  };
}

/** The report of a run that was judged, but whose verdict could not be delivered. */
export function withProblem(report: Report, problem: Message): Report {
  const outcome = report.outcome === 'pass' ? 'error' : report.outcome;
  return { ...report, outcome, blocking: true, problems: [problem, ...report.problems] };
}
