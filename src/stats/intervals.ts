import { ALPHA, tQuantile, Z_95 } from './distributions.js';
import type { Spread } from './summary.js';

export interface Interval {
  lo: number;
  hi: number;
}

/** Paired pass/fail results, counted by which side passed. */
export interface PairTable {
  both: number;
  variantOnly: number;
  controlOnly: number;
  neither: number;
}

export function clamped(lo: number, hi: number, lowest = -1): Interval {
  return { lo: Math.max(lo, lowest), hi: Math.min(hi, 1) };
}

/** The upper end of Wilson's interval, or with a negative `z` the lower. */
function wilsonBound(successes: number, n: number, z: number): number {
  return (successes + (z * z) / 2 + z * Math.sqrt((successes * (n - successes)) / n + (z * z) / 4)) / (n + z * z);
}

/** Wilson's score interval. `successes` may be a sum of fractional scores. */
export function wilson(successes: number, n: number): Interval {
  return n === 0 ? { lo: 0, hi: 1 } : clamped(wilsonBound(successes, n, -Z_95), wilsonBound(successes, n, Z_95), 0);
}

/** The upper end of Newcombe's interval, or with a negative `z` the lower. */
export function newcombeBound(
  variant: number,
  variantN: number,
  control: number,
  controlN: number,
  z: number,
  correlation = 0,
): number {
  const x = wilsonBound(variant, variantN, z) - variant / variantN;
  const y = control / controlN - wilsonBound(control, controlN, -z);
  const reach = Math.sqrt(Math.max(x * x - 2 * correlation * x * y + y * y, 0));
  return variant / variantN - control / controlN + Math.sign(z) * reach;
}

/** Newcombe's hybrid score interval for the difference of two rates, optionally correlated. */
export function newcombe(
  variant: number,
  variantN: number,
  control: number,
  controlN: number,
  z = Z_95,
  correlation = 0,
): Interval {
  const bound = (signedZ: number) => newcombeBound(variant, variantN, control, controlN, signedZ, correlation);
  return clamped(bound(-z), bound(z));
}

/** Newcombe's method 10 for paired rates, with the continuity-corrected phi. */
export function newcombePaired({ both, variantOnly, controlOnly, neither }: PairTable, z = Z_95): Interval {
  const n = both + variantOnly + controlOnly + neither;
  const variant = both + variantOnly;
  const control = both + controlOnly;
  const cross = both * neither - variantOnly * controlOnly;
  const corrected = cross > 0 ? Math.max(cross - n / 2, 0) : cross;
  const margins = variant * (n - variant) * control * (n - control);
  return newcombe(variant, n, control, n, z, margins > 0 ? corrected / Math.sqrt(margins) : 0);
}

/** The standard error of a mean of `n` values, with `padding` added to their sum of squares. */
export function standardError(deviation: number, n: number, padding: number): number {
  return (padding > 0 ? Math.sqrt(deviation ** 2 + padding / (n - 1)) : deviation) / Math.sqrt(n);
}

/** Student's interval for a mean of values in [-1, 1]. One value says nothing of its spread. */
export function tInterval({ n, mean, deviation }: Spread, alpha = ALPHA, padding = 0): Interval {
  if (n < 2) return { lo: -1, hi: 1 };
  const reach = tQuantile(1 - alpha / 2, n - 1) * standardError(deviation, n, padding);
  return clamped(mean - reach, mean + reach);
}
