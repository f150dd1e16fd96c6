// A case that left one eval, and is now in exactly one other, has moved.

import { caseId } from '../../model/cells.js';
import { entryOf, groupsOf, mapValues } from '../../model/collections.js';
import type { Case, Cell, Eval, Run } from '../../model/run.js';
import { identifiersOf, pairCells } from './criteria.js';
import { Pairer } from './pairer.js';

interface CaseInEval {
  evaluation: Eval;
  ofCase: Case;
}

interface Move {
  from: CaseInEval;
  to: CaseInEval;
}

/** The cases of one run that the same eval of the other lacks in every cell. */
function unpairedCases(run: Run, other: Run): CaseInEval[] {
  return [...run.evals].flatMap(([id, evaluation]) => {
    const others = [...(other.evals.get(id)?.cells.values() ?? [])];
    const own = new Map([...evaluation.cells.values()].flatMap(({ cases }) => [...cases]));
    return [...own]
      .filter(([key]) => !others.some(({ cases }) => cases.has(key)))
      .map(([key, tally]) => ({ evaluation, ofCase: { ...tally.case, key, name: tally.case.name ?? tally.case.key } }));
  });
}

export function movesBetween(head: Run, base: Run): Move[] {
  if (head.evals.size < 2 && base.evals.size < 2) return [];
  const gone = unpairedCases(base, head);
  const pairer = new Pairer(gone.length > 0 ? unpairedCases(head, base) : [], gone);
  const byKind = (kind: string) => (each: CaseInEval) => identifiersOf(each.ofCase).find((id) => id.startsWith(kind));
  const { pairs } = pairer
    .by(byKind('id '))
    .by(({ ofCase }) => identifiersOf(ofCase).join('\0'))
    .by(byKind('inputs '))
    .by(byKind('name '));
  return [...pairs].map(([to, from]) => ({ from, to }));
}

/** The base, with each moved case in the eval that has it now. A cell or eval that this empties is removed. */
export function withMoves(base: Run, moves: Move[]): Run {
  if (moves.length === 0) return base;
  const copyOf = (cell: Cell): Cell => ({
    ...cell,
    cases: new Map(cell.cases),
    checks: new Map(cell.checks),
    scores: new Map(cell.scores),
  });
  const evals = mapValues(base.evals, (evaluation) => ({ ...evaluation, cells: mapValues(evaluation.cells, copyOf) }));
  const idOf = new Map([...base.evals].map(([id, evaluation]) => [evaluation, id]));

  for (const together of groupsOf(moves, ({ from, to }) => `${idOf.get(from.evaluation)}\0${to.evaluation.id}`)) {
    const [{ from, to }] = together;
    const sourceId = idOf.get(from.evaluation) ?? '';
    const { id, title } = to.evaluation;
    const target = entryOf(evals, id, () => ({ ...from.evaluation, id, title, cells: new Map<string, Cell>() }));
    const sources = evals.get(sourceId)?.cells;
    for (const [identity, headIdentity] of pairCells(to.evaluation, from.evaluation)) {
      const source = sources?.get(identity);
      if (!source) continue;
      const into = entryOf(target.cells, headIdentity, () => copyOf({ ...source, cases: new Map() }));
      moveCases(source, into, together);
      if (source.cases.size === 0) sources?.delete(identity);
    }
    if (sources?.size === 0) evals.delete(sourceId);
  }
  return { ...base, evals };
}

function moveCases(source: Cell, into: Cell, moves: Move[]): void {
  for (const { from, to } of moves) {
    const [tally, { key }] = [source.cases.get(from.ofCase.key), to.ofCase];
    if (!tally) continue;
    source.cases.delete(from.ofCase.key);
    into.cases.set(key, {
      ...tally,
      case: { ...tally.case, key, name: from.ofCase.name, id: caseId(to.evaluation.id, key) },
    });
  }
  into.checks = new Map([...source.checks, ...into.checks]);
  into.scores = new Map([...source.scores, ...into.scores]);
}
