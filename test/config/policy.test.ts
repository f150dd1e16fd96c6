import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../support/files.js';
import { cellsOf, commentOf, gate, gateFiles, lastCell, refusalOf, textOf } from '../support/gate.js';
import { control, recordOf, rows, variant } from '../support/results.js';

const COMPARISON = rows({ control: 'F', change: 'P' });
const SUITE = ['shop/checkout', 'search', 'experimental'].flatMap((name) =>
  rows({ plain: 'FF', new: 'PF' }, { eval: name }),
);

const POLICY = `gate: { passRate: 0.5 }
compare: { gate: variants, minLift: -1, control: plain }
maxErrorRate: 20%
evals:
  - match: "*checkout*"
    gate: ALL
    required: true
  - match: "*experimental*"
    reportOnly: true
`;

describe('inputs', () => {
  test.each([
    [{ gate: ' ANY ' }, { gate: 'any' }],
    [{ gate: '80%' }, { gate: { passRate: 0.8 } }],
    [{ gate: '1' }, { gate: { passRate: 1 } }],
    [{ 'min-lift': '-10%' }, { minLift: -0.1 }],
    [{ 'min-lift': '−.5' }, { minLift: -0.5 }],
    [{ 'min-lift': '1.1%' }, { minLift: 0.011 }],
    [{ 'fail-on-worse': 'True' }, { failOnWorse: true }],
    [{ gate: '', 'min-lift': '' }, { gate: 'all' }],
  ])('%j is read as %j', async (inputs, rule) => {
    expect((await lastCell(COMPARISON, inputs)).rule).toEqual({ gate: expect.anything(), failOnWorse: false, ...rule });
  });

  test.each([
    ['min-lift', '50', 'Did you mean `0.5`?'],
    ['gate', '80', 'Did you mean `0.8`?'],
    ['gate', '120%', '`all`, `any`'],
    ['gate', '0,8', '`0.8`'],
    ['min-lift', '0x0', '-1 to 1'],
    ['compare-gate', 'some', '`variants`'],
    ['allow-empty', 'yes', '`true` or `false`'],
    ['expected-shards', '1.5', 'whole number'],
    ['max-error-rate', '-0.1', '0 to 1'],
  ])('%s: %s is refused, with the fix', async (name, value, fix) => {
    const message = await refusalOf(gate(COMPARISON, { [name]: value }));
    for (const part of [name, value, fix]) expect(message).toContain(part);
  });
});

