import { hash } from 'node:crypto';

/** A digest, because a key can hold a case's whole input, and ids go into the JSON report. */
export function caseId(evalId: string, key: string): string {
  return hash('sha256', `${evalId}\0${key}`, 'base64url').slice(0, 12);
}
