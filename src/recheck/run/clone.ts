// A repository of its own for the base, which borrows the checkout's objects. In a worktree, a set-up that installs
// hooks or changes a setting would change the user's. `git clone --shared` shares nothing of a shallow checkout.

import { appendFileSync, copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { firstLine, say } from '../../model/message.js';
import { type GitRepository, gitEnvironment, runGit } from './git.js';
import { failure, type Shell } from './shell.js';

/** What git needs to fetch submodules, LFS files and a partial clone's missing objects. */
const FETCH_SETTINGS = '^(remote|url|http|credential|submodule|lfs|filter\\.lfs)\\.';

function fetchSettingsOf(checkout: string): string {
  const { output } = runGit(['config', '--local', '--includes', '--null', '--get-regexp', FETCH_SETTINGS], checkout);
  const entries = output.matchAll(/(\w+)\.(?:([^\n\0]*)\.)?([\w-]+)(?:\n([^\0]*))?\0/g);
  return [...entries]
    .map(([, section, subsection, key, value = 'true']) => {
      const header = subsection === undefined ? section : `${section} ${JSON.stringify(subsection)}`;
      return `[${header}]\n${key} = ${JSON.stringify(value)}\n`;
    })
    .join('');
}

/** Without these, git would run the user's hooks, or leave files of its own in the user's repository. */
const CHECK_OUT = `git -c core.hooksPath="$PWD/.git/hooks" -c core.fsmonitor= -c core.splitIndex=false -c index.sparse=false \
  read-tree --reset -u --no-recurse-submodules "$1"`;

function cannotCheckOut(gitSaid: string) {
  const reason = firstLine(gitSaid.trim().split('\n').at(-1) ?? '');
  return failure(
    say`The base commit could not be checked out. Git said ${reason}. With LFS, or a partial or sparse checkout, git must be able to download the base's files. Mend that, and run it again.`,
  );
}

export async function cloneBase({ root: checkout, baseCommit }: GitRepository, root: string, shell: Shell) {
  const ask = (...args: string[]) => {
    const { output, failure: gitSaid } = runGit(args, checkout);
    if (gitSaid !== undefined) throw cannotCheckOut(gitSaid);
    return output;
  };
  const theirs = (name: string) => resolve(checkout, ask('rev-parse', '--git-path', name));
  const ours = (name: string) => join(root, '.git', name);

  const format = baseCommit.length > 40 ? ['--object-format=sha256'] : [];
  ask('-c', 'init.defaultRefFormat=files', 'init', '--quiet', ...format, root);
  writeFileSync(ours('objects/info/alternates'), `${theirs('objects')}\n`);
  if (existsSync(theirs('shallow'))) copyFileSync(theirs('shallow'), ours('shallow'));
  // A build may take its version from the tags.
  const refs = ask('for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags');
  if (refs) writeFileSync(ours('packed-refs'), `${refs}\n`);
  appendFileSync(ours('config'), fetchSettingsOf(checkout));
  writeFileSync(ours('HEAD'), `${baseCommit}\n`);

  // The user's repository writes the files, since it has the filters, their keys and the LFS store.
  const places = {
    GIT_DIR: ask('rev-parse', '--absolute-git-dir'),
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: ours('index'),
  };
  const invocation = { script: CHECK_OUT, args: [baseCommit], cwd: root, env: { ...gitEnvironment(), ...places } };
  const { succeeded, lastLine } = await shell.run(say`Checking out the base`, invocation);
  if (!succeeded) throw cannotCheckOut(lastLine);
}
