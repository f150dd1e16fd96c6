import { describe, expect } from 'vitest';
import { gating, test } from '../support/bundle.js';
import { BASE, FORK, HEAD, MERGE, pullRequest, REPOSITORY } from '../support/fake-github.js';
import { control, plain, recordOf, variant } from '../support/results.js';

// What a results file says of its pull request must count for nothing.
const RESULTS = { ...recordOf(plain('F')), runner: { kind: 'ci', pr: { number: 99 } } };
const triggeredBy = (fields) => ({
  workflow_run: {
    id: 400,
    event: 'pull_request',
    head_sha: HEAD,
    head_branch: 'feature',
    head_repository: REPOSITORY,
    pull_requests: [],
    ...fields,
  },
});
const on = (event, payload, sha = BASE, inputs = {}, results = RESULTS) =>
  gating(results, inputs, { event, payload, env: { GITHUB_SHA: sha } });
const ON_PULL = { issue: { number: 7, pull_request: {} } };
const DEFAULT_CHECK = [{ name: 'liftgate (default)', head_sha: HEAD, status: 'completed', conclusion: 'failure' }];

describe.concurrent('events', () => {
  test.for([
    ['pull_request', on('pull_request', { pull_request: pullRequest() }), [7], []],
    ['pull_request_target', on('pull_request_target', { pull_request: pullRequest() }), [7], DEFAULT_CHECK],
    [
      'workflow_run',
      on('workflow_run', triggeredBy({ pull_requests: [pullRequest({ number: 3, sha: BASE }), pullRequest()] })),
      [7],
      DEFAULT_CHECK,
    ],
    ['workflow_run from a fork', on('workflow_run', triggeredBy({ head_repository: FORK })), [8], DEFAULT_CHECK],
    ['workflow_run after a newer push', on('workflow_run', triggeredBy({ head_sha: BASE })), [], [{ head_sha: BASE }]],
    ['issue_comment', on('issue_comment', ON_PULL), [7], DEFAULT_CHECK],
    ['issue_comment on an issue', on('issue_comment', { issue: { number: 7 } }), [], []],
    ['deployment', on('deployment', { workflow_run: null }, HEAD), [7], []],
    ['push', on('push', {}, HEAD), [7], []],
    ['push with no pull request', on('push', {}, BASE), [], []],
    ['workflow_dispatch', on('workflow_dispatch', {}, HEAD, { 'pull-request': 8 }), [8], DEFAULT_CHECK],
    [
      'merge_group',
      on('merge_group', { merge_group: { head_sha: BASE, head_ref: 'gh-readonly-queue/main/pr-7-x' } }, BASE, {
        'check-name': 'evals',
      }),
      [],
      [{ name: 'evals', head_sha: BASE }],
    ],
  ])('%s', async ([, step, commentedOn, checks], { github, action }) => {
    github.pulls = [pullRequest({ number: 6, state: 'closed' }), pullRequest(), pullRequest({ number: 8, repo: FORK })];
    expect(await action(step)).toMatchObject({ status: 1, outputs: { outcome: 'fail' }, warnings: '' });
    expect(github.comments.map(({ issue }) => issue)).toEqual(commentedOn);
    for (const { body } of github.comments) expect(body).toContain('commit `aaaaaaa`');
    expect(github.checks).toMatchObject(checks);
    expect(github.statuses).toMatchObject(checks.map(({ head_sha }) => ({ sha: head_sha, state: 'failure' })));
  });

  test("a fork's results are labelled so, and only a fork's", async ({ github, action }) => {
    github.pulls.push(pullRequest({ number: 8, repo: FORK }));
    for (const head_repository of [FORK, REPOSITORY])
      await action(on('workflow_run', triggeredBy({ head_repository })));
    expect(github.comments.map(({ body }) => body.includes('came from a fork'))).toEqual([true, false]);
    expect(github.checks.map(({ output }) => output.summary.includes('came from a fork'))).toEqual([true, false]);
  });

  test('under workflow_run, the run that made the results decides which is newer', async ({ github, action }) => {
    await action(on('workflow_run', triggeredBy({ id: 401 })));
    await action(on('workflow_run', triggeredBy({ id: 400 }), BASE, {}, recordOf(plain('P'))));
    expect(github.comments[0].body).toContain('## ❌');
    expect(github.checks).toMatchObject([{ conclusion: 'failure' }]);
    expect(github.statuses).toMatchObject([{ state: 'failure' }]);
  });

  test("off the pull request's commit, results from its merge commit are its own, and the default branch's are not", async ({
    action,
  }) => {
    const listed = triggeredBy({ pull_requests: [{ ...pullRequest(), merge_commit_sha: undefined }] });
    const from = (sha) => action(on('workflow_run', listed, BASE, {}, { ...RESULTS, git: { sha } }));
    expect([(await from(MERGE)).warnings, (await from(BASE)).warnings]).toEqual([
      '',
      expect.stringContaining('bbbbbbb'),
    ]);
  });

  test('a manual run on another commit says that it does not gate the pull request', async ({ github, action }) => {
    expect((await action(on('workflow_dispatch', {}, BASE, { 'pull-request': 7 }))).warnings).toContain(
      'does not gate it',
    );
    expect(github.comments[0].body).toContain('does not gate it');
    expect(github.checks).toMatchObject([{ head_sha: BASE }]);
  });
});

