import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test as base, expect } from 'vitest';
import { parse } from 'yaml';
import { FakeGitHub, MERGE, pullRequest, REPOSITORY, TOKEN, WORKFLOW } from './fake-github.js';
import { folderWith, ROOT } from './files.js';

export const ACTION = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8'));
export const RUN_ID = 500;

// A copy outside the checkout has no node_modules to fall back on.
const INSTALLED = folderWith();
cpSync(join(ROOT, 'dist'), join(INSTALLED, 'dist'), { recursive: true });

export const CLI = join(INSTALLED, 'dist/cli/index.js');

export async function execute(command, args, options) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

/** Runs the built CLI as a process of its own. Where that is not the point, `cli` is much quicker. */
export function bundledCli(args, files = {}, { cwd = folderWith(files), nodeFlags = [], env = {} } = {}) {
  return execute(process.execPath, [...nodeFlags, CLI, ...args], { cwd, env });
}

async function runAction(
  github,
  { files, inputs = {}, event = 'pull_request', payload, env, cwd = folderWith(files) },
) {
  const runner = folderWith({
    'event.json': { repository: REPOSITORY, ...(payload ?? { pull_request: pullRequest() }) },
    output: '',
    summary: '',
  });
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default ?? '']);
  expect(Object.keys(ACTION.inputs)).toEqual(expect.arrayContaining(Object.keys(inputs)));
  const given = Object.entries({ ...Object.fromEntries(defaults), 'github-token': TOKEN, ...inputs });
  const requestsBefore = github.requests.length;
  const { status, stdout, stderr } = await execute(process.execPath, [join(INSTALLED, ACTION.runs.main)], {
    cwd,
    env: {
      ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, String(value)])),
      GITHUB_API_URL: github.url,
      GITHUB_SERVER_URL: github.api.url,
      GITHUB_REPOSITORY: REPOSITORY.full_name,
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: join(runner, 'event.json'),
      GITHUB_OUTPUT: join(runner, 'output'),
      GITHUB_STEP_SUMMARY: join(runner, 'summary'),
      GITHUB_SHA: MERGE,
      GITHUB_RUN_ID: String(RUN_ID),
      GITHUB_RUN_ATTEMPT: '1',
      GITHUB_WORKFLOW_REF: `${REPOSITORY.full_name}/${WORKFLOW}@refs/pull/7/merge`,
      RUNNER_TEMP: runner,
      ...env,
    },
  });
  expect(stdout + stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
  const written = readFileSync(join(runner, 'output'), 'utf8').matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
  const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
  const commands = (kind) => stdout.split('\n').filter((line) => line.startsWith(`::${kind}`));
  return {
    status,
    stdout,
    outputs,
    errors: commands('error'),
    warnings: commands('warning').join('\n'),
    summary: readFileSync(join(runner, 'summary'), 'utf8'),
    report: outputs['report-path'] && JSON.parse(readFileSync(outputs['report-path'], 'utf8')),
    requests: github.requests.slice(requestsBefore).map(({ operation }) => operation),
  };
}

/** Gives a test its own fake `github`, and `action` to run the built bundle against it as a runner would. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  github: async ({}, use) => {
    const github = await new FakeGitHub().start();
    await use(github);
    github.stop();
    expect(github.violations).toEqual([]);
  },
  action: ({ github }, use) => use((step) => runAction(github, step)),
});

/** A step that gates one results file. */
export const gating = (results, inputs = {}, step = {}) => ({
  files: { 'results.json': results },
  inputs: { results: 'results.json', ...inputs },
  ...step,
});
