import { groupBy } from '../../model/collections.js';
import type { ColumnRole, Columns } from '../../model/columns.js';
import { namesOf } from '../values.js';
import { numberIn, outcomeIn, textOf } from './cell-values.js';
import { MOST_WORDS, wordsOf } from './meanings.js';
import type { Profile } from './profile.js';
import { caseAmong, combinations, crossingsAmong, profileOf, rowKeys, TELLING_ROWS, withMeaning } from './profile.js';
import { headerKey, type Table } from './table.js';

/** This run's table comes first. A name that two columns share is left out, since a line could not say which is meant. */
export function profilesOf(tables: Table[]): Profile[] {
  const unique = ({ names }: Table) =>
    new Set([...groupBy(names, headerKey)].flatMap(([key, same]) => (same.length === 1 ? [key] : [])));
  const keys = tables.map(unique);
  const names = tables[0]?.names.filter((name) => keys[0]?.has(headerKey(name))) ?? [];
  return names.map((name) => {
    const cells = tables.flatMap((table, at) => {
      const get = keys[at]?.has(headerKey(name)) ? table.column(name) : undefined;
      return get ? [table.rows.slice(0, TELLING_ROWS).map(get)] : [];
    });
    return profileOf(name, cells);
  });
}

const WHOLE_CASES = 100;

/** Every row of the first cases, since a table that is sorted by prompt has only one in its first rows. */
function firstCases(table: Table, ofCase: Profile): Table {
  const get = table.column(ofCase.name) ?? String;
  const most = Math.max(2, Math.floor((TELLING_ROWS * combinations(ofCase)) / table.rows.length));
  const kept = new Set([...new Set(ofCase.texts[0])].slice(0, Math.min(most, WHOLE_CASES)));
  return { ...table, rows: table.rows.filter((row) => kept.has(textOf(get(row)))) };
}

/** The columns that cross the cases, each under a role that the headers leave free. */
function crossingColumns(table: Table, profiles: Profile[], ofCase: Profile, byHeaders: Columns): Columns {
  const taken = (['arm', 'harness', 'eval'] satisfies ColumnRole[]).filter((role) => byHeaders[role]?.length);
  const keys = [ofCase.name, ...taken.flatMap((role) => byHeaders[role] ?? [])];
  const whole = profilesOf([firstCases(table, ofCase)]);
  const cases = rowKeys(whole.filter(({ name }) => keys.includes(name)));
  const others = whole.filter(({ name }) => !keys.includes(name) && profiles.some((each) => each.name === name));
  return Object.fromEntries(
    crossingsAmong(others, cases, taken).flatMap(({ profile, role }) => (role ? [[role, [profile.name]]] : [])),
  );
}

/** The columns that name the case, its cell and its tag. */
export function caseColumns(table: Table, profiles: Profile[], byHeaders: Columns = {}): Columns {
  const ofCase = caseAmong(profiles.filter(({ name }) => !byHeaders.eval?.includes(name)));
  const crossing = ofCase ? crossingColumns(table, profiles, ofCase, byHeaders) : {};
  const free = profiles.filter(({ name, isFilled }) => isFilled && !Object.values(crossing).flat().includes(name));
  const first = (found: Profile[]) => namesOf(found.slice(0, 1));
  // A column with one value for each case, such as a model that the agent chose, is not an arm or a harness.
  const namesTheRun = (each: Profile) => combinations(each) === 1 || !ofCase;
  const harnesses = withMeaning(free, 'harness').filter((each) => each.depth === 0 && namesTheRun(each));
  const tags = withMeaning(free, 'tag').filter(
    ({ distinct, values }) => distinct.length > 1 && distinct.length <= values.length / 2,
  );
  return {
    case: first(ofCase ? [ofCase] : []),
    arm: first(withMeaning(free, 'arm').filter(namesTheRun)),
    harness: first(harnesses),
    ...crossing,
    tag: first(tags),
  };
}

const isBinary = ({ values }: Profile) => values.every((value) => [0, 1].includes(numberIn(value, '.') ?? 0));

/** A `status` that never says "failed" may be the HTTP request's, and a `result` of "no" may be the model's answer. */
const isVerdict = ({ distinct }: Profile) =>
  distinct.some((text) => outcomeIn(text) === 'fail' && !/^no?$/i.test(text));

/** Scores that are tested. One that never moves is a setting, and deeper ones are usually the parts of these. */
function scoresAmong(profiles: Profile[]): Profile[] {
  const scores = withMeaning(profiles, 'score', 'scores').filter((each) => each.distinct.length > 1 || isBinary(each));
  const isOverall = ({ name }: Profile) => Number(/^(score|reward)$|\b(overall|final|total)\b/.test(wordsOf(name)));
  return scores.filter(({ depth }) => depth === scores[0]?.depth).sort((a, b) => isOverall(b) - isOverall(a));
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
  const rewards = scores.filter((each) => each.meaning === 'score' && isBinary(each));
  const depth = Math.min(...[...found, ...rewards].map((each) => each.depth));
  const verdicts = found.filter((each) => each.depth === depth);
  const lists = withMeaning(profiles, 'checks');
  const score = namesOf(scores);
  const [only] = verdicts.length === 1 ? verdicts : verdicts.filter(({ name }) => /^(passed|outcome)$/i.test(name));

  if (only?.distinct.every(outcomeIn))
    return { passed: [only.name], check: namesOf([...verdicts.filter((each) => each !== only), ...lists]), score };
  if (only) return { ...(ownWords([{ ...only, meaning: 'words' }]) ?? { passed: [only.name] }), score };
  const words = verdicts.length === 0 ? ownWords(profiles) : undefined;
  if (words) return { ...words, check: namesOf(lists), score };
  const checks = namesOf([...verdicts, ...lists]);
  if (checks.length > 1 && score.length > 0) return { passed: checks, score };
  // A score would decide in place of the checks.
  if (checks.length > 0) return { check: checks, score: [] };
  return score.length > 0 ? { score } : undefined;
}

/** A column such as `no_pii` is a check beside the result, and never the result itself. */
export function resultColumns(all: Profile[]): Columns | undefined {
  const profiles = all.filter(({ isFilled }) => isFilled);
  const main = mainResult(profiles);
  return main && { ...main, check: [...(main.check ?? []), ...namesOf(withMeaning(profiles, 'safeguard'))] };
}
