// The refusal of a table that needs `columns`, with a line to paste where the values make one plain.

import { type Columns, ROLES } from '../../../model/columns.js';
import { InputError } from '../../../model/input-error.js';
import { countOf, joined, listOf, type Message, say, shorten, verbatim } from '../../../model/message.js';
import type { Reading } from '../../../model/reading.js';
import { NeedsColumns, type TableSource } from '../../format.js';
import { readTable } from '../attempts.js';
import { mappingOf } from '../mapping.js';
import { columnsFound, type Table } from '../table.js';
import { caseColumns } from './cases.js';
import { holds } from './meanings.js';
import { type Profile, profilesOf, thatMean } from './profile.js';
import { resultColumns } from './results.js';
import { likelyPaths, tableAt } from './rows.js';

const MOST_CANDIDATES = 6;

/** Each of these roles goes to the first column that means it. */
const OTHER_ROLES = ['cost', 'tokens', 'tools', 'ms', 'seconds', 'message', 'error', 'input', 'output'] as const;

function proposedColumns(table: Table, profiles: Profile[]): Columns | undefined {
  const results = resultColumns(profiles);
  if (!results) return undefined;
  const byHeaders = mappingOf(table, {});
  const cases = caseColumns(profiles.filter(({ name }) => !byHeaders.eval?.includes(name)));
  const others = OTHER_ROLES.map((role) => {
    // Among several checks, one's reason or error would be taken for all.
    const [found, rival] = thatMean(profiles, role).filter(
      ({ name, values }) => values.length > 0 && !cases.case?.includes(name),
    );
    const isPlain = found && found.depth !== rival?.depth && !byHeaders[role]?.length;
    return [role, isPlain ? [found.name] : []] as const;
  });
  const proposed: Columns = {
    rows: table.path ? [table.path] : [],
    ...cases,
    ...Object.fromEntries(others),
    ...results,
  };
  const kept: Columns = Object.fromEntries(Object.entries(proposed).filter(([, names]) => names.length > 0));
  // A header may give a result that the values do not bear out.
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
function summaryOf({ evals, scoring: { main } }: Reading): Message {
  const attempts = [...evals.values()].flatMap(({ cells }) => [...cells.values()].flatMap((cell) => cell.attempts));
  const cases = new Set(attempts.map((attempt) => attempt.case.id)).size;
  const count = (wanted: string) => attempts.filter(({ outcome }) => outcome === wanted).length;
  const values = attempts.flatMap(({ scores = [] }) =>
    scores.filter(({ name }) => name === main).map(({ value }) => value),
  );
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const size =
    cases === attempts.length
      ? countOf(cases, 'case')
      : say`${countOf(attempts.length, 'attempt')} at ${countOf(cases, 'case')}`;
  const result =
    main === undefined ? say`${count('pass')} pass` : say`with a mean ${main} of ${Number(mean.toPrecision(3))}`;
  return say`${size}, ${result}${count('error') > 0 ? say`, ${countOf(count('error'), 'error')}` : say``}`;
}

/** What the columns would read of each table, or why one of them would be refused. */
function trial(tables: Table[], columns: Columns): Message | InputError {
  try {
    const [head = say``, base] = tables.map((table) => summaryOf(readTable(table, mappingOf(table, columns))));
    return base ? say`${head} (the base: ${base})` : head;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Columns that could be the result, each with a few of its values. */
function candidatesAmong(profiles: Profile[]): Message {
  const couldBe = ({ values, distinct }: Profile) =>
    holds(values, 'numbers') ||
    (holds(values, 'texts') && distinct.length > 0 && distinct.length <= Math.min(8, values.length / 2));
  const candidates = [
    ...thatMean(profiles, 'verdict', 'words', 'status', 'score', 'safeguard', 'harm'),
    ...profiles.filter(({ meaning }) => !meaning),
  ]
    .filter(couldBe)
    .sort((a, b) => Number(b.distinct.length > 1) - Number(a.distinct.length > 1))
    .slice(0, MOST_CANDIDATES)
    .map(
      ({ name, distinct }) =>
        say`${name} (${listOf(
          distinct.map((text) => shorten(text, 30)),
          3,
        )})`,
    );
  return candidates.length > 0 ? say` It could be ${joined(candidates, '; ')}.` : say``;
}

function declined(table: Table, profiles: Profile[]): Message {
  const [ofCase] = caseColumns(profiles).case ?? [];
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
    const columns = proposedColumns(table, profiles);
    if (!columns) continue;
    const [line, reads] = [lineOf(columns), trial(tables, columns)];
    if (reads instanceof InputError)
      return refusal(
        table,
        say`The likely line stops at a fault. ${reads.explanation} Then try it as \`columns\`: ${verbatim(line)}`,
      );
    return refusal(
      table,
      say`This line reads ${reads}. If that is right, set it as \`columns\` (or \`--columns\`): ${verbatim(line)}`,
      line,
    );
  }
  const { table = tableAt(source, undefined), profiles = [] } = layouts[0] ?? {};
  return refusal(table, declined(table, profiles));
}
