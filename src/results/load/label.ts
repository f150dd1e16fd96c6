import { cellsOf, identityOf, renamed } from '../../model/cells.js';
import type { Cell, Eval, Run } from '../../model/run.js';

const hasSeveralHarnesses = (cells: Iterable<Cell>) => new Set([...cells].map(({ harness }) => harness)).size > 1;

/** Whether a label must go before this file's harnesses, and not in their place. */
export function needsPrefix(run: Run): boolean {
  return hasSeveralHarnesses(cellsOf(run));
}

/** An eval whose harness is called `label`. Where it has several, the label goes before each, so that none are pooled. */
export function labelled(evaluation: Eval, label: string, prefix: boolean): Eval {
  const several = prefix || hasSeveralHarnesses(evaluation.cells.values());
  const cells = [...evaluation.cells.values()].map((cell) =>
    renamed(cell, { harness: several ? `${label}:${cell.harness}` : label }),
  );
  return { ...evaluation, cells: new Map(cells.map((cell) => [identityOf(cell), cell])) };
}
