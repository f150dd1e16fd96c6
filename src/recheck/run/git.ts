import { spawnSync } from 'node:child_process';

/** A git hook sets these, and they would turn a command in the base's copy on the user's own index. */
export const GIT_VARIABLES = ['GIT_DIR', 'GIT_INDEX_FILE', 'GIT_WORK_TREE', 'GIT_PREFIX'];

/** Runs git without the repository's hooks. `failure` is set if it did not succeed. */
export function runGit(args: string[], cwd?: string): { output: string; failure?: string } {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !GIT_VARIABLES.includes(name)));
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.hooksPath=/dev/null', ...args], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return status === 0 ? { output: stdout.trim() } : { output: '', failure: error?.message ?? stderr.trim() };
}

/** Empty where git is missing, or has no answer. */
export function git(...args: string[]): string {
  return runGit(args).output;
}

function branchesUnder(prefix: string): string[] {
  const refs = git('for-each-ref', '--format=%(refname)', prefix).split('\n');
  return refs.filter(Boolean).map((ref) => ref.slice(prefix.length));
}

/** Only a clone records it, so other repositories go by their branches. The network is never asked. */
export function defaultBranch(): string | undefined {
  const origin = 'refs/remotes/origin/';
  const recorded = git('symbolic-ref', '--quiet', `${origin}HEAD`);
  if (recorded.startsWith(origin)) return recorded.slice(origin.length);
  const branches = [...branchesUnder(origin), ...branchesUnder('refs/heads/')];
  return ['main', 'master', 'trunk'].find((name) => branches.includes(name));
}
