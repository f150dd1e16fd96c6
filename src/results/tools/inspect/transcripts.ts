// The summaries of a `.eval` shorten texts and lack the output, so the texts come from the samples' own entries.

import * as v from 'valibot';
import { InputError } from '../../../model/input-error.js';
import { openJson } from '../../syntax/json.js';
import { decode } from '../../syntax/text.js';
import type { ZipEntry } from '../../syntax/zip.js';
import { LoggedSample, type SampleWithTexts } from './schema.js';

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

/** The same samples with their whole texts, as far as the limits go. Every figure still comes from the summaries. */
export async function withTranscripts(summaries: LoggedSample[], entries: ZipEntry[]): Promise<SampleWithTexts[]> {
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
