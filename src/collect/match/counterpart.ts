import { changedParts } from '../../model/provenance.js';
import type { Cell, Eval } from '../../model/run.js';

/** The same cell in another run of its eval. One whose name follows its content is found by its slot. */
export function counterpartOf(identity: string, cell: Cell, ours: Eval, theirs: Eval | undefined): Cell | undefined {
  const same = theirs?.cells.get(identity);
  if (same || !theirs || cell.slot === undefined) return same;
  return [...theirs.cells].find(
    ([otherIdentity, { harness, slot }]) =>
      harness === cell.harness && slot === cell.slot && !ours.cells.has(otherIdentity),
  )?.[1];
}

/** The fingerprint parts in which two runs of a cell differ. */
export function changedBetween(cell: Cell, other: Cell): string[] {
  const changed = new Set<string>();
  let sameCases = cell.cases.size === other.cases.size;
  for (const [caseKey, tally] of cell.cases) {
    const theirs = other.cases.get(caseKey);
    sameCases &&= theirs !== undefined;
    for (const part of changedParts(tally.case.fingerprint, theirs?.case.fingerprint)) changed.add(part);
  }
  // A cell's own fingerprint covers its list of cases, and adding one changes none of the others.
  for (const part of sameCases ? changedParts(cell.fingerprint, other.fingerprint) : []) changed.add(part);
  return [...changed];
}
