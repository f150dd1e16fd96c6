import { basename, dirname, isAbsolute, posix, relative } from 'node:path';
import { fileOnBase } from '../github/base-files.js';
import type { Client } from '../github/client.js';
import { describeFailure } from '../github/errors.js';
import type { Target } from '../github/target.js';
import { InputError } from '../model/input-error.js';
import { runGit } from '../recheck/run/git.js';

/** The repository may be checked out in a folder of the workspace. Undefined for a file outside both. */
function pathInRepository(file: string): string | undefined {
  const inWorkspace = relative('.', file).replaceAll('\\', '/');
  if (inWorkspace.startsWith('../') || isAbsolute(inWorkspace)) return undefined;
  const { output: folder, failure } = runGit(['rev-parse', '--show-prefix'], dirname(file));
  return failure === undefined ? posix.join(folder, basename(file)) : inWorkspace;
}

export async function policyOnBase(client: Client, target: Target, file: string): Promise<Buffer | undefined> {
  const path = target.base.commit === undefined ? undefined : pathInRepository(file);
  if (path === undefined) return undefined;
  return fileOnBase(client, target, path).catch((error: unknown) => {
    throw new InputError(describeFailure(error, 'contents: read'));
  });
}
