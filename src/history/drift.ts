import { measureRun } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import { suiteReport } from '../judge/suite-report.js';
import { entryOf } from '../model/collections.js';
import { type Eval, newRun, type Run } from '../model/run.js';
import { counted, emptyCell, poolInto, sumOf } from '../model/tally.js';
import type { Drift } from '../report/types/trend.js';
import { scanSuite } from '../scan/scan.js';
import { judgedAmong, suiteOf } from '../scan/suites.js';
import { ALPHA } from '../stats/distributions.js';
import { sum } from '../stats/summary.js';

/** Several runs' attempts as one run, under the newest names. */
function pooledRuns(runs: Run[]): Run {
  const all = newRun();
  for (const evaluation of runs.toReversed().flatMap(({ evals }) => [...evals.values()])) {
    const { cells } = entryOf(all.evals, evaluation.id, (): Eval => ({ ...evaluation, cells: new Map() }));
    for (const [identity, cell] of evaluation.cells)
      poolInto(
        entryOf(cells, identity, () => emptyCell(cell)),
        cell,
      );
  }
  return all;
}

/** `runs` are aligned with each other, and oldest first. */
export function driftOf(runs: Run[], policy: Policy): Drift | null {
  if (runs.length < 2) return null;
  const third = Math.max(1, Math.floor(runs.length / 3));
  const measured = measureRun(
    { run: pooledRuns(runs.slice(-third)), base: { run: pooledRuns(runs.slice(0, third)) } },
    policy,
  );
  const [suite] = suiteOf({ against: 'base' }, judgedAmong(measured.flatMap(({ cells }) => cells)));
  if (!suite) return null;
  const {
    cases,
    rate,
    controlRate,
    variant,
    control,
    points,
    lo,
    hi,
    effect,
    answer,
    passRateTested,
    allCases,
    scores,
    effort,
  } = suiteReport(scanSuite(suite, policy, ALPHA), 1);
  // A drift needs only its own interval, and no regression.
  return {
    runs: third,
    ...{ cases, rate, controlRate, variant, control, points, lo, hi, effect, passRateTested, effort },
    allCases:
      allCases &&
      suite.attempts.base === sum(suite.cells, ({ base }) => counted(sumOf(base?.cell.cases.values() ?? []))),
    answer: { ...answer, effect },
    scores: scores.map((score) => ({ ...score, answer: { ...score.answer, effect: score.effect } })),
  };
}
