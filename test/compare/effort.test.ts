import { expect, test } from 'vitest';
import { fixtureJson } from '../support/files.js';
import { cellsOf, commentOf, gate, lastCell } from '../support/gate.js';
import { rows } from '../support/results.js';

const measured = (samples, letter = 'P') =>
  rows(
    { control: 'P'.repeat(samples.control.length), variant: letter.repeat(samples.variant.length) },
    (arm, index) => ({ tools: samples[arm][index] }),
  );
const toolsOf = async (variant, control) => (await lastCell(measured({ variant, control }))).effort.tools;

test('every reference pair of samples gets its verdict', async () => {
  for (const { variant, control, p, verdict } of fixtureJson('statistics/statistics.json').rankSum) {
    expect(await toolsOf(variant, control)).toMatchObject({ verdict, p: expect.closeTo(p, 2.99) });
  }
});

test('ties move the floor either way', async () => {
  expect(await toolsOf([1, 2, 3], [4, 4, 4, 4])).toMatchObject({
    verdict: 'fewer',
    p: 0.029,
    median: 2,
    q1: 1.5,
    q3: 2.5,
    controlMedian: 4,
  });
  expect((await toolsOf([2, 2, 2, 3], [2, 2, 3, 3])).verdict).toBe('insufficient');
});

test('a p of exactly 0.05 decides nothing', async () => {
  // One value against 39 has 40 splits, and the two extreme ones make 2/40.
  expect(
    (
      await toolsOf(
        [0],
        Array.from({ length: 39 }, (_, index) => index + 1),
      )
    ).verdict,
  ).toBe('insufficient');
});

test.each([
  [[1, 2, 3], [4, 5, 6], true],
  [[4, 5, 6], [1, 2, 3], true],
  [[1, 2, 4], [4, 5, 6], false],
  [[4, 5, 6], [1, 2, 4], false],
  [[1, 2], [4, 5, 6], false],
])('%j against %j is separated: %s', async (variant, control, separated) => {
  expect((await toolsOf(variant, control)).separated).toBe(separated);
});

test('errors, and attempts without a value, drop out; a metric with an empty side is left out', async () => {
  const results = rows({ control: 'PP', variant: 'PFPE' }, (arm, index) => ({
    tools: [1, 3, undefined, 99][index],
    tokens: arm === 'variant' ? 5 : undefined,
  }));
  const [control, variant] = cellsOf(await gate(results));
  expect(variant.effort).toEqual({ tools: expect.objectContaining({ median: 2 }) });
  expect(control.effort).toEqual({ tools: { median: 2, q1: 1.5, q3: 2.5 } });
});

test("a family pairs its cases' medians, and needs six that differ", async () => {
  const family = (cases, step) =>
    rows({ control: Array(cases).fill('PPP'), variant: Array(cases + 1).fill('PPP') }, (arm, index, name) => ({
      ms: 100 * name + [5, 10, 900][index] + (arm === 'variant' ? step : 0),
    }));
  expect((await lastCell(family(6, 5))).effort.time).toMatchObject({
    pairs: 6,
    p: 0.031,
    verdict: 'more',
    median: 265,
    controlMedian: 260,
  });
  expect((await lastCell(family(6, -5))).effort.time.verdict).toBe('fewer');
  expect((await lastCell(family(5, 5))).effort.time.verdict).toBe('insufficient');
  expect((await lastCell(family(6, 0))).effort.time).toMatchObject({ p: null, verdict: 'insufficient' });
  expect(cellsOf(await gate(family(2, 0)))[0].effort.time.median).toBe(60);
});

test.each([
  ['effort is lower', [1, 2, 3, 4], 'P', '**fewer**'],
  ['effort is higher', [11, 12, 13, 14], 'P', '**more**'],
  ['nothing stands out', [5, 6, 7, 9], 'P', undefined],
  ['a side has three attempts', [1, 2, 3], 'F', undefined],
])('the word for effort when %s', async (_, variant, letter, word) => {
  const report = await gate(measured({ variant, control: [5, 6, 7, 8] }, letter));
  expect(/^\| (?:tool calls|time|tokens|cost).*\| (\S+) \|$/m.exec(commentOf(report))?.[1]).toBe(word);
  expect(report.outcome).toBe(letter === 'P' ? 'pass' : 'fail');
});
