import type { Sample } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { FEWEST_CASES } from '../../report/types/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { newcombePaired, type PairTable } from '../../stats/intervals.js';
import { casesToClearPaired } from '../../stats/power.js';
import { mcNemar } from '../../stats/rank-tests.js';
import { round3 } from '../../stats/summary.js';
import type { Pair } from '../estimate.js';
import { adviseCases, type RateEstimate, rounded, sideTotals, zAt } from './rate-estimate.js';

function tableOf(pairs: Pair<Sample>[]): PairTable {
  const table = { both: 0, variantOnly: 0, controlOnly: 0, neither: 0 };
  for (const { head, base } of pairs) {
    if (head.pass > 0) table[base.pass > 0 ? 'both' : 'variantOnly']++;
    else table[base.pass > 0 ? 'controlOnly' : 'neither']++;
  }
  return table;
}

export function areSingleAttempts(pairs: Pair<Sample>[]): boolean {
  return pairs.every(({ head, base }) => counted(head) === 1 && counted(base) === 1);
}

/** Several cases, with one attempt a side at each. */
export function newcombeByCase(pairs: Pair<Sample>[]): RateEstimate {
  const { variant, control } = sideTotals(pairs);
  const { length } = pairs;
  const table = tableOf(pairs);
  const { variantOnly, controlOnly } = table;
  const change = (variant.pass - control.pass) / length;
  const intervalAt = (alpha: number, of = table) => rounded(newcombePaired(of, zAt(alpha)));
  return {
    method: 'newcombe-paired',
    variant,
    control,
    head: variant.pass / length,
    base: control.pass / length,
    change,
    interval: intervalAt(ALPHA),
    exactInterval: newcombePaired(table),
    hasTooFewResults: variantOnly + controlOnly < FEWEST_CASES,
    paired: { pairs: length, discordant: { variantOnly, controlOnly }, p: round3(mcNemar(variantOnly, controlOnly)) },
    intervalAt,
    couldShowDrop: (alpha) =>
      length >= FEWEST_CASES && intervalAt(alpha, { both: 0, variantOnly: 0, controlOnly: length, neither: 0 }).hi < 0,
    sizeFor(goal) {
      const facing = goal.mirrored ? { ...table, variantOnly: controlOnly, controlOnly: variantOnly } : table;
      return adviseCases(pairs, change, goal, (fewest, most) =>
        casesToClearPaired(facing, goal.bar, goal.word ? FEWEST_CASES : 0, fewest, most),
      );
    },
  };
}
