import { expect, test } from 'vitest';
import { testWithinBudget } from '../../src/stats/budget.js';

/** Cases that passed all their attempts before, and none now. */
const broken = (length, attempts) =>
  Array.from({ length }, (_, index) => ({ index, a: 0, n: attempts, c: attempts, m: attempts }));

// At one attempt a side each case is a coin, so k of them have a p of 1/2^k.
test.each([
  [4, false],
  [5, true],
])('a suite with no parts has the whole 5%%: %i flips are flagged: %s', (flips, flagged) => {
  expect(testWithinBudget([broken(flips, 1)], 0.05).groups).toMatchObject([
    { p: expect.closeTo(2 ** -flips, 9), limit: 0.05, flagged },
  ]);
});

// Of its 2.5%, a suite of 18 coins can use P(at most 4 heads) = 1.54%. That leaves 3.46%, and a part of 6 costs 1.56%.
test.each([
  [1, true, 0.05 - 1 / 64],
  [2, true, 0.05 - 2 / 64],
  [3, false, 0.05],
])('%i parts are flagged only if all fit, and the suite has what is left', (count, flagged, left) => {
  const cases = broken(18, 1);
  const parts = Array.from({ length: count }, (_, at) => cases.slice(6 * at, 6 * at + 6));
  expect(testWithinBudget([cases, ...parts], 0.05).groups).toMatchObject([
    { limit: expect.closeTo(left, 9) },
    ...parts.map(() => ({ flagged, limit: expect.closeTo(flagged ? 1 / 64 : 0, 9) })),
  ]);
});

// A case of 4 attempts a side costs 1/C(8, 4) = 1/70. A suite of two can use 33/70², and one of three 8525/70³ = 2.49%.
test.each([
  [2, true, 0.05 - 2 / 70],
  [3, false, 0.05],
])('each of %i like cases is paid for', (count, flagged, left) => {
  const cases = broken(count, 4);
  const { groups, single } = testWithinBudget([cases], 0.05);
  expect([groups[0].limit, single(cases[0]).flagged]).toEqual([expect.closeTo(left, 9), flagged]);
});
