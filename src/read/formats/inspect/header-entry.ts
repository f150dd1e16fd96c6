import type { ZipEntry } from '../../syntax/zip.js';

/** The second is all that an unfinished run has. */
const HEADERS = ['header.json', '_journal/start.json'];

/** The rest of a log is transcripts. */
export function isHeaderOrSummary(path: string): boolean {
  return HEADERS.includes(path) || path === 'summaries.json' || path.startsWith('_journal/summaries/');
}

/** An archive that has one is an Inspect log. */
export function inspectHeaderIn(entries: ZipEntry[]): ZipEntry | undefined {
  return HEADERS.flatMap((name) => entries.filter(({ path }) => path === name))[0];
}
