import { spawnSync } from 'node:child_process';

/** Empty where git is missing, or has no answer. */
function git(...args: string[]): string {
  const { status, stdout } = spawnSync('git', args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : '';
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

export function isBelowRepositoryRoot(): boolean {
  return git('rev-parse', '--show-prefix') !== '';
}
