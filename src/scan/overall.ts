import { effortValues, type Measure, scoreValues, valuesIn } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { countedCases, rateOf } from '../compare/versus.js';
import { scoreWithoutThreshold } from '../model/cells.js';
import { groupsOf } from '../model/collections.js';
import { METRICS } from '../model/run.js';
import { counted, passesOf, sumOf } from '../model/tally.js';
import type { Level, Overall } from '../report/types/suite.js';
import { ALPHA, tQuantile } from '../stats/distributions.js';
import { clamped, wilson } from '../stats/intervals.js';
import { mean, NEGLIGIBLE, spread, sum, total } from '../stats/summary.js';
import { judgedAmong } from './suites.js';

/** The cells have every score's mean; this many get an interval too. */
const MOST_SCORES = 50;

/** By its cases' means, since repeats of one case are not independent. A lone case has only its attempts to go by. */
function levelOf(byCase: number[][]): Level {
  const { n, mean: centre, deviation } = spread(byCase.length > 1 ? byCase.map(mean) : byCase.flat());
  const reach = deviation > NEGLIGIBLE ? (tQuantile(1 - ALPHA / 2, n - 1) * deviation) / Math.sqrt(n) : undefined;
  if (!reach) return { mean: centre, lo: null, hi: null };
  const isShare = byCase.every((values) => values.every((value) => value >= 0 && value <= 1));
  const { lo, hi } = isShare ? clamped(centre - reach, centre + reach, 0) : { lo: centre - reach, hi: centre + reach };
  return { mean: centre, lo, hi };
}

/** The gating cells taken together, or else all but the controls. */
export function overallOf(all: MeasuredCell[]): Overall | undefined {
  return totalsOver(judgedAmong(all));
}

export function totalsOver(cells: MeasuredCell[]): Overall | undefined {
  const tallies = cells.flatMap(({ cell }) => countedCases(cell.cases));
  const cases = groupsOf(tallies, (tally) => tally.case.id);
  if (cases.length === 0) return undefined;

  const { rate, rateLo, rateHi } = rateOf(cases.map(sumOf), cases.length > 1);
  // Cases that all agree give a t interval of no width, and never more certainty than their attempts could.
  const pooled = sumOf(cases.flat());
  const floor = wilson((rate ?? 0) * counted(pooled), counted(pooled));
  const graded = new Map(cells.flatMap(({ cell }) => [...cell.scores].filter(([, kind]) => kind.graded)));
  const valuesByCase = (measure: Measure<number[]>) =>
    cases.map((same) => valuesIn(same, measure).flat()).filter(({ length }) => length > 0);
  const isOnlyScored = ({ cell, heldTo }: MeasuredCell) =>
    scoreWithoutThreshold(cell) && (heldTo?.gate.value ?? 'lift-only') === 'lift-only';
  const level = { mean: rate ?? 0, lo: Math.min(rateLo, floor.lo), hi: Math.max(rateHi, floor.hi) };
  return {
    cases: cases.length,
    ...passesOf(pooled),
    rate: cells.every(isOnlyScored) ? undefined : level,
    scores: [...graded].slice(0, MOST_SCORES).flatMap(([name, { average }]) => {
      const values = valuesByCase(scoreValues(name));
      return values.length > 0 ? [{ name, average, ...levelOf(values) }] : [];
    }),
    effort: Object.fromEntries(
      METRICS.flatMap((metric) => {
        const values = valuesIn(cases.flat(), effortValues(metric));
        return values.length > 0 ? [[metric, sum(values, total)]] : [];
      }),
    ),
  };
}