describe('the policy file', () => {
  test.each([
    ['YAML', POLICY],
    ['YAML as Windows saves it', `\ufeff${POLICY.replaceAll('\n', '\r\n')}`],
    ['JSON', JSON.stringify({ $schema: 'policy.schema.json', ...parse(POLICY) }, null, '\t')],
  ])('in %s sets rules for all evals and for some', async (_, config) => {
    const report = await gate(SUITE, { config });
    expect(report.evals.map(({ cells }) => cells[1].rule?.gate)).toEqual(['all', { passRate: 0.5 }, undefined]);
    expect(report.evals.map(({ outcome }) => outcome)).toEqual(['fail', 'pass', 'pass']);
  });

  test('ranks the record, its top level, the inputs, then its entries in order', async () => {
    const recorded = recordOf(control('F'), variant('P', { minLift: 0.1 }));
    const top = 'compare: { minLift: 0.2 }\n';
    const entries =
      'evals:\n  - { match: "*", compare: { minLift: 0.4 } }\n  - { match: "*greets", compare: { minLift: 0.5 } }\n  - { match: "*", gate: any }';
    const layers = [{}, { config: top }, { config: top, 'min-lift': 0.3 }, { config: top + entries, 'min-lift': 0.3 }];
    const cells = await Promise.all(layers.map((inputs) => lastCell(recorded, inputs)));
    expect(cells.map(({ lift }) => lift.minLift)).toEqual([0.1, 0.2, 0.3, 0.5]);
    expect(cells.map(({ reasons }) => reasons[0].origin.text.replace(/.*\//, ''))).toEqual([
      'the run record',
      'policy.yml`',
      'the inputs',
      'policy.yml:4`',
    ]);
  });

  test("the comment says where a failed cell's rule came from", async () => {
    expect(commentOf(await gate(SUITE, { config: POLICY }))).toMatch(/held to `gate: all` from `.*?policy\.yml:5`/);
  });

  test('sets the control and the passing score of one eval', async () => {
    const scored = ['a', 'b'].flatMap((name) => [
      { eval: name, arm: 'old', score: 0.2 },
      { eval: name, arm: 'new', score: 0.6 },
    ]);
    const report = await gate(scored, { config: 'evals: [{ match: a, control: old, passScore: 0.5 }]' });
    expect(cellsOf(report).map(({ role, pass }) => `${role} ${pass}`)).toEqual([
      'control 0',
      'variant 1',
      'plain 0',
      'plain 0',
    ]);
  });

  test('a required eval that is absent or did not run is an error; another match of nothing only warns', async () => {
    const results = [...rows({ only: 'P' }, { eval: 'ran' }), ...rows({ only: 'S' }, { eval: 'skipped' })];
    for (const [match, outcome] of [
      ['absent', 'error'],
      ['skipped', 'error'],
      ['*', 'pass'],
    ]) {
      expect(
        (await gate(results, { config: `evals: [{ match: "${match}", required: true }]`, 'allow-empty': true }))
          .outcome,
      ).toBe(outcome);
    }
    const report = await gate(results, {
      config: 'evals: [{ match: absent, gate: any }, { match: skipped, gate: any }]',
    });
    expect(report).toMatchObject({ outcome: 'pass', warnings: { length: 1 } });
    expect(textOf(report.warnings)).toMatch(/`absent` in .* matches no eval/);
  });

  const MISTAKES = [
    ['gate: all\nfailOnWorst: true', /line 2, at `failOnWorst`.*Did you mean `failOnWorse`/],
    ['min-lift: 0.1', /line 1.*Did you mean `minLift`/],
    ['compare-gate: all', /Did you mean `compare.gate`/],
    ['pool-lift: true', /Did you mean `compare.pool`/],
    ['recheck-budget: 130', /no key of a policy. Give it as an input/],
    ['gate:\n  passrate: 0.8', /line 2.*Did you mean `gate.passRate`/],
    ['compare:\n  gate: all\n  minLift: 50', /line 3, at `compare.minLift`.*Did you mean `0.5`/],
    ['gate: { passRate: 80 }', /Did you mean `0.8`/],
    ['gate: sometimes', /line 1, at `gate`: found `"sometimes"`.*`lift-only`/],
    ['evals:\n  - match: a\n  - macth: b', /line 3, at `evals\[1\].macth`.*Did you mean `match`/],
    ['evals:\n  - match: a\n  - gate: all', /line 3, at `evals\[1\].match`: this key is missing/],
    ['evals:\n  - match: a\n    reportOnly: yes', /line 3.*`true` or `false`/],
    ['required: true', /belongs in an entry/],
    ['- gate: all', /policy\.yml/],
    ['# nothing yet', /policy\.yml.*holds keys/],
  ];

  test.each([
    ...MISTAKES,
    ['gate: all\ngate: any', /line 2/],
    ['gate: all\n  compare: [', /line \d.*YAML/],
    ['evals:\n  - match: *checkout*', /quotes/],
    ['['.repeat(1e6), /1,000 levels/],
    ['#'.repeat(2 ** 20 + 1), /1 MiB/],
  ])('refuses mistake %#', async (config, message) => {
    expect(await refusalOf(gate(COMPARISON, { config }))).toMatch(message);
  });

  test('must exist', async () => {
    expect(await refusalOf(gateFiles({ 'r.json': COMPARISON }, { results: 'r.json', config: 'lost.yml' }))).toMatch(
      /lost\.yml.*check out/,
    );
  });

  test('has a published schema that agrees with it', () => {
    const isValid = new Ajv({ strict: false }).compile(
      JSON.parse(readFileSync(join(ROOT, 'schemas/policy.schema.json'), 'utf8')),
    );
    expect(isValid(parse(POLICY.replace('ALL', 'all')))).toBe(true);
    for (const [config] of MISTAKES) expect(isValid(parse(config)), config).toBe(false);
  });
});
