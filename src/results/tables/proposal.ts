// The refusal of a table that needs `columns`, with a line to paste if the columns can be guessed.

import { cellsOf } from '../../model/cells.js';
import { type Columns, ROLES } from '../../model/columns.js';
import { countOf, InputError, joined, listOf, type Message, say, shorten, verbatim } from '../../model/message.js';
import type { Reading } from '../../model/reading.js';
import { NeedsColumns, type TableSource } from '../reader.js';
import { isObject } from '../syntax/validate.js';
import { readTable, withoutTotals } from './attempts.js';
import { openCsv } from './from-csv.js';
import { isRecordList, isRowList, itemsOf, listsIn, TOP, tableOfJson } from './from-json.js';
import { caseColumns, profilesOf, resultColumns } from './guess-columns.js';
import { mappingOf, usedColumns } from './mapping.js';
import { MOST_WORDS, valuesAre } from './meanings.js';
import { type Profile, resultRoleOf, withMeaning } from './profile.js';
import { columnsFound, type Table } from './table.js';

/** A list within a row that holds attempts, and not checks or messages. */
const NESTED_ROWS = /(^|[._])(runs|trials|attempts|repeats|rollouts|samples|iterations|cases|tests)$/i;

/** An object with this many objects in it is taken as rows keyed by name, and not as one record. */
const FEWEST_BY_NAME = 4;

function tableAt(source: TableSource, path: string | undefined): Table {
  return source.syntax === 'csv'
    ? withoutTotals(openCsv(source.file, source.text, () => false).whole())
    : tableOfJson(source, path);
}

const holdsRows = (value: unknown) => isRowList(value) || (isObject(value) && itemsOf(value).length >= FEWEST_BY_NAME);

/** The paths at which a file's rows probably are, likeliest first. Undefined stands for the file's own records. */
export function likelyPaths(source: TableSource): (string | undefined)[] {
  if (source.syntax === 'csv') return [undefined];
  const { value } = source;
  const inside = isRecordList(source) ? [] : holdsRows(value) ? [TOP] : listsIn(value, holdsRows);
  const tables = (inside.length > 0 ? inside : [undefined])
    .slice(0, 4)
    .map((path) => ({ path, rows: tableAt(source, path).rows }));
  // A much shorter list is a summary of the longest.
  const long = tables.filter(({ rows }) => rows.length >= (tables[0]?.rows.length ?? 0) / 2);
  return long.flatMap(({ path, rows: [first], rows }) => {
    const nested = listsIn(first).filter(
      (list) =>
        NESTED_ROWS.test(list) ||
        (/(^|_)results$/i.test(list) && isObject(first) && itemsOf(first[list]).length > rows.length),
    );
    return [...(path === TOP ? [] : nested.slice(0, 1).map((list) => (path ? `${path}.${list}` : list))), path];
  });
}

const MOST_CANDIDATES = 6;

/** Each of these roles goes to the first column that means it. */
const OTHER_ROLES = ['cost', 'tokens', 'tools', 'ms', 'seconds', 'message', 'error', 'input', 'output'] as const;

function proposedColumns(table: Table, profiles: Profile[]): Columns | undefined {
  const results = resultColumns(profiles);
  if (!results) return undefined;
  const byHeaders = mappingOf(table, {});
  const cases = caseColumns(table, profiles, byHeaders);
  const others = OTHER_ROLES.map((role) => {
    // Among several checks, one's reason or error would be taken for all.
    const [found, rival] = withMeaning(profiles, role).filter(
      ({ name, values }) => values.length > 0 && !usedColumns(cases).includes(name),
    );
    const isPlain = found && found.depth !== rival?.depth && !byHeaders[role]?.length;
    return [role, isPlain ? [found.name] : []] as const;
  });
  const rows = table.path ? [table.path] : [];
  const proposed: Columns = { rows, ...cases, ...Object.fromEntries(others), ...results };
  const kept: Columns = Object.fromEntries(Object.entries(proposed).filter(([, names]) => names.length > 0));
  // Switch off a role that a header implies but its values do not fit.
  const added = mappingOf(table, kept);
  return {
    ...kept,
    ...(!kept.score && added.score?.length && !kept.passed && { score: [] }),
    ...(!kept.passed && (added.outcome?.length || added.passed?.length) && { passed: [] }),
  };
}

function lineOf(columns: Columns): string {
  const roles = ['rows' as const, ...ROLES.filter((role) => role !== 'rows')];
  return roles
    .flatMap((role) => (columns[role]?.length === 0 ? [''] : (columns[role] ?? [])).map((name) => `${role}=${name}`))
    .join();
}

