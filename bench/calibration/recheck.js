// How often a simulated pull request is blocked at one attempt a case, without a recheck and with one.

import { seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';
import { columnsOf, KEY_CASES, meansOf, simulated, stableRate } from './simulated-recheck.js';

const TRIALS = 1000;

/** How many of CRUXEval's 800 problems GPT-4 with chain of thought solved 0, 1, … 10 times in 10. */
const CRUXEVAL = [74, 27, 19, 25, 19, 17, 22, 34, 34, 55, 474];
const REAL_RATES = CRUXEVAL.flatMap((problems, passes) => Array(problems).fill(passes / 10));

const SUITES = [stableRate, (random) => REAL_RATES[Math.floor(random() * REAL_RATES.length)]];

const losing = (share) => (rate) => (1 - share) * rate;
const firstFallsTo = (level) => (rate, index) => (index ? rate : level);
const protect = KEY_CASES.map((index) => ({ case: String(index) }));

const atMost = (limit) => (stable, real) => Math.max(stable.with, real.with) <= limit;
const atLeast = (limit) => (stable, real) => Math.min(stable.with, real.with) >= limit;

/** Each is a name, a change, and what the stable and the real suite must keep to. */
const CHANGES = [
  ['Nothing changes', {}, (stable, real) => atMost(0.02)(stable, real) && stable.extra <= 0.4],
  ['A bad hour, over by the recheck', { badHour: 'ends' }, atMost(0.07)],
  ['A bad hour that goes on', { badHour: 'goes on' }, (stable, real) => stable.with <= 0.11 && real.with <= 0.24],
  ['One case breaks', { edit: firstFallsTo(0) }, atLeast(0.97)],
  ['One case falls to 25%', { edit: firstFallsTo(0.25) }],
  ['Every case loses 15% of its passes', { edit: losing(0.15) }],
  ['The same, and both sides call one server', { edit: losing(0.15), oneCode: true }],
  ['Every case loses 30%, and both sides call one server', { edit: losing(0.3), oneCode: true }, atLeast(0.88)],
  [
    'A slice of 10 fails, but only in a whole run',
    { edit: (rate, index) => (index < 10 ? 0 : rate), onlyWhole: true },
    atLeast(0.97),
  ],
  ['Nothing changes, with 3 cases protected', { protect }, atMost(0.02)],
  ['One of 3 protected cases falls to 60%', { edit: firstFallsTo(0.6), protect }, atLeast(0.88)],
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
