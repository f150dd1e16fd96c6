import { describe, expect, test } from 'vitest';
import { fixtureJson } from '../support/files.js';
import { cellsOf, commentOf, gate, lastCell } from '../support/gate.js';
import { control, evaluation, record, recordOf, rows, tries, variant } from '../support/results.js';

const vectors = fixtureJson('statistics/statistics.json');
const liftOf = async (baseline, change, inputs) => (await lastCell(rows({ control: baseline, change }), inputs)).lift;

// The published table of reeval's "Gates and lift" page.
test.each([
  [1, 1, 0, '+100', '−12…+100', "can't tell yet"],
  [2, 2, 2, '+0', '−66…+66', "can't tell yet"],
  [2, 2, 1, '+50', '−27…+91', "can't tell yet"],
  [2, 2, 0, '+100', '+7…+100', "can't tell yet<br><sub>needs 4 runs of each</sub>"],
  [5, 5, 3, '+40', '−12…+77', "can't tell yet"],
  [5, 5, 0, '+100', '+39…+100', '**helped**'],
  [10, 10, 5, '+50', '+12…+76', '**helped**'],
  [20, 20, 10, '+50', '+24…+70', '**helped**'],
])('%i of %i against %i prints %s, %s, %s', async (pass, counted, controlPass, lift, interval, word) => {
  const report = await gate(recordOf(control(tries(controlPass, counted)), variant(tries(pass, counted))));
  expect(commentOf(report)).toContain(`| ${pass} of ${counted} | ${lift}<br><sub>${interval}</sub> | ${word} |`);
});

describe('the effect word', () => {
  test.each([
    ['FFFF', 'PPPP', 'helped'],
    ['PPPP', 'FFFF', 'made it worse'],
    ['FFF', 'PPPPPPPP', "can't tell yet"],
    ['FFFFFFFF', 'PPPE', "can't tell yet"],
    ['PPP', 'PPP', "can't tell yet"],
    ['PPFF', 'PPPPFFFF', null],
    ['PPFF', 'PPPF', "can't tell yet"],
    ['PPPF', 'PPFF', "can't tell yet"],
  ])('%s then %s is %s', async (baseline, change, effect) => {
    expect((await liftOf(baseline, change)).effect).toBe(effect);
  });

  test('carries a warning below ten attempts a side', async () => {
    expect((await liftOf(tries(0, 9), tries(20, 20))).caveats).toEqual(['small-sample']);
    expect((await liftOf(tries(9, 9), tries(0, 9))).caveats).toEqual(['small-sample']);
    expect((await liftOf(tries(0, 10), tries(10, 10))).caveats).toEqual([]);
    expect((await liftOf('PPFF', 'PPPF')).caveats).toEqual([]);
  });

  test('is wrong between equal arms at 4 against 4 in 18 of 256 results', async () => {
    const ways = [1, 4, 6, 4, 1];
    let wrong = 0;
    for (const [a, aWays] of ways.entries()) {
      for (const [b, bWays] of ways.entries()) {
        if (/helped|worse/.test((await liftOf(tries(a, 4), tries(b, 4))).effect)) wrong += aWays * bWays;
      }
    }
    expect(wrong).toBe(18);
  });
});

