// How often the real judge blocks a simulated pull request: unchanged, and with each kind of regression.

import { seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';
import { between, judgeRows } from './simulated-gate.js';

const [UNCHANGED_TRIALS, REGRESSED_TRIALS] = [2000, 400];
const SETTINGS = { failOnRegression: true, failOnWorse: true };

const CASE_RATES = {
  stable: (random) => (random() < 0.9 ? 1 : between(0.5, 0.95, random)),
  flaky: (random) => between(0.6, 1, random),
  '80%': () => 0.8,
};

const slip = (points) => (each) => ({ ...each, rate: each.rate * (1 - points / 80) });
const breakSlice = (each) => ({ ...each, rate: each.index < 6 ? 0 : Math.min(1, each.rate + 0.1) });
const breakOne = (each) => (each.index === 0 ? { ...each, rate: 0 } : each);

/** Each is a suite, and what its regression does to a case. */
const DESIGNS = [
  ['60 flaky cases × 3', 'All drop 10 points', { cases: 60, repeats: 3, kind: 'flaky' }, slip(10)],
  ['200 flaky cases × 1', 'All drop 10 points', { cases: 200, repeats: 1, kind: 'flaky' }, slip(10)],
  ['25 evals at 80% × 5', 'All drop 15 points', { cases: 25, repeats: 5, kind: '80%', evals: true }, slip(15)],
  ['One eval at 80% × 10', 'It drops 20 points', { cases: 1, repeats: 10, kind: '80%' }, slip(20)],
  [
    '60 flaky cases × 3, 10 categories',
    'One category breaks; the rest gain',
    { cases: 60, repeats: 3, kind: 'flaky', slices: true },
    breakSlice,
  ],
  [
    '60 stable cases × 1, 10 categories',
    'One category breaks; the rest gain',
    { cases: 60, repeats: 1, kind: 'stable', slices: true },
    breakSlice,
  ],
  ['60 stable cases × 3', 'One case breaks', { cases: 60, repeats: 3, kind: 'stable' }, breakOne],
  ['60 stable cases × 5', 'One case breaks', { cases: 60, repeats: 5, kind: 'stable' }, breakOne],
  [
    '60 flaky cases × 3, a check',
    'The check falls from 98% to 85%',
    { cases: 60, repeats: 3, kind: 'flaky', check: 0.98 },
    (each) => ({ ...each, check: 0.85 }),
  ],
  [
    '60 flaky cases × 3, a score',
    'The score falls from 0.80 to 0.75',
    { cases: 60, repeats: 3, kind: 'flaky', score: 0.8 },
    (each) => ({ ...each, score: each.score - 0.05 }),
  ],
];

function casesOf({ cases, kind, check, score }, random) {
  return Array.from({ length: cases }, (_, index) => ({
    index,
    // The case that breaks is one that worked.
    rate: index === 0 && kind === 'stable' ? 1 : CASE_RATES[kind](random),
    check,
    score: score && score + between(-0.05, 0.05, random),
  }));
}

function rowsOf(cases, { repeats, evals, slices }, random) {
  const attemptAt = ({ index, rate, check, score }) => ({
    [evals ? 'eval' : 'case']: index,
    passed: random() < rate,
    tags: slices && { category: Math.floor(index / 6) },
    checks: check && { grounded: random() < check },
    scores: score && { tone: score + between(-0.15, 0.15, random) },
  });
  return cases.flatMap((each) => Array.from({ length: repeats }, () => attemptAt(each)));
}

const brokeBy = (kind) => (report) =>
  report.evals.some(({ cells }) => cells.some(({ reasons }) => reasons.some((reason) => reason.kind === kind)));
const RULES = [brokeBy('regression'), brokeBy('worse'), ({ suites: [{ before, after }] }) => after.pass < before.pass];

function redShares(design, change, trials, random) {
  const reds = RULES.map(() => 0);
  for (let trial = 0; trial < trials; trial++) {
    const cases = casesOf(design, random);
    const [base, head] = [cases, cases.map(change)].map((side) => rowsOf(side, design, random));
    const report = judgeRows(base, head, SETTINGS);
    for (const [index, isRed] of RULES.entries()) reds[index] += Number(isRed(report));
  }
  return reds.map((count) => count / trials);
}

printTable(
  ['Suite', 'Regression', '`fail-on-regression`', '`fail-on-worse`', 'rate must not fall'],
  DESIGNS.map(([suite, regression, design, change], index) => {
    const random = seeded(1000 + index);
    const unchanged = redShares(design, (each) => each, UNCHANGED_TRIALS, random);
    const regressed = redShares(design, change, REGRESSED_TRIALS, random);
    if (unchanged[0] > 0.05) process.exitCode = 1;
    return [
      suite,
      regression,
      ...RULES.map((_, rule) => `${(100 * unchanged[rule]).toFixed(1)}% / ${(100 * regressed[rule]).toFixed(0)}%`),
    ];
  }),
  2,
);
