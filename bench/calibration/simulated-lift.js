// Runs the real planner and judge on a variant and its control, whose attempts come from a function.

import { prepare } from '../../build/baseline/prepare.js';
import { judge } from '../../build/judge/judge.js';
import { talliesByCellCase } from '../../build/model/cells.js';
import { say } from '../../build/model/message.js';
import { planRecheck } from '../../build/recheck/plan/planner.js';
import { Ledger } from '../../build/recheck/plan/rounds.js';
import { runOf } from './simulated-gate.js';
import { percent } from './simulated-recheck.js';

/** `passes(arm, index)` gives one more attempt at a case. Resolves to whether the check is green at first and in the end. */
export function liftRequest({ cases, repeats, minLift = 0 }, passes) {
  const policy = { layers: [{ settings: { minLift }, origin: say`here` }] };
  const rowsOf = (indexes, repeat) =>
    ['variant', 'control'].flatMap((arm) =>
      indexes.flatMap((index) =>
        Array.from({ length: repeat }, () => ({ arm, case: index, passed: passes(arm, index) })),
      ),
    );
  const first = rowsOf([...Array(cases).keys()], repeats);
  const evidence = { run: runOf(first, policy), emptyFiles: [], history: [], findings: [], today: '' };
  const ledger = new Ledger(5 * first.length + 200, evidence.run, { canRunBase: false });
  const attemptsOf = ({ requests }) => {
    const rows = rowsOf(
      requests.map((request) => Number(request.case.key)),
      requests[0].repeat,
    );
    ledger.record(rows.length);
    const tallies = talliesByCellCase(runOf(rows, policy, { keepsAttempts: true }));
    return { head: new Map([...tallies].map(([key, { attempts }]) => [key, attempts])), base: new Map() };
  };

  const plan = planRecheck(evidence, policy, ledger);
  let step = plan.next();
  while (!step.done) step = plan.next(attemptsOf(step.value));
  const isGreen = (recheck) => !judge(prepare({ ...evidence, recheck }, policy), policy).blocking;
  return { once: isGreen(undefined), settled: isGreen(step.value), attempts: step.value.attempts };
}

/** One row of a table. `draw` gives a case's pass rates in the control and the variant. */
export function liftRates(design, draw, trials, random) {
  const results = Array.from({ length: trials }, () => {
    const rates = Array.from({ length: design.cases }, () => draw(random));
    return liftRequest(design, (arm, index) => random() < rates[index][Number(arm === 'variant')]);
  });
  const meanOf = (key) => results.reduce((sum, result) => sum + Number(result[key]), 0) / trials;
  return { once: meanOf('once'), settled: meanOf('settled'), attempts: meanOf('attempts') };
}

export const LIFT_TITLES = ['The evals, and the true pass rates', 'One look', 'Settled', 'Attempts'];

export const liftColumns = ({ once, settled, attempts }) => [
  percent(once),
  `**${percent(settled)}**`,
  attempts.toFixed(0),
];