describe('a family', () => {
  test('of one attempt a side gives method 10 and McNemar for every reference table', async () => {
    for (const { both, variantOnly, controlOnly, neither, lo, hi, p } of vectors.pairedOneAttempt) {
      const change = [...tries(both + variantOnly, both + variantOnly + controlOnly + neither)];
      const baseline = [...(tries(both, both + variantOnly) + tries(controlOnly, controlOnly + neither))];
      const near = (value) => expect.closeTo(value, 2.99);
      expect(await liftOf(baseline, change)).toMatchObject({
        method: 'newcombe-paired',
        points: near((variantOnly - controlOnly) / change.length),
        lo: near(lo),
        hi: near(hi),
        p: near(p),
        pairs: change.length,
        discordant: { variantOnly, controlOnly },
      });
    }
  });

  test('with repeats gives the t interval and the signed-rank p for every reference family', async () => {
    for (const { cases, lo, hi, p } of vectors.pairedSeveralAttempts.filter((row) => row.cases.length > 1)) {
      const lift = await liftOf(
        cases.map(([, , pass, n]) => tries(pass, n)),
        cases.map(([pass, n]) => tries(pass, n)),
      );
      const near = (value) => (value === null ? null : expect.closeTo(value, 2.99));
      expect(lift).toMatchObject({ method: 't-cases', lo: near(lo), hi: near(hi), p: near(p), pairs: cases.length });
    }
  });

  test('prints +45…+100 for 6 of 6 against 0 of 6', async () => {
    const report = await gate(rows({ control: [...'FFFFFF'], change: [...'PPPPPP'] }));
    expect(commentOf(report)).toMatch(/6 of 6.*\+45…\+100.*helped/);
  });

  test('needs six discordant cases, or six pairs with repeats', async () => {
    expect((await liftOf([...'FFFFFPPP'], [...'PPPPPPPP'])).effect).toBe("can't tell yet");
    expect((await liftOf([...'PPPPPPF'], [...'FFFFFFF'])).effect).toBe('made it worse');
    expect((await liftOf(Array(5).fill('FF'), Array(5).fill('PP'))).effect).toBe("can't tell yet");
    expect(await liftOf(Array(6).fill('FF'), Array(6).fill('PP'))).toMatchObject({
      effect: 'helped',
      lo: 1,
      hi: 1,
      caveats: ['zero-width'],
    });
  });

  test('uses the t interval as soon as either side repeats a case', async () => {
    expect((await liftOf(['F', 'FF'], ['P', 'P'])).method).toBe('t-cases');
    expect((await liftOf(['F', 'F'], ['P', 'PP'])).method).toBe('t-cases');
  });

  test('pairs only cases counted on both sides, and says how many are left', async () => {
    const report = await gate(
      rows({ control: { a: 'FF', b: 'EE', c: 'F', e: 'P' }, change: { a: 'PP', b: 'PP', d: 'P', e: 'S' } }),
    );
    expect(cellsOf(report)[1].lift).toMatchObject({ pairs: 1, unpaired: 4, lo: -1, hi: 1 });
    expect(commentOf(report)).toContain('4 cases were left unpaired');
  });

  test("has the mean of its cases' rates, with an interval from their spread", async () => {
    // Rates 1, 0.5, 0.5, 0.5, 0.5: mean 0.6, standard error 0.1, and t(4) is 2.776.
    expect(await lastCell(rows({ only: ['PPPPPP', 'PF', 'PF', 'PF', 'PF', 'E'] }))).toMatchObject({
      cases: 6,
      rate: 0.6,
      rateLo: 0.322,
      rateHi: 0.878,
    });
    expect(await lastCell(rows({ only: [...'PP'] }))).toMatchObject({ rateLo: 0.342, rateHi: 1 });
    expect(await lastCell(rows({ only: ['PF', 'FF'] }))).toMatchObject({ rateLo: 0, rateHi: 1 });
    expect(await lastCell(rows({ only: 'PP' }))).toMatchObject({ rateLo: 0.342, rateHi: 1 });
    expect(await lastCell(rows({ only: 'E' }))).toMatchObject({ rate: null, rateLo: 0, rateHi: 1 });
  });

  test('stays one when only one of its declared cases ran', async () => {
    const report = await gate(
      record([evaluation('each', [control({ a: 'F' }), variant({ a: 'P' })], { caseCount: 2 })]),
    );
    expect(cellsOf(report)[1].lift.method).toBe('newcombe-paired');
  });
});

describe('checks', () => {
  const withCheck = (baseline, change) =>
    rows({ control: baseline, change }, (arm) => ({ checks: { builds: arm === 'change', lints: true } }));

  test('have a count a side, and a lift from four counted a side', async () => {
    const [builds, lints] = (await lastCell(withCheck('PPPPP', 'PPPPPE'))).checks;
    expect(builds).toMatchObject({
      label: 'builds',
      pass: 5,
      counted: 5,
      control: { pass: 0, counted: 5 },
      lift: { lo: 0.386, effect: 'helped' },
    });
    expect(lints.lift.effect).toBeNull();
    expect((await lastCell(withCheck('PPPP', 'PPPP'))).checks[0].lift).toBeDefined();
    expect((await lastCell(withCheck('PPP', 'PPPP'))).checks[0].lift).toBeUndefined();
  });

  test('are paired by case in a family, so that repeats add no false certainty', async () => {
    const { checks } = await lastCell(withCheck(['PPPPP', 'PPPPP'], ['PPPPP', 'PPPPP']));
    expect(checks[0].lift).toMatchObject({ method: 't-cases', effect: "can't tell yet" });
  });
});
