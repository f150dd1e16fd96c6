import type { Fingerprint } from './run.js';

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
