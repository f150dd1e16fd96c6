// How an entry of `rules`, `protect` or `quarantine` picks cases, by `case` and `where`.

import { listOf, type Message } from '../model/message.js';
import { fold, isTagNamed, matches, type Tag } from '../model/names.js';
import type { Case, CaseTally } from '../model/run.js';
import { addedIn, type PolicyLayer } from './policy.js';
import type { CaseChoice } from './structures.js';

export function hasTag(tags: readonly Tag[], name: string, values: string | string[]): boolean {
  return tags.some((tag) => isTagNamed(tag, name) && [values].flat().some((value) => fold(value) === fold(tag[1])));
}

/**
 * The names that a `case` pattern is matched against. An eval that names no cases is itself the case,
 * so `a.eval.ts › billing › refund` also answers to `billing › refund` and to `refund`.
 */
export function caseNames({ key, label, name = key, evalName }: Case): string[] {
  if (key !== '') return [label, name, key];
  return evalName.split(' › ').map((_, index, steps) => steps.slice(index).join(' › '));
}

export function isChosen({ where = {}, case: pattern }: CaseChoice, { case: ofCase }: CaseTally): boolean {
  return (
    (pattern === undefined || caseNames(ofCase).some((name) => matches(pattern, name))) &&
    Object.entries(where).every(([tag, values]) => hasTag(ofCase.tags ?? [], tag, values))
  );
}

/** By its name and tags on either side, so that a rename does not lift the protection. */
export function isUnderProtect(layers: PolicyLayer[], { head, base }: { head?: CaseTally; base?: CaseTally }): boolean {
  return addedIn(layers, ({ protect }) => protect).some(({ value }) =>
    [head, base].some((side) => side && isChosen(value, side)),
  );
}

/** Undefined for a choice of every case. */
export function choiceText({ where = {}, case: pattern }: CaseChoice): Message | undefined {
  const tags = Object.entries(where).map(([name, values]) => `${name}: ${[values].flat().join(' or ')}`);
  const parts = pattern === undefined ? tags : [`case: ${pattern}`, ...tags];
  return parts.length > 0 ? listOf(parts) : undefined;
}
