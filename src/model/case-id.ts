import { hash } from 'node:crypto';
import type { Case } from './run.js';

/** A digest, because a key can hold a case's whole input, and ids go into the JSON report. */
export function caseId(evalId: string, key: string): string {
  return hash('sha256', `${evalId}\0${key}`, 'base64url').slice(0, 12);
}

/** Names one cell's attempts at a case. `cell` is the identity that its eval keeps it under. */
export function placeOf(cell: string, { id }: Case): string {
  return `${id}\0${cell}`;
}
