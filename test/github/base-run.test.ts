import { describe, expect } from 'vitest';
import { gating, test } from '../support/bundle.js';
import { BASE, HEAD, MERGE, pullRequest } from '../support/fake-github.js';
import { plain, recordOf, rows, tries } from '../support/results.js';

const sha = (digit) => String(digit).repeat(40);
const step = (attempts, inputs, rest) =>
  gating(rows({ only: attempts }), { 'base-artifact': 'evals', 'fail-on-regression': true, ...inputs }, rest);

/** main is BASE, 1, 2, 3, and the pull request was merged with 2. */
function mainWith(github, runs) {
  github.parents = { [BASE]: [], [sha(1)]: [BASE], [sha(2)]: [sha(1)], [sha(3)]: [sha(2)], [MERGE]: [sha(2), HEAD] };
  runs.forEach(([head_sha, attempts, artifact], index) => {
    github.addRun(10 + index, { head_sha });
    github.addArtifact(
      10 + index,
      'evals',
      typeof attempts === 'string' ? rows({ only: attempts }) : attempts,
      artifact,
    );
  });
}

describe.concurrent('the base run', () => {
  test("is the merge commit's parent, so a gain on main cannot hide a drop", async ({ github, action }) => {
    mainWith(github, [
      [BASE, tries(10, 20)],
      [sha(2), tries(20, 20)],
      [sha(3), tries(10, 20)],
    ]);
    expect(await action(step(tries(10, 20)))).toMatchObject({
      status: 1,
      report: { base: { commit: sha(2) } },
    });
  });

  test("and main's own drop is not blamed on the pull request", async ({ github, action }) => {
    mainWith(github, [
      [BASE, tries(20, 20)],
      [sha(2), tries(10, 20)],
    ]);
    expect((await action(step(tries(10, 20)))).status).toBe(0);
  });

  test('is else the nearest ancestor, and never a later commit', async ({ github, action }) => {
    mainWith(github, [
      [sha(1), 'PPPP'],
      [BASE, 'PPPP'],
      [sha(3), 'PPPP'],
    ]);
    expect((await action(step('PPPP'))).report.base).toMatchObject({ commit: sha(1) });
    expect(github.comments[0].body).toContain('1 commit behind');
  });

  test('falls back to base.sha where commits cannot be read, and says which permission is missing', async ({
    github,
    action,
  }) => {
    mainWith(github, [
      [BASE, 'PPPP'],
      [sha(2), 'PPPP'],
    ]);
    github.permissions = github.permissions.filter((permission) => permission !== 'contents: read');
    expect((await action(step('PPPP'))).report.base.commit).toBe(BASE);
    expect(github.comments[0].body).toContain('`contents: read`');
  });

  test.for([
    ['only errors', 'EEEE'],
    ['is unfinished', { ...recordOf(plain('P')), status: 'interrupted' }],
    ['is cut off', Buffer.from('[{"outcome": "pa')],
  ])('passes over one that %s, if another is usable', async ([, outage], { github, action }) => {
    mainWith(github, [
      [sha(1), 'PPPP'],
      [sha(2), outage],
    ]);
    expect(await action(step('PPPP'))).toMatchObject({ status: 0, report: { base: { commit: sha(1) } } });
    expect(github.comments[0].body).toMatch(/`2222222` is unfinished or holds only errors/);
  });

  test('is an error where every one is an outage', async ({ github, action }) => {
    mainWith(github, [
      [sha(1), 'EE'],
      [sha(2), 'EE'],
    ]);
    expect((await action(step('PPPP', { 'allow-missing-base': true }))).outputs.outcome).toBe('error');
  });

  test("of a stacked pull request is the default branch's", async ({ github, action }) => {
    mainWith(github, [[sha(1), tries(20, 20)]]);
    const stacked = { ...pullRequest(), base: { ...pullRequest().base, ref: 'first-part' } };
    expect((await action(step(tries(5, 20), {}, { payload: { pull_request: stacked } }))).outputs.outcome).toBe('fail');
    expect(github.comments[0].body).toContain('`first-part` has no run of its own');
  });

  test.for([{}, { 'fail-on-regression': false, 'fail-on-worse': true }])(
    'that expired blocks, though allowed to be missing, with %j',
    async (inputs, { github, action }) => {
      mainWith(github, [[sha(2), 'PPPP', { expired: true }]]);
      expect((await action(step('PPPP', { 'allow-missing-base': true, ...inputs }))).status).toBe(1);
      expect(github.comments[0].body).toMatch(/^## [^✅]*expired/m);
    },
  );

  test('that is this very run is a doubt, which on-failure comments on', async ({ github, action }) => {
    const results = recordOf(plain('PPPP'));
    mainWith(github, [[sha(2), results]]);
    const { status } = await action(
      gating(results, { 'base-artifact': 'evals', 'fail-on-regression': true, comment: 'on-failure' }),
    );
    expect([status, github.comments[0].body]).toEqual([0, expect.stringMatching(/^## [^✅]*this very run/m)]);
  });
});
