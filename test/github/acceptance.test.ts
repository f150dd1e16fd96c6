import { describe, expect } from 'vitest';
import { gating, test } from '../support/bundle.js';
import { BASE, HEAD } from '../support/fake-github.js';
import { plain, recordOf, rows } from '../support/results.js';

const ACCEPT = `/liftgate accept ${HEAD.slice(0, 7)} a cheaper model`;
const blocked = (inputs, rest) =>
  gating(rows({ only: 'PF' }), { 'allow-accept': true, 'check-name': 'evals', ...inputs }, rest);

function post(github, body = ACCEPT, login = 'maya') {
  github.collaborators = { maya: 'write', ada: 'admin', reader: 'read' };
  github.addComment(body, login);
}

describe.concurrent('allow-accept', () => {
  test('offers the line to post, and then passes with who accepted and why', async ({ github, action }) => {
    expect(await action(blocked())).toMatchObject({ status: 1, outputs: { accepted: 'false' } });
    expect(github.comments[0].body).toContain('`/liftgate accept aaaaaaa REASON`');
    post(github);
    expect(await action(blocked())).toMatchObject({ status: 0, outputs: { outcome: 'fail', accepted: 'true' } });
    expect(github.comments[0].body).toMatch(/## [^✅\n]*Accepted.*`maya`.*`a cheaper model`/s);
    expect(github.checks.map(({ conclusion }) => conclusion)).toEqual(['failure', 'success']);
  });

  test('takes the whole hash, from an admin, for low coverage', async ({ github, action }) => {
    post(github, `/liftgate accept ${HEAD.toUpperCase()} feature retired\r\nSee the plan.`, 'ada');
    const files = { 'results.json': rows({ only: { a: 'PPPP' } }), 'base.json': rows({ only: { a: 'PPPP', b: 'P' } }) };
    const step = blocked({ base: 'base.json', 'fail-on-regression': true }, { files });
    expect(await action(step)).toMatchObject({ status: 0, outputs: { outcome: 'error', accepted: 'true' } });
  });

  test("holds in the pull request's merge queue", async ({ github, action }) => {
    const merge_group = { head_sha: 'd'.repeat(40), head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${BASE}` };
    const queued = blocked({}, { event: 'merge_group', payload: { merge_group } });
    expect((await action(queued)).status).toBe(1);
    post(github);
    expect((await action(queued)).status).toBe(0);
  });

  test.for([
    ['a reader', ACCEPT, 'reader'],
    ['a stranger', ACCEPT, 'visitor'],
    ['the workflow itself', ACCEPT, 'github-actions[bot]'],
    ['a quotation', `> ${ACCEPT}`],
    ['a later line', `Do not post this:\n${ACCEPT}`],
    ['another commit', '/liftgate accept 1234567 a cheaper model'],
    ['a hash that only starts alike', `/liftgate accept ${HEAD.slice(0, 7)}0 a cheaper model`],
    ['too short a hash', '/liftgate accept aaa a cheaper model'],
    ['no reason', `/liftgate accept ${HEAD}`],
  ])('does not count from %s', async ([, body, login], { github, action }) => {
    post(github, body, login);
    expect(await action(blocked())).toMatchObject({ status: 1, outputs: { accepted: 'false' } });
  });

  test('does not count once it was edited', async ({ github, action }) => {
    post(github);
    github.comments[0].updated_at = '2027-01-01T00:00:00Z';
    expect((await action(blocked())).status).toBe(1);
    expect(github.comments.at(-1).body).toContain('was edited');
  });

  test('does not pass to a new commit whose hash starts like the accepted one', async ({ github, action }) => {
    github.addComment(`<!-- liftgate key=default verdicts=${HEAD.slice(0, 7).padEnd(40, '0')}:1:1:fail -->`);
    post(github);
    expect((await action(blocked())).status).toBe(1);
  });

  test('does not count where it is off, or the permission cannot be read', async ({ github, action }) => {
    post(github);
    expect((await action(blocked({ 'allow-accept': false }))).status).toBe(1);
    github.inject('repos/get-collaborator-permission-level', { status: 403 });
    expect(await action(blocked())).toMatchObject({ status: 1, warnings: expect.stringContaining('none counts') });
  });

  test.for([
    ['bad input', '[{"outcome": "pa'],
    ['an unfinished run that also failed', { ...recordOf(plain('PF')), status: 'interrupted' }],
    ['an outage beside a failure', [...rows({ only: 'F' }), ...rows({ only: 'E' }, { eval: 'other' })]],
  ])('neither covers nor is offered for %s', async ([, results], { github, action }) => {
    post(github);
    expect((await action(gating(results, { 'allow-accept': true }))).status).toBe(1);
    expect(github.comments.at(-1).body).not.toContain('/liftgate accept');
  });
});
