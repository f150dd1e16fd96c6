import { expect, test } from 'vitest';
import { fixtureJson, jsonLines } from '../support/files.js';
import { countsOf, gate, gateFiles, lastCell, refusalOf, textOf } from '../support/gate.js';
import { benchmark, inspectLog, inspectSample, plain, recordOf, rows } from '../support/results.js';

const promptfoo = (keep) => {
  const output = fixtureJson('promptfoo/two-prompts-repeat4.json');
  return { ...output, results: { ...output.results, stats: undefined, results: output.results.results.filter(keep) } };
};
const inspect = (results) => ({ ...inspectLog([inspectSample(1, 'C')]), results });
const vitest = fixtureJson('vitest-jest/vitest.json');
const skills = benchmark([['with_skill', 1, 1, 1]]);

test.each([
  ['a promptfoo test that lacks a repeat', promptfoo(({ testIdx }) => testIdx < 10), true],
  ['a filtered promptfoo run', promptfoo(({ testIdx }) => testIdx < 8), false],
  [
    "fewer rows than promptfoo's totals",
    { results: { ...promptfoo(({ testIdx }) => testIdx < 8).results, stats: { successes: 48 } } },
    true,
  ],
  [
    'an Inspect log that stopped early on purpose',
    inspect({ total_samples: 3, early_stopping: { early_stops: [{}, {}] } }),
    false,
  ],
  ['one that lost a sample as well', inspect({ total_samples: 4, early_stopping: { early_stops: [{}, {}] } }), true],
  ["Jest's pending tests", fixtureJson('vitest-jest/jest.json'), false],
  ['fewer tests than Vitest counted', { ...vitest, numTotalTests: 31 }, true],
  ['fewer attempts than reeval counted', { ...recordOf(plain('PP')), summary: { attempts: 3 } }, true],
  ['fewer evals than skill-creator ran', { ...skills, metadata: { evals_run: [1, 2] } }, true],
  ["JUnit's count, which subtests inflate", '<testsuite tests="9"><testcase name="a"/></testsuite>', false],
])('%s: unfinished is %3$s', async (_, results, unfinished) => {
  expect(/did not finish/.test(textOf((await gate(results)).problems))).toBe(unfinished);
});

test.each([
  ['Inspect', [inspectLog([inspectSample(1, 'C')]), inspectLog([inspectSample(2, 'I')])]],
  ['promptfoo', [true, false].map((success) => ({ results: { results: [{ success, prompt: {} }] } }))],
  ['skill-creator', [skills, benchmark([['with_skill', 1, 0, 1]])]],
])('every %s document in a file is read', async (_, documents) => {
  expect(await lastCell(jsonLines(documents))).toMatchObject({ pass: 1, fail: 1 });
});

test('a line that is no results, after one that is, is refused', async () => {
  expect(await refusalOf(gate(jsonLines([skills, { note: 'done' }])))).toContain('results.json:2');
});

test.each([[[{ passed: 'no' }]], ['{"score": "low"}\n{"score": "high"}']])(
  'a shard with an odd value is refused, not skipped: %j',
  async (odd) => {
    const files = { 'out/1.json': rows({ only: 'P' }), 'out/2.json': odd };
    expect(await refusalOf(gateFiles(files, { results: 'out' }))).toContain('2.json');
  },
);

test('ids that a number cannot hold stay apart', async () => {
  const text = JSON.stringify(inspectLog([inspectSample('#1', 'C'), inspectSample('#2', 'I')])).replace(
    /"#(\d)"/g,
    '1234567890123456789$1',
  );
  expect((await lastCell(text)).byCase.map(({ name }) => name)).toEqual([
    '12345678901234567891',
    '12345678901234567892',
  ]);
});

test("spaces round promptfoo's labels do not hide the control", async () => {
  const results = [' control ', 'terse '].map((label) => ({
    success: true,
    prompt: { label },
    provider: { label: ' small' },
  }));
  const report = await gate({ results: { results } });
  expect([Object.keys(countsOf(report)), report.evals[0].cells[0].role]).toEqual([
    ['small/control', 'small/terse'],
    'control',
  ]);
});

test.each([
  [{ tokens: 900, time_seconds: 12 }, 900],
  [{ tokens: 900, time_seconds: 0 }, undefined],
  [{ tokens: 900, time_seconds: 12, output_chars: 900 }, undefined],
])("skill-creator's tokens in %j are %s", async (measures, median) => {
  const results = { ...skills, runs: [{ ...skills.runs[0], result: { passed: 1, total: 1, ...measures } }] };
  expect((await lastCell(results)).effort.tokens?.median).toBe(median);
});
