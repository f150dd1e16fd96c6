import { cellsOf, identityOf, renamed } from '../model/cells.js';
import { mapValues } from '../model/collections.js';
import type { Run } from '../model/run.js';

/** A run whose harness is called `label`. Where it has several, the label goes before each, so that none are pooled. */
export function labelled(run: Run, label: string): Run {
  const several = new Set(cellsOf(run).map(({ harness }) => harness)).size > 1;
  const evals = mapValues(run.evals, (evaluation) => {
    const cells = [...evaluation.cells.values()].map((cell) =>
      renamed(cell, { harness: several ? `${label}:${cell.harness}` : label }),
    );
    return { ...evaluation, cells: new Map(cells.map((cell) => [identityOf(cell), cell])) };
  });
  return { ...run, evals };
}
