import { describe, expect, test } from 'vitest';
import { refusal } from '../../src/judge/outcome.js';
import { say } from '../../src/model/message.js';
import { newcombe } from '../../src/stats/intervals.js';
import { cellsOf, gate, lastCell, textOf } from '../support/gate.js';
import { cell, control, evaluation, plain, record, recordOf, rows, tries, variant } from '../support/results.js';

const rulesOf = async (results, inputs) =>
  cellsOf(await gate(results, inputs)).map(({ rule }) => rule?.gate ?? 'reports');

describe("a gating cell's outcome", () => {
  test.each([
    ['all', 'PPP', 'pass'],
    ['all', 'PPF', 'fail'],
    ['all', 'PES', 'pass'],
    ['all', 'ES', 'error'],
    ['all', 'SS', 'skipped'],
    ['any', 'FFP', 'pass'],
    ['any', 'FFE', 'fail'],
    ['80%', 'PPPPF', 'pass'],
    ['0.81', 'PPPPF', 'fail'],
    ['lift-only', 'FFF', 'pass'],
    ['all', ['PP', 'EE'], 'error'],
    ['all', ['PP', 'SS', 'PE'], 'pass'],
    ['all', ['PF', 'EE'], 'fail'],
    ['any', ['PF', 'FF'], 'fail'],
    ['any', ['PF', 'FP'], 'pass'],
    ['any', ['PF', 'E'], 'error'],
    ['0.5', ['PP', 'EE'], 'pass'],
    ['0.6', ['PPPPPPPP', 'F'], 'fail'],
    ['0.7', Array(3).fill(tries(7, 10)), 'pass'],
  ])('gate %s on %j is %s', async (rule, attempts, outcome) => {
    expect((await lastCell(rows({ only: attempts }), { gate: rule })).outcome).toBe(outcome);
  });

  test.each([
    ['FF', 'PP', 0.07, 'pass'],
    ['FF', 'PP', 0.071, 'fail'],
    [tries(20, 20), tries(20, 20), 0, 'fail'],
    [tries(34, 34), tries(34, 34), -0.1, 'fail'],
    [tries(35, 35), tries(35, 35), -0.1, 'pass'],
    [[...'FFF'], [...'PPP'], 0.2, 'pass'],
    [[...'FFF'], [...'PPP'], 0.21, 'fail'],
    ['SS', 'PP', -1, 'error'],
    [{ a: 'F' }, { b: 'P' }, -1, 'error'],
  ])('%j then %j under minLift %f is %s', async (baseline, change, minLift, outcome) => {
    expect((await gate(rows({ control: baseline, change }), { 'min-lift': minLift })).outcome).toBe(outcome);
  });

  test('is an error when its control only errored, unless it failed anyway', async () => {
    expect(await lastCell(recordOf(control('EE'), variant('PP')))).toMatchObject({
      outcome: 'error',
      reasons: [{ kind: 'control-errored' }],
    });
    expect((await lastCell(recordOf(control('EE'), variant('PF')))).outcome).toBe('fail');
    expect((await gate(recordOf(control('PE'), variant('PP')))).outcome).toBe('pass');
    expect((await gate(recordOf(control('SS'), variant('PP')))).outcome).toBe('pass');
  });

  test.each([
    ['PPPE', '25%', 'pass'],
    ['PPESSS', '25%', 'error'],
    ['PFE', '0', 'fail'],
    ['PEEEEEEE', undefined, 'pass'],
  ])('%s under max-error-rate %s is %s', async (attempts, limit, outcome) => {
    expect((await gate(rows({ only: attempts }), { 'max-error-rate': limit })).outcome).toBe(outcome);
  });

  test('a cell that reports has its worst attempt, and fails nothing', async () => {
    const report = await gate(rows({ control: 'PE', change: 'PEF', third: 'PS', fourth: 'S' }), {
      'compare-gate': 'none',
      'min-lift': 0.9,
    });
    expect(cellsOf(report).map(({ outcome }) => outcome)).toEqual(['error', 'fail', 'pass', 'skipped']);
    expect(report).toMatchObject({ outcome: 'pass', evals: [{ outcome: 'pass' }], totals: { gating: 0, failed: 0 } });
  });
});

