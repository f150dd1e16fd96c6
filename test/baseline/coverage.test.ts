import { describe, expect, test } from 'vitest';
import { gate, textOf } from '../support/gate.js';
import { evaluation, plain, record, rows } from '../support/results.js';

const ON = { 'fail-on-regression': true };
const suite = (count, attemptsOf = () => 'PP', extra) =>
  rows({ only: Array.from({ length: count }, (_, index) => attemptsOf(index)) }, extra);
const codes = ({ findings }, wanted) => findings.filter(({ severity }) => severity === wanted).map(({ code }) => code);
const base = suite(20);

describe('min-coverage', () => {
  test.each([
    [16, ON, 'pass', ['cases-lost']],
    [15, ON, 'error', []],
    [15, { ...ON, 'min-coverage': '75%' }, 'pass', []],
    [15, { 'fail-on-worse': true }, 'pass', ['low-coverage']],
    [19, { 'min-coverage': 1 }, 'error', []],
    [25, ON, 'pass', []],
  ])("%i of the base's 20 cases under %j is %s", async (count, inputs, outcome, doubts) => {
    const report = await gate(suite(count), { base, ...inputs });
    expect([report.outcome, codes(report, 'doubt'), report.warnings]).toEqual([outcome, doubts, []]);
    expect(report.suites[0].coverage).toBe(Math.min(1, count / 20));
  });

  test('lists what went missing, by how it did', async () => {
    const report = await gate(
      suite(17, (index) => ['EE', 'SS'][index] ?? 'PP'),
      { base, ...ON },
    );
    expect(textOf(report.problems)).toMatch(/Only errors: `0`\. Skipped: `1`\. Gone: `17`, `18`, `19`\./);
  });

  test('leaves out what is quarantined, or only reports', async () => {
    const config = 'quarantine: [{ case: "1*" }]\nevals: [{ match: extra, reportOnly: true }]';
    const report = await gate(suite(10), {
      base: [...base, ...suite(30, undefined, { eval: 'extra' })],
      config,
      ...ON,
    });
    expect([report.outcome, codes(report, 'doubt'), report.suites[0].coverage]).toEqual(['pass', [], 1]);
  });

  test("against a control is the share of the control's cases", async () => {
    const report = await gate(rows({ control: Array(10).fill('P'), change: Array(5).fill('P') }), ON);
    expect(report).toMatchObject({ outcome: 'error', suites: [{ coverage: 0.5 }] });
  });

  test('does not hold an empty run that is allowed', async () => {
    expect((await gate([], { base, 'allow-empty': true, ...ON })).outcome).toBe('pass');
  });
});

test.each([
  [3, 'error'],
  [2, 'pass'],
])('a slice of %i cases that now only errors is %s', async (size, outcome) => {
  const tags = (_arm, _attempt, name) => ({ tags: { topic: name < size ? 'refunds' : 'other' } });
  const report = await gate(
    suite(30, (index) => (index < size ? 'EE' : 'PP'), tags),
    { base: suite(30, undefined, tags), ...ON },
  );
  expect(report.outcome).toBe(outcome);
});

test('a family that mostly errored is an error, unless errors have a limit or the rule is its record’s', async () => {
  const cases = { a: 'E', b: 'E', c: 'P' };
  const outcomes = await Promise.all([
    gate(rows({ only: cases }), { gate: 0.5 }),
    gate(rows({ only: { ...cases, d: 'P' } }), { gate: 0.5 }),
    gate(rows({ only: cases }), { gate: 0.5, 'max-error-rate': 0.9 }),
    gate(record([evaluation('greets', [plain(cases, { gate: { passRate: 0.5 } })])])),
  ]);
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(['error', 'pass', 'pass', 'pass']);
});

test.each([
  ['attempts-lost', rows({ only: 'PPPE' }), {}],
  [undefined, rows({ only: 'PPPPE' }), {}],
  [undefined, rows({ only: 'PSS' }), {}],
  ['control-without-variant', rows({ control: 'PP' }), {}],
  [
    'control-without-variant',
    [...rows({ control: 'P', change: 'P' }), ...rows({ control: 'P' }, { harness: 'other' })],
    { 'compare-gate': 'none' },
  ],
  ['untested', rows({ only: 'FF' }), { gate: 'lift-only' }],
])('the doubt %s changes no outcome, %#', async (code, results, inputs) => {
  const report = await gate(results, inputs);
  expect([report.outcome, codes(report, 'doubt')]).toEqual(['pass', code ? [code] : []]);
});
