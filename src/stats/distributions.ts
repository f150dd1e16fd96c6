import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalInverse from '@stdlib/stats-base-dists-normal-quantile';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tInverse from '@stdlib/stats-base-dists-t-quantile';
import { memoize } from './summary.js';

/** The share of intervals allowed to miss, and the p below which a rank test decides. */
export const ALPHA = 0.05;

export const Z_95 = 1.959964;

export const normalAtMost = (z: number) => normalCdf(z, 0, 1);
export const normalQuantile = (p: number) => normalInverse(p, 0, 1);
export const tAtMost = (t: number, degrees: number) => tCdf(t, degrees);
export const tQuantile = memoize((p: number, degrees: number) => tInverse(p, degrees));

export function twoSidedNormalP(z: number): number {
  return Math.min(1, 2 * normalAtMost(-z));
}

/** `chances[i]` is the probability of `first + i` successes. Negligible tails are left out. */
export interface Binomial {
  first: number;
  chances: number[];
}

const TAIL = 1e-8;

export function binomial(n: number, rate: number): Binomial {
  // Walking out from the mode needs no factorials, so nothing overflows at any n.
  const odds = rate / (1 - rate);
  const mode = Math.min(n, Math.floor((n + 1) * rate));
  let first = mode;
  let weight = 1;
  for (; first > 0 && rate < 1 && weight > TAIL; first--) weight *= first / ((n - first + 1) * odds);
  const chances = [weight];
  let total = weight;
  for (let k = first + 1; k <= n && (k <= mode || weight > TAIL); k++) {
    weight *= ((n - k + 1) * odds) / k;
    chances.push(weight);
    total += weight;
  }
  return { first, chances: chances.map((chance) => chance / total) };
}

export function binomialAtMost(successes: number, n: number, rate: number): number {
  const { first, chances } = binomial(n, rate);
  return chances.reduce((sum, chance, index) => (first + index <= successes ? sum + chance : sum), 0);
}

/** The highest count of successes that is reached at least `chance` of the time. */
export function binomialFloor(chance: number, n: number, rate: number): number {
  const { first, chances } = binomial(n, rate);
  let atLeast = 1;
  return (
    first +
    chances.findIndex((exactly) => {
      atLeast -= exactly;
      return atLeast < chance;
    })
  );
}
