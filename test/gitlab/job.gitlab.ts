import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { parse } from 'yaml';
import { CLI, execute } from '../support/bundle.js';
import { fixture, folderWith, ROOT } from '../support/files.js';
import { PROMPTFOO, pathWith } from '../support/stand-ins.js';
import { FakeGitLab, JOB_TOKEN, PROJECT_ID } from './fake-gitlab.js';

const sample = (name) => fixture(`support-agent/promptfoo-${name}.json`);
const JOB = readFileSync(join(ROOT, 'examples/gitlab-ci.yml'), 'utf8');
const JUNIT = parse(JOB).evals.artifacts.reports.junit;
const MAIN = readFileSync(sample('main'));

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  gitlab: async ({}, use) => {
    expect(Object.keys(networkInterfaces())).toEqual(['lo']);
    const gitlab = await new FakeGitLab().start();
    await use(gitlab);
    gitlab.stop();
    expect(gitlab.violations).toEqual([]);
  },
});

const ON_MAIN = { CI_PIPELINE_SOURCE: 'push', CI_COMMIT_BRANCH: 'main' };
const into = (branch) => ({
  CI_PIPELINE_SOURCE: 'merge_request_event',
  CI_COMMIT_BRANCH: '',
  CI_MERGE_REQUEST_PROJECT_ID: PROJECT_ID,
  CI_MERGE_REQUEST_TARGET_BRANCH_NAME: branch,
});

/** Runs the example as it is, in a repository that holds passing results which must not count. */
async function pipeline(gitlab, trigger, results) {
  const cwd = folderWith({ '.gitlab-ci.yml': JOB, 'results.json': MAIN, 'base.json': MAIN });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start');
  const variables = {
    ...trigger,
    CI_DEFAULT_BRANCH: 'main',
    CI_API_V4_URL: gitlab.url,
    CI_JOB_TOKEN: JOB_TOKEN,
    SAMPLE: sample(results),
  };
  const flags = Object.entries(variables).flatMap(([name, value]) => ['--variable', `${name}=${value}`]);
  const PATH = pathWith({ npm: 'true', npx: PROMPTFOO, liftgate: `exec node "${CLI}" "$@"` });
  const { status, stdout, stderr } = await execute(
    'gitlab-ci-local',
    ['--force-shell-executor', '--shell-isolation', '--no-color', ...flags],
    { cwd, env: { PATH, HOME: folderWith() } },
  );
  const kept = (name) => {
    const path = join(cwd, '.gitlab-ci-local/artifacts/evals', name);
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  };
  return { status, log: stdout + stderr, kept };
}

const ended = (status, text) => ({ status, log: expect.stringContaining(text) });

test('the default branch keeps its results, and a merge request with no change passes', async ({ gitlab }) => {
  const main = await pipeline(gitlab, ON_MAIN, 'main');
  expect([main.status, gitlab.branchesAsked]).toEqual([0, []]);
  gitlab.artifacts.set('main', main.kept('results.json'));
  expect(await pipeline(gitlab, into('main'), 'nochange')).toMatchObject(ended(0, 'No regression found'));
  expect(gitlab.branchesAsked).toEqual(['main']);
});

test('a drop is red, and its reports are kept', async ({ gitlab }) => {
  gitlab.artifacts.set('release/1#a', MAIN);
  const { status, kept } = await pipeline(gitlab, into('release/1#a'), 'category');
  expect(status).toBe(1);
  expect(kept(JUNIT)).toContain('<failure');
  expect(kept('liftgate.html')).toContain('<html');
});

test("a target with no run falls back on the default branch's", async ({ gitlab }) => {
  gitlab.artifacts.set('main', MAIN);
  expect(await pipeline(gitlab, into('stacked'), 'category')).toMatchObject(ended(1, 'Blocked'));
  expect(gitlab.branchesAsked).toEqual(['stacked', 'main']);
});

test('the first merge request, with no base, passes', async ({ gitlab }) => {
  const run = await pipeline(gitlab, into('main'), 'category');
  expect(run).toMatchObject(ended(0, 'main has no base run'));
  expect(run.kept(JUNIT)).toContain('<testsuite');
});

test.for([
  ['a refused token', { api: (response) => response.writeHead(401).end() }, 'HTTP 401'],
  ['a server error', { api: (response) => response.writeHead(500).end() }, 'HTTP 500'],
  ['a dropped connection', { api: (response) => response.destroy() }, 'curl: ('],
  ['a file lost from storage', { storage: (response) => response.writeHead(404).end() }, 'HTTP 404 after 1'],
  ['a page that is no results', { storage: (response) => response.end('<p>Sign in</p>') }, '`base.json`'],
])('%s is red', async ([, faults, complaint], { gitlab }) => {
  gitlab.artifacts.set('main', MAIN);
  gitlab.faults = faults;
  expect(await pipeline(gitlab, into('main'), 'main')).toMatchObject(ended(1, complaint));
});

test.for([
  ['the default branch', ON_MAIN],
  ['a first merge request', into('main')],
])('evals that write nothing are red on %s', async ([, trigger], { gitlab }) => {
  expect(await pipeline(gitlab, trigger, 'none')).toMatchObject(ended(1, 'matches no results file'));
});
