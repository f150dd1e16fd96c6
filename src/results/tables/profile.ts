// What a column is to the cases: it crosses them, names them or holds their results.
// The proposal of `columns` and the doubt about unread columns both go by this.

import { groupBy } from '../../model/collections.js';
import { type ColumnRole, crossesCases } from '../../model/columns.js';
import { isBlank, textOf } from './cell-values.js';
import { isResultName, type Meaning, MOST_WORDS, meaningOf, valuesAre, wordsOf } from './meanings.js';
import { headerKey } from './table.js';

/** A column of this run's table, with its values from both runs. */
export interface Profile {
  name: string;
  meaning?: Meaning;
  /** How many dots its path has. */
  depth: number;
  /** Its text in each row, for each run that has it. */
  texts: string[][];
  /** The filled values among the first rows of each run. */
  values: unknown[];
  distinct: string[];
  /** Most rows have it. */
  isFilled: boolean;
}

/** Enough to tell what a column holds. */
export const TELLING_ROWS = 2000;

/** `sides` has the column's value in each row of this run, and then of the base. */
export function profileOf(name: string, sides: unknown[][]): Profile {
  const texts = sides.map((side) => side.map(textOf));
  const distinct = new Set(texts.flatMap((side) => [...new Set(side)]).filter((text) => !isBlank(text)));
  const filled = sides.map((side, at) => side.filter((_, row) => distinct.has(texts[at]?.[row] ?? '')));
  const values = filled.flatMap((side) => side.slice(0, TELLING_ROWS));
  const rowsIn = (lists: unknown[][]) => lists.reduce((rows, { length }) => rows + length, 0);
  return {
    name,
    meaning: meaningOf(name, values),
    depth: name.split('.').length - 1,
    texts,
    values,
    distinct: [...distinct],
    isFilled: rowsIn(filled) >= rowsIn(sides) / 2,
  };
}

export function withMeaning(profiles: Profile[], ...wanted: Profile['meaning'][]): Profile[] {
  // By name, so that the order of the headers changes nothing.
  const rank = (profile: Profile) => wanted.indexOf(profile.meaning);
  return profiles
    .filter((profile) => rank(profile) >= 0)
    .sort((a, b) => rank(a) - rank(b) || a.depth - b.depth || (headerKey(a.name) < headerKey(b.name) ? -1 : 1));
}

const UUID = /[\da-f]{8}-[\da-f]{4}-|^[\da-f]{24,}$/i;

/** Each row's values in these columns, as one key. */
export function rowKeys(columns: Profile[]): string[] {
  return columns[0]?.texts[0]?.map((_, row) => columns.map(({ texts }) => texts[0]?.[row]).join('\0')) ?? [];
}

/** How many distinct combinations of values these columns have in this run. */
export const combinations = (...columns: Profile[]) => new Set(rowKeys(columns)).size;

/** Whether the same values would turn up in another run. With one run, only a random id for each row shows that they would not. */
function isShared({ texts: [head = [], base] }: Profile): boolean {
  if (!base) return !head.some((text) => UUID.test(text)) || new Set(head).size <= head.length / 2;
  const [now, before] = [new Set(head), new Set(base)];
  return [...now].filter((text) => text && before.has(text)).length >= Math.min(now.size, before.size) / 2;
}

/** The column that names the cases. */
export function caseAmong(profiles: Profile[]): Profile | undefined {
  const [input] = withMeaning(profiles, 'input').filter(isShared);
  // `task_id` says more than `id`, which may number the rows.
  const ids = withMeaning(profiles, 'case').sort(
    (a, b) => a.depth - b.depth || wordsOf(b.name).split(' ').length - wordsOf(a.name).split(' ').length,
  );
  const isUniqueText = (each: Profile) =>
    valuesAre(each.values, 'texts') && combinations(each) === each.texts[0]?.length;
  const others = profiles.filter((each) => !each.meaning && each.texts.length > 1 && isUniqueText(each));
  return [...ids, ...withMeaning(profiles, 'input'), ...others].find((each) => {
    const count = combinations(each);
    const tellsApart = count > 1 || each.texts[0]?.length === 1;
    // An id that spans several questions names a group.
    return each.isFilled && isShared(each) && tellsApart && (!input || combinations(each, input) === count);
  });
}

/** The roles that keep rows apart. */
const CELL_ROLES = ['arm', 'harness', 'eval'] as const;
const MOST_LEVELS = 50;

/** Repeats are numbered from 0 or 1, as `0, 1, 2` or `run1, run2`. */
function countsRepeats({ distinct }: Profile): boolean {
  const numbers = distinct.map((text) => Number(/^(?:run|trial|rep\w*?|r)?[ _#-]?(\d+)$/i.exec(text)?.[1]));
  return numbers.every((number) => number <= distinct.length);
}

/** A result or a timing also varies within a case, but not in the same way in every case. */
function isAlikeInEveryCase(byCase: string[][]): boolean {
  const mixes = groupBy(byCase, (texts) => texts.toSorted().join('\0'));
  return [...mixes.values()].some(({ length }) => length >= 0.9 * byCase.length);
}

function crosses(profile: Profile, cases: string[]): boolean {
  const { meaning, distinct, values, texts } = profile;
  if (distinct.length < 2 || distinct.length > MOST_LEVELS || distinct.some((text) => UUID.test(text))) return false;
  const rows = groupBy(cases.keys(), (row) => cases[row] ?? '');
  const byCase = [...rows.values()].map((own) => own.map((row) => texts[0]?.[row] ?? ''));
  if (byCase.length < 2 || !crossesCases(byCase)) return false;
  if (meaning === 'harness' || meaning === 'arm' || meaning === 'eval' || meaning === 'setting') return true;
  if (countsRepeats(profile)) return false;
  return !valuesAre(values, 'numbers') || (byCase.length > 4 && isAlikeInEveryCase(byCase));
}

/**
 * The columns under each of whose values the cases are run, each with a role if one that suits is still free.
 * `cases` has each row's case. Of columns that go together, as a model and its provider do, only one is given.
 */
export function crossingsAmong(profiles: Profile[], cases: string[], taken: ColumnRole[]) {
  const found: { profile: Profile; role?: ColumnRole }[] = [];
  let within = cases;
  const candidates = withMeaning(profiles, 'harness', 'arm', 'eval', 'setting', 'tag', 'case', 'input', undefined);
  for (const profile of candidates) {
    if (!crosses(profile, within)) continue;
    const isFree = (role: ColumnRole) => !taken.includes(role) && found.every((other) => other.role !== role);
    const own = CELL_ROLES.filter((role) => role === profile.meaning);
    found.push({ profile, role: [...own, ...CELL_ROLES].find(isFree) });
    within = within.map((key, row) => `${key}\0${profile.texts[0]?.[row]}`);
  }
  return found;
}

/** The role that would read a column, if it may hold results. */
export function resultRoleOf({ name, meaning, values, distinct }: Profile): ColumnRole | undefined {
  if (values.length === 0) return undefined;
  if (meaning === 'error') return 'error';
  if (meaning === 'words') return distinct.length <= MOST_WORDS ? 'passed' : undefined;
  if (!isResultName(name, meaning) || !valuesAre(values, 'numbers')) return undefined;
  // A check passes when it is true, which a harm does not.
  return valuesAre(values, 'verdicts') && meaning !== 'harm' && meaning !== 'score' ? 'check' : 'score';
}