describe.concurrent('the check run', () => {
  const passing = recordOf(plain('P'));

  test('has the summary, a link to our run, and annotations', async ({ github, action }) => {
    await action(gating(RESULTS, { 'check-name': 'evals' }));
    const annotations = [{ path: 'evals/skill.eval.ts', start_line: 1, annotation_level: 'failure' }];
    expect(github.checks).toMatchObject([
      {
        head_sha: HEAD,
        details_url: expect.stringMatching(/runs\/500$/),
        output: { summary: expect.stringContaining('## ❌'), annotations },
      },
    ]);
  });

  test('concludes failure on bad input', async ({ github, action }) => {
    await action(on('issue_comment', ON_PULL, BASE, { 'comment-key': 'smoke', 'report-only': true }, ''));
    expect(github.checks).toMatchObject([{ name: 'liftgate (smoke)', conclusion: 'failure' }]);
  });

  test('that cannot be made fails the step where it is the only gate, and otherwise warns', async ({
    github,
    action,
  }) => {
    github.permissions = ['pull-requests: read', 'pull-requests: write'];
    expect(await action(on('workflow_run', triggeredBy(), BASE, {}, passing))).toMatchObject({
      status: 1,
      errors: [expect.stringContaining('`checks: write`')],
      outputs: { outcome: 'error' },
      summary: expect.not.stringContaining('Clear to merge'),
    });
    expect(github.comments).toMatchObject([{ body: expect.stringMatching(/## ⛔ Blocked[\s\S]*checks: write/) }]);
    github.permissions = [];
    expect((await action(on('issue_comment', ON_PULL, BASE, {}, passing))).status).toBe(1);
  });

  test('is explained as impossible for a personal token, and the comment is kept', async ({ github, action }) => {
    github.login = 'some-user';
    expect(await action(gating(passing, { 'check-name': 'evals' }))).toMatchObject({
      status: 0,
      warnings: expect.stringContaining('personal token'),
    });
    expect(github.comments).toHaveLength(1);
  });

  test('is not made twice after a 500', async ({ github, action }) => {
    github.inject('checks/create', { status: 500 });
    github.inject('checks/create', { after: 500 });
    expect((await action(on('workflow_run', triggeredBy(), BASE, {}, passing))).status).toBe(0);
    expect(github.checks).toMatchObject([{ conclusion: 'success' }]);
  });
});

describe.concurrent('the commit status', () => {
  const passing = on('workflow_run', triggeredBy(), BASE, {}, recordOf(plain('P')));

  test('passes under report-only, is named after the check run, and links to our run', async ({ github, action }) => {
    await action(gating(RESULTS, { 'check-name': 'evals', 'report-only': true }));
    expect(github.statuses).toMatchObject([
      { sha: HEAD, context: 'evals / status', state: 'success', target_url: expect.stringMatching(/runs\/500$/) },
    ]);
  });

  test('fits any verdict into what GitHub takes', async ({ github, action }) => {
    const results = recordOf(control('FFFF'), variant('PPPP'));
    const renamed = JSON.stringify(results).replaceAll('with-skill', `🚀${'x'.repeat(200)}`);
    await action(gating(renamed, { 'check-name': 'evals' }));
    expect(github.checks[0].output.title).toMatch(/🚀x{200}/u);
    expect(github.statuses).toMatchObject([{ state: 'success' }]);
  });

  test.for([
    ['statuses: write', 1, 0],
    ['checks: write', 0, 1],
  ])(
    'and the check run gate alone: lacking %s is a warning',
    async ([lacking, checks, statuses], { github, action }) => {
      github.permissions = github.permissions.filter((permission) => permission !== lacking);
      expect(await action(passing)).toMatchObject({ status: 0, warnings: expect.stringContaining(lacking) });
      expect([github.checks.length, github.statuses.length]).toEqual([checks, statuses]);
    },
  );
});
