import type { ZipEntry } from '../../syntax/zip.js';

/** The second is all that an unfinished run has. */
const HEADERS = ['header.json', '_journal/start.json'];

/** An archive that has one is an Inspect log. */
export function inspectHeaderIn(entries: ZipEntry[]): ZipEntry | undefined {
  return HEADERS.flatMap((name) => entries.filter(({ path }) => path === name))[0];
}
