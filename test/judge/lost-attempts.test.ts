import { describe, expect, test } from 'vitest';
import { jsonLines } from '../support/files.js';
import { commentOf, countsOf, doubtsOf, gate, gateFiles, textOf } from '../support/gate.js';
import { cell, evaluation, harborTrial, inspectLog, record, rows } from '../support/results.js';
import { inFolders, vitestFile } from '../support/writers.js';

const ON = { 'fail-on-regression': true };
const range = (count) => Array.from({ length: count }, (_, at) => at);
const suite = (count, attemptsOf, extra) => rows({ only: range(count).map(attemptsOf) }, extra);
/** Twenty cases of five attempts, of which `lost` have their first replaced by `letter`. */
const losing = (lost, letter) => range(20).map((at) => `${at < lost ? letter : 'P'}PPPP`);
const headingOf = (report) => commentOf(report).split('\n')[0];
const junit = (bodies) =>
  `<testsuite name="pytest">${bodies.map((body, at) => `<testcase classname="bot" name="test_${at}">${body}</testcase>`).join('')}</testsuite>`;
const compare = (base, head, inputs = ON) =>
  gateFiles(inFolders({ base, head }), { results: 'head', base: 'base', ...inputs });

describe('lost attempts', () => {
  test.each([
    [11, 'E', ['attempts-lost']],
    [11, 'S', ['attempts-lost']],
    [10, 'E', []],
  ])('with nothing to compare with, %i of 100 as %s', async (lost, letter, doubts) => {
    const report = await gate(rows({ only: losing(lost, letter) }));
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', doubts]);
  });

  test.each([
    [15, 5, ['attempts-lost']],
    [15, 6, []],
  ])('%i of 100 skipped, against %i', async (now, before, doubts) => {
    const [head, base] = [losing(now, 'S'), losing(before, 'S')];
    expect(doubtsOf(await gate(rows({ only: head }), { base: rows({ only: base }), ...ON }))).toEqual(doubts);
    expect(doubtsOf(await gate(rows({ control: base, change: head }), ON))).toEqual(doubts);
  });

  test('over a fifth in errors is a doubt, though the base had as many', async () => {
    const run = (ms) => suite(20, () => 'EPPP', { ms });
    expect(doubtsOf(await gate(run(1), { base: run(2), ...ON }))).toEqual(['attempts-lost']);
  });

  test('tests that the base skips too are not lost, and excuse no others', async () => {
    const base = suite(30, (at) => (at < 10 ? 'S' : 'PPPP'));
    const doubtsFor = async (rest) =>
      doubtsOf(
        await gate(
          suite(30, (at) => (at < 10 ? 'SSSSSS' : rest)),
          { base, ...ON },
        ),
      );
    expect(await doubtsFor('PPPPPP')).toEqual([]);
    expect(await doubtsFor('PPPPPS')).toEqual(['attempts-lost']);
  });

  const vitest = (status) => ({
    testResults: [
      {
        name: 'a.test.ts',
        assertionResults: range(8).map((at) => ({ title: `t${at}`, status: at < 4 ? status : 'passed' })),
      },
    ],
  });
  const withSkips = (skip) => junit(range(8).map((at) => (at < 4 ? skip : '')));
  const bestOf = (mark) => record([evaluation('greets', [cell('only', 'PPSSS', { each: () => ({ bestOf: mark }) })])]);
  const todo = (isTodo) =>
    record([
      evaluation('greets', [cell('only', 'PP')]),
      { ...evaluation('later', [cell('only', 'SSS', isTodo ? { harness: 'unknown' } : {})]), todo: isTodo },
    ]);

  test.each([
    ['a Vitest todo', 'run.json', vitest('todo'), vitest('skipped')],
    ['a JUnit todo', 'run.xml', withSkips('<skipped type="todo"/>'), withSkips('<skipped/>')],
    ["reeval's bestOf", 'run.json', bestOf('skipped'), bestOf(undefined)],
    ['a reeval todo', 'run.json', todo(true), todo(false)],
  ])('%s is skipped by design', async (_, name, spared, skipped) => {
    const doubtsFor = async (content) => doubtsOf(await gateFiles({ [name]: content }, { results: name, gate: 'all' }));
    expect(await doubtsFor(spared)).toEqual([]);
    expect(await doubtsFor(skipped)).toEqual(['attempts-lost']);
  });
});

