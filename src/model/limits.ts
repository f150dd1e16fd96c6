import { InputError, say, trusted } from './message.js';

const MIB = 1024 ** 2;

export const MAX_FILE_BYTES = 500 * MIB;
const MAX_FILES = 10_000;
export const MAX_NESTING = 1000;
const MAX_TOTAL_BYTES = 2048 * MIB;

/** The most that one file may hold. These counts determine memory, and keep it within a heap of 2 GiB. */
export const MOST = {
  values: 20_000_000,
  nodes: 4_000_000,
  escapes: 5_000_000,
  entries: 1_000_000,
  tests: 500_000,
  samples: 500_000,
  rows: 1_000_000,
  attempts: 5_000_000,
  cases: 1_000_000,
  cells: 50_000,
  names: 200_000,
  details: 3_000_000,
};

const SPELLED: Partial<Record<keyof typeof MOST, string>> = {
  nodes: 'XML elements and attributes',
  escapes: 'escapes between two XML tags',
  values: 'values (fields, list items or table cells)',
  cells: 'cells (an arm of an eval on a harness)',
  cases: 'cases over all its cells',
  names: 'names of checks and scores over all its cells',
  details: 'checks, scores and tags over all its cases',
};

export function refusePast(limit: keyof typeof MOST, name: string, count: number): void {
  if (count <= MOST[limit]) return;
  throw new InputError(
    say`${name} goes past the limit of ${MOST[limit]} ${trusted(SPELLED[limit] ?? limit)}. Gate the results in parts, or leave out what the gate does not need.`,
  );
}

export function tooDeep(file: string): InputError {
  return new InputError(say`${file} is nested past the limit of ${MAX_NESTING} levels. Check what produced it.`);
}

export function refuseLargeFile(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new InputError(
    say`${name} holds ${Math.ceil(bytes / MIB)} MiB, past the limit of 500 MiB a file, unpacked size included. Split the run into shards, or leave transcripts out.`,
  );
}

export function refuseManyFiles(name: string, count: number): void {
  if (count <= MAX_FILES) return;
  throw new InputError(say`${name} goes past the limit of ${MAX_FILES} files. Name only the result files.`);
}

/** Adds up what one gate is about to read, so that it can refuse before reading any of it. */
export class ReadQuota {
  private bytes = 0;
  private files = 0;

  claim(name: string, bytes: number): void {
    refuseManyFiles(name, ++this.files);
    this.claimBytes(name, bytes);
  }

  /** For a part of a file that is counted already. */
  claimBytes(name: string, bytes: number): void {
    refuseLargeFile(name, bytes);
    this.bytes += bytes;
    if (this.bytes <= MAX_TOTAL_BYTES) return;
    throw new InputError(
      say`${name} takes the input past the limit of 2 GiB in all. Name fewer files, or leave transcripts out.`,
    );
  }
}
