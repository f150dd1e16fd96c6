import * as v from 'valibot';
import { refuseLargeFile, refuseManyFiles, refusePast } from '../../../model/limits.js';
import type { Reading } from '../../../model/reading.js';
import type { ReadOptions } from '../../format.js';
import { openJson } from '../../syntax/json.js';
import { decode } from '../../syntax/text.js';
import { check } from '../../syntax/validate.js';
import type { ZipEntry } from '../../syntax/zip.js';
import { inspectHeaderIn } from './header-entry.js';
import { hasLongIds, readLog } from './log.js';
import { FIX, Header, LoggedSample } from './schema.js';
import { withTranscripts } from './transcripts.js';

/** The entries that summarise the samples, without their transcripts. */
function summariesIn(file: string, entries: ZipEntry[]): ZipEntry[] {
  const whole = entries.filter(({ path }) => path === 'summaries.json');
  const summaries = whole.length > 0 ? whole : entries.filter(({ path }) => path.startsWith('_journal/summaries/'));
  // They are all held at once, so together they count as one file.
  refuseManyFiles(file, summaries.length);
  refuseLargeFile(
    `${file}/${whole[0]?.path ?? '_journal/summaries'}`,
    summaries.reduce((bytes, { size }) => bytes + size, 0),
  );
  return summaries;
}

export async function read(
  { file, entries }: { file: string; entries: ZipEntry[] },
  { withTexts }: ReadOptions,
): Promise<Reading> {
  let samples = 0;
  const contentOf = async <Schema extends v.GenericSchema>(entry: ZipEntry | undefined, schema: Schema) => {
    const name = `${file}/${entry?.path}`;
    const bytes = (await entry?.read()) ?? Buffer.alloc(0);
    const { value, exactRecords } = openJson(name, decode(name, bytes));
    if (Array.isArray(value)) samples += value.length;
    refusePast('samples', file, samples);
    return check(schema, hasLongIds(value) ? exactRecords() : value, { file: name }, FIX);
  };
  const summaries = summariesIn(file, entries);
  const header = await contentOf(inspectHeaderIn(entries), Header);
  const batches: LoggedSample[][] = [];
  for (const entry of summaries) batches.push(await contentOf(entry, v.array(LoggedSample)));
  return readLog(file, header, withTexts ? await withTranscripts(batches.flat(), entries) : batches.flat());
}
