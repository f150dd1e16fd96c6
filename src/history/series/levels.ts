// Reduces a table of cases by runs to one level for each run, and estimates that level's noise.

import { median, NEGLIGIBLE, sum, total } from '../../stats/summary.js';

/** A case's attempts in one run. A pass is a value of 1, and a fail one of 0. */
export interface Moments {
  n: number;
  sum: number;
  squares: number;
}

/** One case, run by run. */
export type Row = (Moments | undefined)[];

export const meanOf = (moments: Moments) => moments.sum / moments.n;

export function momentsOf(values: number[]): Moments {
  return { n: values.length, sum: total(values), squares: sum(values, (value) => value ** 2) };
}

/** Each run's mean, adjusted for each case's difficulty so far, so that adding or dropping cases does not move it. */
export function levelsOf(rows: Row[], runs: number): (number | undefined)[] {
  const cases = rows.map((row) => ({ row, excess: 0, seen: 0 }));
  let latest: number | undefined;
  return Array.from({ length: runs }, (_, run) => {
    const present = cases.flatMap((each) => {
      const moments = each.row[run];
      return moments ? [{ each, value: meanOf(moments) }] : [];
    });
    if (present.length === 0) return undefined;
    const known = present.filter(({ each }) => each.seen > 0);
    const level =
      known.length > 0
        ? sum(known, ({ each, value }) => value - each.excess / each.seen) / known.length
        : (latest ?? sum(present, ({ value }) => value) / present.length);
    for (const { each, value } of present) {
      each.excess += value - level;
      each.seen++;
    }
    latest = level;
    return level;
  });
}

/** The weighted difference between two runs on their shared cases, and its variance under permutation within each case. */
function shiftBetween(rows: Row[], first: number, second: number) {
  let [shift, variance, weight] = [0, 0, 0];
  for (const { [first]: a, [second]: b } of rows) {
    if (!a || !b) continue;
    const all = a.n + b.n;
    const own = (a.n * b.n) / all;
    shift += own * (meanOf(b) - meanOf(a));
    variance += (own * Math.max(0, a.squares + b.squares - (a.sum + b.sum) ** 2 / all)) / (all - 1);
    weight += own;
  }
  return { shift, variance, weight };
}

function shiftsAmong(rows: Row[], runs: number[]) {
  return runs
    .slice(1)
    .map((run, at) => ({ run, ...shiftBetween(rows, runs[at] ?? 0, run) }))
    .filter(({ weight }) => weight > 0);
}

/** The standard deviation of a run's level that independent attempts would give. */
export function samplingNoise(rows: Row[], runs: number[]): number {
  return Math.sqrt(median(shiftsAmong(rows, runs).map(({ variance, weight }) => variance / weight ** 2 / 2)));
}

/** With fewer pairs of runs, the ratio is above 2 by chance too often. */
const FEWEST_PAIRS = 4;

/** The variance between neighbouring runs, over that of independent attempts. Pairs across a step are left out. */
export function dispersionOf(rows: Row[], runs: number[], steps: number[]): number | null {
  const pairs = shiftsAmong(rows, runs).filter(({ run }) => !steps.includes(run));
  const expected = sum(pairs, ({ variance }) => variance);
  return pairs.length < FEWEST_PAIRS || expected < NEGLIGIBLE ? null : sum(pairs, ({ shift }) => shift ** 2) / expected;
}
