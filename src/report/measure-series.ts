import type { Inline, Line } from './blocks.js';
import { measure as amountOf, decimalsFor, fixed, percent } from './text/figures.js';
import type { Change, History, MeasureLine } from './types/history.js';
import type { Level } from './types/suite.js';

/** One measure, run by run. */
export interface MeasureSeries extends Omit<MeasureLine, 'values'> {
  title: Inline;
  levels: (Level | null)[];
  /** Its first value and its last, in runs that are not partial. */
  ends: number[];
  /** Oldest first, each with the index of its first run. */
  steps: (Change & { at: number })[];
  show(value: number): string;
}

const MOST_STEADY_SCORES = 4;

const isOf = (line: MeasureLine) => (change: Change) =>
  (['scope', 'name', 'kind', 'measure'] as const).every((part) => change[part] === line[part]);

export function seriesOf(line: MeasureLine, { runs, changes }: History): MeasureSeries {
  const { values, ...named } = line;
  const { scope, kind, measure } = named;
  // Only the suite's rate and graded scores have intervals.
  const levelAt = (mean: number, at: number): Level => {
    const { rate = null, lo = null, hi = null, scores = [] } = (scope === 'suite' && runs[at]) || {};
    const own =
      kind === 'rate'
        ? rate !== null && { mean: rate, lo, hi }
        : kind === 'score' && scores.find(({ name }) => name === measure);
    return own || { mean, lo: null, hi: null };
  };
  const levels = values.map((value, at) => (value === null ? null : levelAt(value, at)));
  const ofFullRuns = levels.flatMap((level, at) => (level && !runs[at]?.partial ? [level.mean] : []));
  const decimals = decimalsFor(...ofFullRuns, 0);
  return {
    ...named,
    title: kind === 'score' ? { code: measure } : measure,
    levels,
    ends: [...ofFullRuns.slice(0, 1), ...ofFullRuns.slice(-1)],
    steps: changes
      .filter(isOf(line))
      .map((change) => ({ ...change, at: runs.findIndex(({ name }) => name === change.run) }))
      .sort((a, b) => a.at - b.at),
    show: {
      rate: percent,
      cost: (value: number) => amountOf('cost', value),
      score: (value: number) => fixed(value, decimals),
    }[kind],
  };
}

/** The pass rate, the cost, the first few scores, and any score that changed. */
export function suiteSeries(history: History): MeasureSeries[] {
  const { lines, changes, slides } = history;
  const scores = lines.filter(({ scope, kind }) => scope === 'suite' && kind === 'score');
  const isShown = (line: MeasureLine) =>
    scores.indexOf(line) < MOST_STEADY_SCORES || [...changes, ...slides].some(isOf(line));
  return lines.filter((line) => line.scope === 'suite' && isShown(line)).map((line) => seriesOf(line, history));
}

/** A sparkline, between its first value and its last. A partial run is a gap. */
export function seriesLine({ levels, ends: [first, last], show }: MeasureSeries, { runs }: History): Line {
  const means = levels.map((level, at) => (level && !runs[at]?.partial ? level.mean : null));
  return first === undefined || last === undefined ? [] : [`${show(first)} `, { series: means }, ` ${show(last)}`];
}
