import * as fs from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { refuseManyFiles } from '../../../model/limits.js';
import { InputError, listOf, reasonOf, say } from '../../../model/message.js';
import { isZip } from '../../syntax/source.js';
import { isArchiveName, isSideFile } from '../../tools/index.js';
import { latestRecordsAmong, REEVAL_RUNS } from '../../tools/reeval.js';
import { type FoundFile, withForwardSlashes } from './found-file.js';

function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path);
  } catch {
    return undefined;
  }
}

/** A file that cannot be opened gets its message when it is read. */
function startsAsZip(path: string): boolean {
  const start = Buffer.alloc(4);
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path, 'r');
    fs.readSync(descriptor, start);
    return isZip(start);
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function fileAt(path: string, named: boolean): FoundFile {
  const stats = statOf(path);
  // A device or a pipe has no size to check against the limits.
  if (!stats?.isFile()) throw new InputError(say`${path} is not a regular file. Write the results to a file first.`);
  const read = () => {
    try {
      return fs.readFileSync(path);
    } catch (error) {
      throw new InputError(say`${path} cannot be read: ${reasonOf(error)}. Check its permissions.`);
    }
  };
  const beside = (name: string) => {
    const other = join(dirname(path), name);
    return statOf(other)?.isFile() ? fileAt(other, false) : undefined;
  };
  const isArchiveOnDisk = isArchiveName(path) && startsAsZip(path);
  return { name: path, identity: fs.realpathSync(path), size: stats.size, named, isArchiveOnDisk, read, beside };
}

type OnListed = (error: Error | null, entries: fs.Dirent[]) => void;

async function sweep(pattern: string, isFolder: boolean): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const unreadable: string[] = [];
  // tinyglobby silently skips a folder that it cannot read, and a shard could be in there.
  const watched = (folder: string, options: { withFileTypes: true }, done: OnListed) =>
    fs.readdir(folder, options, (error, entries) => {
      if (error && error.code !== 'ENOENT' && error.code !== 'ENOTDIR' && !isSideFile(folder)) unreadable.push(folder);
      done(error, entries);
    });
  const ignore = ['**/node_modules/**', '**/.git/**'];
  const options = { dot: true, ignore, fs: { readdir: watched as typeof fs.readdir } };
  const paths = await (isFolder
    ? glob('**', { ...options, cwd: pattern })
    : glob(pattern, { ...options, absolute: isAbsolute(pattern) }));
  if (unreadable.length > 0) {
    const folders = unreadable.map((folder) => relative('.', folder) || '.').sort();
    throw new InputError(
      say`The folder ${listOf(folders)} cannot be read, and may hold results. Check its permissions, or name a narrower path.`,
    );
  }
  return isFolder ? paths.map((path) => `${pattern.replace(/\/+$/, '')}/${path}`) : paths;
}

/** The file at a path, the files under a folder, or those that match a glob. */
export async function findOnDisk(typed: string): Promise<FoundFile[]> {
  const pattern = statOf(typed) ? typed : withForwardSlashes(typed);
  const stats = statOf(pattern);
  if (stats && !stats.isDirectory()) return [fileAt(pattern, true)];
  const paths = (await sweep(withForwardSlashes(pattern), stats !== undefined)).filter((path) => !isSideFile(path));
  refuseManyFiles(typed, paths.length);
  return paths.sort().map((path) => fileAt(path, false));
}

export function latestReevalRecords(): FoundFile[] {
  const names = statOf(REEVAL_RUNS)?.isDirectory() ? latestRecordsAmong(fs.readdirSync(REEVAL_RUNS)) : [];
  return names.map((name) => fileAt(`${REEVAL_RUNS}/${name}`, true));
}
