// A table's `model` column is read as the harness. Only the whole run shows whether a router chose it instead.

import { identityOf, renamed } from '../../model/cells.js';
import { groupBy, groupsOf } from '../../model/collections.js';
import { crossesCases } from '../../model/columns.js';
import { type Cell, type Eval, UNNAMED } from '../../model/run.js';
import { counted, poolInto, totalOf } from '../../model/tally.js';

const modelsIn = ({ cells }: Eval) => [...cells.values()].filter(({ byModelColumn }) => byModelColumn);

/** Whether most cases of some arm ran on several models. */
function comparesModels(evaluation: Eval): boolean {
  return groupsOf(modelsIn(evaluation), ({ arm }) => arm).some((cells) => {
    const runs = cells.flatMap(({ harness, cases }) => [...cases.keys()].map((key) => ({ key, harness })));
    const byCase = groupsOf(runs, ({ key }) => key).map((own) => own.map(({ harness }) => harness));
    return byCase.filter(({ length }) => length > 1).length >= byCase.length / 2 && crossesCases(byCase);
  });
}

function poolAsUnnamed(evaluation: Eval): void {
  const { cells } = evaluation;
  for (const cell of modelsIn(evaluation)) {
    cells.delete(identityOf(cell));
    const moved = renamed(cell, { harness: UNNAMED });
    const known = cells.get(identityOf(moved));
    cells.set(identityOf(moved), known ? poolInto(known, moved) : moved);
  }
}

/** A row that errored may name no model. It goes to the one that has the fewest attempts at its case. */
function adoptUnnamed(evaluation: Eval): void {
  const blanks = [...evaluation.cells].filter(([, { byModelColumn }]) => byModelColumn === false);
  for (const [identity, blank] of blanks) {
    const models = modelsIn(evaluation).filter(({ arm }) => arm === blank.arm);
    if (models.length === 0 || (models.length > 1 && counted(totalOf(blank.cases.values())) > 0)) continue;
    const attemptsIn = ({ cases }: Cell, key: string) => {
      const tally = cases.get(key);
      return tally ? counted(tally) + tally.error + tally.skipped : 0;
    };
    const byModel = groupBy(blank.cases, ([key]) =>
      models.reduce((fewest, cell) => (attemptsIn(cell, key) < attemptsIn(fewest, key) ? cell : fewest)),
    );
    for (const [model, cases] of byModel) poolInto(model, { ...blank, cases: new Map(cases) });
    evaluation.cells.delete(identity);
  }
}

/** Pools the models that neither cross the cases nor are an eval's only one. True if there were any. */
export function poolRoutedModels(evals: Eval[]): boolean {
  const hasSeveral = (evaluation: Eval) => new Set(modelsIn(evaluation).map(({ harness }) => harness)).size > 1;
  const isRouted = evals.some(hasSeveral) && !evals.some(comparesModels);
  evals.forEach(isRouted ? poolAsUnnamed : adoptUnnamed);
  return isRouted;
}
