import { describe, expect } from 'vitest';
import { test } from '../support/bundle.js';
import { pullRequest, TOKEN } from '../support/fake-github.js';
import { evalRepository, steady } from '../support/repository.js';

/** A checkout of GitHub's test merge, after `main` has moved on from the commit that the event names. */
function merged() {
  const repository = evalRepository({ refund: 'P', ...steady(11) }, { refund: 'F' });
  const { git, cwd, command, headCommit, baseCommit } = repository;
  git('switch', '--detach', 'main');
  git('commit', '--allow-empty', '-m', 'later');
  const mergedWith = git('rev-parse', 'HEAD');
  git('merge', '--no-ff', '--no-edit', 'feature');
  const pull = pullRequest({ sha: headCommit });
  const step = (inputs, rest) => ({
    cwd,
    inputs: { results: 'head.jsonl', recheck: command, ...inputs },
    payload: { pull_request: { ...pull, base: { ...pull.base, sha: baseCommit } } },
    env: {
      PATH: process.env.PATH,
      GITHUB_SHA: git('rev-parse', 'HEAD'),
      ACTIONS_RUNTIME_TOKEN: 'r',
      GH_TOKEN: TOKEN,
      API_KEY: 'k',
    },
    ...rest,
  });
  return { ...repository, mergedWith, step };
}

describe.concurrent('a recheck in the action', () => {
  test('runs the commit that was merged with, where no artifact is stored', async ({ github, action }) => {
    const { step, mergedWith } = merged();
    const { status, report } = await action(step({ 'base-artifact': 'eval-results' }));
    expect([status, report.recheck.baseCommit]).toEqual([1, mergedWith]);
    expect(github.comments[0].body).toContain('## ❌ Blocked: case `refund` broke');
  });

  test('takes the merge base where the branch itself is checked out', async ({ action }) => {
    const { step, git, baseCommit } = merged();
    git('switch', 'feature');
    git('commit', '--allow-empty', '-m', 'more');
    expect((await action(step())).report.recheck.baseCommit).toBe(baseCommit);
  });

  test("takes a merge group's base", async ({ action }) => {
    const { step, git, mergedWith } = merged();
    const merge_group = { head_sha: git('rev-parse', 'HEAD'), base_sha: mergedWith, base_ref: 'refs/heads/main' };
    const { status, report } = await action(step({}, { event: 'merge_group', payload: { merge_group } }));
    expect([status, report.recheck.baseCommit]).toEqual([1, mergedWith]);
  });

  test("keeps the step's inputs, its token and the runner's files from the command", async ({ action }) => {
    const { step, calls } = merged();
    await action(step());
    for (const { env } of calls()) {
      expect(Object.keys(env).filter((name) => /^(INPUT_|ACTIONS_|GITHUB_(OUTPUT|STEP))/.test(name))).toEqual([]);
      expect(Object.values(env)).not.toContain(TOKEN);
    }
    expect(calls().map(({ env }) => env.API_KEY)).toEqual(Array(5).fill('k'));
  });

  test("folds the command's output, where it can issue no workflow command", async ({ action }) => {
    const { step, command } = merged();
    const recheck = `printf 'seen\\n::stop-commands::x\\r ::add-mask::y\\n'; echo 'a ##[error]b' >&2; ${command}`;
    const { stdout } = await action(step({ recheck, base: 'base.jsonl' }));
    expect(stdout).toMatch(/^::group::Running 3 cases on this commit\n(.*\n){4}::endgroup::$/m);
    expect(stdout).not.toMatch(/^\s*::(stop-commands|add-mask)|##\[/m);
  });

  test.for(['pull_request_target', 'issue_comment', 'workflow_run'])(
    'is refused under %s',
    async (event, { action }) => {
      const { step, calls, headCommit } = merged();
      const { payload } = step();
      const { status, errors } = await action(
        step({}, { event, payload: { ...payload, workflow_run: { id: 1, head_sha: headCommit } } }),
      );
      expect([status, errors.join(), calls()]).toEqual([1, expect.stringContaining('is refused under'), []]);
    },
  );

  test('runs nothing, and needs no base, on a push', async ({ action }) => {
    const { step, calls } = merged();
    const { status } = await action(step({ 'base-artifact': 'eval-results' }, { event: 'push', payload: {} }));
    expect([status, calls()]).toEqual([0, []]);
  });

  test('runs nothing for a commit that is accepted', async ({ github, action }) => {
    const { step, calls, headCommit } = merged();
    github.collaborators = { maya: 'write' };
    github.addComment(`/liftgate accept ${headCommit} refunds moved to billing`, 'maya');
    expect(await action(step({ 'allow-accept': true }))).toMatchObject({ status: 0, outputs: { accepted: 'true' } });
    expect([calls(), github.comments.at(-1).body]).toEqual([[], expect.stringMatching(/## [^✅\n]*Accepted/)]);
  });
});
