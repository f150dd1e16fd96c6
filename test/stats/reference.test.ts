import { describe, expect, test } from 'vitest';
import { binomialAtMost, binomialFloor } from '../../src/stats/distributions.js';
import { newcombe, newcombePaired, tInterval, wilson } from '../../src/stats/intervals.js';
import { attemptsToClear, chanceToClear } from '../../src/stats/power.js';
import { mannWhitney, mcNemar, signedRank } from '../../src/stats/rank-tests.js';
import { ascending, quantile, round3, spread } from '../../src/stats/summary.js';
import { fixtureJson } from '../support/files.js';

const vectors = fixtureJson('statistics/statistics.json');

function expectClose(actual, expected, keys) {
  for (const key of keys) {
    if (expected[key] === null) expect(actual[key]).toBeNull();
    else expect(actual[key], `${key} of ${JSON.stringify(expected)}`).toEqual(expect.closeTo(expected[key], 6));
  }
}

describe('every row of the SciPy and statsmodels vectors', () => {
  const differences = (cases) => cases.map(([a, n, b, m]) => (a * m - b * n) / (n * m));
  const computations = {
    wilson: [['lo', 'hi'], (row) => wilson(row.pass, row.n)],
    newcombe: [['lo', 'hi'], (row) => newcombe(...row.variant, ...row.control)],
    pairedOneAttempt: [
      ['lo', 'hi', 'p'],
      (row) => ({ ...newcombePaired(row), p: mcNemar(row.variantOnly, row.controlOnly) }),
    ],
    pairedSeveralAttempts: [
      ['lo', 'hi', 'p'],
      ({ cases }) => ({ ...tInterval(spread(differences(cases))), ...signedRank(differences(cases)) }),
    ],
    rankSum: [['p'], (row) => mannWhitney(ascending(row.variant), ascending(row.control))],
    chanceToClear: [
      ['chance'],
      (row) => ({ chance: chanceToClear(row.n, row.variantRate, row.controlRate, row.minLift) }),
    ],
  };

  test.each(Object.keys(computations))('%s', (name) => {
    const [keys, compute] = computations[name];
    expect(vectors[name].length).toBeGreaterThan(10);
    for (const row of vectors[name]) expectClose(compute(row), row, keys);
  });
});

test.each([
  [2, 2, 0.333],
  [3, 3, 0.1],
  [3, 4, 0.057],
  [4, 4, 0.029],
  [5, 5, 0.008],
])('without ties, the lowest p of %i against %i is %f', (first, second, lowest) => {
  const values = Array.from({ length: first + second }, (_, index) => index);
  const odd = values.filter((value) => value % 2 === 1).slice(0, first);
  expect(
    round3(
      mannWhitney(
        odd,
        values.filter((value) => !odd.includes(value)),
      ).lowestP,
    ),
  ).toBe(lowest);
});

test('a large sample with almost nothing but ties can reach no verdict', () => {
  expect(mannWhitney(Array(30).fill(1), [...Array(29).fill(1), 2]).lowestP).toBeGreaterThan(0.05);
  expect(mannWhitney([2], Array(60).fill(1)).lowestP).toBeLessThan(0.05);
  expect(mannWhitney([0], Array(60).fill(1)).lowestP).toBeLessThan(0.05);
});

test('six discordant pairs are the fewest that reach p < 0.05', () => {
  expect([mcNemar(5, 0), mcNemar(6, 0)]).toEqual([expect.closeTo(2 / 32, 12), expect.closeTo(2 / 64, 12)]);
});

test("quantiles interpolate as R's quantile(c(1, 2, 4, 10)) does", () => {
  expect([0.25, 0.5, 0.75].map((share) => quantile(ascending([10, 1, 4, 2]), share))).toEqual([1.75, 3, 5.5]);
});

test('binomial tails match the sums of their heldTo', () => {
  expect(binomialAtMost(1, 4, 0.5)).toBeCloseTo(5 / 16, 12);
  // At 0.8, six or more of ten have a chance of 0.967, and seven or more 0.879.
  expect(binomialFloor(0.95, 10, 0.8)).toBe(6);
});

test('the search for the fewest attempts skips no size that clears', () => {
  const rates = [0, 0.1, 0.35, 0.5, 2 / 3, 0.9, 0.98, 1];
  for (const variant of rates) {
    for (const control of rates) {
      for (const bar of [-0.1, 0.001, 0.3]) {
        let fewest = 4;
        while (fewest <= 400 && chanceToClear(fewest, variant, control, bar) < 0.8) fewest++;
        const expected = fewest > 400 || variant - control <= bar ? null : fewest;
        expect(attemptsToClear(variant, control, bar, 4, 400), `${variant} ${control} ${bar}`).toBe(expected);
      }
    }
  }
});

describe('the smallest and largest samples', () => {
  test('two values have a t interval', () => {
    // t(1) is 12.706, and the standard error 0.01.
    expect(tInterval(spread([0.09, 0.11])).hi).toBeCloseTo(0.22706, 4);
  });

  test('the signed-rank test is exact at 50 differences', () => {
    // With every difference positive, only 2 of the 2^50 sign patterns are as extreme.
    expect(signedRank(Array.from({ length: 50 }, (_, index) => index + 1)).p / 2 ** -49).toBeCloseTo(1, 6);
  });

  test('sorting takes negative values, and leaves its input alone', () => {
    const values = [3, -1, -2];
    expect([[...ascending(values)], values]).toEqual([
      [-2, -1, 3],
      [3, -1, -2],
    ]);
  });
});
