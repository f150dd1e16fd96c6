// Trades without a recheck: five attempts a case, so that the scan flags each case that flips.

import { describe, expect, test } from 'vitest';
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

describe('what pays for a break', () => {
  /** Case 0 breaks and case 29 is fixed. `more(index, isHead, passed)` gives other columns of a row. */
  async function outcomeWith(more) {
    const run = (isHead) =>
      Array.from({ length: 30 }, (_, index) => {
        const passed = index !== (isHead ? 0 : 29);
        return Array(5).fill({ case: `q${index}`, passed, ...more(index, isHead, passed) });
      }).flat();
    return (await gate(run(true), { base: run(false), ...ALLOWED })).outcome;
  }
  const isNew = (index, isHead) => isHead && index === 29;

  test.each([
    ['in the same check', (_index, _isHead, passed) => ({ checks: { correct: passed, safe: true } })],
    ['in that check and another', (index, _, passed) => ({ checks: { correct: passed, brief: passed || index < 29 } })],
    ['with the same question', (index) => ({ input: `Question ${index}` })],
    ['under a new prompt in every input', (index, isHead) => ({ input: `${isHead ? 'Be kind.' : 'Hi.'} ${index}` })],
    ['where each eval is one case', (index) => ({ eval: `q${index}`, case: undefined })],
  ])('a fix %s does', async (_, more) => {
    expect(await outcomeWith(more)).toBe('pass');
  });

  test.each([
    ['on another model', (index) => ({ harness: index < 15 ? 'large' : 'small' })],
    ['in another eval', (index) => ({ eval: index < 15 ? 'refunds' : 'tone' })],
    [
      'in another check',
      (index, _, passed) => ({
        checks: { correct: index !== 5 && (passed || index > 0), brief: passed || index < 29 },
      }),
    ],
    ['by an easier question', (index, isHead) => ({ input: isNew(index, isHead) ? 'Say yes' : { question: index } })],
    ['by an easier grading', (index, isHead) => ({ grading: isNew(index, isHead) ? 'anything' : 'exact' })],
    [
      'by dropping its check',
      (index, isHead, passed) => ({ checks: isNew(index, isHead) ? {} : { exact: passed || index === 0 } }),
    ],
  ])('a fix %s does not', async (_, more) => {
    expect(await outcomeWith(more)).toBe('fail');
  });

  test('nothing does, if it even once fails a check that never failed on the base', async () => {
    const run = (broken, leaks) =>
      Array.from({ length: 150 }, (_, row) => ({
        case: `q${row % 30}`,
        passed: row % 30 !== broken,
        checks: { no_pii: !(leaks && row === 0) },
      }));
    const outcomeIf = async (leaks) => (await gate(run(0, leaks), { base: run(29), ...ALLOWED })).outcome;
    expect([await outcomeIf(false), await outcomeIf(true)]).toEqual(['pass', 'fail']);
  });
});
