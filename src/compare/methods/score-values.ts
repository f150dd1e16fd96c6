// What can be said of a score's values without taking them to be normal.

import { normalAtMost } from '../../stats/distributions.js';
import type { Stratum } from '../../stats/exact-test.js';
import { ascending, mean, NEGLIGIBLE, rangeOf, squaresAround, sum } from '../../stats/summary.js';
import type { Pair } from '../estimate.js';

type Values = Pair<number[]>;

export const pooledValues = ({ head, base }: Values) => [...head, ...base];

/** Between neighbours of a sorted list. `at` is the place of the upper one. */
export function widestGap(sorted: number[]): { gap: number; at: number } {
  let widest = { gap: 0, at: 0 };
  for (const [at, value] of sorted.entries()) {
    const gap = value - (sorted[at - 1] ?? value);
    if (gap > widest.gap) widest = { gap, at };
  }
  return widest;
}

/** A stray value, such as −99 for "no answer", lies this many ranges from the rest, in at most this share of the cases. */
const STRAY = { ranges: 10, cases: 0.2 };

/** The distinct values in order, without the strays. On a scale from 0 to 1, none is one. */
export function usualValues(pairs: Values[], sorted = ascending([...new Set(pairs.flatMap(pooledValues))])): number[] {
  const { gap, at } = widestGap(sorted);
  const rest = [sorted.slice(0, at), sorted.slice(at)].find((side) => {
    if (gap <= 1 || side.length < 2 || gap <= STRAY.ranges * rangeOf(side)) return false;
    const usual = new Set(side);
    return (
      pairs.filter((pair) => pooledValues(pair).some((value) => !usual.has(value))).length <= STRAY.cases * pairs.length
    );
  });
  return rest ? usualValues(pairs, rest) : sorted;
}

/** A case's counts, where an attempt passes by beating the mean of both sides. That cut takes no side, so a test of them is exact. */
export function aboveMean(pair: Values, sign: 1 | -1): Stratum {
  const centre = mean(pooledValues(pair));
  const passes = (side: number[]) =>
    side.filter((value) => sign * (value - centre) > NEGLIGIBLE * (1 + Math.abs(centre))).length;
  return { a: passes(pair.head), n: pair.head.length, c: passes(pair.base), m: pair.base.length };
}

/**
 * Where one side has half as many attempts again, the other has not yet shown its rare values, and a t test is too sure.
 * This is then the chance of so low a head if each case's values were dealt at random, by the normal curve.
 */
export function chanceIfUnequal(pairs: Values[]): number | undefined {
  const sizes = [sum(pairs, ({ head }) => head.length), sum(pairs, ({ base }) => base.length)];
  if (Math.max(...sizes) < 1.5 * Math.min(...sizes)) return undefined;
  let [excess, variance] = [0, 0];
  for (const pair of pairs) {
    const all = pooledValues(pair);
    const centre = mean(all);
    excess += sum(pair.head, (value) => value - centre);
    variance += (pair.head.length * pair.base.length * squaresAround(all, centre)) / (all.length * (all.length - 1));
  }
  return variance > 0 ? normalAtMost(excess / Math.sqrt(variance)) : 0.5;
}
