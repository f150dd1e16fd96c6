// The user's repository, and the commit in it that this one is compared with.

import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { InputError } from '../../model/input-error.js';
import { firstLine, say } from '../../model/message.js';
import { defaultBranch, git, runGit } from './git.js';
import type { BaseHint } from './host.js';

export interface Checkout {
  root: string;
  baseCommit: string;
  /** No tracked file differs from the base commit's. */
  isUnchanged: boolean;
}

const FETCH_MORE = say`On GitHub, give \`actions/checkout\` \`fetch-depth: 2\`, or 0 if it checks out a branch and not the test merge.`;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return isAbsolute(path) && way.split(sep)[0] !== '..';
}

function commitOf(revision: string): string {
  return git('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
}

/** Read from the commit itself, since a shallow clone hides the parents that it lacks. */
function parentsOfHead(): string[] {
  const [header = ''] = git('cat-file', 'commit', 'HEAD').split('\n\n');
  return header.split('\n').flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
}

/** With the first of these revisions that the checkout has. */
function mergeBaseWith(revisions: string[]): string {
  const other = revisions.map(commitOf).find(Boolean);
  const commit = other && git('merge-base', 'HEAD', other);
  if (commit) return commit;
  throw new InputError(
    say`The recheck needs the base commit, and the checkout lacks the history that joins \`HEAD\` to ${revisions[0] ?? ''}. ${FETCH_MORE} Elsewhere, fetch it, or name another revision in \`recheck-base\`.`,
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

export function findCheckout(revision: string | undefined, hint: BaseHint = {}): Checkout {
  const { output: root, failure } = runGit(['rev-parse', '--show-toplevel']);
  if (failure !== undefined)
    throw new InputError(
      say`\`recheck\` needs a git checkout, to run the base commit: ${firstLine(failure)}. ${FETCH_MORE}`,
    );
  const baseCommit = baseCommitOf(revision, hint);
  // Unlike `git diff`, this never refreshes the user's index.
  const changes = git('--no-optional-locks', 'status', '--porcelain', '--untracked-files=no');
  return { root: realpathSync(root), baseCommit, isUnchanged: baseCommit === commitOf('HEAD') && changes === '' };
}
