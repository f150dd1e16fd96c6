import { cellsOf, identityOf, keyOf } from '../model/cells.js';
import type { Run } from '../model/run.js';

/** Names a run's harness `label`. Where it has several, the label goes before each, so that none are pooled. */
export function applyLabel(run: Run, label: string): void {
  const several = new Set(cellsOf(run).map(({ harness }) => harness)).size > 1;
  for (const evaluation of run.evals.values()) {
    const cells = [...evaluation.cells.values()];
    for (const cell of cells) {
      cell.harness = several ? `${label}:${cell.harness}` : label;
      cell.key = keyOf(cell);
    }
    evaluation.cells = new Map(cells.map((cell) => [identityOf(cell), cell]));
  }
}