describe('which rule applies', () => {
  const mixed = [...rows({ control: 'P', change: 'P' }, { eval: 'a' }), ...rows({ only: 'P' }, { eval: 'b' })];

  test.each([
    [{}, ['reports', 'all', 'all']],
    [{ 'compare-gate': 'all' }, ['all', 'all', 'all']],
    [{ 'compare-gate': 'none' }, ['reports', 'reports', 'all']],
    [{ 'min-lift': 0 }, ['reports', 'lift-only', 'all']],
    [{ 'fail-on-worse': true, 'compare-gate': 'all' }, ['all', 'lift-only', 'all']],
    [{ 'fail-on-worse': false }, ['reports', 'all', 'all']],
    [{ 'min-lift': 0, gate: 'any' }, ['reports', 'any', 'any']],
    [{ 'fail-on-worse': true, 'compare-gate': 'all', base: mixed }, ['lift-only', 'lift-only', 'lift-only']],
    [{ base: mixed }, ['reports', 'all', 'all']],
  ])('with nothing recorded, %#', async (inputs, expected) => {
    expect(await rulesOf(mixed, inputs)).toEqual(expected);
  });

  const half = { passRate: 0.5 };
  const recorded = record([
    evaluation('a', [control('P'), variant('P', { gate: half })]),
    evaluation('b', [plain('P', { gate: 'none' })]),
  ]);

  test.each([
    [{}, ['reports', half, 'reports']],
    [{ 'min-lift': 0 }, ['reports', half, 'reports']],
    [{ gate: 'any' }, ['reports', 'any', 'reports']],
    [{ 'compare-gate': 'all' }, [half, half, 'all']],
    [{ 'compare-gate': 'all', gate: 'any' }, ['any', 'any', 'any']],
    [{ 'compare-gate': 'none' }, ['reports', 'reports', 'all']],
  ])('over a record, %j', async (inputs, expected) => {
    expect(await rulesOf(recorded, inputs)).toEqual(expected);
  });

  const targeted = (target, gates = 'any') =>
    record([evaluation('a', [control('P'), variant('F', { gate: gates })], { target })]);
  const capability = targeted({ kind: 'capability', blocking: false });

  test.each([
    [capability, {}, 'reports'],
    [capability, { gate: 'all' }, 'all'],
    [capability, { 'compare-gate': 'variants' }, 'any'],
    [capability, { 'min-lift': 0 }, 'lift-only'],
    [capability, { 'fail-on-worse': true }, 'lift-only'],
    [targeted({ kind: 'capability', blocking: true }), {}, 'any'],
    [targeted({ kind: 'regression' }, 'all'), {}, 'all'],
    [targeted({ kind: 'metric', threshold: 0.5 }, half), {}, half],
    [targeted({ kind: 'metric' }, 'none'), {}, 'reports'],
    [targeted({ kind: 'metric' }, 'none'), { gate: 'any' }, 'any'],
  ])('with a target, %#', async (results, inputs, expected) => {
    expect(await rulesOf(results, inputs)).toEqual(['reports', expected]);
  });

  test('a recorded minLift applies until it is overridden, and never to a control', async () => {
    const results = recordOf(control('FF'), variant('PP', { minLift: 0.5 }));
    expect(await lastCell(results)).toMatchObject({ outcome: 'fail', lift: { minLift: 0.5, lo: 0.07 } });
    expect((await gate(results, { 'min-lift': 0 })).outcome).toBe('pass');
    expect((await gate(results, { 'min-lift': 0, 'compare-gate': 'all', gate: 'lift-only' })).outcome).toBe('pass');
  });

  test('each variant is compared on its own harness and sandbox', async () => {
    const other = { harness: 'other' };
    const elsewhere = cell('with-skill', 'PP', {
      role: 'variant',
      sandbox: 'local',
      key: 'agent/with-skill/local',
      each: () => ({ cell: 'agent/with-skill/local' }),
    });
    const report = await gate(
      recordOf(control('FF'), control('PP', other), variant('PP', other), variant('PP'), elsewhere),
    );
    expect(
      cellsOf(report)
        .slice(2)
        .map(({ lift }) => lift?.vs),
    ).toEqual(['other/plain/docker', 'agent/plain/docker', undefined]);
  });
});

