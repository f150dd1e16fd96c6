// How often a simulated pull request is blocked at one attempt a case, without a recheck and with one.

import { seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';
import { columnsOf, KEY_CASES, meansOf, simulated, stableRate } from './simulated-recheck.js';

const TRIALS = 1000;

/** How many of CRUXEval's 800 problems GPT-4 with chain of thought solved 0, 1, … 10 times in 10. */
const CRUXEVAL = [74, 27, 19, 25, 19, 17, 22, 34, 34, 55, 474];
const REAL_RATES = CRUXEVAL.flatMap((problems, passes) => Array(problems).fill(passes / 10));

const SUITES = [stableRate, (random) => REAL_RATES[Math.floor(random() * REAL_RATES.length)]];

/** Each is a name, a change, and what the stable and the real suite must keep to. */
const CHANGES = [
  ['Nothing changes', {}, (stable, real) => Math.max(stable.with, real.with) <= 0.02 && stable.extra <= 0.4],
  ['A bad hour, over by the recheck', { badHour: 'ends' }, (stable, real) => stable.with <= 0.05 && real.with <= 0.12],
  ['A bad hour that goes on', { badHour: 'goes on' }, (stable, real) => stable.with <= 0.05 && real.with <= 0.12],
  [
    'One case breaks',
    { edit: (rate, index) => (index ? rate : 0) },
    (stable, real) => Math.min(stable.with, real.with) >= 0.97,
  ],
  ['One case falls to 25%', { edit: (rate, index) => (index ? rate : 0.25) }],
  ['Three scattered cases break', { edit: (rate, index) => (KEY_CASES.includes(index) ? 0.05 : rate) }],
  ['A slice of 10 loses a third of its passes', { edit: (rate, index) => (index < 10 ? 0.67 * rate : rate) }],
  ['Every case loses 15% of its passes', { edit: (rate) => 0.85 * rate }],
  ['Every case loses 5% of its passes', { edit: (rate) => 0.95 * rate }],
  [
    "Ten cases break, and the base's copy runs this commit",
    { edit: (rate, index) => (index % 6 ? rate : 0), oneCode: true },
  ],
];

printTable(
  ['What happens', 'Stable: without', 'With', 'Extra', 'Real: without', 'With', 'Extra'],
  CHANGES.map(([name, change, holds = () => true], index) => {
    const random = seeded(2000 + index);
    const results = SUITES.map((rate) =>
      meansOf(Array.from({ length: TRIALS }, () => simulated(() => Array(2).fill(rate(random)), change, random))),
    );
    if (!holds(...results)) process.exitCode = 1;
    return [name, ...results.flatMap(columnsOf)];
  }),
  1,
);
