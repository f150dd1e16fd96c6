import { inflateRawSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { refuseLargeFile, refuseManyFiles, refusePast } from '../../model/limits.js';
import { InputError, reasonOf, say } from '../../model/message.js';
import { SyntaxFault } from './text.js';

export interface ZipEntry {
  path: string;
  /** Unpacked, as the archive declares it. Reading stops there. */
  size: number;
  read(): Promise<Buffer>;
}

/** Node's own decoder is missing from Node 20, and stops after the first frame on Node 24. */
function unzstd(packed: Buffer, size: number): Buffer {
  const unpacked = Buffer.allocUnsafe(size);
  let length = 0;
  new Decompress((chunk) => {
    if (length + chunk.length > size) throw new RangeError('it unpacks past its declared size');
    unpacked.set(chunk, length);
    length += chunk.length;
  }).push(packed, true);
  return unpacked.subarray(0, length);
}

const DECODERS: Record<number, (packed: Buffer, size: number) => Buffer> = {
  0: (packed) => packed,
  8: (packed, size) => inflateRawSync(packed, { maxOutputLength: size + 1 }),
  93: unzstd,
};

/** An archive in memory, or on disk. */
interface Archive {
  open(): Promise<ZipFile>;
  readRange(start: number, length: number): Buffer;
}

async function unpack(zip: ZipFile, { readRange }: Archive, entry: Entry): Promise<Buffer> {
  const decoder = DECODERS[entry.compressionMethod];
  if (!decoder || entry.isEncrypted()) throw new Error('it is encrypted, or neither deflate nor Zstandard');
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = readRange(fileDataStart, entry.compressedSize);
  const unpacked = decoder(packed, entry.uncompressedSize);
  if (unpacked.length !== entry.uncompressedSize) throw new Error('it is not of its declared size');
  return unpacked;
}

async function orBrokenZip<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new SyntaxFault(
      say`${file} cannot be unpacked within its declared size limit: ${reasonOf(error)}. It is cut off or damaged; write it again.`,
    );
  }
}

/** An Inspect log has an entry for every sample, so an archive may list more than a gate may read. */
const LISTED_PER_FILE_READ = 20;

/** Nothing is unpacked until it is read, and never to disk. */
export function listZip(file: string, archive: Archive, isWanted: (path: string) => boolean): Promise<ZipEntry[]> {
  return orBrokenZip(file, async () => {
    const zip = await archive.open();
    refusePast('entries', file, zip.entryCount);
    // Of two entries with one name, the later one replaces the earlier.
    const entries = new Map<string, ZipEntry>();
    for await (const entry of zip.eachEntry()) {
      const { fileName: path, uncompressedSize: size } = entry;
      if (path.endsWith('/') || !isWanted(path)) continue;
      const read = () => {
        refuseLargeFile(`${file}/${path}`, Math.max(size, entry.compressedSize));
        return orBrokenZip(`${file}/${path}`, () => unpack(zip, archive, entry));
      };
      entries.set(path, { path, size, read });
      refuseManyFiles(file, entries.size / LISTED_PER_FILE_READ);
    }
    return [...entries.values()];
  });
}

export function openZip(file: string, bytes: Buffer, isWanted = (_path: string) => true): Promise<ZipEntry[]> {
  const readRange = (start: number, length: number) => bytes.subarray(start, start + length);
  return listZip(file, { open: () => fromBufferPromise(bytes), readRange }, isWanted);
}
