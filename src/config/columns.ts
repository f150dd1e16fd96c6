import * as v from 'valibot';
import { groupBy, mapValues } from '../model/collections.js';
import { REPEATED_ROLES, ROLES } from '../model/columns.js';
import { fold } from '../model/names.js';
import { NAME } from './values.js';

/** A column's name may hold a comma, so a comma separates only where `role=` follows. */
const SEPARATOR = /\r?\n|,(?=\s*\w+\s*=)/;

/** A role with no `=` gets null, which the schema refuses. */
function pairsIn(text: string): [string, string | null][] {
  return text
    .split(SEPARATOR)
    .map((pair) => pair.trim().replace(/,$/, ''))
    .filter(Boolean)
    .map((pair) => [
      fold(pair.split('=', 1)[0] ?? ''),
      pair.includes('=') ? pair.slice(pair.indexOf('=') + 1).trim() : null,
    ]);
}

const ColumnNames = v.pipe(
  v.union([v.array(v.string()), v.string(), v.null()]),
  v.transform((names) => [names ?? []].flat().filter(Boolean)),
);

const ByRole = v.pipe(
  v.strictObject(Object.fromEntries(ROLES.map((role) => [role, v.optional(ColumnNames)]))),
  v.check((columns) => ROLES.every((role) => REPEATED_ROLES.includes(role) || (columns[role]?.length ?? 0) < 2)),
);

const FromText = v.pipe(
  v.string(),
  v.transform((text): unknown =>
    Object.fromEntries(
      mapValues(
        groupBy(pairsIn(text), ([role]) => role),
        (pairs) => pairs.map(([, name]) => name),
      ),
    ),
  ),
  ByRole,
);

export const COLUMNS = {
  schema: v.union([FromText, ByRole]),
  expects: `\`role=column\` pairs, such as \`case=id,score=judge\`. The roles are ${ROLES.join(', ')}; only ${REPEATED_ROLES.join(', ')} may repeat`,
  fromText: NAME.fromText,
  repeatable: true,
};
