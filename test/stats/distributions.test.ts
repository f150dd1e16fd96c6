import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalAtMost, normalQuantile, tAtMost, tQuantile } from '../../src/stats/distributions.js';
import { fixtureJson } from '../support/files.js';

function expectNineDigits(actual, expected, at) {
  expect(Math.abs(actual - expected), `at ${at}`).toBeLessThanOrEqual(1e-9 * Math.abs(expected));
}

describe.each(fixtureJson('statistics/distributions.json'))('SciPy at $degrees degrees of freedom', (row) => {
  const { degrees } = row;

  test('gives the same chances, far into the tail', () => {
    for (const [x, chance] of row.atMost) expectNineDigits(degrees ? tAtMost(x, degrees) : normalAtMost(x), chance, x);
  });

  test('gives the same quantiles', () => {
    for (const [p, x] of row.quantiles) expectNineDigits(degrees ? tQuantile(p, degrees) : normalQuantile(p), x, p);
  });
});

test('a quantile has the chance that it was asked for', () => {
  const within = (min, max) => fc.double({ min, max, noNaN: true });
  const undoes = fc.property(within(1e-9, 0.999), within(0, 6), (p, digits) =>
    expectNineDigits(tAtMost(tQuantile(p, 10 ** digits), 10 ** digits), p, digits),
  );
  fc.assert(undoes, { seed: 1, numRuns: 2000 });
});

test('the ends of the scale, and what is no number, come through', () => {
  expect([-Infinity, -1e120, 1e120, Infinity].map((t) => tAtMost(t, 5))).toEqual([0, 0, 1, 1]);
  expect([tAtMost(Number.NaN, 5), tAtMost(1, Number.NaN), tQuantile(0.9, Number.NaN)]).toEqual(
    Array(3).fill(Number.NaN),
  );
});
