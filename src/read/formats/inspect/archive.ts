import { Allowance } from '../../../model/limits.js';
import { parseJson } from '../../syntax/json.js';
import { refuseDeepJson } from '../../syntax/nesting.js';
import { decode } from '../../syntax/text.js';
import type { ZipEntry } from '../../syntax/zip.js';

/** The second is all that an unfinished run has. */
const HEADERS = ['header.json', '_journal/start.json'];

export function headerIn(entries: ZipEntry[]): ZipEntry | undefined {
  return HEADERS.flatMap((name) => entries.filter(({ path }) => path === name))[0];
}

/** The entries that summarise the samples, without their transcripts. */
export function summariesIn(file: string, entries: ZipEntry[]): ZipEntry[] {
  const whole = entries.filter(({ path }) => path === 'summaries.json');
  const summaries = whole.length > 0 ? whole : entries.filter(({ path }) => path.startsWith('_journal/summaries/'));
  const allowance = new Allowance();
  for (const { path, size } of summaries) allowance.claim(`${file}/${path}`, size);
  return summaries;
}

export async function jsonOf(name: string, entry: ZipEntry): Promise<unknown> {
  const bytes = await entry.read();
  refuseDeepJson(name, bytes);
  return parseJson(name, decode(name, bytes));
}
