// One false-alarm budget for a suite and all its parts. A test whose lowest possible p is above the limit spends none.

import { type ExactTest, exactTest, groupAlike, isAtMost, isMixed, type Stratum, testOfOne } from './exact-test.js';

/** A case's counts, and its index in the suite. */
export interface IndexedStratum extends Stratum {
  index: number;
}

export interface Tested extends ExactTest {
  limit: number;
  flagged: boolean;
}

/** The highest limit at which the tests' false-alarm chances add up to at most `budget`, and that sum. */
function spend(copiesOf: Map<ExactTest, number>, budget: number): { threshold: number; spent: number } {
  const steps: { p: number; mass: number }[] = [];
  for (const [{ cumulative }, copies] of copiesOf) {
    for (let step = 0; isAtMost(cumulative[step] ?? Infinity, budget); step++) {
      const p = cumulative[step] ?? 0;
      if (p > 0) steps.push({ p, mass: copies * (p - (cumulative[step - 1] ?? 0)) });
    }
  }
  steps.sort((first, second) => first.p - second.p);
  let chosen = { threshold: 0, spent: 0 };
  let spent = 0;
  steps.every(({ p, mass }, step) => {
    spent += mass;
    if (!isAtMost(spent, budget)) return false;
    // Tied steps enter together or not at all.
    if (!isAtMost(steps[step + 1]?.p ?? Infinity, p)) chosen = { threshold: p, spent };
    return true;
  });
  return chosen;
}

function areAlike(first: IndexedStratum[], second: IndexedStratum[]): boolean {
  return (
    first.length === second.length &&
    first.every(({ index, a, n, c, m }, at) => {
      const other = second[at];
      return other?.index === index && other.a === a && other.n === n && other.c === c && other.m === m;
    })
  );
}

export interface Budgeted {
  /** In the order given. Groups with the same mixed cases and counts share one test. */
  groups: Tested[];
  /** The result of one of the suite's cases, taken alone. */
  single(stratum: IndexedStratum): Tested;
  /** The chance, at most, that any of them is flagged when nothing changed. */
  spent: number;
}

/** Tests the suite, which comes first, its other groups, and each of `singles`. Groups keep the suite's order. */
export function testWithinBudget(
  groups: (readonly IndexedStratum[])[],
  alpha: number,
  singles = groups[0] ?? [],
): Budgeted {
  const byFirstCase = new Map<number | undefined, { mixed: IndexedStratum[]; test: ExactTest }[]>();
  const alike = (mixed: IndexedStratum[]) =>
    byFirstCase.get(mixed[0]?.index)?.find((rival) => areAlike(rival.mixed, mixed))?.test;
  const parts = new Map<ExactTest, number>();
  const tests = groups.map((group, position) => {
    const mixed = group.filter(isMixed);
    const earlier = alike(mixed);
    if (earlier) return earlier;
    const test = exactTest(groupAlike(mixed));
    byFirstCase.set(mixed[0]?.index, [...(byFirstCase.get(mixed[0]?.index) ?? []), { mixed, test }]);
    if (position > 0) parts.set(test, 1);
    return test;
  });
  const earlierThan = (stratum: IndexedStratum) => (byFirstCase.has(stratum.index) ? alike([stratum]) : undefined);
  for (const kind of groupAlike(singles.filter((stratum) => !earlierThan(stratum))))
    if (isMixed(kind)) parts.set(testOfOne(kind), kind.copies);

  const suiteSpends = (limit: number) => spend(new Map(tests.slice(0, 1).map((suite) => [suite, 1])), limit).spent;
  const { threshold, spent } = spend(parts, alpha - suiteSpends(alpha / 2));
  const result = (test: ExactTest): Tested => {
    const limit = test === tests[0] ? alpha - spent : threshold;
    return { ...test, limit, flagged: isAtMost(test.p, limit) };
  };
  return {
    groups: tests.map(result),
    single: (stratum) => result(earlierThan(stratum) ?? testOfOne(stratum)),
    spent: spent + suiteSpends(alpha - spent),
  };
}
