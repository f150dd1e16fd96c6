import type { Policy } from '../config/policy.js';
import { overallOf } from '../judge/overall.js';
import { say } from '../model/message.js';
import type { NamedRun } from '../model/run.js';
import type { CaseHistory, History, RunLevel } from '../report/types/trend.js';
import { caseHistories } from './case-history.js';
import { changesOf } from './changes.js';
import { driftOf } from './drift.js';
import { type MeasuredRun, type Timeline, timelineOf } from './timeline.js';

function levelOf({ name, run, cells, partial }: MeasuredRun): RunLevel {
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
    partial,
  };
}

/** A history is of the cells that `fail-on-regression` would gate, whatever rules the policy has. */
export function withRegressionRule(policy: Policy): Policy {
  return { ...policy, layers: [{ settings: { failOnRegression: true }, origin: say`the replay` }, ...policy.layers] };
}

function steadiness({ pass, counted, score }: CaseHistory): number {
  return score ? 0 : Math.abs(pass / counted - 0.5);
}

/** `runs` are prepared, and oldest first. `cases` are in the order of the timeline's. */
export function historyOf(
  runs: NamedRun[],
  given: Policy,
): { history: History; cases: CaseHistory[]; timeline: Timeline } {
  const policy = withRegressionRule(given);
  const timeline = timelineOf(runs, policy);
  const { oddRuns, ...changes } = changesOf(timeline, policy);
  const cases = caseHistories(timeline, oddRuns);
  const thatAre = (wanted: CaseHistory['state']) => cases.filter(({ state }) => state === wanted);
  const history = {
    runs: timeline.runs.map(levelOf),
    drift: driftOf(
      timeline.runs.flatMap(({ run, partial }) => (partial ? [] : [run])),
      policy,
    ),
    flaky: thatAre('flaky').sort((a, b) => steadiness(a) - steadiness(b)),
    broken: thatAre('broken'),
    fixed: thatAre('fixed'),
    ...changes,
  };
  return { history, cases, timeline };
}