describe('passes that carry an error or an empty answer', () => {
  let job = 0;
  const each = (make) => (isHollow) => range(20).map((at) => make(`q${at}`, isHollow && at < 10));
  const json =
    (make, wrap = (all) => all) =>
    (isHollow) => ({ 'run.json': wrap(each(make)(isHollow)) });
  const csv = (column, make) => (isHollow) => ({
    'run.csv': `case,passed,${column}\n${each((name, hollow) => `${name},true,${make(hollow)}`)(isHollow).join('\n')}\n`,
  });
  const answer = (hollow) => (hollow ? ' ' : 'It ships today');
  const error = (hollow) => (hollow ? 'HTTP 502' : '');
  const reeval = (more) =>
    json((name, hollow) => evaluation(name, [cell('only', 'P', { each: () => more(hollow) })]), record);
  const vitestEvals = (run) =>
    json(
      (name, hollow) => ({ suite: 'a', name, outcome: 'pass', hollow }),
      (all) => vitestFile(all, ({ hollow }) => ({ harness: { run: run(hollow) } })),
    );

  const FORMATS = {
    'a table, with an answer': csv('output', answer),
    'a table, with an error': csv('error', error),
    'Rows, with an answer': json((name, hollow) => ({ case: name, passed: true, output: answer(hollow) })),
    promptfoo: json(
      (name, hollow) => ({
        promptIdx: 0,
        testIdx: Number(name.slice(1)),
        success: true,
        prompt: { label: 'p' },
        provider: { id: 'm' },
        testCase: { description: name },
        response: { output: answer(hollow) },
      }),
      (results) => ({ results: { version: 3, prompts: [], results } }),
    ),
    'reeval, with an answer': reeval((hollow) => ({ turns: [{ text: answer(hollow) }] })),
    'reeval, with an error': reeval((hollow) => ({ error: { message: error(hollow) } })),
    Inspect: json(
      (id, hollow) => ({ id, epoch: 1, scores: { match: { value: 'C' } }, error: hollow ? 'HTTP 502' : undefined }),
      inspectLog,
    ),
    Harbor: (isHollow) => ({
      'run.jsonl': jsonLines(
        each((name, hollow) =>
          harborTrial(`trial__${job++}`, 1, {
            task_name: name,
            exception_info: hollow ? { exception_type: 'ApiError' } : null,
          }),
        )(isHollow),
      ),
    }),
    'claude plugin eval': json(
      (name, hollow) => ({
        name,
        arms: { with: [{ passed: true, error: error(hollow), graders: [{ name: 'polite', passed: true }] }] },
      }),
      (cases) => ({ schemaVersion: 1, claudeVersion: '2', cases }),
    ),
    DeepEval: json(
      (name, hollow) => ({ name, success: true, actualOutput: answer(hollow), metricsData: [] }),
      (testCases) => ({ testCases, conversationalTestCases: [] }),
    ),
    'vitest-evals, with an answer': vitestEvals((hollow) => ({ output: answer(hollow) })),
    'vitest-evals, with an error': vitestEvals((hollow) => ({ errors: hollow ? [{ message: 'HTTP 502' }] : [] })),
  };

  test.each(Object.keys(FORMATS))('are lost in %s, unless the base had them too', async (format) => {
    const write = FORMATS[format];
    expect(headingOf(await compare(write(false), write(true)))).toContain(
      '10 of 20 attempts passed with an error or an empty answer',
    );
    expect(doubtsOf(await compare(write(true), write(true)))).not.toContain('attempts-lost');
  });

  test('are not lost where there is no base', async () => {
    expect(doubtsOf(await gateFiles(csv('output', answer)(true), { results: 'run.csv' }))).toEqual([]);
  });

  test('do not hide errors where no answer was ever recorded', async () => {
    const run = (lost) => rows({ only: losing(lost, 'E') }, { output: '' });
    expect(doubtsOf(await gate(run(12), { base: run(0), ...ON }))).toEqual(['attempts-lost']);
  });
});

describe('an expected failure', () => {
  test('is a fail in pytest, with its reason', async () => {
    const report = await gateFiles(
      { 'run.xml': junit(['', '<skipped type="pytest.xfail" message="known gap"/>']) },
      { results: 'run.xml' },
    );
    expect([report.outcome, countsOf(report)]).toEqual(['fail', { 'default/default': '1/1/0/0' }]);
    expect(commentOf(report)).toContain('an expected failure: known gap');
  });

  test('does not explain why Jest failed', async () => {
    const file = { ...vitestFile([{ suite: 'a', name: 'b', outcome: 'fail', expected: true }]), success: false };
    expect((await gate(file, { gate: 'lift-only' })).outcome).toBe('error');
  });
});

test('a skip of a case that passed is named in a subset, and one that is left out is not', async () => {
  const base = { 'run.xml': junit(range(40).map(() => '')) };
  const head = (first) => ({ 'run.xml': junit(range(30).map((at) => (at === 0 ? first : ''))) });
  const inputs = { ...ON, 'min-coverage': 0.5 };
  const skipped = await compare(base, head('<skipped/>'), inputs);
  expect(doubtsOf(skipped)).toEqual(['cases-lost']);
  expect(textOf(skipped.findings)).toContain('Skipped: `test_0`.');
  expect(headingOf(await compare(base, head(''), inputs))).toMatch(/✅.*, in the 30 cases compared$/);
});

describe('new cases', () => {
  const base = suite(30, () => 'PP');
  const adding = (attempts) =>
    gate(
      suite(31, (at) => (at < 30 ? 'PP' : attempts)),
      { base, ...ON },
    );

  test('that pass nothing are named', async () => {
    const report = await adding('FF');
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['new-cases-fail']]);
    expect(textOf(report.findings)).toContain('1 new case passes nothing: `30`');
  });

  test('that pass at all keep the tick, and the heading says that its rate leaves them out', async () => {
    expect(headingOf(await adding('PF'))).toMatch(/✅.*100% pass.*, in the 30 cases compared$/);
    expect(
      headingOf(
        await gate(
          suite(30, () => 'PPP'),
          { base, ...ON },
        ),
      ),
    ).toMatch(/✅.*in the base run$/);
  });

  test('are not the old ones on a new model', async () => {
    const report = await gate([...base, ...suite(30, () => 'F', { harness: 'small' })], { base, ...ON });
    expect(doubtsOf(report)).not.toContain('new-cases-fail');
  });
});

describe('a run in which nothing passes', () => {
  test('is an error against a control too, and can be accepted', async () => {
    expect(await gate(rows({ control: 'FFFF', change: 'FFFF' }), ON)).toMatchObject({
      outcome: 'error',
      acceptable: true,
    });
  });

  test('is judged by a graded score, if one decides', async () => {
    const scored = (shift) => range(20).map((at) => ({ case: at, score: 0.5 + at / 100 + shift }));
    expect((await gate(scored(0.01), { base: scored(0), ...ON })).outcome).toBe('pass');
  });
});
