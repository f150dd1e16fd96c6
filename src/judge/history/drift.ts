import type { Policy } from '../../config/policy.js';
import { entryOf } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import { say, trusted } from '../../model/message.js';
import type { Drift } from '../../model/report/trend.js';
import { type Eval, newRun, type Run } from '../../model/run.js';
import { emptyCell, poolInto } from '../../model/tally.js';
import { ALPHA } from '../../stats/distributions.js';
import { percentPair, scorePair } from '../../wording/figures.js';
import { measureRun } from '../measure.js';
import { scanSuite } from '../scan/scan.js';
import { suiteReport } from '../scan/suite-report.js';
import { judgedAmong, suiteOf } from '../scan/suites.js';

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
  const { cases, rate, controlRate, variant, control, points, lo, hi, effect, answer, passRateTested, scores, effort } =
    suiteReport(scanSuite(suite, policy, ALPHA), 1);
  // A drift needs only its own interval, and no regression.
  return {
    runs: third,
    ...{ cases, rate, controlRate, variant, control, points, lo, hi, effect, passRateTested, effort },
    answer: { ...answer, effect },
    scores: scores.map((score) => ({ ...score, answer: { ...score.answer, effect: score.effect } })),
  };
}

/** Whatever has moved by more than noise, what fell first. */
export function driftFindings(drift: Drift | null, runs: number): Finding[] {
  if (!drift) return [];
  const moves = [
    ...(drift.passRateTested
      ? [{ ...drift, name: say`the pass rate`, pair: percentPair(drift.controlRate, drift.rate) }]
      : []),
    ...drift.scores
      .filter(({ tested }) => tested)
      .map((score) => ({ ...score, name: say`${score.name}`, pair: scorePair(score.controlMean, score.mean) })),
  ];
  return (['made it worse', 'helped'] as const).flatMap((wanted) =>
    moves
      .filter(({ effect }) => effect === wanted)
      .slice(0, 2)
      .map(({ name, pair: [before, after] }) => {
        const brief = say`${name} has ${wanted === 'helped' ? say`improved` : say`slid`} from ${trusted(before)} to ${trusted(after)}`;
        const next =
          wanted === 'helped' ? say`` : say` No one change need be to blame: look at which cases fell, and when.`;
        const message = say`Over ${runs} runs, ${brief}, by more than noise explains.${next}`;
        return wanted === 'helped'
          ? finding('advice', 'drift', message, { brief, place: 'history' })
          : finding('caution', 'drift', message, { brief });
      }),
  );
}
