import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gate, lastCell } from '../support/gate.js';
import { trials } from '../support/random.js';
import { rows } from '../support/results.js';

const SEEDED = { seed: 1998, numRuns: trials(120) };

const attempts = fc.string({ unit: fc.constantFrom('P', 'F'), minLength: 1, maxLength: 8 });
const pairs = fc.array(fc.tuple(attempts, attempts), { minLength: 1, maxLength: 8 });
const comparison = (cases) =>
  rows({ control: cases.map(([first]) => first), change: cases.map(([, second]) => second) }, (_, index) => ({
    tools: index % 3,
  }));
const numbersOf = ({ outcome, rate, rateLo, rateHi, lift: { points, lo, hi, effect, p }, effort }) => ({
  outcome,
  rate: rate.toFixed(9),
  rateLo,
  rateHi,
  points,
  lo,
  hi,
  effect,
  p,
  effort,
});

test('swapping the arms mirrors the interval and the word', () =>
  fc.assert(
    fc.asyncProperty(pairs, async (cases) => {
      const { lift } = await lastCell(comparison(cases));
      const { lift: mirrored } = await lastCell(comparison(cases.map(([first, second]) => [second, first])));
      expect(mirrored.lo).toBeCloseTo(-lift.hi, 2.5);
      expect(mirrored.hi).toBeCloseTo(-lift.lo, 2.5);
      expect(mirrored.effect).toBe({ helped: 'made it worse', 'made it worse': 'helped' }[lift.effect] ?? lift.effect);
    }),
    SEEDED,
  ));

test('the order of attempts changes nothing', () =>
  fc.assert(
    fc.asyncProperty(
      pairs
        .map(comparison)
        .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }))),
      async (orders) => {
        const reports = await Promise.all(orders.map((order) => gate(order, { gate: 0.5 })));
        const [first, second] = reports.map(({ evals }) =>
          numbersOf(evals[0].cells.find(({ arm }) => arm === 'change')),
        );
        expect(second).toEqual(first);
      },
    ),
    SEEDED,
  ));

test('errors and skips move no rate', () =>
  fc.assert(
    fc.asyncProperty(pairs, fc.string({ unit: fc.constantFrom('E', 'S'), minLength: 1 }), async (cases, noise) => {
      const noisy = cases.map(([first, second]) => [first + noise, second + noise]);
      expect(numbersOf(await lastCell(comparison(noisy)))).toEqual(numbersOf(await lastCell(comparison(cases))));
    }),
    SEEDED,
  ));

test('a higher minLift never turns a fail into a pass', () =>
  fc.assert(
    fc.asyncProperty(
      pairs,
      fc.integer({ min: -100, max: 100 }),
      fc.integer({ min: -100, max: 100 }),
      async (cases, first, second) => {
        const under = async (percent) => (await gate(comparison(cases), { 'min-lift': `${percent}%` })).outcome;
        expect([await under(Math.min(first, second)), await under(Math.max(first, second))]).not.toEqual([
          'fail',
          'pass',
        ]);
      },
    ),
    SEEDED,
  ));
