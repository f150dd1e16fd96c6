// How often a simulated history shows a change: when it is steady, and when it has one.

import { historyOf } from '../../build/history/history.js';
import { timelineOf } from '../../build/history/timeline.js';
import { seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';
import { between, noise, runOf } from './simulated-gate.js';

const [STEADY_TRIALS, CHANGED_TRIALS] = [400, 100];
const POLICY = { layers: [] };

/** Each has its runs, its cases and their repeats. `shift` is the deviation of a whole run's pass rate. */
const DESIGNS = [
  ['20 runs of 60 cases × 1', { runs: 20, cases: 60, repeats: 1 }],
  ['8 runs of 60 cases × 3', { runs: 8, cases: 60, repeats: 3 }],
  ['30 runs of 30 cases × 3, with a score and a cost', { runs: 30, cases: 30, repeats: 3, measured: true }],
  ['20 runs of 60 cases × 3, which shift together by 5 points', { runs: 20, cases: 60, repeats: 3, shift: 0.05 }],
  ['30 runs of 60 cases × 1, which pass 0% to 100%', { runs: 30, cases: 60, repeats: 1, lowest: 0 }],
];

const isLate = (progress) => progress >= 0.5;
const anyChange = ({ changes, slides, broken, fixed }) => [...changes, ...slides, ...broken, ...fixed].length > 0;
const findsBreak = ({ broken }) => broken.some((found) => found.case === '0');
/** Each gives a case's pass rate as the history goes from 0 to 1, and says whether the change was found. */
const CHANGES = {
  'A step of 15 points': [
    (rate, progress) => rate - 0.15 * isLate(progress),
    ({ changes }) => changes.some(({ scope }) => scope === 'suite'),
  ],
  'A slide of 20 points': [
    (rate, progress) => rate - 0.2 * progress,
    ({ slides }) => slides.some(({ scope }) => scope === 'suite'),
  ],
  'One case breaks': [(rate, progress, index) => (index === 0 ? Number(!isLate(progress)) : rate), findsBreak],
  'One of 75% breaks early': [(rate, progress, index) => (index === 0 ? 0.75 * (progress < 0.2) : rate), findsBreak],
};

function simulated({ runs, cases, repeats, shift = 0, lowest = 0.6, measured }, rateAt, random) {
  const rates = Array.from({ length: cases }, () => between(lowest, 1, random));
  return Array.from({ length: runs }, (_, run) => {
    const luck = shift * noise(random);
    const rows = rates.flatMap((rate, index) =>
      Array.from({ length: repeats }, () => {
        const usual = rateAt(rate, run / (runs - 1), index);
        return {
          case: index,
          passed: random() < (usual > 0 ? usual + luck : 0),
          tags: { topic: index % 6 },
          ...(measured && { scores: { tone: 0.7 + 0.1 * noise(random) }, cost: 0.01 * Math.exp(0.5 * noise(random)) }),
        };
      }),
    );
    return { name: `run ${run}`, run: runOf(rows, POLICY) };
  });
}

printTable(
  ['History', 'Nothing', 'Nothing, but a case is called broken', ...Object.keys(CHANGES)],
  DESIGNS.map(([name, design], index) => {
    const random = seeded(3000 + index);
    const histories = (length, rateAt) =>
      Array.from({ length }, () => historyOf(timelineOf(simulated(design, rateAt, random), POLICY), POLICY).history);
    const shareOf = (some, isFound) => some.filter(isFound).length / some.length;
    const steady = histories(STEADY_TRIALS, (rate) => rate);
    const falseAlarms = [shareOf(steady, anyChange), shareOf(steady, ({ broken }) => broken.length > 0)];
    const found = Object.values(CHANGES).map(([rateAt, isFound]) =>
      shareOf(histories(CHANGED_TRIALS, rateAt), isFound),
    );
    if (falseAlarms.some((share) => share > 0.1)) process.exitCode = 1;
    return [name, ...[...falseAlarms, ...found].map((share) => `${(100 * share).toFixed(0)}%`)];
  }),
);
