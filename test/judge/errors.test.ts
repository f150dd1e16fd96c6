import { describe, expect, test } from 'vitest';
import { countsOf, doubtsOf, gate, gateFiles, lastCell, textOf } from '../support/gate.js';
import { rows } from '../support/results.js';

const ON = { 'fail-on-regression': true };
const suite = (count, attemptsOf, extra) =>
  rows({ only: Array.from({ length: count }, (_, at) => attemptsOf(at)) }, extra);
const outcomeOf = async (results, inputs) => {
  const { pass, fail, error } = await lastCell(results, inputs);
  return Object.keys({ pass, fail, error }).find((name) => ({ pass, fail, error })[name] > 0);
};

describe('an attempt that met an error', () => {
  const promptfoo = (componentResults, failureReason) => ({
    results: {
      version: 3,
      prompts: [],
      results: [
        {
          promptIdx: 0,
          testIdx: 0,
          success: false,
          failureReason,
          error: 'no',
          prompt: { label: 'p' },
          provider: { id: 'm' },
          testCase: {},
          gradingResult: { componentResults },
        },
      ],
    },
  });
  const deadJudge = { assertion: { type: 'llm-rubric' }, pass: false, metadata: { graderError: true } };
  const contains = (pass) => ({ assertion: { type: 'contains' }, pass });
  const deepEval = (...metricsData) => ({
    testCases: [{ name: 'greets', success: false, metricsData }],
    conversationalTestCases: [],
  });
  const unscored = { name: 'Tone', success: false, error: 'timed out' };

  test.each([
    ['Rows, with a failed check', 'fail', [{ outcome: 'error', checks: { polite: false } }]],
    ['Rows, whose checks passed', 'error', [{ outcome: 'error', checks: { polite: true } }]],
    ['promptfoo, with a dead judge and a failed assertion', 'fail', promptfoo([deadJudge, contains(false)], 1)],
    ['promptfoo, with only a dead judge', 'error', promptfoo([deadJudge, contains(true)], 1)],
    ['promptfoo, with a provider error', 'error', promptfoo([], 2)],
    ['DeepEval, with a failed metric', 'fail', deepEval(unscored, { name: 'Exact', score: 0, success: false })],
    ['DeepEval, whose other metric passed', 'error', deepEval(unscored, { name: 'Exact', score: 1, success: true })],
    [
      'DeepEval, whose failed metric is flaky',
      'error',
      deepEval(unscored, { name: 'Exact', score: 0, success: false, flaky: true }),
    ],
  ])('in %s is a %s', async (_, outcome, results) => {
    expect(await outcomeOf(results)).toBe(outcome);
  });

  test("in a table keeps the row's own verdict", async () => {
    const table = 'case,outcome,error\na,fail,expected 3\nb,pass,a retry was needed\nc,,timed out\n';
    expect(countsOf(await gateFiles({ 'run.csv': table }, { results: 'run.csv' }))).toEqual({
      'default/default': '1/1/1/0',
    });
  });

  test.each([
    ['lists its infrastructure failures apart', { infra_failure_ids: ['a__b-3'] }, [1, 1]],
    ['does not', {}, [0, 2]],
  ])('in a SWE-bench report that %s', async (_, more, expected) => {
    const report = {
      total_instances: 3,
      resolved_ids: ['a__b-1'],
      unresolved_ids: [],
      error_ids: ['a__b-2', 'a__b-3'],
      ...more,
    };
    const { fail, error } = await lastCell(report);
    expect([fail, error]).toEqual(expected);
  });
});

test('losing the cases that passed is an error, although most cases were compared', async () => {
  const base = suite(40, (at) => (at < 5 ? 'P' : 'F'));
  const report = await gate(
    suite(40, (at) => (at < 4 ? 'E' : at < 5 ? 'P' : 'F')),
    { base, ...ON },
  );
  expect(report.outcome).toBe('error');
  expect(textOf(report.findings)).toContain("Only 20% of the base's passing cases could be compared (1 of 5)");
});

describe('doubts about errors', () => {
  const topic = (_arm, _attempt, name) => ({ tags: { topic: name < 5 ? 'refunds' : 'other' } });
  const base = suite(40, () => 'PPPP', topic);

  test('a rise in one slice is named', async () => {
    const report = await gate(
      suite(40, (at) => (at < 5 ? 'PEEE' : 'PPPP'), topic),
      { base, ...ON },
    );
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['errors-rose']]);
    expect(textOf(report.findings)).toMatch(/15 of 20 attempts errored in .*refunds.* The base lost 0 of 20/);
  });

  test('so is a small rise that is beyond chance', async () => {
    const report = await gate(
      suite(100, (at) => (at < 12 ? 'PPPE' : 'PPPP')),
      { base: suite(100, () => 'PPPP'), ...ON },
    );
    expect(doubtsOf(report)).toEqual(['errors-rose']);
  });

  test('a stray error or two is none', async () => {
    expect(
      doubtsOf(
        await gate(
          suite(40, (at) => (at < 2 ? 'PPPE' : 'PPPP'), topic),
          { base, ...ON },
        ),
      ),
    ).toEqual([]);
  });

  test.each([
    [9, ['base-errored']],
    [8, []],
  ])('a base that only errored on %i of 40 cases', async (lost, doubts) => {
    const report = await gate(
      suite(40, () => 'P'),
      { base: suite(40, (at) => (at < lost ? 'E' : 'P')), ...ON },
    );
    expect(doubtsOf(report)).toEqual(doubts);
  });

  test('a model that was wholly skipped is named', async () => {
    const report = await gate([
      ...suite(5, () => 'P', { harness: 'large' }),
      ...suite(5, () => 'S', { harness: 'small' }),
    ]);
    expect(textOf(report.findings.filter(({ severity }) => severity === 'doubt'))).toContain(
      'Nothing was measured for `small`',
    );
  });
});

test.each([
  ['429 Too Many Requests', true],
  ['Error: HTTP 503', true],
  ['Request timed out after 60s', true],
  ['You exceeded your current quota', true],
  ['Expected output to contain "rate limit"', false],
  ['refunded 500 dollars', false],
])("whether %j is a provider's fault", async (message, isProviders) => {
  const report = await gate(
    suite(20, (at) => (at < 12 ? 'F' : 'P'), { message }),
    { base: suite(20, () => 'P'), ...ON },
  );
  expect(textOf(report.findings).includes("look like the provider's")).toBe(isProviders);
});

test.each([
  [4, true],
  [5, false],
])('whether a run in which %i of 20 cases only errored can be accepted', async (errored, acceptable) => {
  const report = await gate(
    suite(20, (at) => (at < errored ? 'E' : 'P')),
    { base: suite(20, () => 'P'), 'min-coverage': 0.9, ...ON },
  );
  expect(report).toMatchObject({ outcome: 'error', acceptable });
});
