// A temporary copy of the base commit, set up to run the evals.

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { say } from '../../model/message.js';
import { baseEnvironment, type CopyPaths, setUpEnvironment } from './base-environment.js';
import { cloneBase } from './clone.js';
import type { GitRepository } from './git.js';
import { isInside } from './scratch.js';
import { failure, type Site } from './shell.js';
import type { Workspace } from './workspace.js';

/** A `node_modules` folder and the packages in it, any of which may be a link. */
function packagePaths(modules: string): string[] {
  const within = (folder: string) => readdirSync(folder).map((name) => join(folder, name));
  if (!existsSync(modules)) return [];
  const packages = within(modules).filter(existsSync);
  const scoped = packages.filter((path) => relative(modules, path).startsWith('@')).flatMap(within);
  return [modules, ...packages, ...scoped.filter(existsSync)];
}

function refuseSharedPackages({ checkout, root, cwd }: CopyPaths): void {
  const shared = [root, cwd]
    .flatMap((folder) => packagePaths(join(folder, 'node_modules')))
    .find((path) => isInside(checkout, realpathSync(path)));
  if (shared === undefined) return;
  throw failure(
    say`${relative(root, shared)} in the copy of the base leads into this checkout, so the base could run this commit's code. Install its own in \`recheck-setup\`, as \`npm ci\` does.`,
  );
}

export async function makeBaseCopy(
  repository: GitRepository,
  workspace: Workspace,
  head: Site,
  setup?: string,
): Promise<Site> {
  const root = join(workspace.scratch, 'base');
  await cloneBase(repository, root, workspace.shell);
  const folder = relative(repository.root, process.cwd());
  const paths = { checkout: repository.root, root, cwd: join(root, folder) };
  if (!existsSync(paths.cwd))
    throw failure(say`The base commit has no folder ${folder}, so the evals cannot run there until this is merged.`);
  const site = { cwd: paths.cwd, env: baseEnvironment(head.env, paths, workspace.newFolder()) };
  if (setup !== undefined) {
    const env = setUpEnvironment(site.env, paths);
    // As in a workflow's step, any line that fails ends it.
    const invocation = { ...site, script: `set -e\n${setup}`, args: [], env, leavesServers: true };
    const { succeeded } = await workspace.shell.run(say`Setting up the copy of the base`, invocation);
    if (!succeeded)
      throw failure(say`\`recheck-setup\` failed in the copy of the base commit. Its output is in the log.`);
  }
  refuseSharedPackages(paths);
  return site;
}
