// Runs the real planner and judge on a pull request whose attempts come from a function.

import { prepare } from '../../build/baseline/prepare.js';
import { judge } from '../../build/judge/judge.js';
import { talliesByCellCase } from '../../build/model/cells.js';
import { say } from '../../build/model/message.js';
import { planRecheck } from '../../build/recheck/plan/planner.js';
import { Ledger } from '../../build/recheck/plan/rounds.js';
import { runOf as gradedRun } from './simulated-gate.js';

const policyWith = (allowTrades, protect) => ({
  layers: [{ settings: { failOnRegression: true, allowTrades, protect }, origin: say`here` }],
});

const runOf = (rows, keepsAttempts) => gradedRun(rows, policyWith(true), { keepsAttempts });

/** `first` has each side's rows, and `again(checkout, name, isWhole)` gives one more row of a case. */
export function pullRequest(first, again, { allowTrades = true, protect } = {}) {
  const [run, base] = [runOf(first.head), { run: runOf(first.base) }];
  const evidence = { run, base, emptyFiles: [], history: [], findings: [], today: '' };
  const ledger = new Ledger(5 * first.head.length + 200, run, { isDefault: true });
  const attemptsIn = (checkout, { requests, isWhole }) => {
    const rows = requests
      .filter((request) => request.checkout === checkout)
      .flatMap(({ case: { key }, repeat }) => Array.from({ length: repeat }, () => again(checkout, key, isWhole)));
    ledger.record(isWhole && rows.length > 0 ? first.head.length : rows.length);
    if (rows.length === 0) return new Map();
    return new Map([...talliesByCellCase(runOf(rows, true))].map(([key, { attempts }]) => [key, attempts]));
  };

  const plan = planRecheck(evidence, policyWith(allowTrades, protect), ledger);
  let step = plan.next();
  while (!step.done) step = plan.next({ head: attemptsIn('head', step.value), base: attemptsIn('base', step.value) });
  const blocks = (recheck, policy) => judge(prepare({ ...evidence, recheck }, policy), policy).blocking;
  return {
    without: blocks(undefined, policyWith(false)),
    with: blocks(step.value, policyWith(allowTrades, protect)),
    extra: step.value.attempts / first.head.length,
  };
}

/** Nine cases in ten always pass. */
export const stableRate = (random) => (random() < 0.9 ? 1 : 0.5 + 0.45 * random());

/** Cases that always pass on the base, in three different slices. */
export const KEY_CASES = [0, 11, 22];

/** In a bad hour the odds of a pass fall by a factor of e, and a case that never failed can. */
function inBadHour(rate) {
  const unsure = Math.min(rate, 0.98);
  return rate && rate / (unsure + Math.E * (1 - unsure));
}

/** 60 cases in six slices, at one attempt each. `draw` gives a case's pass rates on the base and the head. */
export function simulated(draw, { edit = (rate) => rate, badHour, oneCode, onlyWhole, ...policy }, random) {
  const cases = Array.from({ length: 60 }, (_, index) => {
    const [base, head] = KEY_CASES.includes(index) ? [1, 1] : draw(random);
    return { base, head: edit(head, index) };
  });
  const attempt = (index, rate, isBad) => ({
    case: index,
    tags: { slice: Math.floor(index / 10) },
    passed: random() < (isBad ? inBadHour(rate) : rate),
  });
  const first = {
    base: cases.map(({ base }, index) => attempt(index, base)),
    head: cases.map(({ head }, index) => attempt(index, head, badHour)),
  };
  const again = (side, index, isWhole) => {
    const code = oneCode ? 'head' : onlyWhole && !isWhole ? 'base' : side;
    return attempt(Number(index), cases[index][code], badHour === 'goes on');
  };
  return pullRequest(first, again, policy);
}

export function meansOf(results) {
  const meanOf = (key) => results.reduce((sum, result) => sum + Number(result[key]), 0) / results.length;
  return { without: meanOf('without'), with: meanOf('with'), extra: meanOf('extra') };
}

export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;

export const columnsOf = (means) => [percent(means.without), `**${percent(means.with)}**`, means.extra.toFixed(1)];
