import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, expect } from 'vitest';
import { gating, test } from '../support/bundle.js';
import { FORK, HEAD, pullRequest } from '../support/fake-github.js';
import { rows } from '../support/results.js';

const green = (inputs, step) => gating(rows({ only: 'P' }), inputs, step);
const red = (inputs, step) => gating(rows({ only: 'F' }), inputs, step);
const inRun = (id, sha = HEAD, attempt = 1) => ({
  env: { GITHUB_RUN_ID: String(id), GITHUB_RUN_ATTEMPT: String(attempt) },
  payload: { pull_request: pullRequest({ sha }) },
});
const marksOf = ({ comments }) => comments.map(({ body }) => /^## (\S+)/m.exec(body)?.[1]);

/** As release 1 writes it. Every later release must recognise this and read its verdicts. */
const releasedComment = (run, sha = 'e'.repeat(40)) =>
  `<!-- liftgate key=default verdicts=${sha}:${run}:1:fail -->\n## ❌ Blocked`;

// These wait on real clocks, so they start first and the others run meanwhile.
describe.concurrent('a slow GitHub', () => {
  test('retry-after is obeyed', async ({ github, action }) => {
    github.inject('issues/list-comments', {
      status: 403,
      message: 'secondary rate limit',
      headers: { 'retry-after': '2' },
    });
    await action(green());
    expect(github.requests[1].at - github.requests[0].at).toBeGreaterThanOrEqual(2000);
    expect(marksOf(github)).toEqual(['✅']);
  });

  test('a hung request is given up and tried again', async ({ github, action }) => {
    github.inject('issues/list-comments', { hang: true });
    expect([(await action(green())).status, marksOf(github)]).toEqual([0, ['✅']]);
  });
});

describe.concurrent('one comment', () => {
  test.for(['github-actions[bot]', 'my-app[bot]', 'some-user'])(
    "posted as %s, it is found on any page, and nobody else's is touched",
    async (login, { github, action }) => {
      github.login = login;
      github.addComment(releasedComment(1), 'impostor');
      github.addComment(`> ${releasedComment(1)}`);
      if (login !== 'github-actions[bot]') github.addComment(releasedComment(1), 'github-actions[bot]');
      for (let index = 0; index < 120; index++) github.addComment('chatter', 'reviewer');
      const others = structuredClone(github.comments);
      await action(red({}, inRun(1, 'e'.repeat(40))));
      await action(green());
      expect(github.comments).toEqual([...others, expect.objectContaining({ body: expect.stringContaining('## ✅') })]);
    },
  );

  test('when nobody can say who the token is, only the Actions bot counts as us', async ({ github, action }) => {
    github.addComment(releasedComment(1), 'impostor');
    github.addComment(releasedComment(1));
    github.inject('graphql', { status: 403 });
    await action(green());
    expect(marksOf(github)).toEqual(['❌', '✅']);
  });

  test('a personal token that could not say who it is still leaves one comment', async ({ github, action }) => {
    github.login = 'some-user';
    await action(green());
    github.inject('graphql', { status: 403 });
    await action(red());
    expect(marksOf(github)).toEqual(['❌']);
  });

  test('under on-failure, a commit that is no longer the head starts none', async ({ github, action }) => {
    expect((await action(red({ comment: 'on-failure' }, inRun(1, 'e'.repeat(40))))).status).toBe(1);
    expect(github.comments).toEqual([]);
  });

  test('each key has its own, whatever the key holds', async ({ github, action }) => {
    for (const key of ['a', 'a b', 'a --> <b>', 'a']) await action(green({ 'comment-key': key }));
    expect(github.comments).toHaveLength(3);
    for (const { body } of github.comments) expect(body).toMatch(/^<!-- [^>]* -->\n## /);
  });

  test('on-failure starts none for a pass but still updates one; never asks nothing of GitHub', async ({
    github,
    action,
  }) => {
    expect((await action(red({ comment: 'false' }))).requests).toEqual([]);
    await action(green({ comment: 'on-failure' }));
    expect(github.comments).toEqual([]);
    await action(red({ comment: 'on-failure' }));
    await action(green({ comment: 'on-failure' }, inRun(501, 'e'.repeat(40))));
    expect(marksOf(github)).toEqual(['✅']);
  });

  test('a slower, older run leaves the newer result, and keeps its own verdict', async ({ github, action }) => {
    await action(red({}, inRun(20, 'e'.repeat(40), 2)));
    for (const older of [inRun(19), inRun(19, HEAD, 3), inRun(20, 'e'.repeat(40), 1)])
      expect((await action(green({}, older))).status).toBe(0);
    expect(marksOf(github)).toEqual(['❌']);
  });

  test('it keeps the last verdicts, and says when one commit went red before it went green', async ({
    github,
    action,
  }) => {
    github.addComment(releasedComment(1));
    await action(green({}, inRun(2)));
    expect(github.comments[0].body).not.toContain('went red');
    await action(red({}, inRun(3)));
    await action(green({}, inRun(3, HEAD, 2)));
    expect(github.comments[0].body).toMatch(
      /same commit went red once before it went green[\s\S]*`aaaaaaa` fail, `aaaaaaa` pass, `eeeeeee` fail/,
    );
  });

  test('red and then green on one commit is a doubt that names `recheck`', async ({ github, action }) => {
    await action(red({}, inRun(3)));
    const { status } = await action(green({}, inRun(3, HEAD, 2)));
    expect([status, marksOf(github)]).toEqual([0, ['⚠️']]);
    expect(github.comments[0].body).toContain('Set `recheck`');
  });

  test('so it is after a red in a marker that names no policy', async ({ github, action }) => {
    github.addComment(releasedComment(1, HEAD));
    await action(green({}, inRun(2)));
    expect(marksOf(github)).toEqual(['⚠️']);
  });

  test('but not where the policy changed in between', async ({ github, action }) => {
    await action(red({}, inRun(3)));
    await action(green({ gate: 'any' }, inRun(4)));
    expect(marksOf(github)).toEqual(['✅']);
  });

  test('a 500 that did create it is not repeated, and one that did not is', async ({ github, action }) => {
    github.inject('issues/create-comment', { status: 502 });
    github.inject('issues/create-comment', { after: 500 });
    const { requests, warnings } = await action(green());
    expect([marksOf(github), warnings]).toEqual([['✅'], '']);
    expect(requests.filter((operation) => operation === 'issues/create-comment')).toHaveLength(2);
  });

  test.for([
    [499, '✅'],
    [501, '❌'],
  ])('racing with run %i leaves one comment, with the newer result', async ([rival, mark], { github, action }) => {
    github.inject('issues/create-comment', { before: () => github.addComment(releasedComment(rival)) });
    const { outputs } = await action(green());
    expect([marksOf(github), github.comments[0].id, outputs['comment-url']]).toEqual([
      [mark],
      100,
      github.comments[0].html_url,
    ]);
  });

  test('jobs started together leave one', async ({ github, action }) => {
    await Promise.all([1, 2, 3].map(() => action(green())));
    expect(github.comments).toHaveLength(1);
  });

  test('one deleted while we work is made again', async ({ github, action }) => {
    github.addComment(releasedComment(1));
    github.inject('issues/update-comment', { before: () => github.comments.pop() });
    await action(green());
    expect(marksOf(github)).toEqual(['✅']);
  });
});

describe.concurrent('a refused comment never changes the verdict', () => {
  const readOnly = (github) => Object.assign(github, { permissions: ['pull-requests: read'] });
  const refusing = (fault, times) => (github) => github.inject('issues/create-comment', fault, times);
  const inAnHour = String(Math.round(Date.now() / 1000) + 3600);

  test.for([
    ['a read-only token', readOnly, {}, /`pull-requests: write`/],
    ['a fork', readOnly, { payload: { pull_request: pullRequest({ repo: FORK }) } }, /fork.*`workflow_run`/],
    ['Dependabot', readOnly, { env: { GITHUB_ACTOR: 'dependabot[bot]' } }, /`pull-requests: write`.*Dependabot/],
    [
      'a locked conversation',
      refusing({ status: 403, message: 'Unable to create comment because issue is locked.' }, 2),
      {},
      /locked/,
    ],
    [
      'a spent rate limit',
      refusing({ status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': inAnHour } }, 2),
      {},
      /rate limit/,
    ],
    ['a long retry-after', refusing({ status: 429, headers: { 'retry-after': '600' } }, 2), {}, /rate limit/],
    ['an outage', refusing({ status: 503 }, 8), {}, /did not answer/],
    ['no token', () => {}, { env: { 'INPUT_GITHUB-TOKEN': '' } }, /`github-token`/],
  ])('%s', async ([, arrange, step, advice], { github, action }) => {
    arrange(github);
    const told = { warnings: expect.stringMatching(advice), summary: expect.stringMatching(/^## (✅|❌)/) };
    expect(await Promise.all([green, red].map((gate) => action(gate({}, step))))).toMatchObject([
      { status: 0, ...told },
      { status: 1, ...told },
    ]);
    expect(github.comments).toEqual([]);
  });
});

describe.concurrent('hosts', () => {
  test("Enterprise Server's paths come from the environment", async ({ github, action }) => {
    Object.assign(github, { prefix: '/api/v3', login: 'my-app[bot]' });
    github.addComment(releasedComment(1));
    await action(green());
    expect(marksOf(github)).toEqual(['✅']);
  });

  test('the API and artifact storage are reached through the proxy', async ({ github, action }) => {
    const tunnelled = new Set();
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnelled.add(url.split(':')[0]);
      const upstream = connect(Number(url.split(':')[1]), '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
      for (const end of [socket, upstream]) end.on('error', () => end.destroy());
      socket.pipe(upstream).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    // Loopback addresses are never proxied, so both go by reserved names that only the proxy is asked for.
    github.storage.url = github.storage.url.replace('127.0.0.1', 'storage.invalid');
    github.addArtifact(500, 'results.json', rows({ only: 'P' }));
    const env = {
      http_proxy: `http://127.0.0.1:${proxy.address().port}`,
      GITHUB_API_URL: github.url.replace('127.0.0.1', 'api.invalid'),
    };
    const { status } = await action({ inputs: { artifact: 'results.json' }, env });
    proxy.close();
    expect([status, marksOf(github), [...tunnelled]]).toEqual([0, ['✅'], ['api.invalid', 'storage.invalid']]);
  });
});
