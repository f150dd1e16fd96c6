import { describe, expect, test } from 'vitest';
import { fixtureJson } from '../support/files.js';
import { cellsOf, countsOf, doubtsOf, gate, gateFiles, lastCell } from '../support/gate.js';
import {
  control,
  evaluation,
  harborTrial,
  inspectLog,
  inspectSample,
  plain,
  record,
  recordOf,
  rows,
  tries,
  variant,
} from '../support/results.js';

const codesOf = ({ findings }) => findings.map(({ code }) => code);
const doubtText = ({ findings }) => findings.find(({ severity }) => severity === 'doubt').text;
const expectTick = (report) => expect([report.outcome, doubtsOf(report)]).toEqual(['pass', []]);
const asserted = (letter) => ({ assertions: [{ label: 'greets', status: letter === 'P' ? 'pass' : 'fail' }] });

/** `more` adds fields to each run of `without`. */
function plugin(name, arms, more = {}) {
  const runsOf = (arm) =>
    [...arms[arm]].map((letter) => ({
      passed: letter === 'P',
      turns: 3,
      costUsd: 0.02,
      graders: [{ name: 'greets', passed: letter === 'P' }],
      ...(arm === 'without' && more),
    }));
  const cases = [{ name: 'a', arms: Object.fromEntries(Object.keys(arms).map((arm) => [arm, runsOf(arm)])) }];
  return { schemaVersion: 1, claudeVersion: '2.1.358', suite: { plugins: [{ name }] }, cases };
}
const gateAll = (files, inputs) => gateFiles(files, { results: Object.keys(files), ...inputs });

describe('a control that never started', () => {
  const REFUSED = { turns: [{ status: 'error', error: '401 invalid key' }], activity: { tools: 0 } };
  const WORKED = { turns: [{ status: 'completed' }], activity: { tools: 4 } };
  const refusedAt = (count, fields) => ({
    each: (index, letter) => ({ ...asserted(letter), ...(index < count ? { ...REFUSED, ...fields } : WORKED) }),
  });
  const inReeval = (fields) => gate(recordOf(control(tries(0, 10), refusedAt(10, fields)), variant(tries(10, 10))));
  const inPlugin = (fields) => gate(plugin('greeter', { without: tries(0, 10), with: tries(10, 10) }, fields));
  const inHarbor = (fields) => {
    const trials = [0, 1, 2, 3, 4, 5].flatMap((n) => [
      harborTrial(`task__c${n}`, 0, { exception_info: { exception_type: 'NonZeroAgentExitCodeError' }, ...fields }),
      harborTrial(`task__v${n}`, 1, { config: { agent: { skills: ['greet'] } } }),
    ]);
    return gateAll(Object.fromEntries(trials.map((trial) => [`${trial.trial_name}.json`, trial])));
  };
  const inInspect = (fields) => {
    const log = (prompt, value, more) =>
      inspectLog(
        [1, 2, 3, 4, 5, 6].map((epoch) => inspectSample('a', value, { epoch, ...more })),
        { task_args: { prompt } },
      );
    return gateAll({ 'a.json': log('plain', 'I', fields), 'b.json': log('terse', 'C') }, { control: 'plain' });
  };

  test.for([
    ['reeval', () => inReeval()],
    ['claude plugin eval', () => inPlugin({ error: 'exit 1: API Error: 401', turns: 1, costUsd: 0 })],
    ['claude plugin eval, with no error', () => inPlugin({ turns: 0, costUsd: 0 })],
    ['Harbor', () => inHarbor({ agent_result: null })],
    ['Inspect', () => inInspect({ error: '401' })],
  ])('is an error in %s, and nothing helped', async ([, run]) => {
    const report = await run();
    expect([report.outcome, report.inner.totals.helped]).toEqual(['error', 0]);
    expect(codesOf(report)).toContain('control-errored');
  });

  test.for([
    ['reeval, failing at the task', () => inReeval(WORKED)],
    ['reeval, with an error after some work', () => inReeval({ activity: { tools: 9 } })],
    ['reeval, timed out', () => inReeval({ error: { kind: 'timeout' } })],
    ['claude plugin eval, out of turns', () => inPlugin({ error: 'max turns' })],
    ['claude plugin eval, timed out', () => inPlugin({ error: 'timed out after 20s', turns: 0, costUsd: 0 })],
    ['Harbor, with tokens used', () => inHarbor()],
    ['Inspect', () => inInspect()],
  ])('is not one that ran: %s', async ([, run]) => {
    const report = await run();
    expectTick(report);
    expect(report.inner.totals.helped).toBe(1);
  });

  test('leaves the attempts that did start, with only their checks and effort', async () => {
    const report = await gate(recordOf(control('FFFFFFPPPP', refusedAt(6)), variant(tries(10, 10), refusedAt(0))));
    const [without, withSkill] = cellsOf(report);
    expect(without).toMatchObject({ pass: 4, fail: 0, error: 6 });
    expect(withSkill.lift.points).toBe(0);
    expect(without.checks).toMatchObject([{ pass: 4, counted: 4 }]);
    expect(without.effort.tools.median).toBe(4);
  });

  test('an outage that hits both arms alike excuses neither', async () => {
    const report = await gate(recordOf(control('FFPPPP', refusedAt(2)), variant('FFPPPP', refusedAt(2))));
    expect(Object.values(countsOf(report))).toEqual(['4/2/0/0', '4/2/0/0']);
  });
});

