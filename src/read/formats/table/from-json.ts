import { refusePast } from '../../../model/limits.js';
import { say } from '../../../model/message.js';
import { isInexact, type JsonDocument, recordsOf } from '../../syntax/json.js';
import { has, isObject } from '../../validate/schema.js';
import { spellingFinder, type Table, valueAtPath } from './table.js';

const DEEPEST_PATH = 3;
/** Column names are gathered from this many rows. */
const SAMPLED_ROWS = 200;
const MOST_NAMES = 500;

function isRowList(value: unknown): value is unknown[] {
  return Array.isArray(value) && isObject(value[0]);
}

function pathsIn(value: unknown, isLeaf: (value: unknown) => boolean, depth = DEEPEST_PATH): [string, unknown][] {
  return Object.entries(isObject(value) ? value : {})
    .slice(0, MOST_NAMES)
    .flatMap(([key, inner]): [string, unknown][] => [
      ...(isLeaf(inner) ? [[key, inner] satisfies [string, unknown]] : []),
      ...(depth > 1
        ? pathsIn(inner, isLeaf, depth - 1).map(([path, leaf]): [string, unknown] => [`${key}.${path}`, leaf])
        : []),
    ]);
}

/** The longest list of objects. */
function likelyPath(value: unknown): string | undefined {
  const lengthOf = ([, list]: [string, unknown]) => (Array.isArray(list) ? list.length : 0);
  return pathsIn(value, isRowList).sort((a, b) => lengthOf(b) - lengthOf(a))[0]?.[0];
}

function rowsIn(
  document: JsonDocument,
  records: unknown[],
  wanted: string | undefined,
): { rows: unknown[]; path?: string } {
  const isListed = document.isLines || Array.isArray(document.value);
  const [first] = records;
  if (isListed && (wanted === undefined || valueAtPath(first, wanted) === undefined)) return { rows: records };
  // pandas' `split` layout, which MLflow's older tables have.
  if (has(first, 'columns', 'data') && Array.isArray(first.columns) && Array.isArray(first.data)) {
    const names = first.columns.map(String);
    refusePast('rows', document.file, first.data.length);
    return {
      rows: first.data.map((row) =>
        Object.fromEntries(names.map((name, index) => [name, Array.isArray(row) ? row[index] : null])),
      ),
    };
  }
  const path = wanted ?? (/\.(jsonl|ndjson)$/i.test(document.file) ? undefined : likelyPath(first));
  if (path === undefined) return { rows: records };
  const listAt = (record: unknown, at: string) => [valueAtPath(record, at)].filter(Array.isArray).flat();
  // pydantic-evals keeps the cases that crashed apart.
  return {
    path,
    rows: records.flatMap((record) => [
      ...listAt(record, path),
      ...(path === 'cases' ? listAt(record, 'failures') : []),
    ]),
  };
}

export function tableOfJson(document: JsonDocument, rowsPath: string | undefined): Table {
  const { file } = document;
  const rounded = rowsIn(document, recordsOf(document), rowsPath);
  refusePast('rows', file, rounded.rows.length);
  const hasLongIds = rounded.rows.some((row) => isObject(row) && Object.values(row).some(isInexact));
  const { rows, path } = hasLongIds ? rowsIn(document, document.exactRecords(), rowsPath) : rounded;
  const names = [
    ...new Set(rows.slice(0, SAMPLED_ROWS).flatMap((row) => pathsIn(row, () => true).map(([name]) => name))),
  ].slice(0, MOST_NAMES);
  const spelling = spellingFinder(file, names);
  return {
    file,
    names,
    spelling,
    rows,
    path,
    placeOf: (index) => say`${file}, row ${index + 1}${path ? say` of ${path}` : say``}`,
    column(name) {
      const spelled = spelling(name) ?? name;
      // A row may leave out a value that it does not have.
      return rows.some((row) => valueAtPath(row, spelled) !== undefined)
        ? (row) => valueAtPath(row, spelled) ?? null
        : undefined;
    },
  };
}
