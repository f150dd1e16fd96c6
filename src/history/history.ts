// The summary of a timeline: each run's figures, the drift, the changes, and the cases by state.

import { measureRun } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import { entryOf } from '../model/collections.js';
import { type Eval, newRun, type Run } from '../model/run.js';
import { counted, emptyCell, poolInto, sumOf } from '../model/tally.js';
import type { CaseHistory, Drift, History, RunLevel } from '../report/types/history.js';
import { overallOf } from '../scan/overall.js';
import { scanSuite } from '../scan/scan.js';
import { suiteReport } from '../scan/suite-report.js';
import { judgedAmong, suiteOf } from '../scan/suites.js';
import { ALPHA } from '../stats/distributions.js';
import { sum } from '../stats/summary.js';
import { caseHistories } from './case-history.js';
import { changesOf } from './changes.js';
import { type MeasuredRun, type Timeline, withRegressionRule } from './timeline.js';

function runLevel({ name, cells, partial }: MeasuredRun): RunLevel {
  const overall = overallOf(cells);
  return {
    name,
    rate: overall?.rate?.mean ?? null,
    lo: overall?.rate?.lo ?? null,
    hi: overall?.rate?.hi ?? null,
    pass: overall?.pass ?? 0,
    counted: overall?.counted ?? 0,
    scores: overall?.scores ?? [],
    cost: overall?.effort.cost,
    partial,
  };
}

/** Several runs' attempts as one run, under the newest names. */
function pooledRun(runs: MeasuredRun[]): Run {
  const pooled = newRun();
  for (const evaluation of runs.toReversed().flatMap(({ run }) => [...run.evals.values()])) {
    const { cells } = entryOf(pooled.evals, evaluation.id, (): Eval => ({ ...evaluation, cells: new Map() }));
    for (const [identity, cell] of evaluation.cells) {
      const into = entryOf(cells, identity, () => emptyCell(cell));
      poolInto(into, cell);
    }
  }
  return pooled;
}

/** The newest third of the full runs against the oldest third. */
function driftOf(timeline: Timeline, policy: Policy): Drift | null {
  const runs = timeline.runs.filter(({ partial }) => !partial);
  if (runs.length < 2) return null;
  const third = Math.max(1, Math.floor(runs.length / 3));
  const [oldest, newest] = [pooledRun(runs.slice(0, third)), pooledRun(runs.slice(-third))];
  const cells = measureRun({ run: newest, base: { run: oldest } }, policy).flatMap(({ cells }) => cells);
  const [suite] = suiteOf({ against: 'base' }, judgedAmong(cells));
  if (!suite) return null;
  const report = suiteReport(scanSuite(suite, policy, ALPHA), 1);
  const oldestAttempts = sum(suite.cells, ({ base }) => counted(sumOf(base?.cell.cases.values() ?? [])));
  return {
    ...report,
    runs: third,
    allCases: report.allCases && suite.attempts.base === oldestAttempts,
    // Each effect follows its own interval, whether or not the scan calls the drop a regression.
    answer: { ...report.answer, effect: report.estimate.effect },
    scores: report.scores.map((score) => ({ ...score, answer: { ...score.answer, effect: score.estimate.effect } })),
  };
}

/** 0 for a coin toss. */
const steadiness = ({ passRate }: CaseHistory) => Math.abs(passRate - 0.5);

/** `cases` are in the order of the timeline's. */
export function historyOf(timeline: Timeline, policy: Policy): { history: History; cases: CaseHistory[] } {
  const { outliers, ...changes } = changesOf(timeline, policy);
  const cases = caseHistories(timeline, outliers);
  const thatAre = (wanted: CaseHistory['state']) => cases.filter(({ state }) => state === wanted);
  const history = {
    runs: timeline.runs.map(runLevel),
    drift: driftOf(timeline, withRegressionRule(policy)),
    flaky: thatAre('flaky').sort((a, b) => steadiness(a) - steadiness(b)),
    broken: thatAre('broken'),
    fixed: thatAre('fixed'),
    ...changes,
  };
  return { history, cases };
}
