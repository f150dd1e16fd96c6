// How often a variant clears `minLift` at one look, and when a recheck buys attempts to settle it.

import { seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';
import { LIFT_TITLES, liftColumns, liftRates } from './simulated-lift.js';
import { stableRate } from './simulated-recheck.js';

const one = (control, variant) => () => [control, variant];

/** Cases whose rates spread 20 points to either side of these, and that are as hard for both arms. */
const around = (control, variant) => (random) => {
  const shift = 0.4 * (random() - 0.5);
  return [control + shift, variant + shift];
};

const stable = (share) => (random) => {
  const rate = stableRate(random);
  return [rate, share * rate];
};

const useless = ({ settled }) => settled <= 0.055;

/** Each is a name, the cases and the attempts at each, the rates, and what the row must keep to. */
const DESIGNS = [
  ['One eval × 5, 50% to 50%', 1, 5, one(0.5, 0.5), useless],
  ['One eval × 5, 70% to 50%', 1, 5, one(0.7, 0.5)],
  ['One eval × 5, 50% to 70%', 1, 5, one(0.5, 0.7)],
  ['One eval × 5, 50% to 80%', 1, 5, one(0.5, 0.8), ({ settled, attempts }) => settled >= 0.93 && attempts <= 80],
  ['One eval × 5, 40% to 90%', 1, 5, one(0.4, 0.9)],
  ['One eval × 2, 50% to 50%', 1, 2, one(0.5, 0.5), useless],
  ['One eval × 2, 50% to 80%', 1, 2, one(0.5, 0.8)],
  ['3 cases × 3, 50% to 50%', 3, 3, around(0.5, 0.5), useless],
  ['3 cases × 3, 50% to 80%', 3, 3, around(0.5, 0.8)],
  ['6 cases × 3, 50% to 80%', 6, 3, around(0.5, 0.8)],
  ['12 cases × 1, 50% to 50%', 12, 1, around(0.5, 0.5), useless],
  ['12 cases × 1, 50% to 80%', 12, 1, around(0.5, 0.8)],
  ['12 cases × 3, 50% to 70%', 12, 3, around(0.5, 0.7)],
  ['60 stable cases × 1, as good, `minLift: -5%`', 60, 1, stable(1)],
  ['60 stable cases × 1, 8% worse, `minLift: -5%`', 60, 1, stable(0.92), useless],
];

printTable(
  LIFT_TITLES,
  DESIGNS.map(([name, cases, repeats, draw, holds = () => true], index) => {
    const design = { cases, repeats, minLift: name.includes('-5%') ? -0.05 : 0 };
    const rates = liftRates(design, draw, cases > 12 ? 1000 : 4000, seeded(4000 + index));
    if (!holds(rates)) process.exitCode = 1;
    return [name, ...liftColumns(rates)];
  }),
);
