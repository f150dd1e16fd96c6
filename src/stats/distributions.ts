import { memoize } from './memoize.js';
import { atMost, NORMAL, quantileOf, student } from './tails.js';

/** The share of intervals allowed to miss, and the p below which a rank test decides. */
export const ALPHA = 0.05;

export const normalQuantile = memoize((p: number) => quantileOf(NORMAL, p));

export const tQuantile = memoize((p: number, degrees: number) => quantileOf(student(degrees), p));

export const Z_95 = 1.959964;

/** Beyond this many deviations, a tail is too small for a double to tell from nothing beside 1. */
export const FARTHEST = 9;

export function normalAtMost(z: number): number {
  return Math.abs(z) > FARTHEST ? Number(z > 0) : atMost(NORMAL, z);
}

export function tAtMost(t: number, degrees: number): number {
  return atMost(student(degrees), t);
}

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
  for (let index = 0; index < chances.length; index++) chances[index] = (chances[index] ?? 0) / total;
  return { first, chances };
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
