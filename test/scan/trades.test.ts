// Trades without a recheck: five attempts a case, so that the scan flags each case that flips.

import { expect, test } from 'vitest';
import { doubtsOf, gate } from '../support/gate.js';

const ALLOWED = { 'fail-on-regression': true, 'allow-trades': true };

/** Of 30 cases, the first ones break and the last ones are fixed. The first `slice` cases are a slice. */
function trade({ breaks, fixes, slice = 15 }, inputs = ALLOWED) {
  const run = (passes) =>
    Array.from({ length: 30 }, (_, index) =>
      Array(5).fill({ case: index, passed: passes(index), tags: { topic: index < slice ? 'refunds' : 'other' } }),
    ).flat();
  return gate(
    run((index) => index >= breaks),
    { base: run((index) => index < 30 - fixes), ...inputs },
  );
}

test.each([
  [1, 0, 'fail'],
  [1, 1, 'pass'],
  [2, 1, 'fail'],
  [2, 2, 'pass'],
  [2, 3, 'pass'],
  [3, 2, 'fail'],
  [3, 3, 'pass'],
])('%i breaks for %i fixes is a %s', async (breaks, fixes, outcome) => {
  const report = await trade({ breaks, fixes });
  expect([report.outcome, doubtsOf(report).includes('trade')]).toEqual([outcome, outcome === 'pass']);
  expect(report.regressions.map(({ scope }) => scope)).toEqual(Array(breaks).fill('case'));
});

test.each([
  [5, 'fail'],
  [6, 'pass'],
])('two breaks in a slice of %i cases is a %s, since over a third of one cannot be traded', async (slice, outcome) => {
  expect((await trade({ breaks: 2, fixes: 2, slice })).outcome).toBe(outcome);
});

test.each([
  [2, true],
  [1, false],
])('without allow-trades, two breaks for %i fixes block, and it is offered: %s', async (fixes, isOffered) => {
  const { outcome, findings } = await trade({ breaks: 2, fixes }, { 'fail-on-regression': true });
  expect([outcome, findings.some(({ code }) => code === 'could-trade')]).toEqual(['fail', isOffered]);
});
