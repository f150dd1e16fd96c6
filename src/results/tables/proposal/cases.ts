// Which columns name the case, and the cell that ran it.

import type { Columns } from '../../../model/columns.js';
import { holds, wordsOf } from './meanings.js';
import { type Profile, thatMean } from './profile.js';

const UUID = /[\da-f]{8}-[\da-f]{4}-|^[\da-f]{24,}$/i;

/** How many different rows these columns make, in this run. */
function combinations(...columns: Profile[]): number {
  return new Set(columns[0]?.texts[0]?.map((_, row) => columns.map(({ texts }) => texts[0]?.[row]).join('\0'))).size;
}

/** Whether the same values would turn up in another run. With one run, only a random id shows that they would not. */
function isShared({ texts: [head = [], base] }: Profile): boolean {
  if (!base) return !head.some((text) => UUID.test(text));
  const [now, before] = [new Set(head), new Set(base)];
  return [...now].filter((text) => text && before.has(text)).length >= Math.min(now.size, before.size) / 2;
}

function caseAmong(profiles: Profile[]): Profile | undefined {
  const [input] = thatMean(profiles, 'input').filter(isShared);
  // `task_id` says more than `id`, which may number the rows.
  const ids = thatMean(profiles, 'case').sort(
    (a, b) => a.depth - b.depth || wordsOf(b.name).split(' ').length - wordsOf(a.name).split(' ').length,
  );
  const others = profiles.filter(
    (each) =>
      !each.meaning &&
      each.texts.length > 1 &&
      holds(each.values, 'texts') &&
      combinations(each) === each.texts[0]?.length,
  );
  return [...ids, ...thatMean(profiles, 'input'), ...others].find((each) => {
    const count = combinations(each);
    const tellsApart = count > 1 || each.texts[0]?.length === 1;
    // An id that spans several questions names a group.
    return each.isFilled && isShared(each) && tellsApart && (!input || combinations(each, input) === count);
  });
}

export function caseColumns(profiles: Profile[]): Columns {
  const ofCase = caseAmong(profiles);
  const first = (found: Profile[]) => found.slice(0, 1).map(({ name }) => name);
  // A model that differs from case to case was chosen by the agent, and is no cell.
  const runsTheCases = (each: Profile) =>
    each.isFilled && (combinations(each) === 1 || !ofCase || combinations(each, ofCase) > combinations(ofCase));
  const tags = thatMean(profiles, 'tag').filter(
    ({ distinct, values }) => distinct.length > 1 && distinct.length <= values.length / 2,
  );
  return {
    case: first(ofCase ? [ofCase] : []),
    arm: first(thatMean(profiles, 'arm').filter(runsTheCases)),
    harness: first(thatMean(profiles, 'harness').filter((each) => each.depth === 0 && runsTheCases(each))),
    tag: first(tags),
  };
}
