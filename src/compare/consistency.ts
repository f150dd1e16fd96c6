import type { Sample } from '../model/run.js';
import { counted } from '../model/tally.js';
import type { Consistency } from '../report/types/report.js';
import { mean } from '../stats/summary.js';

/** The chance that `k` attempts, drawn from `all` without replacement, are all among `some` of them. */
function chanceThatAll(some: number, all: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, some - drawn) / (all - drawn);
  return chance;
}

/**
 * The unbiased estimates of pass@k and pass^k, for the fewest attempts that any case has. `cases` are those that counted.
 * A recheck's attempts improve the estimates, and leave k as it was in `firstRun`.
 */
export function consistencyOf(cases: Sample[], firstRun: Sample[] = []): Consistency | undefined {
  const k = [...cases, ...firstRun].reduce((fewest, sample) => Math.min(fewest, counted(sample)), Infinity);
  if (k < 2 || cases.length === 0) return undefined;
  return {
    k,
    passAtK: mean(cases.map((sample) => 1 - chanceThatAll(sample.fail, counted(sample), k))),
    passAllK: mean(cases.map((sample) => chanceThatAll(sample.pass, counted(sample), k))),
  };
}
