import { closeSync, openSync, readSync } from 'node:fs';
import { fromFdPromise } from 'yauzl';
import type { ReadQuota } from '../../model/limits.js';
import type { Reading } from '../../model/reading.js';
import { readOpened } from '../read-results.js';
import type { ReadOptions } from '../reader.js';
import { listZip, type ZipEntry } from '../syntax/zip.js';
import { entryPicker, isTranscriptEntry } from '../tools/index.js';

/** Reads an archive that stays on disk, whatever its size. What is unpacked counts against the limits, in place of the file. */
export async function readArchiveOnDisk(file: string, options: ReadOptions, quota: ReadQuota): Promise<Reading[]> {
  const descriptor = openSync(file, 'r');
  const open = () => fromFdPromise(descriptor, { autoClose: false });
  const readRange = (start: number, length: number) => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  };
  const counted = (entry: ZipEntry) => () => {
    // Transcripts have a limit of their own, so that asking for them never gets a run refused.
    if (!isTranscriptEntry(entry.path)) quota.claimBytes(`${file}/${entry.path}`, entry.size);
    return entry.read();
  };
  try {
    const listed = await listZip(file, { open, readRange }, entryPicker(options.withTexts));
    const entries = listed.map((entry) => ({ ...entry, read: counted(entry) }));
    return await readOpened({ syntax: 'zip', file, entries }, options);
  } finally {
    closeSync(descriptor);
  }
}
