import type { FileBeside } from '../../reader.js';

/** A file that may hold results, on disk or in an artifact. It is not read until asked. */
export interface FoundFile {
  /** As shown to the user. */
  name: string;
  /** The same for two paths to one file. */
  identity: string;
  size: number;
  /** The user named this file itself, and not a folder, a glob or an artifact that holds it. */
  named: boolean;
  label?: string;
  /** The artifact that holds it. */
  shard?: string;
  /** A zip file of results on disk. Only some of its entries are read, so the size limits apply to those. */
  isArchiveOnDisk?: boolean;
  read(): Buffer | Promise<Buffer>;
  beside(name: string): FileBeside | undefined;
}

/** The label and the rest of a `label=path` line. */
export function splitLabel(line: string): { label: string; rest: string } | undefined {
  const at = line.indexOf('=');
  return at > 0 ? { label: line.slice(0, at).trim().normalize(), rest: line.slice(at + 1).trim() } : undefined;
}

/** Gives the file at a path, the files under a folder, or those that match a glob. */
export type Find = (pattern: string) => Promise<FoundFile[]>;

/** The files of one line. A path may itself hold `=`, so the line is first tried whole. */
export async function filesOfLine(line: string, find: Find): Promise<FoundFile[]> {
  const whole = await find(line);
  const labelled = whole.length === 0 ? splitLabel(line) : undefined;
  if (!labelled?.rest) return whole;
  return (await find(labelled.rest)).map((file) => ({ ...file, label: labelled.label }));
}

export function withForwardSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}
