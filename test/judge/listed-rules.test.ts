import { describe, expect, test } from 'vitest';
import { cellsOf, gate, refusalOf, textOf } from '../support/gate.js';
import { rows } from '../support/results.js';

/** Refunds pass 3 of 4 and shipping 1 of 4. `safe` fails once, in `lost`. */
const run = (cost = 1, harness = 'm') =>
  rows({ only: { broken: 'PP', late: 'PF', lost: 'FF', stuck: 'PF' } }, (_, attempt, name) => ({
    harness,
    tags: { topic: ['broken', 'late'].includes(name) ? 'refunds' : 'shipping' },
    checks: { safe: name !== 'lost' || attempt > 0, polite: true },
    scores: { tone: name === 'lost' ? 0.3 : 0.7 },
    cost: cost * (1 + name.length / 10) + attempt / 100,
  }));
const under = (rules, inputs, results = run()) => gate(results, { config: `rules: [${rules}]`, ...inputs });

describe('rules', () => {
  test.each([
    ['{ check: polite, gate: all }', 'pass'],
    ['{ check: SAFE, gate: all }', 'fail'],
    ['{ check: safe, gate: any }', 'pass'],
    ['{ check: safe, gate: 87.5% }', 'pass'],
    ['{ check: safe, gate: 88% }', 'fail'],
    ['{ check: safe, gate: all, where: { topic: Refunds } }', 'pass'],
    ['{ where: { topic: refunds }, gate: 75% }', 'pass'],
    ['{ where: { topic: [refunds, shipping] }, gate: 75% }', 'fail'],
    ['{ score: tone, min: 0.6 }', 'pass'],
    ['{ score: tone, min: 0.61 }', 'fail'],
    ['{ score: tone, max: 0.59 }', 'fail'],
    ['{ score: tone, min: 0.7, where: { topic: refunds } }', 'pass'],
    ['{ check: polite, gate: all }, { score: tone, min: 0.9 }', 'fail'],
  ])('%s ends in %s, with no comparison and no default gate', async (rules, outcome) => {
    expect(await under(rules)).toMatchObject({ outcome, totals: { untested: 0 } });
  });

  test("an entry's rules add to the top level's", async () => {
    const config = 'rules: [{ check: safe, gate: all }]\nevals: [{ match: "*", rules: [{ score: tone, min: 0.9 }] }]';
    expect(cellsOf(await gate(run(), { config }))[0].reasons).toMatchObject([
      { kind: 'check-gate' },
      { kind: 'score-bound' },
    ]);
  });

  test('a budget blocks a rise past it, and only one that noise does not explain', async () => {
    const outcome = async (results, base = run()) =>
      (await under('{ effort: cost, maxIncrease: 25% }', { base }, results)).outcome;
    const oneOutlier = run().map((row) => (row.case === 'lost' ? { ...row, cost: 9 } : row));
    expect([await outcome(run(1.2)), await outcome(run(1.3)), await outcome(oneOutlier)]).toEqual([
      'pass',
      'fail',
      'pass',
    ]);
    const oneAttemptEach = (cost) => run(cost).map((row, index) => ({ ...row, eval: index }));
    expect(await outcome(oneAttemptEach(2), oneAttemptEach(1))).toBe('fail');
  });

  test('a budget with nothing to compare is a doubt', async () => {
    expect((await under('{ effort: cost, maxIncrease: 0 }')).findings).toContainEqual(
      expect.objectContaining({ code: 'budget-not-applied', severity: 'doubt' }),
    );
  });

  test.each([
    ['{ check: save, gate: all }', '`safe`'],
    ['{ score: tune, min: 0 }', '`tone`'],
    ['{ where: { topic: refund }, gate: any }', '`topic: refunds`'],
    ['{ where: { topik: refunds }, score: tone, min: 0 }', '`topic: refunds`'],
    ['{ effort: tokens, maxIncrease: 1 }', '`cost`'],
  ])('%s names nothing, which is an error that suggests %s', async (rule, name) => {
    const report = await under(rule);
    expect([report.outcome, textOf(report.problems)]).toEqual([
      'error',
      expect.stringContaining(`Did you mean ${name}?`),
    ]);
  });

  test('a cell that lacks the check is passed over, unless its base cell had it', async () => {
    const results = [...run(), ...run(1, 'other').map(({ checks, ...row }) => row)];
    const outcomes = async (inputs) =>
      cellsOf(await under('{ check: polite, gate: all }', inputs, results)).map(({ outcome }) => outcome);
    expect(await outcomes()).toEqual(['pass', 'pass']);
    expect(await outcomes({ base: [...run(), ...run(1, 'other')] })).toEqual(['pass', 'error']);
  });
});

describe('quarantine', () => {
  const until = (date) =>
    gate(run(), {
      config: `rules: [{ check: safe, gate: all }]\nquarantine: [{ case: "LO*", until: ${date}, reason: sandbox down }]`,
    });

  test('leaves a case out of every rule, and shows it', async () => {
    const report = await until(new Date(Date.now() + 60_000).toISOString().slice(0, 10));
    expect(report).toMatchObject({ outcome: 'pass', quarantined: [{ case: 'lost', pass: 0, fail: 2 }] });
    expect(textOf(report.findings)).toMatch(/Quarantined until.*`lost` \(0 of 2 passed\): `sandbox down`/);
  });

  test('ends after its date, and says so', async () => {
    const report = await until('2020-02-29');
    expect([report.outcome, textOf(report.findings)]).toEqual(['fail', expect.stringContaining('ended on 2020-02-29')]);
  });

  test('warns of an entry that matches nothing', async () => {
    expect(textOf((await gate(run(), { config: 'quarantine: [{ case: gone }]' })).warnings)).toContain(
      'matches no case',
    );
  });
});

test.each([
  ['rules:\n  - { check: a, gate: all }\n  - { chek: b, gate: all }', /line 3.*Did you mean `check`/],
  ['rules:\n  - { effort: cost, max_increase: 1 }', /line 2.*`maxIncrease`/],
  ['rules:\n  - { effort: costs, maxIncrease: 1 }', /line 2.*Did you mean `cost`/],
  ['rules:\n  - { check: a }', /line 2.*do not make a rule.*`gate`/],
  ['rules:\n  - { score: a, gate: all }', /line 2.*`min` or `max`/],
  ['scores:\n  tone:\n    beter: lower', /line 3.*Did you mean `better`/],
  ['scores:\n  tone: { better: low }', /line 2.*Did you mean `lower`/],
  ['quarantine:\n  - case: a\n    until: 2027-02-30', /line 3.*a date/],
  ['failOnRegresion: true', /line 1.*`failOnRegression`/],
  ['evals:\n  - { match: a, sliceBy: b }', /line 2.*top level/],
])('the mistake in %j gets its line and its fix', async (config, message) => {
  expect(await refusalOf(gate(run(), { config }))).toMatch(message);
});
