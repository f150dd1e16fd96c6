// How an entry of `rules`, `protect` or `quarantine` picks cases, by `eval`, `case` and `where`.

import { listOf, type Message } from '../model/message.js';
import { fold, isTagNamed, matches, type Tag } from '../model/names.js';
import type { Case, CaseTally } from '../model/run.js';
import { addedIn, type PolicyLayer } from './policy.js';
import type { CaseChoice } from './structures.js';

export function hasTag(tags: readonly Tag[], name: string, values: string | string[]): boolean {
  return tags.some((tag) => isTagNamed(tag, name) && [values].flat().some((value) => fold(value) === fold(tag[1])));
}

/** The eval `a.eval.ts › billing › refund` also answers to `billing › refund` and to `refund`. */
function evalNames({ evalName }: Case): string[] {
  return evalName.split(' › ').map((_, index, steps) => steps.slice(index).join(' › '));
}

/** An eval that names no cases is itself the case. */
function caseNames(ofCase: Case): string[] {
  const { key, label, name = key } = ofCase;
  return key === '' ? evalNames(ofCase) : [label, name, key];
}

export function isChosen(choice: CaseChoice, { case: ofCase }: Pick<CaseTally, 'case'>): boolean {
  const fits = (pattern: string | undefined, namesOf: typeof caseNames) =>
    pattern === undefined || namesOf(ofCase).some((name) => matches(pattern, name));
  return (
    fits(choice.eval, evalNames) &&
    fits(choice.case, caseNames) &&
    Object.entries(choice.where ?? {}).every(([tag, values]) => hasTag(ofCase.tags ?? [], tag, values))
  );
}

/** By its name and tags on either side, so that a rename does not lift the protection. */
export function isUnderProtect(layers: PolicyLayer[], { head, base }: { head?: CaseTally; base?: CaseTally }): boolean {
  return addedIn(layers, ({ protect }) => protect).some(({ value }) =>
    [head, base].some((side) => side && isChosen(value, side)),
  );
}

/** Undefined for a choice of every case. */
export function choiceText({ eval: id, case: pattern, where = {} }: CaseChoice): Message | undefined {
  const parts = [...Object.entries({ eval: id, case: pattern }), ...Object.entries(where)].flatMap(([name, values]) =>
    values === undefined ? [] : [`${name}: ${[values].flat().join(' or ')}`],
  );
  return parts.length > 0 ? listOf(parts) : undefined;
}
