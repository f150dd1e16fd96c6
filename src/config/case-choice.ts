// The cases that a rule, or an entry of `protect`, picks by `case` and `where`.

import { listOf, type Message } from '../model/message.js';
import { fold, matches } from '../model/names.js';
import type { CaseTally } from '../model/run.js';
import { isTagNamed, type Tag } from '../model/tags.js';
import type { CaseChoice } from './structures.js';

export function hasTag(tags: readonly Tag[], name: string, values: string | string[]): boolean {
  return tags.some((tag) => isTagNamed(tag, name) && [values].flat().some((value) => fold(value) === fold(tag[1])));
}

/** An eval that names no cases is its own one case. */
export function isChosen({ where = {}, case: pattern }: CaseChoice, { case: ofCase }: CaseTally): boolean {
  const { key, label, name = key, evalName, tags = [] } = ofCase;
  const names = key === '' ? [evalName, evalName.split(' › ').at(-1) ?? ''] : [label, name];
  return (
    (pattern === undefined || names.some((each) => matches(pattern, each))) &&
    Object.entries(where).every(([tag, values]) => hasTag(tags, tag, values))
  );
}

/** Undefined for a choice of every case. */
export function choiceText({ where = {}, case: pattern }: CaseChoice): Message | undefined {
  const tags = Object.entries(where).map(([name, values]) => `${name}: ${[values].flat().join(' or ')}`);
  const parts = pattern === undefined ? tags : [`case: ${pattern}`, ...tags];
  return parts.length > 0 ? listOf(parts) : undefined;
}
