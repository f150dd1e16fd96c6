// The recheck on other people's repeated runs, which are not kept here. Usage: node real-runs.js FOLDER
// Each file has `cases` and `systems[NAME].runs[]`. A run has a `config`, and a `pass` with a 1 or a 0 for each case.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../../test/support/random.js';
import { printTable } from '../table.js';
import { LIFT_TITLES, liftColumns, liftRates } from './simulated-lift.js';
import { columnsOf, meansOf, pullRequest, simulated } from './simulated-recheck.js';

const TRIALS = 1000;
const random = seeded(3000);
const anyOf = (items) => items[Math.floor(random() * items.length)];
const setIn = (file) => JSON.parse(readFileSync(join(process.argv[2], file), 'utf8'));
const marksOf = (runs, index) => runs.map(({ pass }) => pass[index]).filter((mark) => mark === '0' || mark === '1');

/** Two systems' pass rates at each of CRUXEval's problems. */
function ratesOf(systems) {
  const { cases, systems: all } = setIn('cruxeval.json');
  const rateOf = (marks) => marks.filter((mark) => mark === '1').length / marks.length;
  return cases.map((_, index) => systems.map((name) => rateOf(marksOf(all[name].runs, index))));
}

function change(systems, options = {}) {
  const rates = ratesOf(systems);
  return meansOf(Array.from({ length: TRIALS }, () => simulated(() => anyOf(rates), options, random)));
}

/** Every ordered pair of one commit's runs. A fresh attempt is drawn from the other runs. */
function oneCommit(system) {
  const { cases, systems } = setIn('dotnet-skills.json');
  const { runs: all } = systems[system];
  const [runs] = all
    .map((run) => all.filter(({ config }) => config === run.config))
    .sort((a, b) => b.length - a.length);
  const row = ({ pass, score }, index) => ({
    case: index,
    passed: pass[index] === '1',
    scores: { judge: score[index] },
  });
  const has = (run, index) => marksOf([run], index).length > 0;
  const rowsOf = (run) => cases.flatMap((_, index) => (has(run, index) ? [row(run, index)] : []));
  const pairs = runs.flatMap((base) => runs.filter((head) => head !== base).map((head) => ({ base, head })));
  return meansOf(
    pairs.map(({ base, head }) => {
      const again = (_side, index) =>
        row(anyOf(runs.filter((run) => run !== base && run !== head && has(run, index))), Number(index));
      return pullRequest({ base: rowsOf(base), head: rowsOf(head) }, again);
    }),
  );
}

const [OLDER, NEWER, REASONING] = ['gpt-3.5-turbo-0613 T0.2', 'gpt-4-0613 T0.2', 'gpt-4-0613+cot T0.2'];
const ROWS = [
  ['GPT-3.5 to GPT-4, +19 points', change([OLDER, NEWER]), ({ with: red }) => red <= 0.02],
  ['Chain of thought added, +8', change([NEWER, REASONING]), ({ with: red }) => red <= 0.07],
  ['The same, with `allow-trades: false`', change([NEWER, REASONING], { allowTrades: false })],
  ['A sibling model, +1', change(['codellama-python-34b T0.2', 'codellama-34b T0.2'])],
  ['Chain of thought removed, −8', change([REASONING, NEWER]), ({ with: red }) => red >= 0.88],
  ['Two runs of one commit, scored by an LLM judge', oneCommit('dotnet skilled'), ({ with: red }) => red <= 0.09],
];
if (ROWS.some(([, means, holds = () => true]) => !holds(means))) process.exitCode = 1;
printTable(
  ['The change', 'Without', 'With', 'Extra'],
  ROWS.map(([name, means]) => [name, ...columnsOf(means)]),
  1,
);

function lift(systems, minLift) {
  const rates = ratesOf(systems);
  return liftColumns(liftRates({ cases: 60, repeats: 1, minLift }, () => anyOf(rates), TRIALS, random));
}

printTable(LIFT_TITLES, [
  ['60 real cases × 1, chain of thought added', ...lift(['gpt-4-0613 T0.2', 'gpt-4-0613+cot T0.2'], 0)],
  ['60 real cases × 1, as good, `minLift: -10%`', ...lift(Array(2).fill('gpt-4-0613+cot T0.8'), -0.1)],
]);
