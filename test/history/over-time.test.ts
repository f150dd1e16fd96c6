import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { commentOf, doubtsOf, gate, gateFiles, textOf } from '../support/gate.js';
import { pageOf, tableIn } from '../support/page.js';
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

  /** A letter a run for each case. `-` leaves it out of that run. */
  const runsOf = (records) =>
    range(Object.values(records)[0].length).map((run) =>
      rows({
        only: Object.fromEntries(
          Object.entries(records).flatMap(([name, letters]) => (letters[run] === '-' ? [] : [[name, letters[run]]])),
        ),
      }),
    );
  const copies = (count, letters) => Object.fromEntries(range(count).map((at) => [`other ${at}`, letters]));
  const first = async (records) => (await trendOf(runsOf(records))).cases.find((each) => each.case === 'it');

  // Three passes all fall in the first 4 runs of 20 with a chance of 4 in 1,140. Beside 14 such cases, that makes 5.3%.
  test.each([
    [13, { state: 'broken', since: 'run-5.json', record: { pass: 0, counted: 16 } }],
    [14, { state: 'too few runs to tell' }],
  ])('that has long failed after a good record is never flaky, beside %i that seldom pass', async (count, expected) => {
    const shifted = range(count).map((at) => [
      `other ${at}`,
      range(20).map((run) => ([0, 7, 13].includes((run + 3 * at) % 20) ? 'P' : 'F')),
    ]);
    expect(await first({ it: `PFPP${'F'.repeat(16)}`, ...Object.fromEntries(shifted) })).toMatchObject(expected);
  });

  test('is not broken by a streak that one of many coins could have', async () => {
    expect((await first({ it: 'PFPPFPPFPPFPPFPFFFFF', ...copies(40, 'PF'.repeat(10)) })).state).toBe(
      'too few runs to tell',
    );
  });

  test('has no later outage in its record from before it broke', async () => {
    const runs = runsOf({ it: `${'P'.repeat(10)}${'F'.repeat(10)}`, ...copies(20, `${'P'.repeat(15)}FPPPP`) });
    const [{ states, figures }] = tableIn(await pageOf(['trend', 'run-*.json'], filesOf(runs))).rows;
    expect([states[0], figures[0].text]).toEqual(['broken', '10 of 10']);
  });

  test('is not made flaky by outages', async () => {
    const letters = 'PPPFPPPPPFPPPP';
    expect((await first({ it: letters, ...copies(20, letters) })).state).toBe('steady');
  });

  test.each([
    [`${'P'.repeat(12)}${'F'.repeat(10)}---`, 'removed'],
    [`${'P'.repeat(12)}${'F'.repeat(10)}EEE`, 'broken'],
    ['PPPPP-', 'removed'],
    ['P--P--P--P--', 'steady'],
    ['P--P--P--P---', 'removed'],
  ])('that went %s, with gaps, is %s', async (letters, state) => {
    const runs = runsOf({ it: letters, ...copies(5, 'P'.repeat(letters.length)) });
    const { cases, broken } = await trendOf(runs);
    expect([cases[0].state, broken.length]).toEqual([state, Number(state === 'broken')]);
    expect(/^\| Removed .*\n.*\n\| `it`/m.test(await show(runs, 'markdown'))).toBe(state === 'removed');
  });

  test('is ranked among the flaky by its record since it changed', async () => {
    const mostly = 'PPPFPPPPFPPPPPPFPPPP'.repeat(4);
    const { flaky } = await trendOf(runsOf({ mostly, half: 'P'.repeat(60) + 'FP'.repeat(10) }));
    expect(flaky.map((each) => each.case)).toEqual(['half', 'mostly']);
  });

  test('is ranked by its share of good scores, where a score decides', async () => {
    const runs = range(20).map((run) => [5, 2].map((every) => ({ case: every, score: run % every ? 0.9 : 0.2 })));
    expect((await trendOf(runs)).flaky.map((each) => each.case)).toEqual(['2', '5']);
  });

  test('on two models is counted and listed once, by its worse state', async () => {
    const [broke, coin, steady] = ['P'.repeat(10) + 'F'.repeat(10), 'PF'.repeat(10), 'P'.repeat(20)];
    const [small, large] = [runsOf({ a: broke, b: coin, c: steady }), runsOf({ a: coin, b: steady, c: steady })];
    const on = (harness, run) => run.map((row) => ({ ...row, harness }));
    const text = await show(
      small.map((run, at) => [...on('small', run), ...on('large', large[at])]),
      'markdown',
    );
    expect(text).toContain('Cases: 1 broken, 1 flaky, 1 steady.');
    expect(text.match(/^\| `[abc] /gm)).toEqual(['| `a ', '| `b ']);
  });

  test('is drawn on the same scale as the others', async () => {
    const tries = (pass) => 'P'.repeat(pass).padEnd(7, 'F');
    const runs = range(8).map((run) => rows({ only: { wobbles: tries(5 + (run % 2)), fell: tries(run < 4 ? 7 : 0) } }));
    expect((await show(runs, 'markdown')).match(/(?<=passed .*`)[▁-█]+/g)).toEqual(['████▁▁▁▁', '▆▇▆▇▆▇▆▇']);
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

  /** 400 cases, of which exactly this share pass. */
  const exactly = (rates) =>
    rates.map((rate, run) =>
      range(400).map((at) => ({ case: at, passed: (at * 37 + run * 61) % 400 < Math.round(400 * rate) })),
    );

  test.each([
    ['alone', 0, []],
    ['beside a fall', -0.2, [{ before: expect.closeTo(0.81, 2), after: expect.closeTo(0.6, 2) }]],
    ['beside a rise', 0.2, [{ before: expect.closeTo(0.81, 2), after: expect.closeTo(1, 2) }]],
  ])('that slid a point a run has a slide of that size, %s', async (_, step, steps) => {
    const runs = exactly(range(24).map((run) => 0.9 - run / 100 + (run >= 10 ? step : 0)));
    const { changes, slides } = await trendOf(runs);
    // The point between the runs on each side of a step is part of that step.
    const after = expect.closeTo(step ? 0.68 : 0.67, 2);
    expect([changes, slides]).toMatchObject([steps, [{ before: expect.closeTo(0.9, 2), after }]]);
  });

  test.each([
    [[0.9, 0.84, 0.88, 0.8, 0.84, 0.76], 'the pass rate ended lower'],
    [[0.7, 0.9], 'the pass rate ended higher'],
    [[0.85, 0.84, 0.86, 0.85, 0.84, 0.85], 'no step or slide'],
  ])('that went %j has a heading that agrees with its table', async (rates, words) => {
    expect(await headingOf(exactly(rates))).toContain(words);
  });

  test.each([
    [1.001, 'too few to tell'],
    [1.5, 'cost ended higher'],
  ])('whose cost grew %d times has a heading that agrees with its table', async (ratio, words) => {
    const runs = [1, ratio].map((cost) => range(30).map((at) => ({ case: at, passed: true, cost })));
    expect(await headingOf(runs)).toContain(words);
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
