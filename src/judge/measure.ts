import { changedBetween, counterpartOf } from '../collect/match/counterpart.js';
import { effortsOf } from '../compare/effort.js';
import { isFamily } from '../compare/pairing.js';
import { type Versus, versus } from '../compare/versus.js';
import { layersFor, type Policy } from '../config/policy.js';
import { controlFinder } from '../model/cells.js';
import { type Efforts, leadingComparison } from '../model/report.js';
import type { Cell, Counts, Eval, Run } from '../model/run.js';
import { totalOf } from '../model/tally.js';
import { ruleOf, type SourcedRule } from './terms.js';

/** What is known of a cell before any verdict. `failOnWorse` needs the whole run's before it can decide one. */
export interface MeasuredCell {
  identity: string;
  cell: Cell;
  counts: Counts;
  sourced?: SourcedRule;
  lift?: Versus;
  /** Absent for a cell that is new, or not comparable. */
  sinceBase?: Versus;
  base?: { cell: Cell; changed: string[] };
  /** The cell that its effort and checks are set beside. */
  beside?: Cell;
  effort: Efforts;
}

export interface MeasuredEval {
  evaluation: Eval;
  family: boolean;
  cells: MeasuredCell[];
}

export function measureEval(evaluation: Eval, policy: Policy, base: Run | undefined, baseAsked: boolean): MeasuredEval {
  const family = isFamily(evaluation);
  const controlOf = controlFinder(evaluation);
  const layers = layersFor(policy, evaluation.id);
  const cells = [...evaluation.cells].map(([identity, cell]): MeasuredCell => {
    const control = controlOf(cell);
    const baseCell = counterpartOf(identity, cell, evaluation, base?.evals.get(evaluation.id));
    const changed = baseCell ? changedBetween(cell, baseCell) : [];
    const lift = control && versus(cell, control, family);
    const sinceBase = baseCell && !changed.includes('sources') ? versus(cell, baseCell, family) : undefined;
    const leading = { lift, sinceBase }[leadingComparison(cell)];
    const beside = leading?.estimate && leading;
    return {
      identity,
      cell,
      counts: totalOf(cell.cases.values()),
      sourced: ruleOf(evaluation, cell, layers, baseAsked),
      lift,
      sinceBase,
      base: baseCell && { cell: baseCell, changed },
      beside: beside?.other,
      effort: effortsOf(cell.cases, beside, family),
    };
  });
  return { evaluation, family, cells };
}
