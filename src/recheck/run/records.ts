// For a tool that has no flag for its output, and adds each run's record to a folder of its own.

import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Layout } from './command.js';

/** The usual folder, and those of the first run's records, since the command may start with a `cd`. */
export function recordFolders(usual: string, firstRun: { file: string }[]): string[] {
  const own = firstRun.map(({ file }) => relative('.', dirname(file))).filter((folder) => folder.endsWith(usual));
  return [...new Set([usual, ...own])];
}

/** Returns a function that marks as a recheck's the records that have appeared since, and gives their paths. */
export function watchRecords(records: Layout['records'], cwd: string): () => string[] {
  if (!records) return () => [];
  const list = () =>
    records.folders
      .map((folder) => join(cwd, folder))
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
      .filter((path) => path.endsWith('.json'));
  const before = new Set(list());
  return () => {
    const added = list().filter((path) => !before.has(path));
    for (const path of added) writeFileSync(records.markOf(path), '');
    return added;
  };
}
