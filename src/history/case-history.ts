// The state of each case (broken, fixed, flaky and so on), from the runs since it last changed.

import { scoreValues } from '../compare/estimate.js';
import { groupBy, isPresent, mapValues } from '../model/collections.js';
import { unmarked } from '../model/message.js';
import type { CaseTally } from '../model/run.js';
import { SLACK } from '../model/run.js';
import { counted, passesOf, signOf, sumOf } from '../model/tally.js';
import type { CaseHistory, CaseState } from '../report/types/history.js';
import { lowestOf, mean, rangeOf, sum } from '../stats/summary.js';
import { type LastChange, lastChanges, type Tries } from './series/last-change.js';
import type { CaseSeries, Timeline } from './timeline.js';

/** A flaky case's pass rate lies between this and 1 minus this. */
const RARELY = 0.1;
/** A single run that went the other way is ignored, if it holds at most this share of the attempts. */
const STRAY = 0.25;
const FEWEST_RUNS = 3;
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

/** `since` are the runs from the case's last change on. `before` is absent if it never changed. */
function stateOf(since: Tries[], before?: Tries[]): CaseState {
  const rate = rateOf(since);
  if (before && isRare(rate, runsWithPass(since)))
    return rateOf(before) > rate && rateOf(before) >= RARELY ? 'broken' : 'always failing';
  if (before && isRare(1 - rate, runsWithFailure(since)))
    return rateOf(before) < rate && rateOf(before) <= 1 - RARELY ? 'fixed' : 'steady';
  if (since.length === 0 || mayHaveChanged(since)) return 'too few runs to tell';
  if (rate >= RARELY - SLACK && rate <= 1 - RARELY + SLACK && runsWithFailure(since) >= 2) return 'flaky';
  if (since.length < FEWEST_RUNS) return 'too few runs to tell';
  return rate < RARELY
    ? 'always failing'
    : isRare(1 - rate, runsWithFailure(since))
      ? 'steady'
      : 'too few runs to tell';
}

/** `change` holds indexes into `usual`, which is `all` without the outlier runs. */
function stateAndRecord(
  series: CaseSeries,
  all: RunTries[],
  usual: RunTries[],
  change: LastChange | undefined,
  timeline: Timeline,
) {
  const first = change && usual[change.index]?.run;
  const since = change ? usual.slice(change.index) : all;
  const before = change && usual.slice(change.previous, change.index);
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
    state: stateOf(since, before),
    since: first === undefined ? undefined : timeline.runs[first]?.name,
    record: passesOf(sumOf(talliesIn(since))),
    score: score || undefined,
  };
}

/** In the order of the timeline's cases. `outliers` are the indexes of runs that went wrong as a whole, which change no case's state. */
export function caseHistories(timeline: Timeline, outliers: number[]): CaseHistory[] {
  const { cases } = timeline;
  const severalCells = cases.some(({ cell }) => cell.name.text !== cases[0]?.cell.name.text);
  const tries = triesByCase(timeline);
  const usual = tries.map((runs) => runs.filter(({ run }) => !outliers.includes(run)));
  const changes = lastChanges(usual);
  return cases.map((series, index) => {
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
      ...stateAndRecord(series, tries[index] ?? [], usual[index] ?? [], changes[index], timeline),
    };
  });
}
