import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { RandomAccessReader } from 'yauzl';
import { openZipThrough, type ZipEntry } from '../../read/syntax/zip.js';

/** yauzl's own reader waits on the thread pool twice for each entry, which is most of the time that a large log takes. */
class DiskReader extends RandomAccessReader {
  constructor(private readonly descriptor: number) {
    super();
  }

  range(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.descriptor, bytes, 0, length, start) < length) throw new Error('it ends too soon');
    return bytes;
  }

  override read(
    into: Buffer,
    offset: number,
    length: number,
    start: number,
    done: (error: Error | null) => void,
  ): void {
    try {
      into.set(this.range(start, length), offset);
      process.nextTick(done, null);
    } catch (error) {
      process.nextTick(done, error);
    }
  }
}

/** Lists an archive that stays on disk, whatever its size. Its entries can be read until `use` ends. */
export async function withZipOnDisk<Result>(
  path: string,
  isWanted: (path: string) => boolean,
  use: (entries: ZipEntry[]) => Promise<Result>,
): Promise<Result> {
  const descriptor = openSync(path, 'r');
  try {
    return await use(await openZipThrough(path, new DiskReader(descriptor), fstatSync(descriptor).size, isWanted));
  } finally {
    closeSync(descriptor);
  }
}
