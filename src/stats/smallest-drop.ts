import { normalQuantile } from './distributions.js';
import { exactTest, isAtMost } from './exact-test.js';
import { POWER } from './power.js';
import { type Kind, weightOf } from './strata.js';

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
export function smallestDrop(kinds: readonly Kind[], alpha: number): number | null {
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
