// What was removed or altered in the grading of a case. An addition is not a change.

import { groupBy, groupsOf, type NonEmpty } from '../model/collections.js';
import type { KeptFact } from '../model/grading.js';
import { type Message, say, trusted } from '../model/message.js';
import { measureKey } from '../model/names.js';
import { type EvalChange, evalChange } from '../model/prepared.js';
import type { CaseTally } from '../model/run.js';
import { measureNames } from '../model/tally.js';
import { whereTheyDiffer } from '../report/text/subjects.js';

export interface Regrading {
  caseId: string;
  what: Message;
  before: string;
  /** Absent where it was removed. */
  after?: string;
}

/** Allows for a score that was rounded to two decimals. */
const ROUNDING = 0.005;

const keyOf = ({ aspect, measure }: KeptFact) => `${aspect} ${measure && measureKey(measure)}`;

function nameOf({ aspect, measure }: KeptFact): Message {
  // One judge usually serves every check.
  if (measure === undefined || aspect === 'judge') return trusted(aspect);
  return aspect === 'check' ? say`check ${measure}` : say`${trusted(aspect)} of ${measure}`;
}

function isUnchanged(old: KeptFact, now: KeptFact[]): boolean {
  return now.some(({ digest, atMost }) =>
    atMost === undefined ? digest === old.digest : Number(old.value) <= atMost + ROUNDING,
  );
}

export function regradingsOf(base: CaseTally, head: CaseTally): Regrading[] {
  if (!base.grading) return [];
  const caseId = head.case.id;
  const isGone = (measure: string) => !measureNames(head).map(measureKey).includes(measureKey(measure));
  const after = groupBy(head.grading ?? [], keyOf);
  const exact = base.grading.filter(({ atMost }) => atMost === undefined);
  return [...groupBy(exact, keyOf)].flatMap(([key, before]): Regrading[] => {
    const now = after.get(key) ?? [];
    const altered = before.filter((old) => !isUnchanged(old, now));
    const [old] = altered;
    // Only some attempts show an incidental fact, so it has changed only if other values replaced all of the old ones.
    if (!old || (old.incidental && (now.length === 0 || altered.length < before.length))) return [];
    // A removed measure is reported as one change, and not once for each of its settings.
    if (old.measure !== undefined && now.length === 0 && isGone(old.measure))
      return [{ caseId, what: say`check ${old.measure}`, before: '' }];
    const replacement = now.find((fact) => before.every(({ digest }) => digest !== fact.digest));
    return [{ caseId, what: nameOf(old), before: old.value, after: replacement?.value }];
  });
}

function rowOf(changes: NonEmpty<Regrading>): EvalChange {
  const [first] = changes;
  const [old, now] = whereTheyDiffer(first.before, first.after ?? '');
  const before = old ? say`${old}` : say`checked`;
  const after = first.after === undefined ? say`removed` : say`${now}`;
  const row = evalChange(first.what, before, after, new Set(changes.map(({ caseId }) => caseId)).size);
  for (const side of ['before', 'after'] as const) {
    if (changes.some((change) => change[side] !== first[side])) row.shown[side] = say`${row.shown[side]}, and others`;
  }
  return row;
}

/** One row for each thing that changed, starting with the one that affects the most cases. */
export function regradingRows(changes: Regrading[]): EvalChange[] {
  const alike = groupsOf(changes, ({ what, after }) => `${what.text} ${after === undefined}`);
  return alike.map(rowOf).sort((a, b) => (b.cases ?? 0) - (a.cases ?? 0));
}