describe("the run's outcome", () => {
  const passing = [evaluation('a', [plain('P')])];

  test.each([
    ['interrupted', record(passing, { status: 'interrupted' }), /interrupted/],
    ['stopped by its budget', record(passing, { status: 'budget' }), /budget/],
    ['broken outside attempts', record(passing, { errors: ['a.eval.ts did not load'] }), /did not load/],
    ['without evals', record([]), /no attempts in/],
    ['all skipped', recordOf(plain('SS')), /skipped/],
    ['skipped wherever it gates', recordOf(control('P'), variant('S')), /Every eval that could block was skipped/],
    ['all errors, none gating', recordOf(plain('E', { gate: 'none' })), /infrastructure/],
  ])('a run that is %s is an error', async (_, results, why) => {
    const report = await gate(results);
    expect(report).toMatchObject({ outcome: 'error', blocking: true });
    expect(textOf(report.problems)).toMatch(why);
  });

  test('a failure outranks an error, in the run and in an eval', async () => {
    const report = await gate(
      record(
        [
          evaluation('a', [plain('F'), cell('x', 'E')]),
          evaluation('b', [plain('P'), cell('x', 'E')]),
          evaluation('c', [plain('P'), cell('x', 'S')]),
        ],
        { status: 'budget' },
      ),
    );
    expect(report.outcome).toBe('fail');
    expect(report.evals.map(({ outcome }) => outcome)).toEqual(['fail', 'error', 'pass']);
    expect(report.totals).toMatchObject({ gating: 6, passed: 2, failed: 1, errored: 2, skipped: 1 });
  });

  test('one skipped eval among others passes, as does an eval that only reports', async () => {
    const report = await gate(
      record([...passing, evaluation('b', [plain('S')]), evaluation('c', [plain('E', { gate: 'none' })])]),
    );
    expect([report.outcome, ...report.evals.map(({ outcome }) => outcome)]).toEqual([
      'pass',
      'pass',
      'skipped',
      'skipped',
    ]);
  });

  test.each([
    [record([]), 'pass'],
    [recordOf(plain('SS')), 'pass'],
    [recordOf(plain('E')), 'error'],
    [recordOf(plain('E', { gate: 'none' })), 'error'],
    [record([], { status: 'interrupted' }), 'error'],
  ])('allow-empty excuses only the lack of attempts, %#', async (results, outcome) => {
    expect((await gate(results, { 'allow-empty': true, 'min-lift': 0 })).outcome).toBe(outcome);
  });

  test.each([{ 'min-lift': -1 }, { 'fail-on-worse': true }])(
    '%j with nothing to compare is an error',
    async (inputs) => {
      const report = await gate(rows({ only: 'PPPP' }), inputs);
      expect(report.outcome).toBe('error');
      expect(textOf(report.problems)).toMatch(/nothing to compare with.*`control`/);
    },
  );

  test('an eval that escapes minLift for lack of a control is named', async () => {
    const report = await gate(
      [...rows({ control: 'F', change: 'P' }, { eval: 'a' }), ...rows({ other: 'P' }, { eval: 'b' })],
      { 'min-lift': -1 },
    );
    expect(report.outcome).toBe('pass');
    expect(textOf(report.warnings)).toContain('not applied to `b`,');
  });

  test('report-only keeps the outcome and does not block', async () => {
    expect(await gate(rows({ only: 'F' }), { 'report-only': true })).toMatchObject({
      outcome: 'fail',
      blocking: false,
    });
  });

  test('a stored outcome decides nothing, and a difference is reported unless an override explains it', async () => {
    const results = recordOf(plain('PF', { outcome: 'pass' }));
    const report = await gate(results);
    expect(report.outcome).toBe('fail');
    expect(textOf(report.warnings)).toContain('stored pass, here fail');
    expect((await gate(results, { gate: 0.9 })).warnings).toEqual([]);
    expect((await gate(recordOf(plain('PF', { outcome: 'fail' })))).warnings).toEqual([]);
    expect((await gate(recordOf(control('F'), variant('P', { outcome: 'pass' })), { 'min-lift': 1 })).warnings).toEqual(
      [],
    );
  });
});

