// A temporary worktree of the base commit, set up to run the evals.

import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { firstLine, say } from '../../model/message.js';
import { isInside } from './checkout.js';
import { baseEnvironment, type CopyPaths, setUpEnvironment } from './environment.js';
import { runGit } from './git.js';
import type { Invocation } from './shell.js';
import { failure } from './stop.js';
import type { Workspace } from './workspace.js';

/** Where one side's command runs. */
export type Site = Pick<Invocation, 'cwd' | 'env'>;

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

function addWorktree({ checkout, scratch, cleanUp }: Workspace): CopyPaths {
  const root = join(scratch, 'base');
  cleanUp.add(() => {
    // Git refuses to remove a worktree that a command has tampered with, but forgets one that is gone.
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    runGit(['worktree', 'remove', '--force', '--force', root], checkout.root);
  });
  const added = runGit(['worktree', 'add', '--quiet', '--detach', root, checkout.baseCommit], checkout.root);
  if (added.failure !== undefined)
    throw failure(
      say`The base commit could not be checked out: ${firstLine(added.failure)}. Mend that, and run it again.`,
    );
  const folder = relative(checkout.root, process.cwd());
  if (!existsSync(join(root, folder)))
    throw failure(say`The base commit has no folder ${folder}, so the evals cannot run there until this is merged.`);
  return { checkout: checkout.root, root, cwd: join(root, folder) };
}

export async function makeBaseCopy(workspace: Workspace, head: Site, setup: string | undefined): Promise<Site> {
  const paths = addWorktree(workspace);
  const site = { cwd: paths.cwd, env: baseEnvironment(head.env, paths) };
  if (setup !== undefined) {
    // As in a workflow's step, any line that fails ends it.
    const invocation = { ...site, script: `set -e\n${setup}`, args: [], env: setUpEnvironment(site.env, paths) };
    if (!(await workspace.shell.run(say`Setting up the copy of the base`, invocation)))
      throw failure(say`\`recheck-setup\` failed in the copy of the base commit. Its output is in the log.`);
  }
  refuseSharedPackages(paths);
  return site;
}
