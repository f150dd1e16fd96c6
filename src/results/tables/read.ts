import { givesRoles } from '../../model/columns.js';
import { InputError, say } from '../../model/message.js';
import type { Reading } from '../../model/reading.js';
import { NotResults, type ReadOptions, type TableSource } from '../reader.js';
import type { Source } from '../syntax/source.js';
import { readTable } from './attempts.js';
import { holdsMostly, outcomeIn } from './cell-values.js';
import { openCsv } from './from-csv.js';
import { isRecordList, tableOfJson } from './from-json.js';
import { isRows } from './is-rows.js';
import { knownExport, type Mapping, mappingOf, mappingOfHeaders, usedColumns, verdictColumns } from './mapping.js';
import { likelyPaths, needsColumns } from './proposal.js';
import { readRows } from './rows.js';
import { headerKey, type Table } from './table.js';

/** promptfoo heads each column of outputs with its provider. */
const PROMPTFOO_COLUMN = /^\[[^\]]+\] ./;

/** In a folder, a column called `score` or `passed` is not enough: a summary has those too. */
function isPlainlyResults(table: Table, mapping: Mapping): boolean {
  const [verdict] = [...(mapping.outcome ?? []), ...(mapping.passed ?? [])];
  if (mapping.case?.length) return true;
  const get = verdict === undefined ? undefined : table.column(verdict);
  const isCount = table.names.some((name) => /^(failed|total)$/.test(headerKey(name)));
  return get !== undefined && !isCount && table.rows.some((row) => outcomeIn(get(row)));
}

/** Throws unless a table holds results. A column that `columns` names and the table lacks is reported later, by name. */
function refuseUnlessResults(source: TableSource, table: Table, { columns = {}, named }: ReadOptions): void {
  const mapping = mappingOf(table, columns);
  const isMapped = verdictColumns(columns).length > 0;
  const hasVerdict = verdictColumns(mapping).some((name) => table.column(name));
  if (hasVerdict ? named || isMapped || isPlainlyResults(table, mapping) : named && isMapped) return;
  throw named ? needsColumns(source) : new NotResults(say`${table.file} is no table of results.`);
}

function readMapped(table: Table, options: ReadOptions): Reading[] {
  return [readTable(table, mappingOf(table, options.columns ?? {}), options)];
}

function readCsv(source: Extract<Source, { syntax: 'csv' }>, options: ReadOptions): Reading[] {
  const { file, text } = source;
  const { columns = {} } = options;
  const namesVerdict = (names: string[]) => {
    const keys = new Set(names.map(headerKey));
    return verdictColumns(mappingOfHeaders(names, columns, () => true)).some((name) => keys.has(headerKey(name)));
  };
  const { preview, whole } = openCsv(file, text, namesVerdict);
  if (preview.names.some((name) => PROMPTFOO_COLUMN.test(name)) && !options.columns) {
    throw new NotResults(
      say`${file} is promptfoo's CSV, which leaves out errors and repeats. Have it write JSON: \`promptfoo eval --output results.json\`.`,
    );
  }
  if (preview.names.length < 2 && !namesVerdict(preview.names)) return [];
  refuseUnlessResults(source, preview, options);
  return readMapped(whole(), options);
}

function readJson(document: Extract<Source, { syntax: 'json' }>, options: ReadOptions): Reading[] {
  const { columns, named } = options;
  const table = tableOfJson(document, columns?.rows?.[0]);
  if (columns?.rows && table.rows.length === 0 && named) {
    throw new InputError(say`${table.file} has no rows at ${columns.rows.join()}. Correct \`rows\` in \`columns\`.`);
  }
  const isList = isRecordList(document) || table.path !== undefined || table.rows[0] !== document.value;
  if (!givesRoles(columns)) {
    // Rows would have been recognised by now, so without `columns` only a known export is read.
    const known =
      isList && table.path === undefined && knownExport(table.names, (name) => holdsMostly(table, name, 'numbers'));
    if (known) return readMapped(table, options);
    if ((isList || likelyPaths(document).some(Boolean)) && named && table.names.length > 0)
      throw needsColumns(document);
    return [];
  }
  const isUsed = [...usedColumns(columns), ...(columns.rows ?? [])].some(
    (name) => name === table.path || table.column(name),
  );
  if (!isUsed && isRows(document, options) && table.column('case')) return [readRows(document, options)];
  if (!isList && !named) return [];
  refuseUnlessResults(document, table, options);
  return readMapped(table, options);
}

/** Empty for a file that is not a table. */
export function read(source: TableSource, options: ReadOptions): Reading[] {
  return source.syntax === 'csv' ? readCsv(source, options) : readJson(source, options);
}
