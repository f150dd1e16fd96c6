import type { Level } from '../model/report/suite.js';
import type { RunLevel } from '../model/report/trend.js';
import { decimalsFor, fixed, measure, percent } from '../wording/figures.js';
import type { Inline, Line } from './blocks.js';

/** One measure, run by run. */
export interface MeasureSeries {
  name: Inline;
  kind: 'rate' | 'score' | 'cost';
  levels: (Level | null)[];
  show(value: number): string;
}

const MOST_SERIES_OF_SCORES = 4;

/** The pass rate, the scores and the cost, as far as the runs have them. */
export function measureSeries(runs: RunLevel[]): MeasureSeries[] {
  const hasRate = runs.some(({ rate }) => rate !== null);
  const names = new Set(
    runs
      .toReversed()
      .flatMap(({ scores }) => scores.filter(({ average }) => !average || !hasRate).map(({ name }) => name)),
  );
  const ofScore = (name: string): MeasureSeries => {
    const levels = runs.map(({ scores }) => scores.find((score) => score.name === name) ?? null);
    const decimals = decimalsFor(...levels.map((level) => level?.mean ?? 0));
    return { name: { code: name }, kind: 'score', levels, show: (value) => fixed(value, decimals) };
  };
  const all: MeasureSeries[] = [
    {
      name: 'pass rate',
      kind: 'rate',
      levels: runs.map(({ rate, lo, hi }) => (rate === null ? null : { mean: rate, lo, hi })),
      show: percent,
    },
    ...[...names].slice(0, MOST_SERIES_OF_SCORES).map(ofScore),
    {
      name: 'cost',
      kind: 'cost',
      levels: runs.map(({ cost }) => (cost === undefined ? null : { mean: cost, lo: null, hi: null })),
      show: (value) => measure('cost', value),
    },
  ];
  return all.filter(({ levels }) => levels.some(Boolean));
}

/** A sparkline, between its first value and its last. */
export function seriesLine({ levels, show }: MeasureSeries): Line {
  const means = levels.map((level) => level?.mean ?? null);
  const known = means.filter((mean) => mean !== null);
  return [`${show(known[0] ?? 0)} `, { series: means }, ` ${show(known.at(-1) ?? 0)}`];
}
