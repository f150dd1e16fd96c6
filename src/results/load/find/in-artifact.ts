import picomatch from 'picomatch';
import type { Artifact } from '../../../model/hosting.js';
import { isZip } from '../../syntax/source.js';
import { openZip, type ZipEntry } from '../../syntax/zip.js';
import { isSideFile, recognise } from '../../tools/index.js';
import { type Find, splitLabel, withForwardSlashes } from './found-file.js';

/** One line of `artifact` or `base-artifact`. */
export function artifactPattern(line: string) {
  const { label, rest: pattern } = splitLabel(line) ?? { rest: line };
  const matchesGlob = picomatch(pattern || line, { dot: true });
  return {
    line,
    label,
    exactName: picomatch.scan(pattern).isGlob ? undefined : pattern,
    /** The literal start of its name, which a workflow that uploads it must contain. */
    stem: pattern.replace(/[*?[{].*/s, ''),
    matches: (name: string) => name === pattern || matchesGlob(name),
  };
}

async function entriesOf(artifact: Artifact): Promise<{ entries: ZipEntry[]; raw: boolean }> {
  const bytes = await artifact.download();
  const entries = isZip(bytes) ? await openZip(artifact.name, bytes) : undefined;
  // A results file that was uploaded without packing can be a zip itself.
  const isResults = entries && recognise({ syntax: 'zip', file: artifact.name, entries }, { arms: [], root: '' });
  if (entries && !isResults) return { entries, raw: false };
  return { entries: [{ path: artifact.name, size: bytes.length, read: async () => bytes }], raw: true };
}

/** Downloads an artifact, and returns a function that finds paths, folders and globs inside it. */
export async function openArtifact(artifact: Artifact, label?: string): Promise<Find> {
  const { entries, raw } = await entriesOf(artifact);
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  return async (typed) => {
    const pattern = withForwardSlashes(typed).replace(/^\.(\/|$)|\/+$/g, '') || '**';
    const matchesGlob = picomatch(pattern, { dot: true });
    const isUnder = (path: string) => (path.startsWith(`${pattern}/`) || matchesGlob(path)) && !isSideFile(path);
    return entries
      .filter(({ path }) => path === pattern || isUnder(path))
      .map(({ path, size, read }) => ({
        name: raw ? path : `${artifact.name}/${path}`,
        identity: `${artifact.id}/${path}`,
        size,
        read,
        beside: (other: string) => byPath.get(path.replace(/[^/]*$/, () => other)),
        label,
        named: raw || path === pattern,
        shard: artifact.name,
      }));
  };
}
