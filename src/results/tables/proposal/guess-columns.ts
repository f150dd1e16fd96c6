import { groupBy } from '../../../model/collections.js';
import type { Columns } from '../../../model/columns.js';
import { isBlank, numberIn, outcomeIn, textOf } from '../cell-values.js';
import { headerKey, type Table } from '../table.js';
import { type Meaning, meaningOf, valuesAre, wordsOf } from './meanings.js';

/** A column of this run's table, with its values from both runs. */
export interface Profile {
  name: string;
  meaning?: Meaning;
  /** How many dots its path has. */
  depth: number;
  /** Its text in each row, for each table that has it. */
  texts: string[][];
  /** The filled values of all tables. */
  values: unknown[];
  distinct: string[];
  /** Most rows have it. */
  isFilled: boolean;
}

/** Enough rows to classify a column. The proposed line is then tried on all of them. */
const SAMPLED_ROWS = 2000;

/** This run's table comes first. A name that two columns share is left out, since a line could not say which is meant. */
export function profilesOf(tables: Table[]): Profile[] {
  const unique = ({ names }: Table) =>
    new Set([...groupBy(names, headerKey)].flatMap(([key, same]) => (same.length === 1 ? [key] : [])));
  const keys = tables.map(unique);
  const names = tables[0]?.names.filter((name) => keys[0]?.has(headerKey(name))) ?? [];
  return names.map((name) => {
    const cells = tables.flatMap((table, at) => {
      const get = keys[at]?.has(headerKey(name)) ? table.column(name) : undefined;
      return get ? [table.rows.slice(0, SAMPLED_ROWS).map(get)] : [];
    });
    const values = cells.flat().filter((value) => !isBlank(value));
    const texts = cells.map((side) => side.map(textOf));
    return {
      name,
      meaning: meaningOf(name, values),
      depth: name.split('.').length - 1,
      texts,
      values,
      distinct: [...new Set(values.map(textOf))],
      isFilled: values.length >= cells.flat().length / 2,
    };
  });
}

export function withMeaning(profiles: Profile[], ...wanted: Profile['meaning'][]): Profile[] {
  // By name, so that the order of the headers changes nothing.
  const rank = (profile: Profile) => wanted.indexOf(profile.meaning);
  return profiles
    .filter((profile) => rank(profile) >= 0)
    .sort((a, b) => rank(a) - rank(b) || a.depth - b.depth || (headerKey(a.name) < headerKey(b.name) ? -1 : 1));
}

const UUID = /[\da-f]{8}-[\da-f]{4}-|^[\da-f]{24,}$/i;

/** How many distinct combinations of values these columns have in this run. */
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
  const [input] = withMeaning(profiles, 'input').filter(isShared);
  // `task_id` says more than `id`, which may number the rows.
  const ids = withMeaning(profiles, 'case').sort(
    (a, b) => a.depth - b.depth || wordsOf(b.name).split(' ').length - wordsOf(a.name).split(' ').length,
  );
  const others = profiles.filter(
    (each) =>
      !each.meaning &&
      each.texts.length > 1 &&
      valuesAre(each.values, 'texts') &&
      combinations(each) === each.texts[0]?.length,
  );
  return [...ids, ...withMeaning(profiles, 'input'), ...others].find((each) => {
    const count = combinations(each);
    const tellsApart = count > 1 || each.texts[0]?.length === 1;
    // An id that spans several questions names a group.
    return each.isFilled && isShared(each) && tellsApart && (!input || combinations(each, input) === count);
  });
}

/** The columns that name the case, its cell and its tag. */
export function caseColumns(profiles: Profile[]): Columns {
  const ofCase = caseAmong(profiles);
  const first = (found: Profile[]) => found.slice(0, 1).map(({ name }) => name);
  // A column with one value for each case, such as a model that the agent chose, is not an arm or a harness.
  const runsTheCases = (each: Profile) =>
    each.isFilled && (combinations(each) === 1 || !ofCase || combinations(each, ofCase) > combinations(ofCase));
  const tags = withMeaning(profiles, 'tag').filter(
    ({ distinct, values }) => distinct.length > 1 && distinct.length <= values.length / 2,
  );
  return {
    case: first(ofCase ? [ofCase] : []),
    arm: first(withMeaning(profiles, 'arm').filter(runsTheCases)),
    harness: first(withMeaning(profiles, 'harness').filter((each) => each.depth === 0 && runsTheCases(each))),
    tag: first(tags),
  };
}

