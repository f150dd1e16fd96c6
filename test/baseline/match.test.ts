import { describe, expect, test } from 'vitest';
import { gate, gateFiles, textOf } from '../support/gate.js';
import { inspectLog, inspectSample, plain, recordOf, rows } from '../support/results.js';
import { attemptsWhere, inFolders, vitestFile, WRITERS } from '../support/writers.js';

const ON = { 'fail-on-regression': true };
const PASSING = attemptsWhere(() => 'pass');
const changed = (fields) => PASSING.map((attempt) => ({ ...attempt, ...fields }));
const compared = (base, head, write = WRITERS.Rows) =>
  gateFiles(inFolders({ base: write(base), head: write(head) }), { results: 'head', base: 'base', ...ON });
const promptfooOf = (tests) => ({
  results: {
    results: tests.map(([id, description, success]) => ({
      success,
      prompt: {},
      testCase: { description, metadata: { id } },
    })),
  },
});

describe('what is paired, and said to be', () => {
  test.each([
    ['eval', { suite: 'helpdesk' }, 'support'],
    ['harness', { model: 'large' }, 'small'],
    ['arm', { arm: 'chatty' }, 'terse'],
  ])('a new name for the %s', async (kind, fields, before) => {
    const { outcome, suites, base } = await compared(PASSING, changed(fields));
    expect([outcome, suites[0].coverage, base.matched]).toEqual([
      'pass',
      1,
      [{ kind, before, after: Object.values(fields)[0] }],
    ]);
  });

  test('a reworded case, by its inputs', async () => {
    const head = PASSING.map((attempt) => ({ ...attempt, name: `about ${attempt.name}?`, input: attempt.name }));
    expect((await compared(PASSING, head, WRITERS.promptfoo)).base.matched).toHaveLength(12);
  });

  test('an explicit id, before a name that now belongs to another case', async () => {
    const base = promptfooOf([
      ['x', 'first', true],
      ['y', 'second', false],
    ]);
    const report = await gate(
      promptfooOf([
        ['y', 'first', false],
        ['x', 'second', true],
      ]),
      { base, ...ON },
    );
    expect(report.evals[0].cells[0].sinceBase.discordant).toEqual({ variantOnly: 0, controlOnly: 0 });
  });

  test('test files of one name, by as much of their paths as tells them apart', async () => {
    const run = (root) => ({
      testResults: [
        ['a', 'pass'],
        ['b', 'fail'],
      ].flatMap(([folder, outcome]) => vitestFile(changed({ outcome }), undefined, `${root}/${folder}`).testResults),
    });
    const report = await gate(run('/home/me/app'), { base: run('C:\\runner\\app'), ...ON });
    expect(report.suites).toMatchObject([{ coverage: 1, points: 0, rate: 0.5 }]);
  });

  test('numbered samples of a renamed task, by their inputs', async () => {
    const log = (task, value) =>
      inspectLog(
        [1, 2, 3, 4, 5, 6].map((id) => inspectSample(id, value, { input: `sum ${id}` })),
        { task },
      );
    expect((await gate(log('arithmetic', 'I'), { base: log('maths', 'C'), ...ON })).outcome).toBe('fail');
  });
});

describe('what is not', () => {
  test('two models that went, and two that came', async () => {
    const on = (...models) => models.flatMap((model) => changed({ model }));
    expect(await compared(on('a', 'b'), on('c', 'd'))).toMatchObject({ outcome: 'error', suites: [] });
  });

  test('evals that share only numbers, or a new one that two old ones could be', async () => {
    const numbers = (name) => rows({ only: Array(8).fill('P') }, { eval: name });
    expect((await gate(numbers('new'), { base: numbers('old'), ...ON })).base.matched).toEqual([]);
    const twins = [...PASSING, ...changed({ suite: 'sales' })];
    expect((await compared(twins, changed({ suite: 'helpdesk' }))).base.matched).toEqual([]);
  });

  test.each([
    [['late'], ['billing/late'], 1],
    [['late'], ['billing/late', 'refunds/late'], 0],
    [['billing/late', 'refunds/late'], ['late'], 0],
  ])('a case that either of two could be: %j to %j makes %i pairs', async (before, after, pairs) => {
    const run = (names) => rows({ only: Object.fromEntries(['kept', ...names].map((name) => [name, 'P'])) });
    expect((await gate(run(after), { base: run(before), ...ON })).base.matched).toHaveLength(pairs);
  });

  test.each([
    ['abcd', 'axyz', 0],
    ['abcd', 'abyz', 0],
    ['abcd', 'a', 0],
    ['a', 'abcd', 0],
    ['abcd', 'abcz', 1],
  ])('evals that share half their cases or fewer: %s to %s makes %i renames', async (before, after, renames) => {
    const run = (name, cases) => [...cases].map((letter) => ({ eval: name, case: letter, passed: true }));
    expect((await gate(run('new', after), { base: run('old', before), ...ON })).base.matched).toHaveLength(renames);
  });

  test('a removed case, with the one that took over its name', async () => {
    const base = promptfooOf([
      ['x', 'old name', true],
      ['y', 'new name', false],
    ]);
    const report = await gate(promptfooOf([['x', 'new name', false]]), { base, ...ON });
    expect(report.evals[0].cells[0].sinceBase.control).toEqual({ pass: 1, counted: 1 });
  });

  test('cases that only end alike', async () => {
    const run = (name) => rows({ only: { kept: 'P', [name]: 'P' } });
    expect((await gate(run('billing/late'), { base: run('refunds/late'), ...ON })).base.matched).toEqual([]);
  });
});

describe('a base that lacks the scorer', () => {
  const head = [{ case: 'a', scores: { tone: 1 } }];

  test.each([[[{ case: 'a', scores: { style: 1 } }]], [[{ case: 'a', passed: true }]]])(
    'is a missing base, %#',
    async (base) => {
      const report = await gate(head, { base, scorer: 'tone', ...ON });
      expect([report.outcome, textOf(report.problems)]).toEqual([
        'error',
        expect.stringMatching(/lacks the score.*allow-missing-base/),
      ]);
      expect((await gate(head, { base, scorer: 'tone', 'allow-missing-base': true, ...ON })).outcome).toBe('pass');
    },
  );
});

test("an agent's runtime files do not make two runs differ", async () => {
  const run = (context) => recordOf(plain('PPP', { parts: { context }, fingerprint: context }));
  const report = await gateFiles({ 'a.json': run('one'), 'b.json': run('two') }, { results: ['a.json', 'b.json'] });
  expect(report.evals[0].cells[0].pass).toBe(6);
});