const WORSE = { 'fail-on-worse': true };

/** Attempts whose lower bound, at this `z`, rounds to exactly 0. */
function onZero(z) {
  const results = Array.from({ length: 60 ** 3 }, (_, index) => [
    index % 60,
    Math.floor(index / 60) % 60,
    Math.floor(index / 3600),
  ]);
  const [a, b, n] = results.find(
    ([a, b, n]) => b < a && a <= n && n >= 4 && Math.abs(newcombe(a, n, b, n, z).lo) < 0.0004,
  );
  return [tries(a, n), tries(b, n)];
}

describe('the edges of each rule', () => {
  test('one failing case fails a family under `all`', async () => {
    expect((await gate(rows({ only: ['PP', 'PF', 'PP'] }))).outcome).toBe('fail');
  });

  test('a rounded bound of exactly 0 earns no word and no effect', async () => {
    const [higher, lower] = onZero(1.959964);
    for (const [baseline, change, bound] of [
      [lower, higher, 'lo'],
      [higher, lower, 'hi'],
    ]) {
      const report = await gate(rows({ control: baseline, change }));
      expect(cellsOf(report)[1].lift).toMatchObject({ [bound]: 0, effect: "can't tell yet" });
      expect(report.effects[0].passVerdict).toBe('noise');
    }
  });

  test('a widened bound of exactly 0 does not fail', async () => {
    // Two comparisons widen to 97.5%, where z is 2.241403.
    const [higher, lower] = onZero(2.241403);
    const [, dropped] = cellsOf(await gate(rows({ control: higher, dropped: lower, steady: higher }), WORSE));
    expect(dropped).toMatchObject({
      outcome: 'pass',
      lift: { widenedHi: 0 },
    });
  });

  test('fail-on-worse leaves a drop under the floor alone, and adds no caveat to one that it fails', async () => {
    expect((await gate(rows({ control: 'PPP', change: 'FFF' }), WORSE)).outcome).toBe('pass');
    expect((await lastCell(rows({ control: tries(10, 10), change: tries(0, 10) }), WORSE)).lift.caveats).toEqual([]);
  });

  test('a variant that only errored has no lift, and needs no run-level problem to explain it', async () => {
    expect((await lastCell(rows({ control: 'P', change: 'E' }))).lift).toBeUndefined();
    expect((await gate(rows({ only: 'E' }))).problems).toEqual([]);
    expect((await gate(recordOf(control('E'), variant('S')), { 'allow-empty': true })).outcome).toBe('error');
    expect((await gate(recordOf(plain('S', { gate: 'none' })))).outcome).toBe('error');
  });

  test('one declared case is no family', async () => {
    expect((await gate(record([evaluation('a', [plain({ only: 'PP' })], { caseCount: 1 })]))).evals[0].family).toBe(
      false,
    );
  });

  test('the report names the source of each rule in force, and of no other', async () => {
    const sources = async (inputs) =>
      (await gate(rows({ only: 'P' }), inputs)).inner.rulesInForce.map(({ text }) => text);
    expect(await sources({ gate: 'any' })).toEqual(['`gate: any` from the inputs']);
    expect(await sources({ 'max-error-rate': 0 })).toEqual([
      '`gate: all` from the defaults',
      '`maxErrorRate: 0` from the inputs',
    ]);
  });

  test('bad input always blocks, and is told apart from a judged run', async () => {
    expect(refusal(say`broken`)).toMatchObject({ outcome: 'error', blocking: true, reportOnly: false, badInput: true });
    expect((await gate(rows({ only: 'P' }))).badInput).toBe(false);
  });
});
