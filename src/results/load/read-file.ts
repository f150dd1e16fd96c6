import { COLUMN_ROLES } from '../../model/columns.js';
import { MAX_FILE_BYTES, type ReadQuota } from '../../model/limits.js';
import { fold } from '../../model/names.js';
import type { Reading } from '../../model/reading.js';
import { NotResults, type ReadOptions } from '../format.js';
import { readOpened, readResults } from '../read-results.js';
import { isTableName } from '../syntax/source.js';
import { SyntaxFault } from '../syntax/text.js';
import { entryPicker, FILE_LAYOUTS, isTranscriptEntry } from '../tools/index.js';
import type { FoundFile } from './find/found-file.js';

const RESULTS_NAME = /\.(json|jsonl|ndjson|xml|eval)$/i;
const MARKERS = FILE_LAYOUTS.flatMap(({ markers = [] }) => markers);
const RESULTS_START = new RegExp(String.raw`^\s*(<\?xml[^>]*>\s*)?<testsuite|^\s*[[{].*"(${MARKERS.join('|')})"`, 'is');

function isPresumedResults({ named, name }: FoundFile): boolean {
  return named || RESULTS_NAME.test(name);
}

/** A table in another encoding shows its header all the same, but for the zeros of UTF-16. */
function startsLikeResults({ name }: FoundFile, start: string, { columns = {} }: ReadOptions): boolean {
  if (!isTableName(name)) return RESULTS_START.test(start);
  const header = fold(start.replaceAll('\0', '')).split('\n', 1)[0] ?? '';
  return ['outcome', 'passed', 'score', ...COLUMN_ROLES.flatMap((role) => columns[role] ?? [])].some((column) =>
    header.includes(fold(column)),
  );
}

/** A video or an archive beside the results is no reason to refuse them for their size. */
export function isWorthReading(file: FoundFile): boolean {
  return isPresumedResults(file) || file.size <= MAX_FILE_BYTES;
}

/** What is unpacked counts against the limits, in place of the file. */
async function readArchiveOnDisk({ name }: FoundFile, options: ReadOptions, allowance: ReadQuota): Promise<Reading[]> {
  const { withZipOnDisk } = await import('./find/zip-on-disk.js');
  return withZipOnDisk(name, entryPicker(options.withTexts), (listed) => {
    const entries = listed.map((entry) => ({
      ...entry,
      read: () => {
        // Transcripts have a limit of their own, so that asking for them never gets a run refused.
        if (!isTranscriptEntry(entry.path)) allowance.claimBytes(`${name}/${entry.path}`, entry.size);
        return entry.read();
      },
    }));
    return readOpened({ syntax: 'zip', file: name, entries }, options);
  });
}

/** Undefined for a file that was swept up with the results but is something else. A broken one is never passed over. */
export async function readFile(
  file: FoundFile,
  options: ReadOptions,
  allowance: ReadQuota,
): Promise<Reading[] | undefined> {
  const bytes = file.isArchiveOnDisk ? undefined : await file.read();
  const start = bytes?.toString('utf8', 0, 1024) ?? '';
  const own = { ...options, named: file.named, beside: file.beside };
  try {
    return await (bytes ? readResults(file.name, bytes, own) : readArchiveOnDisk(file, own, allowance));
  } catch (error) {
    if (error instanceof NotResults && !file.named) return undefined;
    if (error instanceof SyntaxFault && bytes && !isPresumedResults(file) && !startsLikeResults(file, start, options))
      return undefined;
    throw error;
  }
}
