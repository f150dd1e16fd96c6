import { describe, expect, test } from 'vitest';
import { doubtsOf, gate, textOf } from '../support/gate.js';
import { plain, recordOf } from '../support/results.js';

const ON = { 'fail-on-regression': true };
const run = (rowOf) =>
  Array.from({ length: 60 }, (_, at) => ({ case: `question ${at % 20}`, passed: true, ...rowOf(at % 20) }));
const lackingIn = (count) => run((index) => ({ checks: index < count ? {} : { no_pii: true } }));

describe('a check that some cases now lack', () => {
  test.each([
    [4, undefined, 'pass', []],
    [5, undefined, 'pass', ['measure-lost']],
    [4, 'rules: [{ check: no_pii, gate: all }]', 'pass', ['rule-lapsed']],
    [5, 'rules: [{ check: no_pii, gate: all }]', 'error', ['measure-lost']],
  ])('%i of 20, under %s, is a %s with the doubts %j', async (count, config, outcome, doubts) => {
    const report = await gate(lackingIn(count), { base: lackingIn(0), config, ...ON });
    expect([report.outcome, doubtsOf(report)]).toEqual([outcome, doubts]);
  });

  test('is named beside what may be its new name', async () => {
    const report = await gate(
      run(() => ({ checks: { privacy: true } })),
      { base: lackingIn(0), ...ON },
    );
    expect(textOf(report.findings)).toMatch(/`no_pii`, which 20 cases now lack.*renamed to `privacy`/);
  });
});

test('a case that moves to another eval is still held to the base', async () => {
  const base = run((index) => ({ eval: index < 10 ? 'refunds' : 'billing' }));
  const head = run((index) => ({ eval: index < 7 ? 'refunds' : 'billing', passed: index < 7 || index >= 10 }));
  const report = await gate(head, { base, ...ON });
  expect([report.outcome, report.suites[0].coverage, report.base.newCases]).toEqual(['fail', 1, []]);
});

test('a subset that `min-coverage` allows is no doubt', async () => {
  const doubtsUnder = async (inputs) =>
    doubtsOf(
      await gate(
        run(() => ({})).filter((_, at) => at % 20 < 17),
        { base: run(() => ({})), ...ON, ...inputs },
      ),
    );
  expect([await doubtsUnder({}), await doubtsUnder({ 'min-coverage': '25%' })]).toEqual([['cases-lost'], []]);
});

describe("the base's policy", () => {
  const [base, head] = [run(() => ({})), run((index) => ({ passed: index >= 4 }))];
  const under = (config, baseConfig, results = head) => gate(results, { base, config, baseConfig, ...ON });

  test('makes a doubt of a pass that needs the new one, and names the setting', async () => {
    const loosened = await under('quarantine: [{ case: "question 0" }, { case: "question 1" }]\ntolerance: 1', '{}');
    expect([loosened.outcome, doubtsOf(loosened)]).toEqual(['pass', ['policy-loosened', 'falls-quarantined']]);
    expect(loosened.evalChanges.map(({ what }) => what).sort()).toEqual(['quarantine', 'tolerance']);
  });

  test('makes no doubt of a change that did not matter', async () => {
    expect(doubtsOf(await under('tolerance: 0.5', 'tolerance: 0', base))).toEqual([]);
  });

  test('keeps `failOnEvalChange` in force when the change removes it', async () => {
    const wobbly = run((index) => ({ passed: index >= 1 }));
    expect((await under('quarantine: [{ case: "question 0" }]', 'failOnEvalChange: true', wobbly)).outcome).toBe(
      'fail',
    );
  });

  test('is only a note where it cannot be read', async () => {
    const report = await under('{}', 'gate: [', base);
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', []]);
    expect(textOf(report.notes)).toContain("The base's policy could not be read");
  });

  test('reads the results again where it would read them otherwise', async () => {
    const scored = (score) => run(() => ({ passed: undefined, score }));
    const report = await gate(scored(0.6), { config: 'passScore: 0.5', baseConfig: 'passScore: 0.9' });
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['policy-loosened']]);
  });
});

describe('a check that a failed attempt lacks', () => {
  const judged = () => ({ judgements: [{ verdict: 'pass', label: 'tone' }] });
  const base = recordOf(plain('PPPP', { each: judged }));

  test('is not lost in a reeval record, whose attempts stop at their first failure', async () => {
    expect(doubtsOf(await gate(recordOf(plain('FFFF')), { base }))).not.toContain('measure-lost');
    expect(doubtsOf(await gate(recordOf(plain('PPPP')), { base }))).toContain('measure-lost');
  });

  test('is lost in a format whose attempts run every check', async () => {
    const head = run(() => ({ passed: false }));
    expect(doubtsOf(await gate(head, { base: lackingIn(0) }))).toContain('measure-lost');
  });
});

test.each([
  ['lower', 0.9, 0],
  ['higher', 0.1, 1],
])('where %s is better, a passed check that becomes a score of %d is a drop from %d', async (better, score, best) => {
  const head = run(() => ({ scores: { tox: score } }));
  const base = run(() => ({ checks: { tox: true } }));
  const report = await gate(head, { base, config: `scores: { tox: { better: ${better} } }`, ...ON });
  expect(report.outcome).toBe('fail');
  expect(report.suites[0].scores).toMatchObject([{ name: 'tox', controlMean: best, mean: score }]);
});
