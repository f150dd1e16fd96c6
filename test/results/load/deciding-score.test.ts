import { expect, test } from 'vitest';
import { cellsOf, gateFiles, lastCell } from '../../support/gate.js';

/** Three cases with these scores, in this order, and no verdict. */
const scored = (scores) => ['a', 'b', 'c'].map((name) => ({ case: name, scores }));

test("the base's first score decides on both sides, though the head puts an easier one first", async () => {
  const cell = await lastCell(scored({ easy: 1, hard: 0 }), { base: scored({ hard: 1, easy: 0 }) });
  expect(cell.sinceBase).toMatchObject({ variant: { pass: 0 }, control: { pass: 3 } });
});

test("the head's first score decides on both sides if it lacks the base's first", async () => {
  const cell = await lastCell(scored({ kept: 0 }), { base: scored({ dropped: 0, kept: 1 }) });
  expect(cell.sinceBase).toMatchObject({ variant: { pass: 0 }, control: { pass: 3 } });
});

test('earlier runs are decided by the same score as this one', async () => {
  const history = [1, 2, 3, 4].map(() => scored({ other: 0, main: 1 }));
  const { byCase } = await lastCell(scored({ main: 0, other: 0 }), { history });
  expect(byCase[0].record).toMatchObject({ pass: 4, counted: 4 });
});

test("an export whose columns come in any order follows the run's first file", async () => {
  const run = (id, scores, values) =>
    `id,inputs,outputs,session_name,${scores}\n${id},"{""q"": ""${id}""}",{},s,${values}\n`;
  const files = { '1.csv': run('x', 'right,brief', '1,0'), '2.csv': run('y', 'brief,right', '0,1') };
  expect(cellsOf(await gateFiles(files, { results: '*.csv' }))).toMatchObject([{ pass: 2, fail: 0 }]);
});
