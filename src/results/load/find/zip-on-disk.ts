import { closeSync, openSync, readSync } from 'node:fs';
import { fromFdPromise } from 'yauzl';
import { listZip, type ZipEntry } from '../../syntax/zip.js';

/** Lists an archive that stays on disk, whatever its size. Its entries can be read until `use` ends. */
export async function withZipOnDisk<Result>(
  path: string,
  isWanted: (path: string) => boolean,
  use: (entries: ZipEntry[]) => Promise<Result>,
): Promise<Result> {
  const descriptor = openSync(path, 'r');
  const readRange = (start: number, length: number) => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  };
  try {
    return await use(await listZip(path, () => fromFdPromise(descriptor, { autoClose: false }), readRange, isWanted));
  } finally {
    closeSync(descriptor);
  }
}
