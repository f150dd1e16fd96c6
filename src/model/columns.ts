/** The roles of a table's columns. `pass` lists passing words, `rows` is the path to the rows, and `ignore` leaves a column out. */
export const ROLES = [
  'eval',
  'case',
  'arm',
  'harness',
  'outcome',
  'passed',
  'pass',
  'score',
  'check',
  'tag',
  'cost',
  'tokens',
  'ms',
  'seconds',
  'tools',
  'message',
  'error',
  'input',
  'output',
  'rows',
  'ignore',
] as const;
export type ColumnRole = (typeof ROLES)[number];

export const COLUMN_ROLES = ROLES.filter((role) => role !== 'pass' && role !== 'rows' && role !== 'ignore');

/** These may have several columns, each of which keeps its name. */
export const REPEATED_ROLES: readonly ColumnRole[] = ['passed', 'score', 'check', 'tag', 'pass', 'ignore'];

/** An empty list removes a role that a header gave. */
export type Columns = Partial<Record<ColumnRole, string[]>>;

/** With nothing but `ignore`, a file is read as it would be without `columns`. */
export function givesRoles(columns: Columns | undefined): columns is Columns {
  return ROLES.some((role) => role !== 'ignore' && columns?.[role]);
}

/** What no role reads of one row, by column. */
export interface UnreadRow {
  cell: string;
  case: string;
  values: Map<string, unknown>;
}

/** A sample of one file's rows. */
export interface UnreadRows {
  rows: UnreadRow[];
}

/**
 * Whether the cases were run under each of a column's values, given its value in each row of each case.
 * An answer or a timestamp also differs between repeats, but is not the same few in every case.
 */
export function crossesCases(byCase: string[][]): boolean {
  const repeated = byCase.filter(({ length }) => length > 1);
  const counts = repeated.map((texts) => new Set(texts.filter(Boolean)).size).filter((count) => count > 1);
  const usual = counts.reduce((sum, count) => sum + count, 0) / counts.length;
  const values = new Set(repeated.flat().filter(Boolean));
  return counts.length >= Math.max(0.8 * repeated.length, 0.25 * byCase.length) && values.size < 2 * usual;
}
