// A temporary worktree of the base commit, set up to run the evals.

import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { firstLine, say } from '../../model/message.js';
import { type GitRepository, runGit } from './git.js';
import { failure, pathList, type Site } from './shell.js';
import { isInside, type Workspace } from './workspace.js';

/** Variables that hold paths, and so could lead the base's copy to this commit's code. */
const PATH_VARIABLES = [
  'PATH',
  'PYTHONPATH',
  'NODE_PATH',
  'VIRTUAL_ENV',
  'UV_PROJECT_ENVIRONMENT',
  'GITHUB_WORKSPACE',
  'CI_PROJECT_DIR',
  'INIT_CWD',
];

/** The checkout's root, its copy's, and the working folder in the copy. */
interface CopyPaths {
  checkout: string;
  root: string;
  cwd: string;
}

function baseEnvironment(head: NodeJS.ProcessEnv, { checkout, root, cwd }: CopyPaths): NodeJS.ProcessEnv {
  const inCopy = (path: string) => {
    const real = path.startsWith('/') && existsSync(path) ? realpathSync(path) : path;
    const inside = [path, real].find((each) => isInside(checkout, each));
    return inside === undefined ? path : join(root, relative(checkout, inside));
  };
  const env: NodeJS.ProcessEnv = { ...head, PWD: cwd };
  for (const name of PATH_VARIABLES) env[name] &&= env[name].split(delimiter).map(inCopy).join(delimiter);
  const inBoth = (...folders: string[]) => [cwd, root].flatMap((start) => folders.map((each) => join(start, each)));
  env.PATH = pathList(...inBoth('.venv/bin', 'node_modules/.bin'), env.PATH);
  env.PYTHONPATH = pathList(...inBoth('.', 'src'), env.PYTHONPATH);
  return env;
}

/** An install into the environment that both sides share would make this commit run the base's code. */
function setUpEnvironment(base: NodeJS.ProcessEnv, { checkout, root }: CopyPaths): NodeJS.ProcessEnv {
  const {
    VIRTUAL_ENV: active,
    CONDA_PREFIX: _conda,
    UV_PROJECT_ENVIRONMENT: _uv,
    UV_SYSTEM_PYTHON: _system,
    ...env
  } = base;
  const isShared = (path: string) => active !== undefined && isInside(active, path) && !isInside(root, path);
  const paths = env.PATH?.split(delimiter).filter((path) => !isShared(path)) ?? [];
  return {
    ...env,
    PATH: pathList(...paths),
    PIP_REQUIRE_VIRTUALENV: '1',
    LIFTGATE_CHECKOUT: checkout,
    LIFTGATE_SIDE: 'base',
  };
}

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

function addWorktree(repository: GitRepository, workspace: Workspace): CopyPaths {
  const root = join(workspace.scratch, 'base');
  workspace.onCleanUp(() => {
    // Git refuses to remove a worktree that a command has tampered with, but forgets one that is gone.
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    runGit(['worktree', 'remove', '--force', '--force', root], repository.root);
  });
  const added = runGit(['worktree', 'add', '--quiet', '--detach', root, repository.baseCommit], repository.root);
  if (added.failure !== undefined)
    throw failure(
      say`The base commit could not be checked out: ${firstLine(added.failure)}. Mend that, and run it again.`,
    );
  const folder = relative(repository.root, process.cwd());
  if (!existsSync(join(root, folder)))
    throw failure(say`The base commit has no folder ${folder}, so the evals cannot run there until this is merged.`);
  return { checkout: repository.root, root, cwd: join(root, folder) };
}

export async function makeBaseCopy(
  repository: GitRepository,
  workspace: Workspace,
  head: Site,
  setup?: string,
): Promise<Site> {
  const paths = addWorktree(repository, workspace);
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
