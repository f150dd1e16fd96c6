// The files of the repository that `init` is run in. Every path is from its root, with forward slashes.

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError, reasonOf, say } from '../model/message.js';

const IGNORED = ['**/node_modules/**', '**/.git/**', '**/.venv/**', '**/venv/**'];
const DEEPEST = 4;

export class Repository {
  constructor(readonly root: string) {}

  /** Those that match within a folder, by their paths from there, the shallowest first. */
  files(folder: string, ...patterns: string[]): string[] {
    const options = {
      cwd: join(this.root, folder),
      dot: true,
      expandDirectories: false,
      ignore: IGNORED,
      deep: DEEPEST,
    };
    const depthOf = (path: string) => path.split('/').length;
    return globSync(patterns, options).sort((a, b) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1));
  }

  /** The first of these files in a folder, or else in the nearest folder above it. */
  nearest(folder: string, ...names: string[]): string | undefined {
    const found = names.map((name) => posix.join(folder, name)).find((path) => existsSync(join(this.root, path)));
    return found ?? (folder === '.' ? undefined : this.nearest(posix.dirname(folder), ...names));
  }

  text(...path: string[]): string {
    try {
      return readFileSync(join(this.root, ...path), 'utf8').replace(/^\uFEFF/, '');
    } catch (error) {
      throw new InputError(say`${posix.join(...path)} cannot be read: ${reasonOf(error)}. Check its permissions.`);
    }
  }
}
