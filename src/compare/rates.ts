import type { CaseTally, Sample } from '../model/run.js';
import { counted, sumOf } from '../model/tally.js';
import { clamped, tInterval, wilson } from '../stats/intervals.js';
import { spread } from '../stats/summary.js';
import type { Side } from './pairing.js';

export function countedCases(side: Side): CaseTally[] {
  return [...side.values()].filter((sample) => counted(sample) > 0);
}

/** `cases` are those that counted something. */
export function rateOf(cases: Sample[], family: boolean): { rate: number | null; rateLo: number; rateHi: number } {
  const total = sumOf(cases);
  if (cases.length === 0) return { rate: null, rateLo: 0, rateHi: 1 };
  // Repeats of one case are not independent, so a family with repeats takes its spread from its cases.
  const rates = spread(cases.map((sample) => sample.score / counted(sample)));
  const interval = family && counted(total) > cases.length ? tInterval(rates) : wilson(total.score, counted(total));
  const { lo, hi } = clamped(interval.lo, interval.hi, 0);
  return { rate: rates.mean, rateLo: lo, rateHi: hi };
}