/** As "150 cases, 128 pass". */
function summaryOf(reading: Reading): Message {
  const { main } = reading.scoring;
  const attempts = cellsOf(reading).flatMap((cell) => cell.attempts);
  const cases = new Set(attempts.map((attempt) => attempt.case.id)).size;
  const count = (wanted: string) => attempts.filter(({ outcome }) => outcome === wanted).length;
  const scores = attempts.flatMap((attempt) => attempt.scores ?? []).filter(({ name }) => name === main);
  const mean = scores.reduce((sum, { value }) => sum + value, 0) / scores.length;
  const size =
    cases === attempts.length
      ? countOf(cases, 'case')
      : say`${countOf(attempts.length, 'attempt')} at ${countOf(cases, 'case')}`;
  const result =
    main === undefined ? say`${count('pass')} pass` : say`with a mean ${main} of ${Number(mean.toPrecision(3))}`;
  return say`${size}, ${result}${count('error') > 0 ? say`, ${countOf(count('error'), 'error')}` : say``}`;
}

/** What the columns would read of each table, or why one of them would be refused. */
function dryRun(tables: Table[], columns: Columns): Message | InputError {
  try {
    const [head = say``, base] = tables.map((table) =>
      summaryOf(readTable(table, mappingOf(table, columns), { columns })),
    );
    return base ? say`${head} (the base: ${base})` : head;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Columns whose direction, or whose place in the base, is not plain enough to propose them. */
function leftOut(table: Table, profiles: Profile[], columns: Columns): Message {
  const used = usedColumns(mappingOf(table, columns));
  const names = profiles
    .filter((each) => resultRoleOf(each) && each.distinct.length > 1)
    .flatMap(({ name }) => (used.some((other) => `${name}.`.startsWith(`${other}.`)) ? [] : [name]));
  return names.length > 0
    ? say` It leaves out ${listOf(names)}: add any that is a result, as a \`score\` or a \`check\`.`
    : say``;
}

/** Columns that could be the result, each with a few of its values. */
function candidatesAmong(profiles: Profile[]): Message {
  const couldBe = ({ values, distinct }: Profile) =>
    valuesAre(values, 'numbers') ||
    (valuesAre(values, 'texts') && distinct.length > 0 && distinct.length <= Math.min(MOST_WORDS, values.length / 2));
  const briefly = (text: string) => shorten(text, 30);
  const candidates = [
    ...withMeaning(profiles, 'verdict', 'words', 'status', 'score', 'safeguard', 'harm'),
    ...profiles.filter(({ meaning }) => !meaning),
  ]
    .filter(couldBe)
    .sort((a, b) => Number(b.distinct.length > 1) - Number(a.distinct.length > 1))
    .slice(0, MOST_CANDIDATES)
    .map(({ name, distinct }) => say`${name} (${listOf(distinct.map(briefly), 3)})`);
  return candidates.length > 0 ? say` It could be ${joined(candidates, '; ')}.` : say``;
}

function noProposal(table: Table, profiles: Profile[]): Message {
  const [ofCase] = caseColumns(table, profiles).case ?? [];
  const known = lineOf({ ...(table.path && { rows: [table.path] }), ...(ofCase && { case: [ofCase] }) });
  const start = known ? say` Add it to this line: ${verbatim(known)}` : say``;
  return say`No column is plainly the result.${candidatesAmong(profiles)} Name it in \`columns\` (or \`--columns\`): \`passed=COLUMN\` for a verdict, with \`pass=WORD\` if it has words of its own, or \`score=COLUMN\`.${start}`;
}

/** `base` is the other run's file, where there is one. */
export function needsColumns(source: TableSource, base?: TableSource): NeedsColumns {
  const layouts = likelyPaths(source).map((path) => {
    const table = tableAt(source, path);
    const tables = [table, ...(base ? [tableAt(base, path)] : []).filter(({ rows }) => rows.length > 0)];
    return { table, tables, profiles: profilesOf(tables) };
  });
  const refusal = (table: Table, fix: Message, line?: string) =>
    new NeedsColumns(
      say`${table.file} is in no format that liftgate knows, but it can be read as a table. ${columnsFound(table)} ${fix}`,
      source,
      line,
    );

  for (const { table, tables, profiles } of layouts) {
    // The line must work on both files. Where they share no result, trying it says which one the base lacks.
    const shared = profiles.filter(({ texts }) => texts.length === tables.length);
    const columns = proposedColumns(table, shared) ?? proposedColumns(table, profiles);
    if (!columns) continue;
    const [line, reads] = [lineOf(columns), dryRun(tables, columns)];
    if (reads instanceof InputError) {
      const fault = say`The likely line stops at a fault. ${reads.explanation}`;
      return refusal(table, say`${fault} Then try it as \`columns\`: ${verbatim(line)}`);
    }
    const fix = say`If that is right, set it as \`columns\` (or \`--columns\`): ${verbatim(line)}`;
    return refusal(table, say`This line reads ${reads}.${leftOut(table, profiles, columns)} ${fix}`, line);
  }
  const { table = tableAt(source, undefined), profiles = [] } = layouts[0] ?? {};
  return refusal(table, noProposal(table, profiles));
}
