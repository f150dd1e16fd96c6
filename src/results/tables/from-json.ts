import { refusePast } from '../../model/limits.js';
import { say } from '../../model/message.js';
import { isInexact, type JsonDocument, recordsOf } from '../syntax/json.js';
import { has, isObject } from '../syntax/validate.js';
import { spellingFinder, type Table, valueAtPath } from './table.js';

const DEEPEST_PATH = 3;
/** Column names are gathered from this many rows. */
const SAMPLED_ROWS = 200;
const MOST_NAMES = 500;
/** The path of a document that is itself an object of rows by name. */
export const TOP = '.';

/** JSON Lines or a top-level array, as opposed to one object. */
export function isRecordList({ isLines, value }: JsonDocument): boolean {
  return isLines || Array.isArray(value);
}

/** A list of this name is the rows, and those beside it are something else. */
const ROWS_NAME = /^(results|rows|cases|tests|samples|records|items|data|examples)$/i;

/** The rows of an object that maps names, such as the cases', to lists of rows that are alike. Empty for any other value. */
function rowsByName(value: unknown): unknown[] {
  const entries = isObject(value) ? Object.entries(value) : [];
  const lists = entries.flatMap(([key, list]) => (Array.isArray(list) && !ROWS_NAME.test(key) ? [{ key, list }] : []));
  if (lists.length < entries.length) return [];
  const fields = lists.flatMap(({ list: [first] }) =>
    first === undefined ? [] : [isObject(first) ? Object.keys(first) : []],
  );
  const shared = fields[0]?.filter((field) => fields.every((others) => others.includes(field))) ?? [];
  if (fields.length < 2 || fields.some(({ length }) => shared.length <= length / 2)) return [];
  return lists.flatMap(({ key, list }) => list.map((row) => (isObject(row) ? { key, ...row } : row)));
}

const isListsByName = (value: unknown) => rowsByName(value).length > 0;

export const isRowList = (value: unknown) => (Array.isArray(value) ? isObject(value[0]) : isListsByName(value));

/** Every value inside an object, with its dotted path. */
function pathsIn(holder: unknown, prefix = '', depth = DEEPEST_PATH): { path: string; value: unknown }[] {
  const entries = isObject(holder) && depth > 0 ? Object.entries(holder).slice(0, MOST_NAMES) : [];
  return entries.flatMap(([key, value]) => {
    const path = prefix + key;
    return [{ path, value }, ...pathsIn(value, `${path}.`, depth - 1)];
  });
}

/** The paths to a value's lists of objects, the longest first. */
export function listsIn(holder: unknown, isList = isRowList): string[] {
  return pathsIn(holder)
    .filter(({ value }) => isList(value))
    .sort((a, b) => itemsOf(b.value).length - itemsOf(a.value).length)
    .map(({ path }) => path);
}

/** A list's items, or the values of an object that holds objects or lists by name, each with that name as its `key`. */
export function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  const entries = isObject(value) ? Object.entries(value) : [];
  const items = entries.flatMap(([key, item]) => (isObject(item) ? [{ key, ...item }] : []));
  return items.length === entries.length ? items : rowsByName(value);
}

/** Copies the parent's fields into a nested row. One that the row has too is prefixed, as in `tasks.id`. */
function inheriting(row: unknown, parent: unknown, parentName: string, listPath: string): unknown {
  if (!isObject(row) || !isObject(parent)) return row;
  const inherited = Object.entries(parent)
    .filter(([name]) => name !== listPath)
    .map(([name, value]) => [Object.hasOwn(row, name) ? `${parentName}.${name}` : name, value]);
  return { ...Object.fromEntries(inherited), ...row };
}

/** The rows at a path, which may go through lists. `name` is given for a holder that is itself an item of one. */
function rowsAt(holder: unknown, path: string, name?: string): unknown[] {
  const steps = path.split('.');
  for (let length = steps.length; length > 0; length--) {
    const [list, rest] = [steps.slice(0, length).join('.'), steps.slice(length).join('.')];
    const items = itemsOf(path === TOP ? holder : valueAtPath(holder, list));
    if (items.length === 0) continue;
    const rows = name === undefined ? items : items.map((item) => inheriting(item, holder, name, list));
    return rest ? rows.flatMap((row) => rowsAt(row, rest, list)) : rows;
  }
  return [];
}

function rowsIn(document: JsonDocument, records: unknown[], wanted?: string): { rows: unknown[]; path?: string } {
  const isListed = isRecordList(document);
  const [first] = records;
  if (isListed && (wanted === undefined || !records.some((record) => rowsAt(record, wanted).length > 0)))
    return { rows: records };
  // pandas' `split` layout, which MLflow's older tables have.
  if (has(first, 'columns', 'data') && Array.isArray(first.columns) && Array.isArray(first.data)) {
    const names = first.columns.map(String);
    refusePast('rows', document.file, first.data.length);
    const named = (row: unknown) => names.map((name, index) => [name, Array.isArray(row) ? row[index] : null]);
    return { rows: first.data.map((row) => Object.fromEntries(named(row))) };
  }
  const longest = () => (isListsByName(first) ? TOP : listsIn(first)[0]);
  const path = wanted ?? (/\.(jsonl|ndjson)$/i.test(document.file) ? undefined : longest());
  if (path === undefined) return { rows: records };
  // pydantic-evals keeps the cases that crashed apart.
  const lists = path === 'cases' ? [path, 'failures'] : [path];
  const parent = isListed ? 'parent' : undefined;
  return { path, rows: records.flatMap((record) => lists.flatMap((list) => rowsAt(record, list, parent))) };
}

export function tableOfJson(document: JsonDocument, rowsPath: string | undefined): Table {
  const { file } = document;
  const rounded = rowsIn(document, recordsOf(document), rowsPath);
  refusePast('rows', file, rounded.rows.length);
  const hasLongIds = rounded.rows.some((row) => isObject(row) && Object.values(row).some(isInexact));
  const { rows, path } = hasLongIds ? rowsIn(document, document.exactRecords(), rowsPath) : rounded;
  const paths = rows.slice(0, SAMPLED_ROWS).flatMap((row) => pathsIn(row).map((field) => field.path));
  const names = [...new Set(paths)].slice(0, MOST_NAMES);
  const spelling = spellingFinder(file, names);
  return {
    file,
    names,
    spelling,
    rows,
    path,
    rowLabel: (index) => say`${file}, row ${index + 1}${path ? say` of ${path}` : say``}`,
    column(name) {
      const spelled = spelling(name) ?? name;
      // A row may leave out a value that it does not have.
      return rows.some((row) => valueAtPath(row, spelled) !== undefined)
        ? (row) => valueAtPath(row, spelled) ?? null
        : undefined;
    },
  };
}
