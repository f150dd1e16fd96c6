import { caseId, withPairedCells } from '../../model/cells.js';
import { mapValues } from '../../model/collections.js';
import { fold, lastStep, measureKey } from '../../model/names.js';
import type { CaseTally, Cell, Eval, Match, Run } from '../../model/run.js';
import { pairCells, pairEvals, renamedCases } from './criteria.js';
import { movesBetween, withMoves } from './moves.js';
import { Pairer } from './pairer.js';

/** Records a pair whose names differ, for the report. */
type Note = (kind: Match['kind'], before: string, after: string) => void;

/** Gives paired entries the head's keys. An unpaired entry keeps its key, with a suffix if the head uses that key. */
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
  const renamed = renamedCases(cell, base);
  if (renamed.size === 0) return base;
  for (const [key, { label }] of renamed) note('case', base.cases.get(key)?.case.label ?? key, label);
  const taken = new Set([...renamed.values()].map(({ key }) => key));
  const keyFor = (key: string) => renamed.get(key)?.key ?? (taken.has(key) ? undefined : key);
  return { ...base, cases: rekeyed(base.cases, cell.cases, keyFor, (tally) => tally) };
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

export function measuresIn({ checks, scores }: Cell): string[] {
  return [...new Set([...checks.keys(), ...scores.keys()])];
}

/** The base's cell, with its checks and scores under the names that the head gives them. */
function withHeadMeasures(base: Cell, head: Cell): Cell {
  const { pairs } = new Pairer(measuresIn(head), measuresIn(base))
    .by((name) => `=${name}`)
    .by(fold)
    .by(measureKey);
  const renames = new Map([...pairs].flatMap(([own, other]) => (own === other ? [] : [[other, own]])));
  if (renames.size === 0) return base;

  const nameOf = (name: string) => renames.get(name) ?? name;
  const renamed = <Value>(byName: Map<string, Value>) =>
    new Map([...byName].map(([name, value]) => [nameOf(name), value]));
  const ofTally = (tally: CaseTally): CaseTally => ({
    ...tally,
    checks: tally.checks && renamed(tally.checks),
    scores: tally.scores && renamed(tally.scores),
    attempts: tally.attempts?.map(ofTally),
  });
  return {
    ...base,
    cases: mapValues(base.cases, ofTally),
    checks: renamed(base.checks),
    scores: renamed(base.scores),
    decidedBy: base.decidedBy && { ...base.decidedBy, score: nameOf(base.decidedBy.score) },
  };
}

/**
 * Returns the base under the head's eval ids, cell identities, case keys and measure names, so that later steps can
 * join on them. It follows renames, letter case, moved folders and a swapped model.
 */
export function aligned(run: Run, base: Run): { run: Run; matches: Match[] } {
  const matches = new Map<string, Match>();
  const note: Note = (kind, before, after) => {
    if (fold(before) !== fold(after)) matches.set(`${kind}\0${before}\0${after}`, { kind, before, after });
  };
  const ids = new Map([...pairEvals(run, base)].map(([own, other]) => [other.id, own.id]));
  const evals = rekeyed(
    base.evals,
    run.evals,
    (id) => ids.get(id),
    (baseEval, id) => {
      const evaluation = run.evals.get(id);
      if (!evaluation) return baseEval;
      const isSameFile = evaluation.file && id.startsWith(evaluation.file) && lastStep(id) === lastStep(baseEval.id);
      note(isSameFile ? 'folder' : 'eval', baseEval.id, id);
      return reidentified(alignedEval(evaluation, baseEval, note), id, id !== baseEval.id);
    },
  );
  const moves = movesBetween(run, { ...base, evals });
  for (const { from, to } of moves) note('eval', from.evaluation.title, to.evaluation.title);
  const moved = withMoves({ ...base, evals }, moves);
  return { run: withPairedCells(moved, run, withHeadMeasures), matches: [...matches.values()] };
}
