// The gate for evals that have a control: which evals it holds, and what a pull request may spend on it.

import { DEFAULT_BUDGET } from '../config/options.js';
import { cellsOf, talliesOf } from '../model/cells.js';
import { countOf, type Message, say, trusted } from '../model/message.js';
import type { Eval, Run } from '../model/run.js';
import { ran } from '../model/tally.js';
import { roughly } from '../report/text/figures.js';

export interface LiftPlan {
  /** The evals that have a control, if others have none. Those are compared with the base. */
  only?: string[];
  /** There are too many small evals to prove each alone. */
  isPooled?: boolean;
}

/** What a run holds, and so what the next will cost. */
export interface RunSize {
  /** A case counts once in each cell. */
  cases: number;
  repeats: number;
  /** Of one attempt, in dollars. */
  meanCost?: number;
}

export const needsBase = (lift?: LiftPlan) => !lift || lift.only !== undefined;

const MANY_EVALS = 4;
const FEW_CASES = 5;

export function liftPlanFor(runs: Run[]): LiftPlan | undefined {
  const evals = runs.flatMap((run) => [...run.evals.values()]);
  const held = evals.filter(({ cells }) => [...cells.values()].some(({ role }) => role === 'variant'));
  if (held.length === 0) return undefined;
  const isSmall = ({ cells }: Eval) => [...cells.values()].every(({ cases }) => cases.size <= FEW_CASES);
  return {
    only: held.length < evals.length ? held.map(({ id }) => id) : undefined,
    isPooled: held.filter(isSmall).length >= MANY_EVALS,
  };
}

export function sizeOf(runs: Run[]): RunSize | undefined {
  const tallies = talliesOf(runs.flatMap(cellsOf)).filter((tally) => ran(tally) > 0);
  if (tallies.length === 0) return undefined;
  const costs = tallies.flatMap(({ cost }) => cost);
  return {
    cases: tallies.length,
    repeats: Math.round(tallies.reduce((sum, tally) => sum + ran(tally), 0) / tallies.length),
    meanCost: costs.reduce((sum, cost) => sum + cost, 0) / costs.length || undefined,
  };
}

const BUDGET_WITHOUT_RESULTS = 300;

/** The recheck's default, as a fixed number, so that a suite that grows does not raise it unnoticed. */
const attemptsToBuy = (size?: RunSize) =>
  size ? DEFAULT_BUDGET.firstRuns * size.cases * size.repeats + DEFAULT_BUDGET.attempts : BUDGET_WITHOUT_RESULTS;

export function budgetText(size?: RunSize): string {
  const attempts = attemptsToBuy(size);
  return size?.meanCost ? `${attempts}, $${Math.ceil(attempts * size.meanCost)}` : String(attempts);
}

export function priceOfPush({ only }: LiftPlan, size: RunSize | undefined, isRechecked: boolean): Message {
  const priced = (attempts: number) =>
    size?.meanCost
      ? say`${countOf(attempts, 'attempt')} (about ${trusted(roughly('cost', attempts * size.meanCost))})`
      : countOf(attempts, 'attempt');
  const first = size && size.cases * size.repeats;
  const least = first ? priced(first) : say`one run of your evals`;
  if (!isRechecked) return say`Each push to a pull request costs ${least}.`;
  const most = first ? priced(first + attemptsToBuy(size)) : say`${priced(attemptsToBuy())} more`;
  const base = only ? say` A missing base run adds one run.` : say``;
  return say`Each push to a pull request costs at least ${least}, and at most ${most}.${base} \`recheck-budget\` in the workflow sets the limit.`;
}
