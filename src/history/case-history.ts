// The state of each case (broken, fixed, flaky and so on), from the runs since it last changed.

import { scoreValues } from '../compare/estimate.js';
import { groupBy, isPresent, mapValues } from '../model/collections.js';
import { unmarked } from '../model/message.js';
import type { CaseTally } from '../model/run.js';
import { SLACK } from '../model/run.js';
import { counted, passesOf, signOf, sumOf } from '../model/tally.js';
import { CASE_STATES, type CaseHistory, type CaseState } from '../report/types/history.js';
import { highestOf, lowestOf, mean, rangeOf, sum } from '../stats/summary.js';
import { failingStreaks } from './series/failing-streak.js';
import { lastChanges, type Tries } from './series/last-change.js';
import { type CaseSeries, cellByRun, type Timeline } from './timeline.js';

/** A flaky case's pass rate lies between this and 1 minus this. */
const RARELY = 0.1;
/** A single run that went the other way is ignored, if it holds at most this share of the attempts. */
const STRAY = 0.25;
const FEWEST_RUNS = 3;
const FEWEST_CASES_IN_OUTAGE = 3;
/** The share of a score's scale that must separate its high values from its low ones. */
const LARGE_MOVE = 0.25;

interface RunTries extends Tries {
  run: number;
}

const scoresIn = ({ score }: CaseSeries, tally: CaseTally | undefined) =>
  (tally && score !== undefined && scoreValues(score)(tally)) || [];

/**
 * Turns a case's scores into passes. If they fall in two distant clusters, the better cluster passes.
 * Otherwise all pass, unless they sit at the bad end of the scale.
 */
function passTest(series: CaseSeries, scale: { lowest: number; range: number }): (value: number) => boolean {
  const sign = signOf(series.cell.cell.scores.get(series.score ?? ''));
  const values = series.tallies.flatMap((tally) => scoresIn(series, tally));
  const middle = lowestOf(values) + rangeOf(values) / 2;
  const gap = mean(values.filter((value) => value > middle)) - mean(values.filter((value) => value <= middle));
  if (gap >= LARGE_MOVE * scale.range) return (value) => sign * (value - middle) > 0;
  const height = (mean(values) - scale.lowest) / scale.range;
  return () => (sign > 0 ? height : 1 - height) >= RARELY;
}

function triesByCase({ cases, fullRuns }: Timeline): RunTries[][] {
  const scales = mapValues(
    groupBy(cases, ({ score }) => score),
    (same) => {
      // Scores that all lie close together still have a scale from 0 to 1.
      const values = [0, 1, ...same.flatMap((series) => series.tallies.flatMap((tally) => scoresIn(series, tally)))];
      return { lowest: lowestOf(values), range: rangeOf(values) };
    },
  );
  return cases.map((series) => {
    const scale = scales.get(series.score);
    const isPass = series.score !== undefined && scale ? passTest(series, scale) : undefined;
    return fullRuns.flatMap((run) => {
      const tally = series.tallies[run];
      const values = scoresIn(series, tally);
      const tries = isPass
        ? { pass: values.filter(isPass).length, n: values.length }
        : tally && { pass: tally.pass, n: counted(tally) };
      return tries?.n ? [{ run, ...tries }] : [];
    });
  });
}

const rateOf = (runs: Tries[]) => sum(runs, ({ pass }) => pass) / sum(runs, ({ n }) => n);
const runsWithFailure = (runs: Tries[]) => runs.filter(({ pass, n }) => pass < n).length;
const runsWithPass = (runs: Tries[]) => runs.filter(({ pass }) => pass > 0).length;
const isRare = (share: number, inRuns: number) => share < RARELY - SLACK || (inRuns <= 1 && share <= STRAY);

/** Passes and then failures, or the reverse: perhaps a change, though not yet a significant one. */
function mayHaveChanged(runs: Tries[]): boolean {
  return /^(P+F+|F+P+)$/.test(runs.map(({ pass, n }) => (pass === n ? 'P' : pass === 0 ? 'F' : '-')).join(''));
}

/** A case's runs from its last change on, and the stretch before that, if it ever changed. */
interface Stretches {
  since: RunTries[];
  before?: RunTries[];
  /** It ends on a long streak of failures, which chance could still explain. */
  isSuspect?: boolean;
}

