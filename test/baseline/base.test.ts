import { describe, expect, test } from 'vitest';
import { fixtureJson } from '../support/files.js';
import { cellsOf, commentOf, doubtsOf, gate, gateFiles, lastCell, textOf } from '../support/gate.js';
import { passesIn, seeded, trials } from '../support/random.js';
import {
  cell,
  control,
  evaluation,
  inspectLog,
  inspectSample,
  plain,
  record,
  recordOf,
  rows,
  tries,
  variant,
} from '../support/results.js';

const suite = (...evals) => evals.flatMap((attempts, index) => rows({ only: attempts }, { eval: `eval ${index}` }));

describe('since the base run', () => {
  test('every cell gets a lift against itself, and a plain one counts towards the totals', async () => {
    const report = await gate(recordOf(control('PPPPP'), variant('PPPPP')), {
      base: recordOf(control('FFFFF'), variant('PPPFF')),
    });
    // Newcombe's bound. Wilson's limits lie 0.4345 from 5 of 5 and from 0 of 5, and 0.2824 above 3 of 5,
    // which gives 1 − √2 × 0.4345, and 0.4 − √(0.4345² + 0.2824²).
    expect(cellsOf(report).map(({ sinceBase }) => [sinceBase.lo, sinceBase.effect])).toEqual([
      [0.386, 'helped'],
      [-0.118, "can't tell yet"],
    ]);
    expect(report.totals).toMatchObject({ helped: 0, alike: 1 });
    expect(commentOf(report)).toMatch(/against the base run.*\| 3 of 5 \| 5 of 5 \| \+40<br><sub>−12…\+77/s);
    expect((await gate(suite('PPPP', 'FFFF', 'FFFF'), { base: suite('FFFF', 'PPPP', 'PPPP') })).totals).toMatchObject({
      helped: 1,
      worse: 2,
      unsure: 0,
    });
  });

  test('minLift holds a plain eval to its base, and a variant to its control', async () => {
    // The bound for n of n against 0 of n is 1 − √2 × 3.841 / (n + 3.841), which reaches 0.5 at n = 7.02.
    expect(await lastCell(suite('PP'), { base: suite('FF'), 'min-lift': 0.5 })).toMatchObject({
      outcome: 'fail',
      sinceBase: { minLift: 0.5, runsNeeded: 8 },
    });
    const compared = rows({ control: 'FF', change: 'PP' });
    expect((await gate(compared, { base: compared, 'min-lift': 0 })).outcome).toBe('pass');
  });

  test('a base cell that only errored is an error under a rule against the base, and otherwise not', async () => {
    expect((await gate(suite('PP'), { base: suite('EE'), 'fail-on-worse': true })).outcome).toBe('error');
    expect((await gate(suite('PP'), { base: suite('EE'), 'min-lift': -1 })).outcome).toBe('error');
    expect((await gate(suite('PP'), { base: suite('EE') })).outcome).toBe('pass');
  });

  test('new and not comparable evals are exempt, and named with what else changed', async () => {
    const base = record([
      evaluation('edited', [plain('PPPP')]),
      evaluation('gone', [plain('P')]),
      evaluation('retuned', [plain({ a: 'P', b: 'F', c: 'P', d: 'P', e: 'PF' })]),
      evaluation('renamed case', [plain({ old: 'P' })]),
    ]);
    const head = record([
      evaluation('edited', [plain('FFFF', { parts: { sources: 's2' } })]),
      evaluation('added', [plain('F')]),
      evaluation('retuned', [plain({ a: 'F', b: 'P', c: 'S', e: 'FF' })]),
      evaluation('renamed case', [plain({ fresh: 'P' })]),
    ]);
    const report = await gate(head, { base, gate: 'lift-only', 'fail-on-worse': true });
    expect(report.outcome).toBe('pass');
    expect(cellsOf(report)[0].sinceBase).toBeUndefined();
    expect(report.base).toMatchObject({
      regressed: [{ case: 'a', before: { pass: 1, counted: 1 }, after: { pass: 0, counted: 1 } }],
      fixed: [{ case: 'b' }],
      removedCases: [{ case: 'c' }, { case: 'd' }, { case: 'old' }],
      removedCells: [],
      newCells: [],
      loosened: [],
    });
    const visible = commentOf(report);
    for (const line of [
      /Pass to fail.*\n.*\n\| `a`/,
      /Fail to pass.*\n.*\n\| `b`/,
      /Not comparable.*sources changed: `edited`$/m,
      /Not comparable.*`renamed case`$/m,
      /New.*`added`/,
      /Removed.*gone/,
    ]) {
      expect(visible).toMatch(line);
    }
  });

  test('names the fingerprint part that changed, and cells that came or went', async () => {
    const report = await gate(
      recordOf(plain('P', { parts: { environment: 'e2', gate: 'x' } }), plain('P', { harness: 'new' })),
      { base: recordOf(plain('P'), plain('P', { harness: 'old' }), plain('P', { harness: 'older' })) },
    );
    expect(report.base).toMatchObject({
      changed: [{ parts: ['environment'] }],
      newCells: [{ cell: 'new/-/docker' }],
      removedCells: [{ cell: 'old/-/docker' }, { cell: 'older/-/docker' }],
    });
    expect(cellsOf(report)[0].sinceBase).toBeDefined();
  });

  test('adding a case to a family leaves the others comparable', async () => {
    const family = (cases, sources) => {
      const stored = Object.keys(cases).map((key) => ({
        key,
        cells: [{ key: 'agent/-/docker', fingerprintParts: { sources: key } }],
      }));
      return record([evaluation('each', [plain(cases, { parts: { sources } })], { cases: stored })]);
    };
    const base = family({ a: 'P', b: 'P' }, 'ab');
    expect((await lastCell(family({ a: 'P', b: 'P', c: 'P' }, 'abc'), { base })).sinceBase.pairs).toBe(2);
    expect((await lastCell(family({ a: 'P', c: 'P' }, 'ac'), { base })).sinceBase.pairs).toBe(1);
    expect((await lastCell(family({ a: 'P', b: 'P' }, 'edited'), { base })).sinceBase).toBeUndefined();
  });

  test.each([
    [{ gate: 'all' }, { gate: { passRate: 0.9 } }, true],
    [{ gate: { passRate: 0.1 } }, { gate: 'any' }, true],
    [{ gate: 'any' }, { gate: 'none' }, true],
    [{ minLift: 0 }, { minLift: -0.1 }, true],
    [{ minLift: -0.1 }, {}, true],
    [{ minLift: 0 }, { minLift: 0 }, false],
    [{ gate: 'any' }, { gate: 'all', minLift: 0 }, false],
  ])('from %j to %j is looser: %s', async (before, after, looser) => {
    const report = await gate(recordOf(control('F'), variant('P', after)), {
      base: recordOf(control('F'), variant('P', before)),
    });
    expect(commentOf(report).includes('Looser gate')).toBe(looser);
  });

  test('an edited promptfoo prompt that has no label is still compared with its base', async () => {
    const base = fixtureJson('promptfoo/matrix-traps.json');
    const head = JSON.parse(JSON.stringify(base).replaceAll('Greet {{who}}.', 'Welcome {{who}}.'));
    const report = await gate(head, { base });
    expect(cellsOf(report).map(({ sinceBase }) => sinceBase.pairs)).toEqual([8, 8, 7, 7]);
    expect(cellsOf(report)[0].sinceBase.vs).toBe('mock-large/Greet {{who}}.');
    expect(report.base.changed.map(({ parts }) => parts)).toEqual([['prompt'], ['prompt']]);
  });

  test.each([
    [{}, 'pass'],
    [{ 'fail-on-worse': true }, 'error'],
    [{ 'fail-on-worse': true, 'allow-missing-base': true }, 'pass'],
  ])('a base with no attempts under %j is %s', async (inputs, outcome) => {
    const report = await gate(suite('P'), { base: [], ...inputs });
    expect(report.outcome).toBe(outcome);
    expect(textOf(report.findings)).toContain('holds no attempts');
  });

  test('a cell that no rule could test gets no green tick, and its count is shown', async () => {
    const markdownUnder = async (inputs) => commentOf(await gate(suite('FFFF', 'FF'), inputs));
    for (const inputs of [{ gate: 'lift-only' }, { 'fail-on-worse': true, base: rows({ only: 'P' }) }]) {
      const markdown = await markdownUnder(inputs);
      expect(markdown).toMatch(/^## (⚠️|⛔) [\s\S]*No rule tested `eval 0` \(0 of 4 attempts passed\)/);
      expect(markdown).not.toContain('✅');
    }
    for (const rule of [{ 'min-lift': -1 }, { 'fail-on-worse': true }]) {
      expect(await markdownUnder({ ...rule, base: suite('PFFF') })).toMatch(
        /^## ⚠️[\s\S]*No rule tested `eval 1` \(0 of 2 attempts passed\):/,
      );
    }
  });

  test('a base that is this very run is a doubt', async () => {
    const run = recordOf(plain('P'));
    expect(doubtsOf(await gate(run, { base: run }))).toEqual(['base-is-this-run']);
  });

  test('an incomplete base is a warning', async () => {
    const report = await gate(recordOf(plain('P')), { base: { ...recordOf(plain('P')), status: 'budget' } });
    expect([report.outcome, textOf(report.warnings)]).toEqual([
      'pass',
      expect.stringContaining('base run is incomplete'),
    ]);
  });
});

describe('fail-on-worse', () => {
  const worse = { 'fail-on-worse': true };

  test('fails a confident drop against the control or the base, and nothing else', async () => {
    expect(await lastCell(rows({ control: 'PPPPP', change: 'FFFFF' }), worse)).toMatchObject({
      outcome: 'fail',
      reasons: [{ kind: 'worse' }],
      lift: { widenedHi: -0.386 },
    });
    expect((await gate(rows({ control: 'PPPPP', change: 'PPPFF' }), worse)).outcome).toBe('pass');
    const both = (attempts) => rows({ control: attempts, change: attempts });
    const report = await gate(both(tries(0, 8)), { ...worse, base: both(tries(8, 8)) });
    expect(report).toMatchObject({ outcome: 'fail' });
    expect(textOf(report.findings)).toContain('Against the base run it is at −100 points');
  });

  test('says when a drop did not survive the widening', async () => {
    const steady = Array(19).fill(tries(10, 10));
    const report = await gate(suite(tries(5, 10), ...steady), { ...worse, base: suite(tries(10, 10), ...steady) });
    expect(report).toMatchObject({ outcome: 'pass', totals: { worse: 1 } });
    expect(commentOf(report)).toContain('With 20 comparisons, a drop of this size could be chance');
    expect((await gate(suite(tries(5, 10)), { ...worse, base: suite(tries(10, 10)) })).outcome).toBe('fail');
  });

  test('widens the t interval of a family too', async () => {
    // Differences of −1 four times and 0 twice: t is 3.16 on 5 degrees, between the 0.025 and 0.005 points.
    const [before, after] = [Array(6).fill('PP'), ['FF', 'FF', 'FF', 'FF', 'PP', 'PP']];
    const others = Array(4).fill('PPPP');
    expect((await gate(suite(after), { ...worse, base: suite(before) })).outcome).toBe('fail');
    expect((await gate(suite(after, ...others), { ...worse, base: suite(before, ...others) })).outcome).toBe('pass');
  });

  test.each([
    [['PPP'], true],
    [['PPPP'], false],
    [Array(60).fill('PPPP'), true],
    [[[...'PPPPP']], true],
    [[[...'PPPPPP']], false],
    [Array(400).fill([...'PPPPPP']), true],
    [[Array(5).fill('PP')], true],
    [[Array(6).fill('PP')], false],
  ])('says when there were too few attempts for it to fire, %#', async (evals, tooFew) => {
    const report = await gate(suite(...evals), { ...worse, base: suite(...evals) });
    expect(commentOf(report).includes('could not have fired')).toBe(tooFew);
  });

  test('without it, a drop that passes its gate is called out', async () => {
    const report = await gate(rows({ control: tries(20, 20), change: tries(10, 20) }), { gate: 0.5 });
    expect(commentOf(report).split('<details')[0]).toMatch(/from 100% to 50%.*set `fail-on-regression`/s);
  });

  async function shareRed(trials, draw, dropped) {
    let red = 0;
    for (let trial = 0; trial < trials; trial++) {
      const rates = Array.from({ length: 20 }, (_, index) => 0.5 + index / 45);
      const head = suite(...rates.map((rate, index) => draw(index === 19 ? (dropped ?? rate) : rate)));
      red += Number((await gate(head, { ...worse, base: suite(...rates.map(draw)) })).outcome === 'fail');
    }
    return red / trials;
  }

  test('turns at most 5% of unchanged suites of 20 cells red, and catches a real drop', async () => {
    const random = seeded(5);
    const draw = (attempts) => (rate) => tries(passesIn(attempts, rate, random), attempts);
    expect(await shareRed(trials(500), draw(10))).toBeLessThanOrEqual(0.05);
    expect(await shareRed(trials(60), draw(20), 0.3)).toBeGreaterThan(0.8);
  });
});

describe('what counts as a change', () => {
  test('a run that did not change reports no change', async () => {
    const run = () => ({
      ...recordOf(control({ a: 'F', b: 'S' }), variant({ a: 'P', b: 'S' }), cell('down', 'E', { gate: 'none' })),
      git: { sha: 'abc1234' },
    });
    const { commit, ...changes } = (await gate(run(), { base: run() })).base;
    expect([commit, Object.values(changes).flat().filter(Boolean)]).toEqual(['abc1234', []]);
  });

  test('one cell is enough to make its eval not comparable, and a case that errored was not removed', async () => {
    const against = async (fields, attempts) =>
      (
        await gate(recordOf(plain({ a: 'P' }), cell('x', attempts, fields)), {
          base: recordOf(plain({ a: 'P' }), cell('x', { a: 'P' })),
        })
      ).base;
    expect((await against({ parts: { sources: 's2' } }, { a: 'P' })).notComparable).toMatchObject([{ why: 'sources' }]);
    expect((await against({}, { b: 'P' })).notComparable).toMatchObject([{ why: 'no-shared-cases' }]);
    expect((await against({}, { a: 'E' })).removedCases).toEqual([]);
    expect((await against({}, { a: 'S' })).removedCases).toMatchObject([{ case: 'a' }]);
  });

  test("a change in one case's sources exempts that case alone", async () => {
    const run = (sources) =>
      record([
        evaluation('each', [plain({ a: 'P', b: 'P' })], {
          cases: [{ key: 'a', cells: [{ key: 'agent/-/docker', fingerprintParts: { sources } }] }],
        }),
      ]);
    const report = await gate(run('new'), { base: run('old') });
    expect([cellsOf(report)[0].sinceBase.pairs, report.base.editedCases]).toMatchObject([1, [{ case: 'a' }]]);
  });

  test('a new arm is compared only with one that it replaced', async () => {
    expect((await lastCell(rows({ only: 'P', added: 'P' }), { base: rows({ only: 'P' }) })).sinceBase).toBeUndefined();
    const log = (model, prompt) => inspectLog([inspectSample(1, 'C')], { model, task_args: { prompt } });
    const files = {
      'now/1.json': log('m', 'a'),
      'now/2.json': log('m', 'c'),
      'then/1.json': log('m', 'a'),
      'then/2.json': log('m', 'b'),
    };
    expect(
      cellsOf(await gateFiles(files, { results: 'now', base: 'then' })).map(({ sinceBase }) => sinceBase?.vs),
    ).toEqual(['m/prompt=a', 'm/prompt=b']);
  });

  test('a looser gate is given with both rules', async () => {
    const { base } = await gate(recordOf(plain('P', { gate: 'any' })), { base: recordOf(plain('P')) });
    expect(base.loosened).toMatchObject([{ before: { gate: 'all' }, after: { gate: 'any' } }]);
  });

  test('history that lacks an eval, or one of its arms, does not keep it from the effect across evals', async () => {
    const run = record(['a', 'b'].map((name) => evaluation(name, [control('F'), variant('P')])));
    expect((await gate(run, { history: [record([evaluation('a', [control('F')])])] })).effects).toContainEqual(
      expect.objectContaining({ eval: null, strata: 2 }),
    );
  });
});
