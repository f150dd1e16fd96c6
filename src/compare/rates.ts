import type { Eval, Sample } from '../model/run.js';
import { counted, sumOf } from '../model/tally.js';
import { clamped, tInterval, wilson } from '../stats/intervals.js';
import { mean, round3, spread } from '../stats/summary.js';
import type { Side } from './contrast.js';

/** Whether the sides hold two or more cases between them. */
export function spansCases(sides: Side[]): boolean {
  let only: string | undefined;
  for (const side of sides) {
    for (const caseKey of side.keys()) {
      only ??= caseKey;
      if (caseKey !== only) return true;
    }
  }
  return false;
}

export function isFamily({ declaredCases, cells }: Eval): boolean {
  return declaredCases > 1 || spansCases([...cells.values()].map(({ cases }) => cases));
}

export function countedCases(side: Side): Sample[] {
  return [...side.values()].filter((sample) => counted(sample) > 0);
}

/** The unweighted mean of the counted cases' rates. */
export function meanRate(side: Side, of: 'score' | 'pass' = 'score'): number {
  return mean(countedCases(side).map((sample) => sample[of] / counted(sample)));
}

export function rateOf(side: Side, family: boolean): { rate: number | null; rateLo: number; rateHi: number } {
  const cases = countedCases(side);
  const total = sumOf(cases);
  if (cases.length === 0) return { rate: null, rateLo: 0, rateHi: 1 };
  // Repeats of one case are not independent, so a family with repeats takes its spread from its cases.
  const rates = spread(cases.map((sample) => sample.score / counted(sample)));
  const interval = family && counted(total) > cases.length ? tInterval(rates) : wilson(total.score, counted(total));
  const { lo, hi } = clamped(interval.lo, interval.hi, 0);
  return { rate: rates.mean, rateLo: round3(lo), rateHi: round3(hi) };
}
