import { COLUMN_ROLES } from '../../model/columns.js';
import { MAX_FILE_BYTES, type ReadQuota } from '../../model/limits.js';
import { fold } from '../../model/names.js';
import { readResults } from '../read-results.js';
import { NotResults, type ReadOptions } from '../reader.js';
import { isTableName } from '../syntax/source.js';
import { SyntaxFault } from '../syntax/text.js';
import { FILE_LAYOUTS } from '../tools/index.js';
import type { FoundFile } from './find/found-file.js';

const RESULTS_NAME = /\.(json|jsonl|ndjson|xml|eval)$/i;
const MARKERS = FILE_LAYOUTS.flatMap(({ markers = [] }) => markers);
const RESULTS_START = new RegExp(String.raw`^\s*(<\?xml[^>]*>\s*)?<testsuite|^\s*[[{].*"(${MARKERS.join('|')})"`, 'is');

function isPresumedResults({ named, name }: FoundFile): boolean {
  return named || RESULTS_NAME.test(name);
}

/** Whether a file that failed to parse was meant as results. Dropping NULs makes the header of a UTF-16 table readable. */
function startsLikeResults({ name }: FoundFile, start: string, { columns = {} }: ReadOptions): boolean {
  if (!isTableName(name)) return RESULTS_START.test(start);
  const header = fold(start.replaceAll('\0', '')).split('\n', 1)[0] ?? '';
  return ['outcome', 'passed', 'score', ...COLUMN_ROLES.flatMap((role) => columns[role] ?? [])].some((column) =>
    header.includes(fold(column)),
  );
}

/** A large video or archive beside the results is skipped, so that it does not trip the size limit. */
export function isWorthReading(file: FoundFile): boolean {
  return isPresumedResults(file) || file.size <= MAX_FILE_BYTES;
}

/** Undefined for a file in a folder or glob that holds no results. A broken results file always throws. */
export async function readFile(file: FoundFile, options: ReadOptions, quota: ReadQuota) {
  const bytes = file.isArchiveOnDisk ? undefined : await file.read();
  const start = bytes?.toString('utf8', 0, 1024) ?? '';
  const own = { ...options, named: file.named };
  try {
    if (bytes) return await readResults(file.name, bytes, own);
    return await (await import('./zip-on-disk.js')).readArchiveOnDisk(file.name, own, quota);
  } catch (error) {
    if (error instanceof NotResults && !file.named) return undefined;
    if (error instanceof SyntaxFault && bytes && !isPresumedResults(file) && !startsLikeResults(file, start, options))
      return undefined;
    throw error;
  }
}
