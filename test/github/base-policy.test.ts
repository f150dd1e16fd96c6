import { describe, expect } from 'vitest';
import { test } from '../support/bundle.js';
import { BASE, HEAD, MERGE, WORKFLOW } from '../support/fake-github.js';
import { rows, tries } from '../support/results.js';

const step = (inputs) => ({
  files: { 'results.json': rows({ only: tries(6, 10) }), 'evals/my policy.yml': 'gate: 50%' },
  inputs: { results: 'results.json', config: 'evals/my policy.yml', ...inputs },
});
const withPolicy = (github, text) => {
  github.files = { [BASE]: { 'evals/my policy.yml': text } };
};
const heading = (github) => /^## .*/m.exec(github.comments.find(({ body }) => body.includes('## ')).body)[0];

describe.concurrent("the base commit's policy file", () => {
  test('takes the tick from a pull request that loosened it', async ({ github, action }) => {
    withPolicy(github, 'gate: 90%');
    expect((await action(step())).status).toBe(0);
    expect(heading(github)).toMatch(/⚠️.*passes only under its own policy/);
  });

  test('blocks under its `failOnEvalChange`, until that is accepted', async ({ github, action }) => {
    withPolicy(github, 'gate: 90%\nfailOnEvalChange: true');
    expect((await action(step({ 'allow-accept': true }))).status).toBe(1);
    github.collaborators = { maya: 'write' };
    github.addComment(`/liftgate accept ${HEAD} the old bar was wrong`, 'maya');
    expect(await action(step({ 'allow-accept': true }))).toMatchObject({ status: 0, outputs: { accepted: 'true' } });
  });

  test('is nothing where the file is new', async ({ github, action }) => {
    expect((await action(step())).report.notes).toEqual([]);
    expect(heading(github)).toContain('✅');
  });

  test.for([
    ['without the permission', (github) => github.inject('repos/get-content', { status: 403 }), 'contents: read'],
    ['in an outage', (github) => github.inject('repos/get-content', { status: 500 }, 9), 'could not be read'],
    ['past 1 MB', (github) => withPolicy(github, '#'.repeat(2 ** 21)), 'could not be read'],
  ])('is a note %s', async ([, prepare, said], { github, action }) => {
    withPolicy(github, 'gate: 90%');
    prepare(github);
    const { status, report } = await action(step());
    expect([status, report.notes[0].text]).toEqual([0, expect.stringContaining(said)]);
  });
});

describe.concurrent('a base that is not listed', () => {
  const missing = step({
    config: '',
    'base-artifact': 'evals',
    'fail-on-regression': true,
    'allow-missing-base': true,
  });

  test.for([
    ['this change adds the workflow', undefined, 'name: evals', 0],
    ['this change adds the artifact', 'name: tests', 'name: evals', 0],
    ['it expired, and its run with it', 'name: evals', 'name: evals', 1],
    ['a called workflow names it', 'uses: ./shared.yml', 'uses: ./shared.yml', 1],
  ])('where %s', async ([, before, after, status], { github, action }) => {
    github.files = { [BASE]: { [WORKFLOW]: before }, [MERGE]: { [WORKFLOW]: after } };
    expect((await action(missing)).status).toBe(status);
  });

  test.for([
    ['merges the workflow', undefined, 0],
    ['comes after the base expired', 'name: evals', 1],
  ])('on a push that %s', async ([, before, status], { github, action }) => {
    github.files = { [BASE]: { [WORKFLOW]: before }, main: { [WORKFLOW]: 'name: evals' } };
    const push = { event: 'push', payload: { ref: 'refs/heads/main', before: BASE } };
    expect((await action({ ...missing, ...push })).status).toBe(status);
  });

  test('is not excused where the workflow cannot be read', async ({ github, action }) => {
    github.inject('repos/get-content', { status: 403 });
    expect((await action(missing)).outputs.outcome).toBe('error');
  });
});
