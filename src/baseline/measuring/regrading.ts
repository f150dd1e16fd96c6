// What was removed or altered in the grading of a case. Adding to it is free.

import { entryOf, groupBy } from '../../model/collections.js';
import type { Grading, KeptFact } from '../../model/grading.js';
import { type Message, say, trusted } from '../../model/message.js';
import { measureKey } from '../../model/names.js';
import { type EvalChange, evalChange } from '../../model/prepared.js';
import { whereTheyDiffer } from '../../report/text/difference.js';

export interface Regrading {
  what: Message;
  before: string;
  /** Absent where it was removed. */
  after?: string;
}

const keyOf = ({ aspect, measure }: KeptFact) => `${aspect} ${measure && measureKey(measure)}`;

function nameOf({ aspect, measure }: KeptFact): Message {
  // One judge usually serves every check.
  if (measure === undefined || aspect === 'judge') return trusted(aspect);
  return aspect === 'check' ? say`check ${measure}` : say`${trusted(aspect)} of ${measure}`;
}

function isKept(old: KeptFact, now: KeptFact[]): boolean {
  return now.some(({ digest, atMost }) =>
    atMost === undefined ? digest === old.digest : Number(old.value) <= atMost + 0.005,
  );
}

/** `isGone` says whether a measure has left the case altogether, which is told once and not for each of its settings. */
export function regradingsOf(base: Grading, head: Grading, isGone: (measure: string) => boolean): Regrading[] {
  const after = groupBy(head, keyOf);
  const stated = base.filter(({ atMost }) => atMost === undefined);
  return [...groupBy(stated, keyOf)].flatMap(([key, before]): Regrading[] => {
    const now = after.get(key) ?? [];
    const altered = before.filter((old) => !isKept(old, now));
    const [old] = altered;
    // Where attempts show only some of the values, one that is still there is enough.
    if (!old || (old.incidental && (now.length === 0 || altered.length < before.length))) return [];
    if (old.measure !== undefined && now.length === 0 && isGone(old.measure))
      return [{ what: say`check ${old.measure}`, before: '' }];
    const replacement = now.find((fact) => before.every(({ digest }) => digest !== fact.digest));
    return [{ what: nameOf(old), before: old.value, after: replacement?.value }];
  });
}

/** Gathers the cases' changes into one row for each thing that changed. */
export class RegradingRows {
  private readonly rows = new Map<string, { first: Regrading; ids: Set<string>; varies: Set<'before' | 'after'> }>();

  add(caseId: string, change: Regrading): void {
    const key = `${change.what.text} ${change.after === undefined}`;
    const row = entryOf(this.rows, key, () => ({
      first: change,
      ids: new Set<string>(),
      varies: new Set<'before' | 'after'>(),
    }));
    row.ids.add(caseId);
    for (const side of ['before', 'after'] as const) if (change[side] !== row.first[side]) row.varies.add(side);
  }

  /** The widest first. */
  changes(): EvalChange[] {
    const changes = [...this.rows.values()].map(({ first, ids, varies }) => {
      const [old, now] = whereTheyDiffer(first.before, first.after ?? '');
      const [before, after] = [
        old ? say`${old}` : say`checked`,
        first.after === undefined ? say`removed` : say`${now}`,
      ];
      const change = evalChange(first.what, before, after, ids.size);
      for (const side of varies) change.shown[side] = say`${change.shown[side]}, and others`;
      return change;
    });
    return changes.sort((a, b) => (b.cases ?? 0) - (a.cases ?? 0));
  }
}
