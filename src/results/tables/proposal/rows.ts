// Where a file's rows probably are.

import type { TableSource } from '../../format.js';
import { isObject } from '../../syntax/validate.js';
import { withoutTotals } from '../attempts.js';
import { openCsv } from '../from-csv.js';
import { itemsOf, listsIn, TOP, tableOfJson } from '../from-json.js';
import type { Table } from '../table.js';

/** A list within a row that holds attempts, and not checks or messages. */
const NESTED_ROWS = /(^|[._])(runs|trials|attempts|repeats|rollouts|samples|iterations|cases|tests)$/i;

/** The fewest entries of an object that make it rows by name, and not one record with parts. */
const FEWEST_BY_NAME = 4;

export function tableAt(source: TableSource, path: string | undefined): Table {
  return source.syntax === 'csv'
    ? withoutTotals(openCsv(source.file, source.text, () => false).whole())
    : tableOfJson(source, path);
}

const holdsRows = (value: unknown) =>
  Array.isArray(value) ? isObject(value[0]) : itemsOf(value).length >= FEWEST_BY_NAME;

/** The likeliest first. Undefined stands for the file's own records. */
export function likelyPaths(source: TableSource): (string | undefined)[] {
  if (source.syntax === 'csv') return [undefined];
  const { value } = source;
  const isListed = source.isLines || Array.isArray(value);
  const inside = isListed ? [] : holdsRows(value) ? [TOP] : listsIn(value, holdsRows);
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
