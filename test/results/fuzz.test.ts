import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../src/model/message.js';
import { bytesOf, fixture, fixtureJson, jsonLines, ROOT, zipOf } from '../support/files.js';
import { commentOf, gate, gateFiles } from '../support/gate.js';
import { seeded, trials } from '../support/random.js';
import { benchmark, harborJob, harborTrial, inspectLog, inspectSample, rows } from '../support/results.js';
import { attemptsWhere, WRITERS } from '../support/writers.js';

const promptfoo = fixtureJson('promptfoo/two-prompts-repeat4.json');
const promptfooRows = promptfoo.results.results.slice(0, 4);
const log = inspectLog(
  [inspectSample(1, 'C', { total_time: 1, model_usage: { m: { total_tokens: 3 } } }), inspectSample(2, 'I')],
  { task_args: { a: 1 } },
);
const asArchive = ({ samples = null, ...header }) =>
  zipOf({ 'header.json': header, 'summaries.json': JSON.stringify(samples) });

const seedOf = (format) =>
  Object.values(WRITERS[format](attemptsWhere((index) => ['pass', 'fail', 'error'][index]).slice(1, 5)))[0];

const SEEDS = {
  reeval: [JSON.parse(readFileSync(join(ROOT, 'examples/results/record.json'), 'utf8'))],
  Rows: [rows({ control: ['PF', 'F'], change: ['PP', 'E'] }, { tools: 1, checks: { a: true } }), jsonLines],
  promptfoo: [{ evalId: 'e', results: { version: 3, prompts: [{ raw: 'a' }], results: promptfooRows } }],
  'promptfoo JSONL': [promptfooRows, jsonLines],
  'claude plugin eval': [fixtureJson('claude-plugin-eval/api-errors.json')],
  'Inspect JSON': [log],
  'Inspect .eval': [log, asArchive],
  'skill-creator': [
    benchmark([
      ['with_skill', 1, 2, 2],
      ['without_skill', 1, 1, 2],
    ]),
  ],
  'Harbor job': [harborJob({ '1.0': ['a__1'] }, ['a__2'])],
  'Harbor trial': [harborTrial('a__1', 1)],
  Vitest: [fixtureJson('vitest-jest/vitest.json')],
  DeepEval: [fixtureJson('more/deepeval/latest_test_run.json')],
  'vitest-evals': [seedOf('vitest-evals')],
  Evalite: [seedOf('Evalite')],
  'Google ADK': [seedOf('Google ADK')],
  'lm-evaluation-harness': [
    seedOf('lm-evaluation-harness')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
    jsonLines,
  ],
  'SWE-bench': [seedOf('SWE-bench')],
  'a table': [
    [1, 2].map((index) => ({ user_input: `question ${index}`, response: 'answer', faithfulness: 1 / index })),
  ],
};
const WRONG = [
  undefined,
  null,
  true,
  -1,
  1e308,
  0.5,
  '',
  'text',
  '__proto__',
  [],
  [null],
  {},
  { toString: 1, valueOf: 1 },
];

function pathsIn(value, above = []) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[...above, key], ...pathsIn(value[key], [...above, key])]);
}

async function expectReportOrRefusal(content) {
  const outcome = await gate(content).catch((error) => error);
  if (outcome instanceof InputError) expect(outcome.message).toContain('results.json');
  else if (outcome instanceof Error) throw outcome;
  else expect(commentOf(outcome)).not.toMatch(/NaN|undefined|Infinity|\[object/);
  return outcome;
}

test.each(Object.keys(SEEDS))(
  '%s with a key dropped or of the wrong type gives a report or our own error',
  async (format) => {
    const [seed, write = (value) => value] = SEEDS[format];
    const paths = pathsIn(seed);
    const random = seeded(4);
    // A seed that is refused as it stands would test nothing past the first check.
    expect((await gate(write(seed))).evals).not.toEqual([]);
    const pick = (items) => items[Math.floor(random() * items.length)];
    for (let trial = 0; trial < trials(400); trial++) {
      const spoiled = structuredClone(seed);
      const path = pick(paths);
      const parent = path.slice(0, -1).reduce((value, key) => value[key], spoiled);
      parent[path.at(-1)] = structuredClone(pick(WRONG));
      await expectReportOrRefusal(write(spoiled));
    }
  },
);

const WHOLE_FILES = {
  ...Object.fromEntries(
    Object.entries(SEEDS).map(([format, [seed, write = (value) => value]]) => [format, bytesOf(write(seed))]),
  ),
  'JUnit XML': readFileSync(fixture('junit/pytest-repeat.xml')),
};

test.each(Object.keys(WHOLE_FILES))('%s cut off is refused, and with a byte spoiled does not crash', async (format) => {
  const bytes = WHOLE_FILES[format];
  const random = seeded(9);
  expect((await gate(bytes)).evals).not.toEqual([]);
  for (let trial = 0; trial < trials(100); trial++) {
    const at = Math.floor(random() * (bytes.length - 2));
    // JSON Lines cut between two lines is a whole file.
    if (!bytes.subarray(Math.max(0, at - 1), at + 1).includes('\n'))
      expect(await expectReportOrRefusal(bytes.subarray(0, at))).toBeInstanceOf(InputError);
    await expectReportOrRefusal(Buffer.from(bytes).fill(Math.floor(random() * 256), at, at + 1));
  }
});

test('a CSV with a byte spoiled gives a report or our own error', async () => {
  const bytes = readFileSync(fixture('more/langsmith/to_pandas.csv'));
  const random = seeded(5);
  for (let trial = 0; trial < trials(200); trial++) {
    const at = Math.floor(random() * bytes.length);
    const spoiled = Buffer.from(bytes).fill('",;\n0 '[trial % 6], at, at + 1);
    const outcome = await gateFiles({ 'results.csv': spoiled }, { results: 'results.csv' }).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
    else expect(commentOf(outcome)).not.toMatch(/NaN|undefined|Infinity|\[object/);
  }
});