describe('an eval that checks nothing', () => {
  const real = evaluation('greets', [plain('PPPP', { each: (_, letter) => asserted(letter) })]);
  const other = (attempts, fields) => evaluation('migrates', [plain(attempts, { gate: 'any', each: () => fields })]);

  test('is a doubt that names it, whichever record holds the others', async () => {
    const together = await gate(record([real, other('PPPP')]));
    const apart = await gateAll({ 'a.json': record([real]), 'b.json': record([other('PPPP')]) });
    for (const report of [together, apart]) {
      expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['checks-nothing']]);
      expect(doubtText(report)).toMatch(/^(?!.*greets).*migrates/);
    }
  });

  test.for([
    ['has an assertion', [real, other('PP', asserted('P'))]],
    ['has a grade', [real, other('PP', { grades: [{ grader: 'tests', score: 1 }] })]],
    ['has a judge', [real, other('PP', { judgements: [{ verdict: 'pass' }] })]],
    ['runs a command', [real, other('PP', { checks: [{ command: 'npm test' }] })]],
    ['has failed', [real, other('PF')]],
    ['is skipped', [real, other('S')]],
    ['is in a record that stores no assertions', [evaluation('greets', [plain('PP')]), other('PP')]],
  ])('is not one that %s', async ([, evals]) => expectTick(await gate(record(evals))));

  test('can be a promptfoo config', async () => {
    const output = fixtureJson('promptfoo/matrix-traps.json');
    expect(doubtsOf(await gate(output))).not.toContain('checks-nothing');
    const results = output.results.results.filter((row) => row.gradingResult?.reason === 'No assertions');
    expect(doubtsOf(await gate({ results: { version: 3, prompts: output.results.prompts, results } }))).toContain(
      'checks-nothing',
    );
  });

  test('can be a plugin', async () => {
    const stub = plugin('linter', { with: 'PP' });
    for (const run of stub.cases[0].arms.with) run.graders = [];
    const report = await gateAll({ 'a.json': plugin('greeter', { with: 'PP' }), 'b.json': stub });
    expect(doubtsOf(report)).toEqual(['checks-nothing']);
  });
});

describe('a variant without its control', () => {
  test.for([
    ['was filtered out', []],
    ['was skipped', [control('SSSS')]],
    ['ran on another model only', [control('FFFF', { harness: 'other' }), variant('PPPP', { harness: 'other' })]],
  ])('is a doubt if the control %s, and an error under minLift', async ([, others]) => {
    const run = recordOf(...others, variant('PPPP'));
    const report = await gate(run);
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['variant-without-control']]);
    const ruled = await gate(run, { 'min-lift': 0.1 });
    expect([ruled.outcome, doubtsOf(ruled)]).toEqual(['error', []]);
  });

  const compared = { without: tries(0, 10), with: tries(10, 10) };

  test("is an error under minLift, whatever another eval's lift", async () => {
    const plugins = { 'a.json': plugin('greeter', compared), 'b.json': plugin('linter', { with: 'PPPP' }) };
    const tables = {
      'a.json': rows({ control: tries(0, 10), skill: tries(10, 10) }, { eval: 'greets' }),
      'b.json': rows({ skill: 'PPPP' }, { eval: 'lints' }),
    };
    for (const files of [plugins, tables]) {
      expect(
        cellsOf(await gateAll(files, { 'min-lift': 0.2 }))
          .map(({ outcome }) => outcome)
          .slice(1),
      ).toEqual(['pass', 'error']);
      expectTick(await gateAll(files));
    }
  });

  test('is not an eval whose record compares nothing', async () => {
    const evals = [
      evaluation('greets', [control(compared.without), variant(compared.with)]),
      evaluation('lints', [variant('PPPP', { role: 'control' })]),
    ];
    expectTick(await gate(record(evals), { 'min-lift': 0.2 }));
  });
});

describe('a family with cases in only one arm', () => {
  const family = (count, attempts) => Array.from({ length: count }, (_, index) => attempts[index % attempts.length]);
  const run = (ofControl, ofVariant) => recordOf(control(ofControl), variant(ofVariant));
  const [weak, strong] = [family(20, ['FFFF', 'PFFF']), family(20, ['PPPP'])];

  test.for([
    ['the control lacks', weak.slice(0, 7), strong, 13],
    ['the variant lacks', weak, strong.slice(0, 19), 1],
    ['only errored in the control', weak.with(0, 'EEEE'), strong, 1],
  ])('is a doubt under minLift: cases that %s', async ([, ofControl, ofVariant, count]) => {
    const report = await gate(run(ofControl, ofVariant), { 'min-lift': 0.2 });
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['cases-in-one-arm']]);
    expect(doubtText(report)).toMatch(new RegExp(`^${count} case`));
  });

  test('is none if both arms have the same cases, or without minLift', async () => {
    expectTick(await gate(run(weak.with(0, 'SS'), strong.with(0, 'SS')), { 'min-lift': 0.2 }));
    expectTick(await gate(run(weak.slice(0, 7), strong)));
  });
});

test.for([
  ['cost', (usd) => ({ cost: { usd, basis: 'reported' }, reportedCostUsd: 9 })],
  ['reportedCostUsd', (usd) => ({ reportedCostUsd: usd })],
])("a budget reads a reeval attempt's %s", async ([, costing]) => {
  const config = { rules: [{ effort: 'cost', maxIncrease: '25%' }] };
  const costs = (usd) => ({ each: (index) => costing(usd + index / 1000) });
  const run = (usd) => recordOf(control(tries(8, 8), costs(0.1)), variant(tries(8, 8), costs(usd)));
  expect((await lastCell(run(0.5), { config })).outcome).toBe('fail');
  expectTick(await gate(run(0.1), { config }));
});
