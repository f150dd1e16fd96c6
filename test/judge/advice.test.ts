import { describe, expect, test } from 'vitest';
import { liftOf as liftFrom } from '../../src/compare/lift.js';
import { versus } from '../../src/compare/versus.js';
import { plan } from '../../src/judge/sample-size.js';
import { fixtureJson } from '../support/files.js';
import { gate, lastCell, textOf } from '../support/gate.js';
import { passesIn, seeded } from '../support/random.js';
import { rows, tries } from '../support/results.js';

const compared = (control, change, minLift, extra) =>
  gate(rows({ control, change }, extra), { gate: 'lift-only', 'min-lift': minLift });
const liftOf = async (...args) => (await compared(...args)).evals[0].cells[1].lift;
const sample = (pass, counted) => ({ pass, fail: counted - pass, score: pass });

const cellOf = (samples) => ({ cases: new Map([...samples].map(([key, each]) => [key, { ...each, case: { key } }])) });
const liftBetween = (head, base, family) =>
  liftFrom(versus(cellOf(head), cellOf(base), family).estimate, '', head.size).estimate;

describe('runs needed', () => {
  test('2 of 2 against 0 of 2 needs 8 runs for a minLift of 50, and likely 99', async () => {
    expect(await liftOf('FF', 'PP', 0.5)).toMatchObject({ runsNeeded: 8, runsLikely: 99 });
  });

  test('without a minLift the target is the observed direction', async () => {
    const [gain, drop] = [await liftOf('PPPFF', 'PPPPP'), await liftOf('PPPPP', 'PPPFF')];
    expect(gain.runsNeeded).toBeGreaterThan(5);
    expect(drop).toMatchObject({ runsNeeded: gain.runsNeeded, runsLikely: gain.runsLikely });
    expect((await liftOf('F', 'P')).runsNeeded).toBe(4);
  });

  test('equal perfect arms need 35 a side for a margin of 10 points', async () => {
    expect((await liftOf('PPPPP', 'PPPPP', -0.1)).runsNeeded).toBe(35);
  });

  test('a settled lift gets no advice', async () => {
    expect(await liftOf('FFFFF', 'PPPPP', 0)).not.toHaveProperty('runsNeeded');
  });

  test.each([
    [tries(20, 20), tries(20, 20), 0],
    ['PPFF', 'PPPF', 0.25],
    ['PPFF', 'PPPF', 0.24],
    [tries(50, 100), tries(51, 100), undefined],
    ['PP', 'PP', undefined],
  ])('is null where the observed rates would never clear the bar, %#', async (control, change, minLift) => {
    expect(await liftOf(control, change, minLift)).toMatchObject({ runsNeeded: null, runsLikely: null });
  });

  test.each([
    [5, 3, 5, 0],
    [9, 5, 10, 0.1],
    [8, 8, 10, -0.2],
  ])(
    'the advice for %i against %i of %i under minLift %f clears it about 4 times in 5',
    async (pass, controlPass, counted, minLift) => {
      const { runsNeeded: runs } = await liftOf(tries(controlPass, counted), tries(pass, counted), minLift);
      const random = seeded(80);
      const side = (passes) => new Map([['', sample(passesIn(runs, passes / counted, random), runs)]]);
      const cleared = Array.from(
        { length: 2000 },
        () => liftBetween(side(pass), side(controlPass), false).lo >= minLift,
      );
      expect(cleared.filter(Boolean).length / 2000).toSatisfy((share) => share > 0.77 && share < 0.88);
    },
  );
});

describe('cases needed', () => {
  test.each([
    ['one attempt a side', [...'FFFFPPPFPF'], [...'PPPPFPPFPF'], undefined],
    ['one attempt a side, for a minLift', [...'FFFFFPPFPF'], [...'PPPPPPPFPF'], 0.25],
    ['a drop', [...'PPPPFPPFPF'], [...'FFFFPPPFPF'], undefined],
    ['only the discordant floor to reach', [...'FFPPPPPPPP'], [...'PPPPPPPPPP'], undefined],
    [
      'repeats',
      ['FFF', 'PFF', 'PPF', 'PPP', 'PFF', 'PPF', 'PPP', 'PFF'],
      ['PPF', 'PPF', 'PFF', 'PPP', 'PPP', 'PPP', 'PPF', 'PFF'],
      undefined,
    ],
    [
      'repeats, for a drop',
      ['PPF', 'PPF', 'PFF', 'PPP', 'PPP', 'PPP', 'PPF', 'PFF'],
      ['FFF', 'PFF', 'PPF', 'PPP', 'PFF', 'PPF', 'PPP', 'PFF'],
      undefined,
    ],
    [
      'repeats, for a margin',
      ['PF', 'PP', 'FF', 'PP', 'PF', 'PP', 'PF', 'PP'],
      ['PP', 'PF', 'PF', 'PP', 'FF', 'PP', 'PF', 'PP'],
      -0.1,
    ],
  ])(
    'with %s, that many cases drawn from these clear the bar about 4 times in 5',
    async (_, control, change, minLift) => {
      const { casesNeeded, points } = await liftOf(control, change, minLift);
      const random = seeded(81);
      const sideOf = (attempts, picks) =>
        new Map(
          picks.map((pick, key) => [key, sample(attempts[pick].replaceAll('F', '').length, attempts[pick].length)]),
        );
      const cleared = Array.from({ length: 1000 }, () => {
        const picks = Array.from({ length: casesNeeded }, () => Math.floor(random() * control.length));
        const lift = liftBetween(sideOf(change, picks), sideOf(control, picks), true);
        return minLift === undefined ? lift.effect === (points > 0 ? 'helped' : 'made it worse') : lift.lo >= minLift;
      });
      expect(cleared.filter(Boolean).length / 1000).toSatisfy((share) => share > 0.74 && share < 0.9);
    },
  );

  test('is at least the floor of six, and null where the lift does not exceed the bar', async () => {
    expect(await liftOf(['FF', 'FF'], ['PP', 'PP'])).toMatchObject({ casesNeeded: 6 });
    expect((await liftOf({ a: 'FF', b: 'F' }, { a: 'PP' })).casesNeeded).toBe(6);
    expect((await liftOf([...'PF'], [...'FP'])).casesNeeded).toBeNull();
    expect((await liftOf(['FF', 'FF'], ['PF', 'PF'], 0.6)).casesNeeded).toBeNull();
    expect((await liftOf([...'FFPP'], [...'PPPP'], 0.49)).casesNeeded).toBeNull();
  });
});

