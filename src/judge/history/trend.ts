import type { Policy } from '../../config/policy.js';
import { countsOfRun } from '../../model/cells.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, say } from '../../model/message.js';
import type { History, RunLevel, Trend } from '../../model/report/trend.js';
import type { NamedRun, Run } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { ALPHA, binomialAtMost } from '../../stats/distributions.js';
import { type MeasuredCell, measureRun } from '../measure.js';
import { overallOf } from '../overall.js';
import { describeDrop, isBlockingDrop } from '../scan/drop.js';
import { scanSuite } from '../scan/scan.js';
import { judgedAmong, suitesOf } from '../scan/suites.js';
import { caseHistories } from './case-history.js';
import { driftFindings, driftOf } from './drift.js';

/** Reds this unlikely, for a gate that is wrong 1 time in 20, are more than its own false alarms. */
const SURPRISING = 0.05;

interface MeasuredRun extends NamedRun {
  cells: MeasuredCell[];
  isWhole: boolean;
  /** Whether its cells are set against the whole run before it. */
  hasBase: boolean;
}

function measureEach(runs: NamedRun[], policy: Policy): MeasuredRun[] {
  let previous: Run | undefined;
  return runs.map(({ name, run }) => {
    const isWhole = run.incomplete.length === 0 && counted(countsOfRun(run)) > 0;
    const base = isWhole && previous ? { run: previous } : undefined;
    if (isWhole) previous = run;
    return {
      name,
      run,
      isWhole,
      hasBase: base !== undefined,
      cells: measureRun({ run, base }, policy).flatMap(({ cells }) => cells),
    };
  });
}

function levelOf({ name, run, cells }: MeasuredRun): RunLevel {
  const { rate, pass = 0, counted: attempts = 0, scores = [], effort } = overallOf(cells) ?? {};
  const { startedAt, commit, incomplete } = run;
  const bounds = { rate: rate?.mean ?? null, lo: rate?.lo ?? null, hi: rate?.hi ?? null };
  return {
    name,
    startedAt,
    commit,
    ...bounds,
    pass,
    counted: attempts,
    scores,
    cost: effort?.cost,
    unfinished: incomplete.length > 0,
  };
}

function withRegressionRule(policy: Policy): Policy {
  return { ...policy, layers: [{ settings: { failOnRegression: true }, origin: say`the replay` }, ...policy.layers] };
}

function summaryOf(measured: MeasuredRun[], policy: Policy) {
  const whole = measured.filter(({ isWhole }) => isWhole).map(({ run }) => run);
  const drift = driftOf(whole, policy);
  const cases = caseHistories(
    measured.map(({ cells }) => judgedAmong(cells)),
    measured.map(({ name }) => name),
  );
  return { runs: measured.map(levelOf), drift, ...cases, findings: driftFindings(drift, whole.length) };
}

function replayOf(measured: MeasuredRun[], policy: Policy): Trend['replay'] {
  const compared = measured
    .filter(({ hasBase }) => hasBase)
    .flatMap(({ name, cells }) => {
      const suites = suitesOf(cells);
      const suite = suites.find(({ against }) => against === 'base');
      return suite ? [{ name, drop: scanSuite(suite, policy, ALPHA / suites.length).drops.find(isBlockingDrop) }] : [];
    });
  const red = compared.flatMap(({ name, drop }) => (drop ? [{ run: name, why: describeDrop(drop).brief }] : []));
  return { comparisons: compared.length, reds: red.length, red };
}

function replayFindings({ comparisons, reds }: Trend['replay']): Finding[] {
  if (comparisons === 0)
    return [
      finding(
        'caution',
        'nothing-compared',
        say`No run has cases in common with the one before it, so there is no drift and no replay.`,
      ),
    ];
  const often =
    reds > 0 ? say`${reds} of ${countOf(comparisons, 'time')}` : say`in none of ${countOf(comparisons, 'comparison')}`;
  const told = say`Set against the run before it, \`fail-on-regression\` would have gone red ${often}.`;
  if (reds < 3 || 1 - binomialAtMost(reds - 1, comparisons, ALPHA) >= SURPRISING)
    return [finding('advice', 'replay', say`${told} Chance alone does that up to 1 time in 20.`)];
  const advice = say`That is far more than 1 in 20. Unless those changes were real, whole runs shift together, as in a provider's bad hour: run both sides in one job.`;
  return [finding('caution', 'replay', say`${told} ${advice}`)];
}

/** The suite over time. `runs` are prepared, and oldest first. A trend never gates. */
export function trendOf(runs: NamedRun[], given: Policy): Trend {
  const policy = withRegressionRule(given);
  const measured = measureEach(runs, policy);
  const { findings, ...summary } = summaryOf(measured, policy);
  const replay = replayOf(measured, policy);
  return { kind: 'liftgate-trend', version: 1, ...summary, replay, findings: [...findings, ...replayFindings(replay)] };
}

/** Enough for any reader, and a report stays small. */
const MOST_KEPT = 1000;

/** The runs before this one, without it: a case that this change broke must not look flaky. */
export function historyOf(history: NamedRun[], given: Policy): { history?: History; findings: Finding[] } {
  if (history.length === 0) return { findings: [] };
  const policy = withRegressionRule(given);
  const { runs, drift, flaky, broken, findings } = summaryOf(measureEach(history, policy), policy);
  return { history: { runs, drift, flaky: flaky.slice(0, MOST_KEPT), broken: broken.slice(0, MOST_KEPT) }, findings };
}
