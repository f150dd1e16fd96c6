import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { firstLine, InputError, say } from '../../model/message.js';
import type { BaseHint } from './workspace.js';

/** A git hook sets these, and with them a git command in the base's copy would change the user's own index. */
export const GIT_VARIABLES = ['GIT_DIR', 'GIT_INDEX_FILE', 'GIT_WORK_TREE', 'GIT_PREFIX'];

export function gitEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !GIT_VARIABLES.includes(name)));
}

/** These calls take moments, unless a filter or a partial clone's server hangs. */
const LONGEST_CALL_MS = 60_000;

/** Runs git without the repository's hooks. `failure` is set if it did not succeed. */
export function runGit(args: string[], cwd?: string): { output: string; bytes?: Buffer; failure?: string } {
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.hooksPath=/dev/null', ...args], {
    cwd,
    env: gitEnvironment(),
    timeout: LONGEST_CALL_MS,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0) return { output: '', failure: error?.message ?? String(stderr).trim() };
  return { output: String(stdout).trim(), bytes: stdout };
}

/** Empty where git is missing, or has no answer. */
export function git(...args: string[]): string {
  return runGit(args).output;
}

function branchesUnder(prefix: string): string[] {
  const refs = git('for-each-ref', '--format=%(refname)', prefix).split('\n');
  return refs.filter(Boolean).map((ref) => ref.slice(prefix.length));
}

/** Only a clone records its default branch, so elsewhere it is guessed from the branch names. Nothing is fetched. */
export function defaultBranch(): string | undefined {
  const origin = 'refs/remotes/origin/';
  const recorded = git('symbolic-ref', '--quiet', `${origin}HEAD`);
  if (recorded.startsWith(origin)) return recorded.slice(origin.length);
  const branches = [...branchesUnder(origin), ...branchesUnder('refs/heads/')];
  return ['main', 'master', 'trunk'].find((name) => branches.includes(name));
}

/** The user's repository, and the commit in it that this one is compared with. */
export interface GitRepository {
  root: string;
  baseCommit: string;
  /** The base commit is this one, with no uncommitted change. In CI any such change is an install's, and does not count. */
  isUnchanged: boolean;
}

const FETCH_MORE = say`On GitHub, give \`actions/checkout\` \`fetch-depth: 2\`, or 0 if it checks out a branch and not the test merge.`;

const ONLY_ARMS = say`To compare only arms, set \`recheck-base: none\`.`;

function commitOf(revision: string): string {
  return git('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
}

/** Read from the commit itself, since a shallow clone hides the parents that it lacks. */
function parentsOfHead(): string[] {
  const [header = ''] = git('cat-file', 'commit', 'HEAD').split('\n\n');
  return header.split('\n').flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
}

/** The merge base of `HEAD` and the first of these revisions that the checkout has. */
function mergeBaseWith(revisions: string[]): string {
  const other = revisions.map(commitOf).find(Boolean);
  const commit = other && git('merge-base', 'HEAD', other);
  if (commit) return commit;
  throw new InputError(
    say`The recheck needs the base commit, and the checkout lacks the history that joins \`HEAD\` to ${revisions[0] ?? ''}. ${FETCH_MORE} Elsewhere, fetch it, or name another revision in \`recheck-base\`. ${ONLY_ARMS}`,
  );
}

function baseCommitOf(revision: string | undefined, { commit, branch, testMerge, pullHead }: BaseHint): string {
  if (revision !== undefined) return mergeBaseWith([revision]);
  const [first, second] = parentsOfHead();
  if (first && second && (second === pullHead || commitOf('HEAD') === testMerge)) return mergeBaseWith([first]);
  const name = branch ?? defaultBranch();
  const revisions = [commit, name && `origin/${name}`, name].flatMap((each) => each || []);
  if (revisions.length > 0) return mergeBaseWith(revisions);
  throw new InputError(
    say`The recheck cannot tell which branch is the default one. Name it in \`recheck-base\`. ${FETCH_MORE}`,
  );
}

export function findRepository(revision: string | undefined, hint: BaseHint = {}): GitRepository {
  const { output: root, failure } = runGit(['rev-parse', '--show-toplevel']);
  if (failure !== undefined) {
    // Git's advice, such as on `safe.directory`, is in its last line.
    const [first = '', ...rest] = failure.split('\n');
    const advice = rest.length > 0 ? say` It advises ${firstLine(rest.at(-1) ?? '')}.` : say``;
    throw new InputError(
      say`\`recheck\` needs a git checkout, to run the base commit: ${firstLine(first)}.${advice} ${ONLY_ARMS}`,
    );
  }
  const baseCommit = baseCommitOf(revision, hint);
  // Unlike `git diff`, this never refreshes the user's index.
  const changes = git('--no-optional-locks', 'status', '--porcelain', '--untracked-files=no');
  const isInCi = !['', '0', 'false'].includes(process.env.CI ?? '');
  return {
    root: realpathSync(root),
    baseCommit,
    isUnchanged: baseCommit === commitOf('HEAD') && (isInCi || changes === ''),
  };
}

const SYMLINK = '120000';

/** Undefined for a file that the commit lacks, or that is outside the repository. */
export function fileAtCommit(commit: string, file: string, links = 8): Buffer | undefined {
  const [mode, , blob] = runGit(['ls-tree', commit, '--', basename(file)], dirname(file)).output.split(/\s/);
  if (!blob) return undefined;
  const { output, bytes, failure } = runGit(['cat-file', 'blob', blob]);
  if (failure !== undefined) throw new InputError(say`Git said ${firstLine(failure)}.`);
  return mode === SYMLINK && links > 0 ? fileAtCommit(commit, resolve(dirname(file), output), links - 1) : bytes;
}
