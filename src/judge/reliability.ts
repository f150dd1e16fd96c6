import { countedCases } from '../compare/rates.js';
import type { Cell } from '../model/run.js';
import { counted, sumOf } from '../model/tally.js';
import type { Reliability } from '../report/types/report.js';
import { binomialFloor } from '../stats/distributions.js';

/** How often the suggested pass rate should let an unchanged agent through. */
const DEPENDABLE = 0.95;

/** For a `gate: all` cell that both passed and failed the same case: how often it would pass if run again. */
export function reliabilityOf({ cases }: Cell): Reliability | undefined {
  const samples = countedCases(cases);
  // A case that never passed is broken, not unlucky.
  if (samples.some(({ pass }) => pass === 0) || samples.every(({ fail }) => fail === 0)) return undefined;
  const chance = samples.reduce((product, sample) => product * (sample.pass / counted(sample)) ** counted(sample), 1);
  const total = sumOf(samples);
  const attempts = counted(total);
  const twentieths = Math.floor((20 * binomialFloor(DEPENDABLE, attempts, total.pass / attempts)) / attempts);
  return { chance, passRate: twentieths > 0 ? twentieths / 20 : null };
}
