// How often the real judge blocks a simulated pull request whose suite has only a score, or a cost budget.

import { seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';
import { between, judgeRows, noise } from './simulated-gate.js';

const [UNCHANGED_TRIALS, REGRESSED_TRIALS] = [2000, 400];
/** 5%, and two standard errors of the simulation. */
const MOST_FALSE_REDS = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / UNCHANGED_TRIALS);

const noisyScore = ({ index, level }, random) => ({
  case: index,
  score: Math.min(1, Math.max(0, level + 0.1 * noise(random))),
  tags: { category: Math.floor(index / 5) },
});
const unsliced = (each, random) => ({ ...noisyScore(each, random), tags: undefined });
const skewedScore = ({ index, level }, random) => ({
  case: index,
  score: random() < 1 / 25 ? 0 : level + 0.01 * noise(random),
});
const cost = ({ index, level }, random) => ({ eval: index, passed: true, cost: level * Math.exp(0.5 * noise(random)) });

const SCAN = { failOnRegression: true };
const BUDGET = { rules: [{ effort: 'cost', maxIncrease: 0.1 }] };

/** Each has its cases, the base's and this run's repeats, an attempt, and what its regression does to a case's level. */
const DESIGNS = [
  ['60 cases × 1', 'All drop 0.05', [60, 1, 1], unsliced, ({ level }) => level - 0.05],
  ['60 cases × 3', 'All drop 0.05', [60, 3, 3], unsliced, ({ level }) => level - 0.05],
  ['60 cases × 5', 'One case drops to 0', [60, 5, 5], unsliced, ({ index, level }) => (index === 0 ? 0 : level)],
  [
    '60 cases × 3, 12 categories',
    'One category drops 0.4',
    [60, 3, 3],
    noisyScore,
    ({ index, level }) => (index < 5 ? level - 0.4 : level),
  ],
  ['4 cases × 5', 'All drop 0.15', [4, 5, 5], unsliced, ({ level }) => level - 0.15],
  [
    '20 cases, base × 1 and head × 10, scoring 0 one time in 25',
    'All drop 0.15',
    [20, 1, 10],
    skewedScore,
    ({ level }) => level - 0.15,
  ],
  ['20 evals × 5, a cost budget of 10%', 'All cost 30% more', [20, 5, 5], cost, ({ level }) => level * 1.3, BUDGET],
];

function redShare([count, ...repeats], attemptAt, change, settings, trials, random) {
  let reds = 0;
  for (let trial = 0; trial < trials; trial++) {
    const cases = Array.from({ length: count }, (_, index) => ({ index, level: between(0.6, 0.9, random) }));
    const [base, head] = [cases, cases.map((each) => ({ ...each, level: change(each) }))].map((side, at) =>
      side.flatMap((each) => Array.from({ length: repeats[at] }, () => attemptAt(each, random))),
    );
    reds += Number(judgeRows(base, head, settings).outcome !== 'pass');
  }
  return reds / trials;
}

printTable(
  ['Suite', 'Regression', 'Red with no change', 'Red after it'],
  DESIGNS.map(([suite, regression, size, attemptAt, change, settings = SCAN], index) => {
    const random = seeded(2000 + index);
    const unchanged = redShare(size, attemptAt, ({ level }) => level, settings, UNCHANGED_TRIALS, random);
    const regressed = redShare(size, attemptAt, change, settings, REGRESSED_TRIALS, random);
    if (unchanged > MOST_FALSE_REDS) process.exitCode = 1;
    return [suite, regression, `${(100 * unchanged).toFixed(1)}%`, `${(100 * regressed).toFixed(0)}%`];
  }),
  2,
);