describe('how reliable gate: all is', () => {
  const adviceOn = async (attempts, inputs) => textOf((await gate(rows({ only: attempts }), inputs)).findings);

  test('gives the chance at the observed rate, and a steadier pass rate', async () => {
    // 0.8 ** 10 is 0.107, and an agent at 80% passes 6 or more of 10 with a chance of 0.967.
    expect(await adviceOn(tries(8, 10))).toMatch(/ 11% of the time.*`gate: 60%`/);
  });

  test.each([
    ['under another gate', 'PPF', { gate: 0.9 }],
    ['for a coin toss', 'PF', {}],
    ['where nothing passed', 'FFFF', {}],
    ['where a case never passed', ['PPPF', 'PPPP', 'FFFF'], {}],
  ])('is not said %s', async (_, attempts, inputs) => {
    expect(await adviceOn(attempts, inputs)).toSatisfy(
      (text) => /fix the failure/i.test(text) && !text.includes('of the time'),
    );
  });
});

describe('a plan', () => {
  const rowAt = (sized, runs) => sized.rows.find((row) => row.runs === runs);

  test('has the reference chances, for the change and for no change', () => {
    const { chanceToClear } = fixtureJson('statistics/statistics.json');
    for (const { n, variantRate, controlRate, minLift, chance } of chanceToClear) {
      expect(rowAt(plan(controlRate, variantRate, { minLift }), n).chance).toBeCloseTo(chance, 6);
      if (variantRate === controlRate)
        expect(rowAt(plan(controlRate, 1, { minLift }), n).chanceIfUnchanged).toBeCloseTo(chance, 6);
    }
    expect(plan(0, 1, { minLift: 0.5 })).toMatchObject({ runsNeeded: 8, runsForHelped: 4 });
  });

  test('applies each kind of gate', () => {
    expect(rowAt(plan(0.5, 0.85, {}), 5)).toMatchObject({
      chance: expect.closeTo(0.85 ** 5, 9),
      chanceIfUnchanged: expect.closeTo(1 / 32, 9),
    });
    expect(rowAt(plan(0.5, 0.5, { gate: 'any' }), 4).chance).toBeCloseTo(15 / 16, 9);
    expect(rowAt(plan(0.5, 0.5, { gate: { passRate: 0.8 } }), 5).chance).toBeCloseTo(6 / 32, 9);
    expect(rowAt(plan(0.5, 0.5, { failOnWorse: true }), 4)).toMatchObject({
      chance: expect.closeTo(1 - 9 / 256, 9),
      chanceOfHelped: expect.closeTo(9 / 256, 9),
    });
    expect(plan(0.9, 0.9, { minLift: 0 }).runsNeeded).toBeNull();
  });
});

describe('the edges of advice', () => {
  test('a minLift needs no six differing cases, as a word does', async () => {
    const family = rows({ control: [...tries(4, 4)], change: [...tries(4, 4)] });
    // With every pair passing, the bound is Wilson's for n of n, which first reaches 0.9 at 35.
    expect((await lastCell(family, { 'min-lift': -0.1 })).lift.casesNeeded).toBe(35);
  });

  test('two pairs that disagree widely need more than the floor', async () => {
    expect((await lastCell(rows({ control: ['FF', 'PF'], change: ['PP', 'FF'] }))).lift.casesNeeded).toBeGreaterThan(
      100,
    );
  });

  test("a plan's rows ascend, and hold the sizes that it names", () => {
    const { rows: sizes, runsNeeded, runsForHelped } = plan(0.5, 0.9, { minLift: 0.1 });
    const runs = sizes.map((row) => row.runs);
    expect(runs).toEqual([...new Set([...runs, runsNeeded, runsForHelped])].sort((a, b) => a - b));
  });
});
