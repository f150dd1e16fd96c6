// The steps and the slope that best explain a series, against its own noise.

import { tQuantile } from '../../stats/distributions.js';
import { median, sum } from '../../stats/summary.js';

export interface Shape {
  /** The indexes of the first values after each step. */
  steps: number[];
  /** Per value. It is 0 where steps explain the series as well. */
  slope: number;
  /** The indexes of single values that lie far from their neighbours. */
  outliers: number[];
}

/** One bad run is not a step. */
const SHORTEST_LEVEL = 2;
const MOST_STEPS = 12;
/** An outlier's distance from its neighbours, in standard deviations. */
const OUTLIER_DISTANCE = 4;
/** The expected noise is a prior worth this many degrees of freedom, which steadies a short series. */
const PRIOR_DEGREES = 3;
/** A slope's penalty, relative to a step's. It is smaller since a slope has no position to fit. */
const SLOPE_PENALTY = 0.85;

const differencesOf = (values: number[]) => values.slice(1).map((value, at) => value - (values[at] ?? 0));

/** A robust standard deviation: the median absolute difference of two normal values is 0.954 of it. */
const robustNoise = (values: number[], minNoise: number) =>
  Math.max(minNoise, median(differencesOf(values).map(Math.abs)) / 0.954);

function outliersIn(values: number[], minNoise: number): number[] {
  const far = OUTLIER_DISTANCE * robustNoise(values, minNoise);
  return values.flatMap((value, at) => {
    const gaps = [values[at - 1], values[at + 1]].flatMap((neighbour) =>
      neighbour === undefined ? [] : [value - neighbour],
    );
    return values.length > 2 * SHORTEST_LEVEL && (gaps.every((gap) => gap > far) || gaps.every((gap) => gap < -far))
      ? [at]
      : [];
  });
}

/** The squared error that a step must save, with `alpha` divided among its possible positions. */
function stepPenalty(values: number[], minNoise: number, alpha: number): number {
  const far = OUTLIER_DISTANCE * robustNoise(values, minNoise);
  const usual = differencesOf(values).filter((difference) => Math.abs(difference) <= far);
  // Neighbouring differences share a value, so each is worth less than one degree of freedom.
  const degrees = (2 / 3) * usual.length;
  const variance =
    (sum(usual, (difference) => difference ** 2) / 3 + PRIOR_DEGREES * minNoise ** 2) / (degrees + PRIOR_DEGREES);
  const positions = values.length - 2 * SHORTEST_LEVEL + 1;
  return Math.max(variance, minNoise ** 2) * tQuantile(1 - alpha / (2 * positions), degrees + PRIOR_DEGREES) ** 2;
}

/** Least squares for levels between steps, with or without one slope through them all. */
function fitter(values: number[], hasSlope: boolean): (steps: number[]) => { error: number; slope: number } {
  const running = (term: (value: number, at: number) => number) => {
    const totals = [0];
    for (const [at, value] of values.entries()) totals.push((totals[at] ?? 0) + term(value - (values[0] ?? 0), at));
    return (from: number, to: number) => (totals[to] ?? 0) - (totals[from] ?? 0);
  };
  const [plain, squares, products] = [running((y) => y), running((y) => y * y), running((y, x) => x * y)];
  return (steps) => {
    let [yy, xy, xx] = [0, 0, 0];
    for (const [at, from] of [0, ...steps].entries()) {
      const to = steps[at] ?? values.length;
      const size = to - from;
      yy += squares(from, to) - plain(from, to) ** 2 / size;
      xy += products(from, to) - (plain(from, to) * (from + to - 1)) / 2;
      xx += (size * (size ** 2 - 1)) / 12;
    }
    const slope = hasSlope ? xy / xx : 0;
    return { error: yy - slope * xy, slope };
  };
}

/** Adds steps greedily, refits each one's position, and keeps the set with the least penalised error. */
function bestSteps(values: number[], hasSlope: boolean, penalty: number) {
  const fitOf = fitter(values, hasSlope);
  const withBestStep = (steps: number[]) => {
    const isFree = (at: number) => [0, ...steps, values.length].every((edge) => Math.abs(at - edge) >= SHORTEST_LEVEL);
    const options = [...values.keys()].filter(isFree).map((at) => [...steps, at].sort((a, b) => a - b));
    return (
      options.map((option) => ({ option, ...fitOf(option) })).sort((a, b) => a.error - b.error)[0]?.option ?? steps
    );
  };
  const penalised = (steps: number[]) => {
    const { error, slope } = fitOf(steps);
    return { steps, slope, cost: error + penalty * (steps.length + (hasSlope ? SLOPE_PENALTY : 0)) };
  };
  let best = penalised([]);
  let steps: number[] = [];
  // A dip takes two steps, and the first alone may save little.
  for (let count = 1; count <= Math.min(MOST_STEPS, best.steps.length + 2); count++) {
    steps = withBestStep(steps);
    for (const step of steps) steps = withBestStep(steps.filter((other) => other !== step));
    if (penalised(steps).cost < best.cost) best = penalised(steps);
  }
  return best;
}

/** `minNoise` is a floor on the values' standard deviation. A steady series shows a change at most `alpha` of the time. */
export function shapeOf(all: number[], minNoise: number, alpha: number): Shape {
  const outliers = outliersIn(all, minNoise);
  const kept = [...all.keys()].filter((at) => !outliers.includes(at));
  const values = kept.map((at) => all[at] ?? 0);
  if (values.length < 2 * SHORTEST_LEVEL) return { steps: [], slope: 0, outliers };
  const penalty = stepPenalty(values, minNoise, alpha);
  const [level, sloping] = [bestSteps(values, false, penalty), bestSteps(values, true, penalty)];
  const { steps, slope } = sloping.cost < level.cost ? sloping : level;
  return { steps: steps.map((at) => kept[at] ?? 0), slope, outliers };
}
