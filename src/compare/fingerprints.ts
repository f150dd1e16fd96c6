import { changedParts } from '../model/provenance.js';
import type { Cell } from '../model/run.js';

/** The fingerprint parts in which two runs of a cell differ. */
export function changedBetween(cell: Cell, other: Cell): string[] {
  const changed = new Set<string>();
  for (const [key, tally] of cell.cases)
    for (const part of changedParts(tally.case.fingerprint, other.cases.get(key)?.case.fingerprint)) changed.add(part);
  const sameCases = cell.cases.size === other.cases.size && [...cell.cases.keys()].every((key) => other.cases.has(key));
  // A cell's own fingerprint covers its list of cases, so it would differ whenever a case is added or removed.
  for (const part of sameCases ? changedParts(cell.fingerprint, other.fingerprint) : []) changed.add(part);
  return [...changed];
}
