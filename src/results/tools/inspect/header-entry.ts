import type { ZipEntry } from '../../syntax/zip.js';

/** The second is all that an unfinished run has. */
const HEADERS = ['header.json', '_journal/start.json'];

const MOST_TRANSCRIPTS = 10_000;

export const isTranscript = (path: string) => path.startsWith('samples/');

/** Picks the entries of a log that are read. The rest are transcripts, which only `withTexts` wants. */
export function entryPicker(withTexts = false): (path: string) => boolean {
  let room = withTexts ? MOST_TRANSCRIPTS : 0;
  return (path) =>
    HEADERS.includes(path) ||
    path === 'summaries.json' ||
    path.startsWith('_journal/summaries/') ||
    (isTranscript(path) && room-- > 0);
}

/** An archive that has one is an Inspect log. */
export function inspectHeaderIn(entries: ZipEntry[]): ZipEntry | undefined {
  return HEADERS.flatMap((name) => entries.filter(({ path }) => path === name))[0];
}