const MOST_SCORES = 6;
/** A column with more words than this holds no verdicts. */
const MOST_WORDS = 8;

const namesOf = (profiles: Profile[]) => profiles.map(({ name }) => name);

const isBinary = ({ values }: Profile) => values.every((value) => [0, 1].includes(numberIn(value, '.') ?? 0));

/** A `status` that never says "failed" may be the HTTP request's, and a `result` of "no" may be the model's answer. */
const isVerdict = ({ distinct }: Profile) =>
  distinct.some((text) => outcomeIn(text) === 'fail' && !/^no?$/i.test(text));

/** Scores that are tested. One that never moves is a setting, and deeper ones are usually the parts of these. */
function scoresAmong(profiles: Profile[]): Profile[] {
  const scores = withMeaning(profiles, 'score', 'scores').filter((each) => each.distinct.length > 1 || isBinary(each));
  const isOverall = ({ name }: Profile) => Number(/^(score|reward)$|\b(overall|final|total)\b/.test(wordsOf(name)));
  return scores
    .filter(({ depth }) => depth === scores[0]?.depth)
    .sort((a, b) => isOverall(b) - isOverall(a))
    .slice(0, MOST_SCORES);
}

/** A team's own verdicts, where one of the words plainly passes and another plainly does not. */
function ownWords(profiles: Profile[]): Columns | undefined {
  const fails = (word: string) => /\b(not|no|partial\w*|incorrect|wrong|fail\w*|unresolved)\b/.test(wordsOf(word));
  const passes = (word: string) =>
    /\b(correct|pass(ed)?|success|resolved|solved)\b/.test(wordsOf(word)) && !fails(word);
  const [found, rival] = withMeaning(profiles, 'words').filter(
    ({ distinct }) => distinct.length <= MOST_WORDS && distinct.filter(passes).length === 1 && distinct.some(fails),
  );
  return found && !rival ? { passed: [found.name], pass: found.distinct.filter(passes) } : undefined;
}

/** One verdict decides, and several are checks that must all pass. Undefined if no column is plainly the result. */
function mainResult(profiles: Profile[]): Columns | undefined {
  const scores = scoresAmong(profiles);
  const plain = withMeaning(profiles, 'verdict');
  const found = plain.length > 0 ? plain : withMeaning(profiles, 'status').filter(isVerdict);
  // A field nested deeper than a verdict, or than a reward of 0 or 1, is only a detail of that.
  const depth = Math.min(
    ...[...found, ...scores.filter((each) => each.meaning === 'score' && isBinary(each))].map((each) => each.depth),
  );
  const verdicts = found.filter((each) => each.depth === depth);
  const lists = withMeaning(profiles, 'checks');
  const score = namesOf(scores);
  const [only] = verdicts.length === 1 ? verdicts : verdicts.filter(({ name }) => /^(passed|outcome)$/i.test(name));

  if (only?.distinct.every(outcomeIn))
    return { passed: [only.name], check: namesOf([...verdicts.filter((each) => each !== only), ...lists]), score };
  if (only) return { ...(ownWords([{ ...only, meaning: 'words' }]) ?? { passed: [only.name] }), score };
  const words = verdicts.length === 0 ? ownWords(profiles) : undefined;
  if (words) return { ...words, check: namesOf(lists), score };
  // A score would decide in place of the checks.
  if (verdicts.length + lists.length > 0) return { check: namesOf([...verdicts, ...lists]), score: [] };
  return score.length > 0 ? { score } : undefined;
}

/** A column such as `no_pii` is a check beside the result, and never the result itself. */
export function resultColumns(all: Profile[]): Columns | undefined {
  const profiles = all.filter(({ isFilled }) => isFilled);
  const main = mainResult(profiles);
  return main && { ...main, check: [...(main.check ?? []), ...namesOf(withMeaning(profiles, 'safeguard'))] };
}
