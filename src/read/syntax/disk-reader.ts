import { readSync } from 'node:fs';
import { RandomAccessReader } from 'yauzl';

/** yauzl's own reader waits on the thread pool twice for each entry, which is most of the time that a large log takes. */
export class DiskReader extends RandomAccessReader {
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
