import * as v from 'valibot';
import { refuseLargeFile, refuseManyFiles, refusePast } from '../../../../model/limits.js';
import { InputError } from '../../../../model/message.js';
import type { Reading } from '../../../../model/reading.js';
import type { ReadOptions } from '../../../reader.js';
import { openJson } from '../../../syntax/json.js';
import type { ZipSource } from '../../../syntax/source.js';
import { decode } from '../../../syntax/text.js';
import { check } from '../../../syntax/validate.js';
import type { ZipEntry } from '../../../syntax/zip.js';
import { hasLongIds, readLog } from './log.js';
import { FIX, Header, LoggedSample, type SampleWithTexts } from './schema.js';

const MOST_BYTES = { entry: 2 * 1024 ** 2, log: 64 * 1024 ** 2 };

async function sampleIn({ path, read }: ZipEntry): Promise<LoggedSample | undefined> {
  try {
    const parsed = v.safeParse(LoggedSample, openJson(path, decode(path, await read())).value);
    return parsed.success ? parsed.output : undefined;
  } catch (error) {
    // Texts decide nothing, so a sample that cannot be read only goes without them.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * Adds whole texts to the samples, as far as the limits go, since summaries shorten the input and lack the output.
 * Every figure still comes from the summaries.
 */
async function withTranscripts(summaries: LoggedSample[], entries: ZipEntry[]): Promise<SampleWithTexts[]> {
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  const samples: SampleWithTexts[] = [];
  let bytes = 0;
  for (const summary of summaries) {
    const entry = byPath.get(`samples/${summary.id}_epoch_${summary.epoch}.json`);
    const fits = entry && entry.size <= MOST_BYTES.entry && bytes + entry.size <= MOST_BYTES.log;
    if (fits) bytes += entry.size;
    samples.push({ ...summary, whole: fits ? await sampleIn(entry) : undefined });
  }
  return samples;
}

/** The entries that summarise the samples, without their transcripts. */
function summariesIn(file: string, entries: ZipEntry[]): ZipEntry[] {
  const whole = entries.filter(({ path }) => path === 'summaries.json');
  const summaries = whole.length > 0 ? whole : entries.filter(({ path }) => path.startsWith('_journal/summaries/'));
  // They are all held at once, so together they count as one file.
  refuseManyFiles(file, summaries.length);
  const bytes = summaries.reduce((sum, { size }) => sum + size, 0);
  refuseLargeFile(`${file}/${whole[0]?.path ?? '_journal/summaries'}`, bytes);
  return summaries;
}

export async function read({ file, entries }: ZipSource, { withTexts }: ReadOptions): Promise<Reading> {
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
  const entryAt = (wanted: string) => entries.find(({ path }) => path === wanted);
  // An unfinished run has only the journal's header.
  const header = await contentOf(entryAt('header.json') ?? entryAt('_journal/start.json'), Header);
  const batches: LoggedSample[][] = [];
  for (const entry of summaries) batches.push(await contentOf(entry, v.array(LoggedSample)));
  return readLog(file, header, withTexts ? await withTranscripts(batches.flat(), entries) : batches.flat(), withTexts);
}
