import { normalQuantile } from './distributions.js';
import { exactTest, isAtMost } from './exact-test.js';
import { POWER } from './power.js';
import { type Kind, weightOf } from './strata.js';

const BISECTIONS = 30;

const none = () => ({ one: 0, two: 0 });

function add(moments: ReturnType<typeof none>, coefficient: number, one: number, two: number): void {
  moments.one += coefficient * one;
  moments.two += coefficient * two;
}

/** The evenly spread drop that the suite's test would catch 4 times in 5. Null if there is none. */
export function smallestDrop(kinds: readonly Kind[], alpha: number): number | null {
  const collapsed = kinds.map(({ n, c, m, copies }) => ({ a: 0, n, c, m, copies }));
  if (!isAtMost(exactTest(collapsed).p, alpha)) return null;
  // Both variances are linear in each case's p₁ and p₂: the chances that one attempt passes, and that two do.
  const [withinHead, withinBase, across, noiseHead, noiseBase] = [none(), none(), none(), none(), none()];
  let [passing, weights] = [0, 0];
  for (const kind of kinds) {
    const { a, n, c, m, copies } = kind;
    const weight = copies * weightOf(kind);
    const one = (a + c) / (n + m);
    const two = (one * (a + c - 1)) / (n + m - 1);
    const perPair = weight / ((n + m) * (n + m - 1));
    passing += weight * one;
    weights += weight;
    add(withinHead, perPair * n * (n - 1), one, two);
    add(withinBase, perPair * m * (m - 1), one, two);
    add(across, perPair * n * m, one, two);
    add(noiseHead, (weight * weightOf(kind)) / n, one, two);
    add(noiseBase, (weight * weightOf(kind)) / m, one, two);
  }

  const isSeen = (lost: number) => {
    const kept = 1 - lost;
    const dropped = ({ one, two }: typeof across) => kept * one - kept * kept * two;
    const steady = ({ one, two }: typeof across) => one - two;
    const ifDealt = dropped(withinHead) + steady(withinBase) + (1 + kept) * across.one - 2 * kept * across.two;
    const actual = dropped(noiseHead) + steady(noiseBase);
    return (
      lost * passing >=
      normalQuantile(1 - alpha / 2) * Math.sqrt(ifDealt) + normalQuantile(POWER) * Math.sqrt(Math.max(0, actual))
    );
  };
  if (!isSeen(1)) return null;
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (isSeen(middle)) high = middle;
    else low = middle;
  }
  return (high * passing) / weights;
}
