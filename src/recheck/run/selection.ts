// How cases are named to a command.

import { groupsOf } from '../../model/collections.js';
import type { Case } from '../../model/run.js';

/** Linux allows 128 KB in one argument or variable. */
const MOST_BYTES = 100_000;

function pathOf({ selector, key, name = key, label }: Case): string[] {
  return selector?.path ?? [name || label];
}

/** What `LIFTGATE_CASES` lists. `arms` has the name of each case's arm. */
export function listOfCases(cases: Case[], arms?: Map<Case, string>) {
  const entryFor = (each: Case) => ({ eval: each.evalName, case: pathOf(each).join(' > ') });
  return groupsOf(cases, (each) => JSON.stringify(entryFor(each))).map((same) => ({
    ...entryFor(same[0]),
    arms: arms && [...new Set(same.flatMap((each) => arms.get(each) ?? []))],
  }));
}

/** Reads the same in JavaScript, in Python and, but for control characters, in `grep -E`. */
function escaped(text: string): string {
  return text
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function alternativesFor(ofCase: Case): string[] {
  // Vitest 4 joins titles with a space, and Vitest 5 with ` > `.
  const pattern = pathOf(ofCase).map(escaped).join('( | > )');
  // Readers normalise names to NFC, and the user's own files may be in NFD.
  return ofCase.selector ? [pattern] : [pattern, pattern.normalize('NFD')];
}

export function patternOf(cases: Case[]): string {
  const alternatives = [...new Set(cases.flatMap(alternativesFor))];
  return alternatives.length === 1 ? `^${alternatives[0]}$` : `^(${alternatives.join('|')})$`;
}

/** Splits cases between calls until each pattern fits. Undefined is a call that runs them all, where one name alone is too long. */
export function splitBetweenCalls(cases: Case[]): (Case[] | undefined)[] {
  if (Buffer.byteLength(patternOf(cases)) <= MOST_BYTES) return [cases];
  if (cases.length === 1) return [undefined];
  const half = Math.ceil(cases.length / 2);
  const batches = [...splitBetweenCalls(cases.slice(0, half)), ...splitBetweenCalls(cases.slice(half))];
  return batches.includes(undefined) ? [undefined] : batches;
}
