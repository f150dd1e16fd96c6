// Each case, by the runs since it last changed.

import { scoreValues } from '../compare/measures.js';
import { groupBy, isPresent, mapValues } from '../model/collections.js';
import { SLACK } from '../model/gate.js';
import { unmarked } from '../model/message.js';
import type { CaseTally } from '../model/run.js';
import { counted, passesOf, signOf, sumOf } from '../model/tally.js';
import type { CaseHistory, CaseState } from '../report/types/trend.js';
import { lowestOf, mean, rangeOf, sum } from '../stats/summary.js';
import { type LastChange, lastChanges, type Tries } from './series/last-change.js';
import type { CaseSeries, Timeline } from './timeline.js';

/** A flaky case passes from this share of the time up to as much short of always. */
const RARELY = 0.1;
/** One run that went the other way is a stray, if it is at most this share of the attempts. */
const STRAY = 0.25;
const FEWEST_RUNS = 3;
/** A score has moved if it has moved by this share of its scale. */
const LARGE_MOVE = 0.25;

interface RunTries extends Tries {
  run: number;
}

const valuesOf = ({ score }: CaseSeries, tally: CaseTally | undefined) =>
  (tally && score !== undefined && scoreValues(score)(tally)) || [];

/** Which of a case's scores count as passes: those in the better half of its range, if the two halves lie far apart. */
function passTest(series: CaseSeries, scale: { lowest: number; range: number }): (value: number) => boolean {
  const sign = signOf(series.cell.cell.scores.get(series.score ?? ''));
  const values = series.tallies.flatMap((tally) => valuesOf(series, tally));
  const middle = lowestOf(values) + rangeOf(values) / 2;
  const gap = mean(values.filter((value) => value > middle)) - mean(values.filter((value) => value <= middle));
  if (gap >= LARGE_MOVE * scale.range) return (value) => sign * (value - middle) > 0;
  const height = (mean(values) - scale.lowest) / scale.range;
  return () => (sign > 0 ? height : 1 - height) >= RARELY;
}

function triesOf({ cases, fullRuns }: Timeline): RunTries[][] {
  const scales = mapValues(
    groupBy(cases, ({ score }) => score),
    (same) => {
      // Scores that all lie close together still have a scale from 0 to 1.
      const values = [0, 1, ...same.flatMap((series) => series.tallies.flatMap((tally) => valuesOf(series, tally)))];
      return { lowest: lowestOf(values), range: rangeOf(values) };
    },
  );
  return cases.map((series) => {
    const scale = scales.get(series.score);
    const passes = series.score !== undefined && scale ? passTest(series, scale) : undefined;
    return fullRuns.flatMap((run) => {
      const tally = series.tallies[run];
      const values = valuesOf(series, tally);
      const tries = passes
        ? { pass: values.filter(passes).length, n: values.length }
        : tally && { pass: tally.pass, n: counted(tally) };
      return tries?.n ? [{ run, ...tries }] : [];
    });
  });
}

const rateOf = (runs: Tries[]) => sum(runs, ({ pass }) => pass) / sum(runs, ({ n }) => n);
const failedIn = (runs: Tries[]) => runs.filter(({ pass, n }) => pass < n).length;
const passedIn = (runs: Tries[]) => runs.filter(({ pass }) => pass > 0).length;
const isRare = (share: number, inRuns: number) => share < RARELY - SLACK || (inRuns <= 1 && share <= STRAY);

/** All its failures come last, or all first: a change, with too little after it or before it to be sure. */
function mayHaveChanged(runs: Tries[]): boolean {
  return /^(P+F+|F+P+)$/.test(runs.map(({ pass, n }) => (pass === n ? 'P' : pass === 0 ? 'F' : '-')).join(''));
}

function stateOf(since: Tries[], before?: Tries[]): CaseState {
  const rate = rateOf(since);
  if (before && isRare(rate, passedIn(since)))
    return rateOf(before) > rate && rateOf(before) >= RARELY ? 'broken' : 'always failing';
  if (before && isRare(1 - rate, failedIn(since)))
    return rateOf(before) < rate && rateOf(before) <= 1 - RARELY ? 'fixed' : 'steady';
  if (since.length === 0 || mayHaveChanged(since)) return 'too few runs to tell';
  if (rate >= RARELY - SLACK && rate <= 1 - RARELY + SLACK && failedIn(since) >= 2) return 'flaky';
  if (since.length < FEWEST_RUNS) return 'too few runs to tell';
  return rate < RARELY ? 'always failing' : isRare(1 - rate, failedIn(since)) ? 'steady' : 'too few runs to tell';
}

/** `usual` are the runs among which `change` was looked for. */
function described(
  series: CaseSeries,
  all: RunTries[],
  usual: RunTries[],
  change: LastChange | undefined,
  timeline: Timeline,
) {
  const first = change && usual[change.at]?.run;
  const since = change ? usual.slice(change.at) : all;
  const before = change && usual.slice(change.from, change.at);
  const talliesIn = (runs: RunTries[]) => runs.map(({ run }) => series.tallies[run]).filter(isPresent);
  const meanIn = (tallies: (CaseTally | undefined)[]) => mean(tallies.flatMap((tally) => valuesOf(series, tally)));
  const score = series.score !== undefined &&
    since.length > 0 && {
      name: series.score,
      runs: series.tallies.map((tally) => (valuesOf(series, tally).length > 0 ? meanIn([tally]) : null)),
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

/** In the order of the timeline's cases. `oddRuns` went wrong as a whole, and so show no change in any one case. */
export function caseHistories(timeline: Timeline, oddRuns: number[]): CaseHistory[] {
  const { cases } = timeline;
  const severalCells = cases.some(({ cell }) => cell.name.text !== cases[0]?.cell.name.text);
  const tries = triesOf(timeline);
  const usual = tries.map((runs) => runs.filter(({ run }) => !oddRuns.includes(run)));
  const changes = lastChanges(usual);
  return cases.map((series, at) => {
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
      ...described(series, tries[at] ?? [], usual[at] ?? [], changes[at], timeline),
    };
  });
}
