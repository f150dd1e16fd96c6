import { hash } from 'node:crypto';
import { groupBy, mapValues } from './collections.js';
import { fold } from './names.js';
import type { Case, CaseTally, Cell, CellHead, CellName, Counts, Eval, Run } from './run.js';
import { totalOf } from './tally.js';

export function keyOf({ harness, arm, sandbox }: CellName): string {
  return sandbox === undefined ? `${harness}/${arm}` : `${harness}/${arm}/${sandbox}`;
}

/** Unlike a key, this cannot be mistaken for another cell's when names hold slashes, and ignores letter case. */
export function identityOf({ harness, arm, sandbox = '' }: CellName): string {
  return `${fold(harness)}\0${fold(arm)}\0${fold(sandbox)}`;
}

export function cellsOf<Held extends CellHead>(run: Run<Held>): Held[] {
  return [...run.evals.values()].flatMap(({ cells }) => [...cells.values()]);
}

export function talliesOf(cells: Cell[]): CaseTally[] {
  return cells.flatMap(({ cases }) => [...cases.values()]);
}

export function hasAttempts(run: Run): boolean {
  return cellsOf(run).some(({ cases }) => cases.size > 0);
}

/** Finds a variant's control: the first control cell on its harness. */
export function controlFinder<Held extends CellHead>({ cells }: Eval<Held>): (cell: Held) => Held | undefined {
  const harnessOf = ({ harness, sandbox }: Held) => identityOf({ harness, sandbox, arm: '' });
  const controls = groupBy(
    [...cells.values()].filter(({ role }) => role === 'control'),
    harnessOf,
  );
  return (cell) => (cell.role === 'variant' ? controls.get(harnessOf(cell))?.[0] : undefined);
}

export function renamed(cell: Cell, name: Partial<CellName>): Cell {
  const named = { ...cell, ...name };
  return { ...named, key: keyOf(named) };
}

/** A cell without some of its cases. */
export function withoutCases(cell: Cell, keys: ReadonlySet<string>): Cell {
  return keys.size === 0 ? cell : { ...cell, cases: new Map([...cell.cases].filter(([key]) => !keys.has(key))) };
}

export function countsOfRun(run: Run): Counts {
  return totalOf(cellsOf(run).map(({ cases }) => totalOf(cases.values())));
}

/** The graded score, if there is one, on which nothing but the default threshold decided a cell's attempts. */
export function scoreWithoutThreshold(cell: Cell, other?: Cell): string | undefined {
  const score = cell.decidedBy?.byDefault ? cell.decidedBy.score : undefined;
  return score !== undefined && (cell.scores.get(score)?.graded || other?.scores.get(score)?.graded)
    ? score
    : undefined;
}

/** The same run, with a change to each of its tallies. `cell` is the identity that the eval keeps the cell under. */
export function withTallies(run: Run, change: (tally: CaseTally, cell: string) => CaseTally): Run {
  const evals = mapValues(run.evals, (evaluation) => ({
    ...evaluation,
    cells: mapValues(evaluation.cells, (cell, identity) => ({
      ...cell,
      cases: mapValues(cell.cases, (tally) => change(tally, identity)),
    })),
  }));
  return { ...run, evals };
}

/** The same run, with a change to each cell that an aligned run has too. */
export function withPairedCells(run: Run, other: Run, change: (cell: Cell, otherCell: Cell) => Cell): Run {
  const evals = mapValues(run.evals, (evaluation, id) => ({
    ...evaluation,
    cells: mapValues(evaluation.cells, (cell, identity) => {
      const otherCell = other.evals.get(id)?.cells.get(identity);
      return otherCell ? change(cell, otherCell) : cell;
    }),
  }));
  return { ...run, evals };
}

export function talliesByCellCase({ evals }: Run): Map<string, CaseTally> {
  const cells = [...evals.values()].flatMap((evaluation) => [...evaluation.cells]);
  return new Map(
    cells.flatMap(([identity, { cases }]) =>
      [...cases.values()].map((tally) => [cellCaseId(identity, tally.case), tally]),
    ),
  );
}

/** A digest, because a key can hold a case's whole input, and ids go into the JSON report. */
export function caseId(evalId: string, key: string): string {
  return hash('sha256', `${evalId}\0${key}`, 'base64url').slice(0, 12);
}

/** Names one cell's attempts at a case. `cell` is the identity that its eval keeps it under. */
export function cellCaseId(cell: string, { id }: Case): string {
  return `${id}\0${cell}`;
}
