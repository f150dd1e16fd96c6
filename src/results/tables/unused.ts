import { groupBy } from '../../model/collections.js';
import { listOf, type Message, say } from '../../model/message.js';
import { fold } from '../../model/names.js';
import { areMostly, isBlank } from './cell-values.js';
import { meaningOf } from './proposal/meanings.js';
import { headerKey, type Table } from './table.js';

const SAMPLED_ROWS = 200;

/** Names the numeric, yes-or-no and error columns that no role uses, since a result may be among them. */
export function unusedColumns(table: Table, used: string[]): Message[] {
  const keys = new Set(used.map(headerKey));
  const isUsed = (name: string) =>
    name.split('.').some((_, at, steps) => keys.has(headerKey(steps.slice(0, at + 1).join('.'))));
  const named = [...groupBy(table.names, (name) => name)].flatMap(([name, same]) => (same.length === 1 ? [name] : []));
  const unused = named.filter((name) => {
    const get = isUsed(name) ? undefined : table.column(name);
    const values = get
      ? table.rows
          .map(get)
          .filter((value) => !isBlank(value))
          .slice(0, SAMPLED_ROWS)
      : [];
    const meaning = values.length > 0 ? meaningOf(name, values) : 'given';
    if (meaning === 'given' || meaning === 'counter' || meaning === 'case') return false;
    return meaning === 'error' || meaning === 'checks' || meaning === 'scores' || areMostly(values, 'numbers');
  });
  if (unused.length === 0) return [];
  const names = listOf(
    unused.toSorted((a, b) => (fold(a) < fold(b) ? -1 : 1)),
    8,
  );
  return [
    say`Nothing reads ${names}. To use a column, give it a role such as \`score\`, \`check\` or \`error\` in \`columns\`.`,
  ];
}
