import type { Cell, Fingerprint } from './run.js';

/** The parts in which two fingerprints differ. Nothing is known of a missing one. */
export function changedParts(first?: Fingerprint, second?: Fingerprint): string[] {
  if (!first || !second) return [];
  const parts = new Set([...Object.keys(first.parts), ...Object.keys(second.parts)]);
  const changed = [...parts].filter((part) => first.parts[part] !== second.parts[part]);
  const hashDiffers = first.hash !== undefined && second.hash !== undefined && first.hash !== second.hash;
  if (changed.length === 0) return hashDiffers ? ['fingerprint'] : [];
  // `context` holds an agent CLI's runtime files, which differ between any two runs.
  return changed.filter((part) => part !== 'context');
}

/** Tools abbreviate commits to different lengths. */
export function isSameCommit(first: string, second: string): boolean {
  const [a, b] = [first.toLowerCase(), second.toLowerCase()];
  return a.startsWith(b) || b.startsWith(a);
}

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
