import { groupBy } from '../../../model/collections.js';
import { type ColumnRole, LIKELY_CASE, ROLES } from '../../../model/columns.js';
import { listOf, type Message, say } from '../../../model/message.js';
import { NeedsColumns } from '../../format.js';
import { holdsMostly, isBlank } from './cell-values.js';
import { NO_SCORE } from './exports.js';
import { headerKey, type Table } from './table.js';

const MOST_LISTED = 25;

const GUESSES: [ColumnRole, RegExp, ('numbers' | 'verdicts')?][] = [
  ['case', LIKELY_CASE],
  ['case', /(^|[_. ])(question|input|query|prompt|task|test|name|case|\w+_id)$/i],
  ['harness', /^(model|provider|agent|llm)([_ ]?(name|id))?$/i],
  ['arm', /^(variant|arm|config(uration)?|prompt[_ ]version)$/i],
  ['passed', /correct|pass|success|^ok$|result|status|outcome|verdict|resolved/i, 'verdicts'],
  ['tag', /(^|[_. ])(category|topic|type|difficulty|subject|domain|language|split|group|intent)$/i],
  ['cost', /cost|usd/i, 'numbers'],
  ['tokens', /^(total[_ ])?tokens$/i, 'numbers'],
  ['ms', /(^|[_ ])ms$|[a-z]Ms$/, 'numbers'],
  ['seconds', /[_ ](s|secs?|seconds)$|^(latency|duration)$/i, 'numbers'],
  ['message', /reason|explanation|rationale|feedback$/i],
  ['error', /^(error|exception)$/i],
];

/** A `columns` line that would read this table, if its guesses are right. */
function proposedColumns(table: Table): string | undefined {
  const hasValues = (name: string) => table.rows.some((row) => !isBlank(table.column(name)?.(row)));
  const sample = { ...table, rows: table.rows.slice(0, 50) };
  const namesakes = [...groupBy(table.names, headerKey).values()];
  const free = new Set(namesakes.flatMap(([name, rival]) => (name && rival === undefined ? [name] : [])));
  const pairs = new Map<string, ColumnRole>();
  for (const [role, pattern, kind] of GUESSES) {
    const name = [...free].find(
      (each) => pattern.test(each) && (!kind || (holdsMostly(sample, each, kind) && hasValues(each))),
    );
    if (name === undefined || [...pairs.values()].includes(role)) continue;
    pairs.set(name, role);
    free.delete(name);
  }
  const scores = [...free].filter(
    (name) =>
      !NO_SCORE.test(name.replace(/(?<=[a-z])[A-Z]/g, '_$&')) &&
      !/status/i.test(name) &&
      holdsMostly(sample, name, 'numbers') &&
      hasValues(name),
  );
  for (const name of scores.slice(0, 4)) pairs.set(name, 'score');
  if (![...pairs.values()].some((role) => role === 'passed' || role === 'score')) return undefined;
  const ordered = [...pairs]
    .sort(([, a], [, b]) => ROLES.indexOf(a) - ROLES.indexOf(b))
    .map(([name, role]) => `${role}=${name}`);
  const line = [...(table.path ? [`rows=${table.path}`] : []), ...ordered];
  // A longer line would be cut short when it is shown.
  while (line.join().length > 230) line.pop();
  return line.join();
}

export function columnsFound({ names }: Table): Message {
  return say`Its columns are ${listOf(names.filter(Boolean), MOST_LISTED)}.`;
}

/** For a table in which no column is known to hold a verdict or a score. */
export function needsColumns(table: Table): NeedsColumns {
  const proposal = proposedColumns(table);
  const fix = proposal
    ? say`Check this line, and set it as \`columns\` (or \`--columns\`): ${proposal}`
    : say`Say which holds the result in \`columns\`, as in \`case=id,passed=correct\` or \`case=id,score=judge\`.`;
  const message = say`${table.file} is in no format that liftgate knows, but it can be read as a table. ${columnsFound(table)} ${fix}`;
  return new NeedsColumns(message, proposal);
}
