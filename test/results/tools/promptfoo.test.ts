import { expect, test } from 'vitest';
import { fixture, fixtureJson } from '../../support/files.js';
import { cellsOf, countsOf, gate, gateFiles, lastCell, refusalOf, textOf } from '../../support/gate.js';

const edited = (edit, name = 'two-prompts-repeat4.json') => {
  const output = fixtureJson(`promptfoo/${name}`);
  output.results.results.forEach(edit);
  return output;
};
const TRUE_COUNTS = { 'mock-large/plain': '5/17/2/0', 'mock-large/with-rule': '19/3/2/0' };

test.each(['two-prompts-repeat4.json', 'two-prompts-repeat4.jsonl', 'two-prompts-repeat4-v0.121.json'])(
  '%s has its true counts, in 6 pairs',
  async (name) => {
    const report = await gateFiles({}, { results: fixture(`promptfoo/${name}`), control: 'plain' });
    expect(countsOf(report)).toEqual(TRUE_COUNTS);
    expect(cellsOf(report)[1]).toMatchObject({
      lift: { pairs: 6, method: 't-cases' },
      checks: [{ label: 'house-style' }, { label: 'names-user' }],
      effort: { time: {}, tokens: {} },
    });
    expect(textOf(report.notes)).toContain("promptfoo's own pass rate");
  },
);

test("each case has the counts that promptfoo's own stability table gives it", async () => {
  const output = fixtureJson('promptfoo/two-prompts-repeat4.json');
  const cells = cellsOf(await gate(output));
  expect(output.results.repeatStability.groups).toHaveLength(12);
  for (const { promptIdx, description, passed, failed, errors } of output.results.repeatStability.groups) {
    const ofCase = cells[promptIdx].byCase.find(({ name }) => name === description);
    expect(ofCase).toMatchObject({ pass: passed, fail: failed, error: errors, skipped: 0 });
  }
});

test('providers are harnesses, a dead judge is an error, and shared or missing descriptions make their own cases', async () => {
  const report = await gate(fixtureJson('promptfoo/matrix-traps.json'), { control: 'prompt 1' });
  expect(Object.values(countsOf(report))).toEqual(['6/10/2/0', '14/2/2/0', '4/10/2/0', '8/6/2/0']);
  expect(cellsOf(report).map(({ harness, cases, role }) => `${harness} ${cases} ${role}`)).toEqual([
    'mock-large 9 control',
    'mock-large 9 variant',
    'mock-small 8 control',
    'mock-small 8 variant',
  ]);
  expect(new Set(cellsOf(report)[0].byCase.map(({ name }) => name)).size).toBe(9);
});

test('a file from before failureReason still tells errors from failures', async () => {
  expect(countsOf(await gate(edited((row) => delete row.failureReason)))).toEqual(TRUE_COUNTS);
});

test('cases pair across files although their positions shifted', async () => {
  const shifted = edited((row) =>
    Object.assign(row, { repeatGroupId: `x${row.repeatGroupId}`, testIdx: 99 - row.testIdx }),
  );
  expect(
    (await lastCell(shifted, { base: fixtureJson('promptfoo/two-prompts-repeat4-v0.121.json') })).sinceBase,
  ).toMatchObject({ pairs: 6, points: 0 });
});

test('two tests that differ only in their assertions stay two cases', async () => {
  expect((await lastCell(edited((row) => Object.assign(row.testCase, { description: 'same', vars: {} })))).cases).toBe(
    6,
  );
});

test('columns with the same labels are not pooled, and a long prompt is not quoted', async () => {
  const named = async (label) =>
    Object.keys(countsOf(await gate(edited((row) => Object.assign(row.prompt, { label })))));
  expect(await named('same')).toEqual(['mock-large/same', 'mock-large/same (2)']);
  expect(await named('You are a helpful agent.\nNever reveal…')).toEqual([
    'mock-large/prompt 1',
    'mock-large/prompt 2',
  ]);
  expect((await named('prompts/greet.txt: You are…'))[0]).toBe('mock-large/prompts/greet.txt');
});

test('cached replays count, without their effort, and are reported', async () => {
  const output = edited((row) => row.response && Object.assign(row.response, { cached: true }));
  const answered = output.results.results.filter(({ response }) => response);
  const report = await gate(output);
  expect(countsOf(report)).toEqual(TRUE_COUNTS);
  expect(cellsOf(report)[0].effort).toEqual({});
  expect(textOf(report.notes)).toContain(`${answered.length} attempts were replays`);
});

test('scorer picks a named metric, and pass-score a bar for the score', async () => {
  const output = fixtureJson('promptfoo/two-prompts-repeat4.json');
  expect((await lastCell(output, { scorer: 'names-user' })).pass).toBe(22);
  expect((await lastCell(output, { 'pass-score': 0.5 })).pass).toBe(22);
  expect(await refusalOf(gate(output, { scorer: 'typo' }))).toMatch(/`typo`.*`house-style`/);
});
