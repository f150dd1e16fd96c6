// How often each rule on one cell is wrong.
import { liftMethod, liftOf } from '../../build/compare/lift.js';
import { estimatesOf } from '../../build/compare/versus.js';
import { binomial } from '../../build/stats/distributions.js';
import { passesIn, seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';

const USUAL = 0.8;
const DROPPED = 0.6;
const GRID = [0.05, 0.2, 0.5, 0.8, 0.95];
const TRIALS = 10_000;

const sample = (pass, attempts) => ({ pass, fail: attempts - pass, score: pass });

/** The counts, and the interval and the word that decide. `fail-on-worse` reads the usual interval alone. */
function liftFrom(pairs, byCase) {
  const { estimate, decisive } = estimatesOf(pairs, (side) => side, liftMethod(byCase));
  const { after, before, answer, estimate: usual } = liftOf(estimate, '', 0, decisive);
  return {
    variant: after,
    control: before,
    ...decisive.interval,
    effect: answer.effect,
    isWorse: usual.effect === 'made it worse',
  };
}

/** Every result of one case, with its exact chance. */
function* everyResult(attempts, variantRate, controlRate) {
  const [variant, control] = [variantRate, controlRate].map((rate) => binomial(attempts, rate));

  for (const [i, variantChance] of variant.chances.entries()) {
    for (const [j, controlChance] of control.chances.entries()) {
      const pair = { head: sample(variant.first + i, attempts), base: sample(control.first + j, attempts) };
      yield [liftFrom([pair], false), variantChance * controlChance];
    }
  }
}

/** Simulated families. A case is equally hard for both arms, and rates spread evenly up to 20 points around the mean. */
function* simulatedResults(cases, attempts, variantRate, controlRate) {
  const random = seeded(cases * 100 + attempts);
  const draw = (mean, hardness) =>
    sample(passesIn(attempts, mean + hardness * Math.min(0.2, mean, 1 - mean), random), attempts);
  for (let trial = 0; trial < TRIALS; trial++) {
    const pairs = Array.from({ length: cases }, () => {
      const hardness = 2 * random() - 1;
      return { head: draw(variantRate, hardness), base: draw(controlRate, hardness) };
    });
    yield [liftFrom(pairs, true), 1 / TRIALS];
  }
}

const SIZES = [
  ...[4, 5, 10, 20].map((attempts) => [`${attempts} attempts`, (...rates) => everyResult(attempts, ...rates)]),
  ...[1, 3].flatMap((attempts) =>
    [6, 20, 100].map((cases) => [
      `${cases} cases × ${attempts}`,
      (...rates) => simulatedResults(cases, attempts, ...rates),
    ]),
  ),
];

const BLOCKS = {
  'rate must not fall': ({ variant, control }) => variant.pass < control.pass,
  '`gate: all`': ({ variant }) => variant.pass < variant.counted,
  '`gate: 0.7`': ({ variant }) => variant.pass / variant.counted < 0.7 - 1e-9,
  '`fail-on-worse`': ({ isWorse }) => isWorse,
  '`min-lift: -0.1`': ({ lo }) => lo < -0.1,
  '`min-lift: 0`': ({ lo }) => lo < 0,
};

const chanceOf = (lifts, holds) => lifts.reduce((sum, [lift, chance]) => sum + (holds(lift) ? chance : 0), 0);
const percent = (chance, digits = 0) => `${(100 * chance).toFixed(digits)}%`;

printTable(
  ['A side', ...Object.keys(BLOCKS)],
  SIZES.map(([name, resultsAt]) => {
    const [unchanged, dropped] = [USUAL, DROPPED].map((rate) => Array.from(resultsAt(rate, USUAL)));
    return [
      name,
      ...Object.values(BLOCKS).map(
        (blocks) => `${percent(chanceOf(unchanged, blocks))} / ${percent(chanceOf(dropped, (lift) => !blocks(lift)))}`,
      ),
    ];
  }),
);

printTable(
  ['A side', 'Rate rose by luck', 'False `helped`', 'False `helped`, worst rate', 'Interval misses, worst rates'],
  SIZES.map(([name, resultsAt]) => {
    const measured = GRID.flatMap((controlRate) =>
      GRID.filter((rate) => rate >= controlRate).map((rate) => {
        const lifts = Array.from(resultsAt(rate, controlRate));
        const truth = rate - controlRate;
        return {
          equalAt: truth === 0 ? rate : undefined,
          rose: chanceOf(lifts, ({ variant, control }) => variant.pass > control.pass),
          helped: chanceOf(lifts, ({ effect }) => effect === 'helped'),
          missed: chanceOf(lifts, ({ lo, hi }) => lo > truth + 1e-9 || hi < truth - 1e-9),
        };
      }),
    );
    const usual = measured.find(({ equalAt }) => equalAt === USUAL);
    const worstHelped = Math.max(...measured.filter(({ equalAt }) => equalAt).map(({ helped }) => helped));
    return [
      name,
      percent(usual.rose),
      ...[usual.helped, worstHelped, Math.max(...measured.map(({ missed }) => missed))].map((chance) =>
        percent(chance, 1),
      ),
    ];
  }),
);