/** `outliers` are the indexes of lone runs far from their neighbours, which are no case's change. */
function stretchesByCase(tries: RunTries[][], outliers: number[], newest?: number): Stretches[] {
  // An outage makes no case flaky either. The newest run may be the start of something longer.
  const outages = outliers.filter((outlier) => {
    const failing = tries.filter((runs) => runs.some(({ run, pass, n }) => run === outlier && pass < n)).length;
    return outlier !== newest && failing >= Math.max(FEWEST_CASES_IN_OUTAGE, tries.length / 2);
  });
  const without = (left: number[], runs: RunTries[] = []) => runs.filter(({ run }) => !left.includes(run));
  const changes = lastChanges(tries.map((runs) => without(outliers, runs)));
  const stretches = changes.map((change, at): Stretches => {
    if (!change) return { since: without(outages, tries[at]) };
    const usual = without(outliers, tries[at]);
    return { since: usual.slice(change.index), before: usual.slice(change.previous, change.index) };
  });
  const streaks = failingStreaks(stretches.map(({ since }) => since));
  return stretches.map(({ since, before }, at) => {
    const streak = streaks[at];
    // A stray pass does not move the start of a break.
    if (!streak || stateOf({ since, before }) === 'broken') return { since, before };
    return streak.isBeyondChance
      ? { since: since.slice(streak.index), before: since.slice(0, streak.index) }
      : { since, before, isSuspect: true };
  });
}

function stateOf({ since, before, isSuspect }: Stretches): CaseState {
  const rate = rateOf(since);
  if (before && isRare(rate, runsWithPass(since)))
    return rateOf(before) > rate && rateOf(before) >= RARELY ? 'broken' : 'always failing';
  if (before && isRare(1 - rate, runsWithFailure(since)))
    return rateOf(before) < rate && rateOf(before) <= 1 - RARELY ? 'fixed' : 'steady';
  if (since.length === 0 || isSuspect || mayHaveChanged(since)) return 'too few runs to tell';
  if (rate >= RARELY - SLACK && rate <= 1 - RARELY + SLACK && runsWithFailure(since) >= 2) return 'flaky';
  if (since.length < FEWEST_RUNS) return 'too few runs to tell';
  return rate < RARELY
    ? 'always failing'
    : isRare(1 - rate, runsWithFailure(since))
      ? 'steady'
      : 'too few runs to tell';
}

/** Whether the newest runs do not even list a case. Runs may take turns at cases, so it must never have been away so long. */
function isRemoved({ cell, head }: CaseSeries, timeline: Timeline): boolean {
  const listed = cellByRun(timeline, cell)
    .map((inRun) => inRun?.cases.has(head.case.key))
    .filter((isListed, run) => isListed || !timeline.runs[run]?.partial);
  const seen = [...listed.keys()].filter((run) => listed[run]);
  const absences = seen.map((run, at) => (seen[at + 1] ?? listed.length) - run - 1);
  const latest = absences.pop() ?? 0;
  return latest > highestOf([0, ...absences]);
}

function stateAndRecord(series: CaseSeries, all: RunTries[], stretches: Stretches, timeline: Timeline) {
  const isGone = isRemoved(series, timeline);
  const { since, before }: Stretches = isGone ? { since: all } : stretches;
  const first = before && since[0]?.run;
  const talliesIn = (runs: RunTries[]) => runs.map(({ run }) => series.tallies[run]).filter(isPresent);
  const meanIn = (tallies: (CaseTally | undefined)[]) => mean(tallies.flatMap((tally) => scoresIn(series, tally)));
  const score = series.score !== undefined &&
    since.length > 0 && {
      name: series.score,
      runs: series.tallies.map((tally) => (scoresIn(series, tally).length > 0 ? meanIn([tally]) : null)),
      before: before && meanIn(talliesIn(before)),
      mean: meanIn(talliesIn(since)),
    };
  return {
    ...passesOf(sumOf(talliesIn(all))),
    state: isGone ? 'removed' : stateOf(stretches),
    since: first === undefined ? undefined : timeline.runs[first]?.name,
    record: passesOf(sumOf(talliesIn(since))),
    recordBefore: before && passesOf(sumOf(talliesIn(before))),
    passRate: rateOf(since),
    score: score || undefined,
  };
}

/** In the order of the timeline's cases. */
export function caseHistories(timeline: Timeline, outliers: number[]): CaseHistory[] {
  const { cases } = timeline;
  const severalCells = cases.some(({ cell }) => cell.name.text !== cases[0]?.cell.name.text);
  const tries = triesByCase(timeline);
  const stretches = stretchesByCase(tries, outliers, timeline.fullRuns.at(-1));
  const inCells = cases.map((series, index) => {
    const { cell, head, tallies } = series;
    const { id, label } = head.case;
    const where = unmarked(cell.name);
    return {
      caseId: id,
      eval: cell.subject.eval,
      case: label,
      cell: cell.subject.cell,
      label: !label ? where : severalCells ? `${label} (${where})` : label,
      runs: tallies.map((tally) => (tally ? tally.pass / counted(tally) : null)),
      reason: tallies.findLast((tally) => tally?.cause?.reason)?.cause?.reason,
      ...stateAndRecord(series, tries[index] ?? [], stretches[index] ?? { since: [] }, timeline),
    };
  });
  const caseStates = mapValues(
    groupBy(inCells, ({ caseId }) => caseId),
    (own) => CASE_STATES.find((wanted) => own.some(({ state }) => state === wanted)),
  );
  return inCells.map((each) => ({ ...each, caseState: caseStates.get(each.caseId) ?? each.state }));
}
