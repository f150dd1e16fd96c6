import { caseId } from '../../model/case-id.js';
import { withPairedCells } from '../../model/cells.js';
import { mapValues } from '../../model/collections.js';
import { fold, lastStep } from '../../model/names.js';
import type { CaseTally, Cell, Eval, Match, Run } from '../../model/run.js';
import { movedCases } from './cases.js';
import { pairCells } from './cells.js';
import { pairEvals } from './evals.js';
import { withHeadMeasures } from './measures.js';
import { movesBetween, withMoves } from './moves.js';

export interface Aligned {
  /** The base. Whatever it shares with the head is under the head's eval ids, cell identities and case keys. */
  run: Run;
  matches: Match[];
}

type Note = (kind: Match['kind'], before: string, after: string) => void;

/** Gives paired entries the head's keys. What is left keeps its own, unless that would now pair it by accident. */
function rekeyed<Value>(
  base: Map<string, Value>,
  head: ReadonlyMap<string, unknown>,
  keyFor: (key: string) => string | undefined,
  change: (value: Value, key: string) => Value,
): Map<string, Value> {
  return new Map(
    [...base].map(([key, value]) => {
      const newKey = keyFor(key) ?? (head.has(key) ? `${key}\0before` : key);
      return [newKey, change(value, newKey)];
    }),
  );
}

function alignedCell(cell: Cell, base: Cell, note: Note): Cell {
  note('harness', base.harness, cell.harness);
  if (base.content === undefined || base.content !== cell.content) note('arm', base.arm, cell.arm);
  const moved = movedCases(cell, base);
  if (moved.size === 0) return base;
  for (const [key, { label }] of moved) note('case', base.cases.get(key)?.case.label ?? key, label);
  const taken = new Set([...moved.values()].map(({ key }) => key));
  const keyFor = (key: string) => moved.get(key)?.key ?? (taken.has(key) ? undefined : key);
  return {
    ...base,
    cases: rekeyed(base.cases, cell.cases, keyFor, (tally) => tally),
  };
}

function alignedEval(evaluation: Eval, base: Eval, note: Note): Eval {
  const identities = pairCells(evaluation, base);
  const cells = rekeyed(
    base.cells,
    evaluation.cells,
    (key) => identities.get(key),
    (baseCell, identity) => {
      const cell = evaluation.cells.get(identity);
      return cell ? alignedCell(cell, baseCell, note) : baseCell;
    },
  );
  return { ...base, id: evaluation.id, cells };
}

/** A case that was paired under another name takes the head's key and id. */
function reidentified(evaluation: Eval, evalId: string, wasRenamed: boolean): Eval {
  const ofCase = (tally: CaseTally, key: string) =>
    wasRenamed || key !== tally.case.key
      ? { ...tally, case: { ...tally.case, id: caseId(evalId, key), key, name: tally.case.name ?? tally.case.key } }
      : tally;
  const cells = mapValues(evaluation.cells, (cell) => ({ ...cell, cases: mapValues(cell.cases, ofCase) }));
  return { ...evaluation, cells };
}

/** Pairs what is plainly the same in two runs, through renames, letter case, folders and a swapped model. */
export function aligned(run: Run, base: Run): Aligned {
  const matches = new Map<string, Match>();
  const note: Note = (kind, before, after) => {
    if (before !== after && fold(before) !== fold(after))
      matches.set(`${kind}\0${before}\0${after}`, { kind, before, after });
  };
  const ids = new Map([...pairEvals(run, base)].map(([own, other]) => [other.id, own.id]));
  const evals = rekeyed(
    base.evals,
    run.evals,
    (id) => ids.get(id),
    (baseEval, id) => {
      const evaluation = run.evals.get(id);
      if (!evaluation) return baseEval;
      note(
        evaluation.file && id.startsWith(evaluation.file) && lastStep(id) === lastStep(baseEval.id) ? 'folder' : 'eval',
        baseEval.id,
        id,
      );
      return reidentified(alignedEval(evaluation, baseEval, note), id, id !== baseEval.id);
    },
  );
  const moves = movesBetween(run, { ...base, evals });
  for (const { from, to } of moves) note('eval', from.evaluation.title, to.evaluation.title);
  const moved = withMoves({ ...base, evals }, moves);
  return {
    run: withPairedCells(moved, run, (cell, head) => withHeadMeasures(head, cell)),
    matches: [...matches.values()],
  };
}
