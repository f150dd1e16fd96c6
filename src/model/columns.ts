import { type Message, say } from './message.js';

/** What a table's column can be. `rows` is the path to the rows inside a JSON document. */
export const ROLES = [
  'eval',
  'case',
  'arm',
  'harness',
  'outcome',
  'passed',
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
  'rows',
] as const;
export type ColumnRole = (typeof ROLES)[number];

/** These may have several columns, each of which keeps its name. */
export const REPEATED_ROLES: readonly ColumnRole[] = ['score', 'check', 'tag'];

export type Columns = Partial<Record<ColumnRole, string[]>>;

/** A column that probably names the case. */
export const LIKELY_CASE =
  /^((question|case|task|test|example|sample|item|problem|instance|query|prompt|doc)[ _-]?)?id$/i;

export function pairingLost(file: string, column: string): Message {
  return say`The rows of ${file} repeat under ${column}, but have no \`case\`, so they cannot be paired by case. Add ${`case=${column}`} to \`columns\`.`;
}
