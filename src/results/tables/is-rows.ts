import { fold } from '../../model/names.js';
import type { ReadOptions } from '../reader.js';
import { firstRecord, type JsonDocument } from '../syntax/json.js';
import { isObject, withLowerCaseKeys } from '../syntax/validate.js';

/** Every tool has an `input` and an `output`, so only these say anything of a file's format. */
const DISTINCTIVE_FIELDS = new Set(
  'eval case arm harness outcome passed score scores tags tools ms tokens cost checks message grading'.split(' '),
);

export const ROW_FIELDS = new Set([...DISTINCTIVE_FIELDS, 'input', 'output']);

/** In a list, any verdict field makes a row, so that a shard with a bad value is refused and not skipped. */
function looksLikeRow(value: unknown, listed: boolean): boolean {
  if (!isObject(value) || value.kind === 'liftgate-report') return false;
  const row = withLowerCaseKeys(value);
  if ('outcome' in row || typeof row.passed === 'boolean' || typeof row.score === 'number') return true;
  if ((listed || 'case' in row) && ('passed' in row || 'score' in row)) return true;
  return 'arm' in row || ('case' in row && ('eval' in row || 'scores' in row));
}

/** A lone object that sums up results, which it lists or which are in other files of its folder. */
function isSummary({ file, value }: JsonDocument, { named }: ReadOptions): boolean {
  if (!isObject(value)) return false;
  const fields = Object.keys(value)
    .map(fold)
    .filter((key) => DISTINCTIVE_FIELDS.has(key));
  const listsRows = Object.values(value).some((list) => Array.isArray(list) && looksLikeRow(list[0], true));
  if (listsRows && !fields.includes('case') && !fields.includes('arm')) return true;
  return !named && /\.json$/i.test(file) && fields.join() === 'score';
}

export function isRows(document: JsonDocument, options: ReadOptions): boolean {
  const { file, value, isLines, eachRecord } = document;
  if (!isLines && !Array.isArray(value))
    return looksLikeRow(value, /\.(jsonl|ndjson)$/i.test(file)) && !isSummary(document, options);
  const first = firstRecord(value);
  if (first === undefined || looksLikeRow(first, true)) return true;
  // A malformed first row must not get a whole shard taken for some other file.
  let found = false;
  eachRecord((record) => {
    found ||= looksLikeRow(record, true);
  });
  return found;
}

/** A flat row with a verdict is a row, whatever other tool's field it happens to carry. */
export function isPlainlyRows(document: JsonDocument, options: ReadOptions): boolean {
  const first = firstRecord(document.value);
  if (!isObject(first) || !['outcome', 'passed', 'score'].some((field) => field in first)) return false;
  const isFlat = Object.entries(first).every(
    ([key, value]) => DISTINCTIVE_FIELDS.has(key) || typeof value !== 'object' || value === null,
  );
  return isFlat && isRows(document, options);
}
