// The steps and the slope that best explain a series, against its own noise.

import { tQuantile } from '../../stats/distributions.js';
import { median, sum } from '../../stats/summary.js';

export interface Shape {
  /** The places of the first values after each step. */
  steps: number[];
  /** Per value. It is 0 where steps explain the series as well. */
  slope: number;
  /** The places of lone values that lie far from their neighbours. */
  outliers: number[];
}

/** One bad run is not a step. */
const SHORTEST_LEVEL = 2;
const MOST_STEPS = 12;
/** In standard deviations. */
const FAR = 4;
/** What is expected of the noise counts as this many degrees of freedom, which a short series needs. */
const PRIOR_DEGREES = 3;
/** A slope costs a little less than a step, since it has no place to choose. */
const SLOPE_PRICE = 0.85;

const differencesOf = (values: number[]) => values.slice(1).map((value, at) => value - (values[at] ?? 0));

/** The median of a normal difference's size is 0.954 deviations, and a few steps or outliers do not move it. */
const roughNoise = (values: number[], least: number) =>
  Math.max(least, median(differencesOf(values).map(Math.abs)) / 0.954);

function outliersIn(values: number[], least: number): number[] {
  const far = FAR * roughNoise(values, least);
  return values.flatMap((value, at) => {
    const gaps = [values[at - 1], values[at + 1]].flatMap((neighbour) =>
      neighbour === undefined ? [] : [value - neighbour],
    );
    return values.length > 2 * SHORTEST_LEVEL && (gaps.every((gap) => gap > far) || gaps.every((gap) => gap < -far))
      ? [at]
      : [];
  });
}

/** What a step must save of the squared error, for `alpha` to hold over every place where it could be. */
function priceOfStep(values: number[], least: number, alpha: number): number {
  const far = FAR * roughNoise(values, least);
  const usual = differencesOf(values).filter((difference) => Math.abs(difference) <= far);
  // Neighbouring differences share a value, so each is worth less than a degree.
  const degrees = (2 / 3) * usual.length;
  const variance =
    (sum(usual, (difference) => difference ** 2) / 3 + PRIOR_DEGREES * least ** 2) / (degrees + PRIOR_DEGREES);
  const places = values.length - 2 * SHORTEST_LEVEL + 1;
  return Math.max(variance, least ** 2) * tQuantile(1 - alpha / (2 * places), degrees + PRIOR_DEGREES) ** 2;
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

/** Adds the best step again and again, and keeps the set that is cheapest once each is paid for. */
function bestSteps(values: number[], hasSlope: boolean, price: number) {
  const fitOf = fitter(values, hasSlope);
  const withBestStep = (steps: number[]) => {
    const isFree = (at: number) => [0, ...steps, values.length].every((edge) => Math.abs(at - edge) >= SHORTEST_LEVEL);
    const options = [...values.keys()].filter(isFree).map((at) => [...steps, at].sort((a, b) => a - b));
    return (
      options.map((option) => ({ option, ...fitOf(option) })).sort((a, b) => a.error - b.error)[0]?.option ?? steps
    );
  };
  const priced = (steps: number[]) => {
    const { error, slope } = fitOf(steps);
    return { steps, slope, cost: error + price * (steps.length + (hasSlope ? SLOPE_PRICE : 0)) };
  };
  let best = priced([]);
  let steps: number[] = [];
  // A dip takes two steps, and the first alone may save little.
  for (let count = 1; count <= Math.min(MOST_STEPS, best.steps.length + 2); count++) {
    steps = withBestStep(steps);
    for (const step of steps) steps = withBestStep(steps.filter((other) => other !== step));
    if (priced(steps).cost < best.cost) best = priced(steps);
  }
  return best;
}

/** `least` is the smallest standard deviation that a value can be taken to have. A steady series shows a change at most `alpha` of the time. */
export function shapeOf(all: number[], least: number, alpha: number): Shape {
  const outliers = outliersIn(all, least);
  const places = [...all.keys()].filter((at) => !outliers.includes(at));
  const values = places.map((at) => all[at] ?? 0);
  if (values.length < 2 * SHORTEST_LEVEL) return { steps: [], slope: 0, outliers };
  const price = priceOfStep(values, least, alpha);
  const [level, sloping] = [bestSteps(values, false, price), bestSteps(values, true, price)];
  const { steps, slope } = sloping.cost < level.cost ? sloping : level;
  return { steps: steps.map((at) => places[at] ?? 0), slope, outliers };
}
