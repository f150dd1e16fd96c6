import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { commentOf, doubtsOf, gate, gateFiles, textOf } from '../support/gate.js';
import { seeded } from '../support/random.js';
import { rows } from '../support/results.js';

const range = (length) => Array.from({ length }, (_, index) => index);
const filesOf = (runs) => Object.fromEntries(runs.map((run, at) => [`run-${at + 1}.json`, run]));
const show = async (runs, format) => (await cli(['trend', 'run-*.json', '--format', format], filesOf(runs))).stdout;
const trendOf = async (runs) => JSON.parse(await show(runs, 'json'));
const headingOf = async (runs) => (await show(runs, 'markdown')).split('\n')[0];

/** Twenty runs of 40 cases × 3, each attempt of which passes at `rateAt(run, case)`. */
function simulated(rateAt, more = () => ({}), seed = 11) {
  const random = seeded(seed);
  return range(20).map((run) =>
    range(120).map((at) => ({
      case: at % 40,
      passed: random() < rateAt(run, at % 40),
      tags: { topic: at % 4 },
      ...more(run, random, at % 40),
    })),
  );
}

describe('a case', () => {
  const beside = (letters) => [...letters].map((letter) => rows({ only: { it: letter, other: 'P', third: 'P' } }));

  test.each([
    [`${'P'.repeat(30)}F${'P'.repeat(38)}${'F'.repeat(23)}`, 'broken', 70],
    [`${'P'.repeat(20)}FFFFPFFFFF`, 'broken', 21],
    [`${'F'.repeat(10)}${'P'.repeat(10)}`, 'fixed', 11],
    [`${'P'.repeat(15)}${'F'.repeat(15)}${'P'.repeat(10)}`, 'fixed', 31],
    ['PFPPFPFPPPFP', 'flaky', undefined],
    [`${'P'.repeat(14)}F${'P'.repeat(14)}F${'P'.repeat(9)}`, 'steady', undefined],
    ['PPPPFPPP', 'steady', undefined],
    ['FFFFFF', 'always failing', undefined],
    ['PPPFF', 'too few runs to tell', undefined],
  ])('that went %s is %s', async (letters, state, since) => {
    const { cases, broken, fixed, flaky } = await trendOf(beside(letters));
    expect([cases[0].state, cases[0].since]).toEqual([state, since && `run-${since}.json`]);
    expect([broken, fixed, flaky].map(({ length }) => length)).toEqual(
      ['broken', 'fixed', 'flaky'].map((each) => Number(each === state)),
    );
  });

  test('goes by its score, where a score decides', async () => {
    const runs = range(16).map((run) => [
      { case: 'fell', score: run < 10 ? 0.9 - (run % 3) / 20 : 0.3 },
      { case: 'wobbles', score: 0.8 + (run % 3) / 20 },
      { case: 'jumps', score: run % 3 === 0 ? 0.2 : 0.9 },
    ]);
    expect((await trendOf(runs)).cases.map(({ state, since }) => [state, since])).toEqual([
      ['broken', 'run-11.json'],
      ['steady', undefined],
      ['flaky', undefined],
    ]);
  });
});

