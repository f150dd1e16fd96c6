import type { Sample } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { FEWEST_CASES } from '../../report/types/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { tInterval } from '../../stats/intervals.js';
import { casesToClearT } from '../../stats/power.js';
import { signedRank } from '../../stats/rank-tests.js';
import { mean, NEGLIGIBLE, round3, spread } from '../../stats/summary.js';
import type { Pair } from '../estimate.js';
import { adviseCases, type RateEstimate, rounded, sideTotals } from './rate-estimate.js';

/** One division, so that equal fractions tie exactly in the rank test. */
function differenceOf({ head, base }: Pair<Sample>): number {
  return (head.score * counted(base) - base.score * counted(head)) / (counted(head) * counted(base));
}

/**
 * Several cases with repeats: a t interval over the cases' differences.
 * A `strict` one is padded as if two more attempts had differed, so that it never has zero width.
 */
export function tCases(pairs: Pair<Sample>[], strict = false): RateEstimate {
  const differences = pairs.map(differenceOf);
  const scatter = spread(differences);
  const totals = sideTotals(pairs);
  const repeats = (counted(totals.variant) + counted(totals.control)) / (2 * pairs.length);
  const padding = strict ? 2 / repeats ** 2 : 0;
  const base = mean(pairs.map((pair) => pair.base.score / counted(pair.base)));
  const { p } = signedRank(differences);
  const intervalAt = (alpha: number) => rounded(tInterval(scatter, alpha, padding));
  const hasTooFewResults = pairs.length < FEWEST_CASES;
  return {
    method: strict ? 't-cases-strict' : 't-cases',
    ...totals,
    head: base + scatter.mean,
    base,
    change: scatter.mean,
    interval: intervalAt(ALPHA),
    exactInterval: tInterval(scatter, ALPHA, padding),
    hasTooFewResults,
    paired: { pairs: pairs.length, p: p === null ? null : round3(p) },
    zeroWidth: !strict && pairs.length > 1 && scatter.deviation < NEGLIGIBLE,
    intervalAt,
    couldShowDrop: () => !hasTooFewResults,
    sizeFor(goal) {
      const facing = goal.mirrored ? { ...scatter, mean: -scatter.mean } : scatter;
      return adviseCases(pairs, scatter.mean, goal, (fewest, most) =>
        // One pair shows no spread, so all that can be advised is the floor.
        pairs.length < 2 ? fewest : casesToClearT(facing, goal.bar, fewest, most, padding),
      );
    },
  };
}
