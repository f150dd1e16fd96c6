import { type Message, say } from './message.js';

/** The roles of a table's columns. Two name no column: `pass` lists passing words, and `rows` is the path to the rows. */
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
] as const;
export type ColumnRole = (typeof ROLES)[number];

export const COLUMN_ROLES = ROLES.filter((role) => role !== 'pass' && role !== 'rows');

/** These may have several columns, each of which keeps its name. */
export const REPEATED_ROLES: readonly ColumnRole[] = ['score', 'check', 'tag', 'pass'];

/** An empty list removes a role that a header gave. */
export type Columns = Partial<Record<ColumnRole, string[]>>;

/** A column that probably names the case. */
export const LIKELY_CASE =
  /^((question|case|task|test|example|sample|item|problem|instance|query|prompt|doc)[ _-]?)?id$/i;

export function pairingLost(file: string, column: string): Message {
  return say`The rows of ${file} repeat under ${column}, but have no \`case\`, so they cannot be paired by case. Add ${`case=${column}`} to \`columns\`.`;
}