describe('the suite', () => {
  test('that fell at once has a step, named by the first run after it', async () => {
    const { changes, slides } = await trendOf(simulated((run) => (run < 12 ? 0.95 : 0.75)));
    expect([changes, slides]).toMatchObject([
      [
        {
          scope: 'suite',
          measure: 'pass rate',
          run: 'run-13.json',
          before: expect.closeTo(0.95, 1),
          after: expect.closeTo(0.75, 1),
        },
      ],
      [],
    ]);
  });

  test('that fell a little at a time has a slide, and no step', async () => {
    const { changes, slides } = await trendOf(simulated((run) => 0.97 - run / 80));
    expect([changes, slides]).toMatchObject([[], [{ scope: 'suite', isWorse: true }]]);
  });

  test.each([0, 9, 19])('has no change for one bad run, the one at %i', async (bad) => {
    const { changes, slides, broken, fixed } = await trendOf(simulated((run) => (run === bad ? 0.05 : 0.95)));
    expect([...changes, ...slides, ...broken, ...fixed]).toEqual([]);
  });

  test('has no step where harder cases were added', async () => {
    const runs = simulated((_, at) => (at < 30 ? 0.95 : 0.2)).map((run, at) =>
      run.filter((row) => at >= 10 || row.case < 30),
    );
    expect((await trendOf(runs)).changes).toEqual([]);
    expect(await show(runs, 'markdown')).toContain('covers only the 30 cases');
  });

  test('has its largest change in the heading, be that the cost, a slice or a score', async () => {
    const costly = simulated(
      () => 0.9,
      (run) => ({ cost: run < 8 ? 0.01 : 0.05 }),
    );
    const sliced = simulated((run, at) => (run >= 8 && at % 4 === 1 ? 0.45 : 0.95));
    const scored = simulated(
      () => 0.9,
      (run, random) => ({ scores: { tone: (run < 8 ? 0.8 : 0.6) + random() / 10 } }),
    );
    expect(await headingOf(costly)).toContain('the cost rose from $1.20 to $6.00 at `run-9.json`');
    expect(await headingOf(sliced)).toMatch(/the pass rate in `topic: 1` fell from 9\d% to 4\d% at `run-9.json`/);
    expect(await headingOf(scored)).toContain('`tone` fell from 0.85 to 0.65 at `run-9.json`');
  });

  test.each([
    [0.01, 0.05, true],
    [0.05, 0.01, false],
  ])('whose attempts went from costing %d to %d is worse: %s', async (before, after, isWorse) => {
    const runs = range(8).map((run) => rows({ only: ['P', 'P'] }, { cost: run < 4 ? before : after }));
    expect((await trendOf(runs)).changes).toMatchObject([
      { measure: 'cost', run: 'run-5.json', before: 2 * before, after: 2 * after, isWorse },
    ]);
  });

  test('marks its partial runs, and leaves them out', async () => {
    const runs = simulated(() => 0.95);
    for (const at of [5, 6])
      runs[at] = runs[at].filter((row) => row.case < 8).map((row) => ({ ...row, passed: false }));
    runs[12] = runs[12].map((row, at) => (at < 90 ? { case: row.case, outcome: 'error' } : row));
    const trend = await trendOf(runs);
    expect(trend.runs.flatMap(({ name, partial }) => (partial ? [`${name}: ${partial}`] : []))).toEqual([
      'run-6.json: few cases',
      'run-7.json: few cases',
      'run-13.json: mostly errors',
    ]);
    expect([trend.changes, trend.replay.comparisons]).toEqual([[], 19]);
    expect(await show(runs, 'markdown')).toMatch(/^\| `run-13.json`.*⛔/m);
  });
});

describe('dispersion', () => {
  test('is the squared shift between neighbours over its variance', async () => {
    // Four cases all flip each time: a shift of 4 × ½ against a variance of 4 × ¼.
    const runs = range(6).map((run) => rows({ only: Array(4).fill(run % 2 ? 'P' : 'F') }));
    expect((await trendOf(runs)).dispersion).toBe(4);
  });

  test.each([
    [0, false],
    [0.15, true],
  ])('of runs that shift by %d is told in a red comment: %s', async (shift, isTold) => {
    const history = simulated((run) => 0.9 - shift * (run % 2));
    const report = await gate(simulated(() => 0.3)[0], { base: history[0], history, 'fail-on-regression': true });
    expect([report.outcome, /5% bound.*`recheck`/.test(textOf(report.findings))]).toEqual(['fail', isTold]);
  });
});

describe('beside a run', () => {
  const others = Object.fromEntries(range(20).map((at) => [at, 'PPP']));
  const run = (letters) => rows({ only: { ...others, refund: letters } });
  const gateAfter = (earlier) =>
    gate(run('FFF'), { base: run('PPF'), history: earlier.map(run), 'fail-on-regression': true });

  test('a case that nearly always passed and now never does is a doubt, with its record', async () => {
    const report = await gateAfter(range(30).map((at) => (at === 7 || at === 20 ? 'PPF' : 'PPP')));
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['against-record']]);
    expect(commentOf(report, { baseBranch: 'main' })).toContain('passed 88 of 90 on main');
  });

  test('one that often failed is none', async () => {
    expect(doubtsOf(await gateAfter(range(30).map((at) => (at % 2 ? 'PFF' : 'PPF'))))).toEqual([]);
  });

  test("the history has its files' names, in the trend's order, however they were given", async () => {
    const files = filesOf(range(11).map(() => run('PPP')));
    const names = Object.keys(files);
    const { history } = await gateFiles(
      { ...files, 'now.json': run('PPP') },
      { results: 'now.json', history: names.toReversed() },
    );
    expect(history.runs.map(({ name }) => name.split('/').at(-1))).toEqual(names);
  });
});
