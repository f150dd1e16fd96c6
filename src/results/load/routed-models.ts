// A table's `model` column is read as the harness. Only the whole run shows whether a router chose it instead.

import { identityOf, renamed } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { crossesCases } from '../../model/columns.js';
import { type Cell, type Eval, UNNAMED } from '../../model/run.js';
import { poolInto } from '../../model/tally.js';

const modelsIn = ({ cells }: Eval) => [...cells.values()].filter(({ byModelColumn }) => byModelColumn);

/** Whether most cases of some arm ran on several models. */
function comparesModels(evaluation: Eval): boolean {
  return [...groupBy(modelsIn(evaluation), ({ arm }) => arm).values()].some((cells) => {
    const runs = cells.flatMap(({ harness, cases }) => [...cases.keys()].map((key) => ({ key, harness })));
    const byCase = [...groupBy(runs, ({ key }) => key).values()].map((own) => own.map(({ harness }) => harness));
    return byCase.filter(({ length }) => length > 1).length >= byCase.length / 2 && crossesCases(byCase);
  });
}

function poolAs({ cells }: Eval, harness: string, moves: (cell: Cell) => boolean): void {
  for (const [identity, cell] of [...cells]) {
    if (!moves(cell) || cell.harness === harness) continue;
    cells.delete(identity);
    const moved = renamed(cell, { harness });
    const known = cells.get(identityOf(moved));
    cells.set(identityOf(moved), known ? poolInto(known, moved) : moved);
  }
}

/** Pools the models that neither cross the cases nor are an eval's only one. True if there were any. */
export function poolRoutedModels(evals: Eval[]): boolean {
  const namesIn = (evaluation: Eval) => [...new Set(modelsIn(evaluation).map(({ harness }) => harness))];
  const isRouted = evals.some((each) => namesIn(each).length > 1) && !evals.some(comparesModels);
  for (const evaluation of evals) {
    const [only, other] = namesIn(evaluation);
    if (isRouted) poolAs(evaluation, UNNAMED, ({ byModelColumn }) => byModelColumn === true);
    // A row that errored may name no model.
    else if (only && !other) poolAs(evaluation, only, ({ byModelColumn }) => byModelColumn === false);
  }
  return isRouted;
}
