import { COLUMN_ROLES } from '../../model/columns.js';
import { MAX_FILE_BYTES, type ReadQuota } from '../../model/limits.js';
import { fold } from '../../model/names.js';
import type { Reading } from '../../model/reading.js';
import { readOpened, readResults } from '../read-results.js';
import { NotResults, type ReadOptions } from '../reader.js';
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

/** What is unpacked counts against the limits, in place of the file. */
async function readArchiveOnDisk({ name }: FoundFile, options: ReadOptions, quota: ReadQuota): Promise<Reading[]> {
  const { withZipOnDisk } = await import('./find/zip-on-disk.js');
  return withZipOnDisk(name, entryPicker(options.withTexts), (listed) => {
    const entries = listed.map((entry) => ({
      ...entry,
      read: () => {
        // Transcripts have a limit of their own, so that asking for them never gets a run refused.
        if (!isTranscriptEntry(entry.path)) quota.claimBytes(`${name}/${entry.path}`, entry.size);
        return entry.read();
      },
    }));
    return readOpened({ syntax: 'zip', file: name, entries }, options);
  });
}

/** Undefined for a file in a folder or glob that holds no results. A broken results file always throws. */
export async function readFile(
  file: FoundFile,
  options: ReadOptions,
  quota: ReadQuota,
): Promise<Reading[] | undefined> {
  const bytes = file.isArchiveOnDisk ? undefined : await file.read();
  const start = bytes?.toString('utf8', 0, 1024) ?? '';
  const own = { ...options, named: file.named, beside: file.beside };
  try {
    return await (bytes ? readResults(file.name, bytes, own) : readArchiveOnDisk(file, own, quota));
  } catch (error) {
    if (error instanceof NotResults && !file.named) return undefined;
    if (error instanceof SyntaxFault && bytes && !isPresumedResults(file) && !startsLikeResults(file, start, options))
      return undefined;
    throw error;
  }
}
