import { ALPHA, binomial, binomialAtMost, normalQuantile, tQuantile, Z_95 } from './distributions.js';
import { type AlikeStrata, exactTest, isAtMost, weightOf } from './exact-test.js';
import { newcombeBound, newcombePaired, type PairTable, standardError } from './intervals.js';
import { memoize, round3, type Spread } from './summary.js';

/** How often an advised sample size should clear its bar. */
export const POWER = 0.8;

/**
 * The exact chance that `holds` is true of two sides' passes in `n` attempts each.
 * `holds` must stay true when the variant gains a pass or the control loses one.
 */
export function chanceThat(
  n: number,
  variantRate: number,
  controlRate: number,
  holds: (variantPasses: number, controlPasses: number) => boolean,
): number {
  const variant = binomial(n, variantRate);
  const control = binomial(n, controlRate);
  // The fewest variant passes that suffice only grows with the control's, so one sweep covers the grid.
  let enough = 0;
  let chanceOfEnough = 1;
  let total = 0;
  for (let index = 0; index < control.chances.length; ) {
    if (holds(variant.first + enough, control.first + index)) total += (control.chances[index++] ?? 0) * chanceOfEnough;
    else chanceOfEnough -= variant.chances[enough++] ?? 0;
    if (enough === variant.chances.length) break;
  }
  return total;
}

export function chanceToClear(n: number, variantRate: number, controlRate: number, bar: number): number {
  const clears = (variant: number, control: number) => round3(newcombeBound(variant, n, control, n, -Z_95)) >= bar;
  return chanceThat(n, variantRate, controlRate, clears);
}

/** An upper bound on the slope of power against ln n, apart from its sawtooth. */
const STEEPEST_GROWTH = 0.6;

/** The fewest attempts a side, within the range, whose lower bound reaches `bar` with chance POWER. */
export const attemptsToClear = memoize(
  (variantRate: number, controlRate: number, bar: number, fewest: number, most: number): number | null => {
    if (variantRate - controlRate <= bar) return null;
    const variance = variantRate * (1 - variantRate) + controlRate * (1 - controlRate);
    for (let n = fewest; n <= most; ) {
      const chance = chanceToClear(n, variantRate, controlRate, bar);
      if (chance >= POWER) return n;
      // Whole counts make the chance a sawtooth in n, so skip only sizes at which even a peak falls short.
      const sawtooth = 0.45 / Math.sqrt(n * variance);
      n = Math.max(n + 1, Math.floor(n * Math.exp((POWER - chance - sawtooth) / STEEPEST_GROWTH)));
    }
    return null;
  },
);

function smallestSize(fewest: number, most: number, suffices: (n: number) => boolean): number | null {
  if (fewest > most || !suffices(most)) return null;
  let [low, high] = [fewest, most];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (suffices(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The fewest cases whose t interval clears `bar` with chance POWER, if new cases resemble these. */
export function casesToClearT({ mean, deviation }: Spread, bar: number, fewest: number, most: number, padding = 0) {
  return smallestSize(fewest, most, (n) => {
    const margin = tQuantile(1 - ALPHA / 2, n - 1) + tQuantile(POWER, n - 1);
    return mean - margin * standardError(deviation, n, padding) >= bar;
  });
}

/** The same for method 10, where `discordant` pairs must also turn up. */
export function casesToClearPaired(table: PairTable, bar: number, discordant: number, fewest: number, most: number) {
  const seen = table.both + table.variantOnly + table.controlOnly + table.neither;
  const discordantShare = (table.variantOnly + table.controlOnly) / seen;
  const variance = discordantShare - ((table.variantOnly - table.controlOnly) / seen) ** 2;
  return smallestSize(fewest, most, (n) => {
    const expected = newcombePaired({
      both: (table.both * n) / seen,
      variantOnly: (table.variantOnly * n) / seen,
      controlOnly: (table.controlOnly * n) / seen,
      neither: (table.neither * n) / seen,
    });
    const unluckyBound = expected.lo - normalQuantile(POWER) * Math.sqrt(variance / n);
    return round3(unluckyBound) >= bar && 1 - binomialAtMost(discordant - 1, n, discordantShare) >= POWER;
  });
}

const BISECTIONS = 30;

/** A weighted sum over cases of the chances that one attempt passes, and that two do. */
class Moments {
  one = 0;
  two = 0;

  add(weight: number, one: number, two: number): void {
    this.one += weight * one;
    this.two += weight * two;
  }
}

/** The evenly spread drop that the suite's test would catch 4 times in 5. Null if there is none. */
export function smallestDrop(kinds: readonly AlikeStrata[], alpha: number): number | null {
  const collapsed = kinds.map(({ n, c, m, copies }) => ({ a: 0, n, c, m, copies }));
  if (!isAtMost(exactTest(collapsed).p, alpha)) return null;
  // The variance under the null and the actual one are linear in these moments.
  const [withinHead, withinBase, across] = [new Moments(), new Moments(), new Moments()];
  const [noiseHead, noiseBase] = [new Moments(), new Moments()];
  let [passing, weights] = [0, 0];
  for (const kind of kinds) {
    const { a, n, c, m, copies } = kind;
    const weight = copies * weightOf(kind);
    const one = (a + c) / (n + m);
    const two = (one * (a + c - 1)) / (n + m - 1);
    const perPair = weight / ((n + m) * (n + m - 1));
    passing += weight * one;
    weights += weight;
    withinHead.add(perPair * n * (n - 1), one, two);
    withinBase.add(perPair * m * (m - 1), one, two);
    across.add(perPair * n * m, one, two);
    noiseHead.add((weight * weightOf(kind)) / n, one, two);
    noiseBase.add((weight * weightOf(kind)) / m, one, two);
  }

  const isDetected = (lost: number) => {
    const kept = 1 - lost;
    const dropped = ({ one, two }: Moments) => kept * one - kept * kept * two;
    const steady = ({ one, two }: Moments) => one - two;
    const underNull = dropped(withinHead) + steady(withinBase) + (1 + kept) * across.one - 2 * kept * across.two;
    const actual = dropped(noiseHead) + steady(noiseBase);
    return (
      lost * passing >=
      normalQuantile(1 - alpha / 2) * Math.sqrt(underNull) + normalQuantile(POWER) * Math.sqrt(Math.max(0, actual))
    );
  };
  if (!isDetected(1)) return null;
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (isDetected(middle)) high = middle;
    else low = middle;
  }
  return (high * passing) / weights;
}
