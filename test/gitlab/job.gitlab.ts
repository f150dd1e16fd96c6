import { existsSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, execute } from '../support/bundle.js';
import { folderWith, ROOT } from '../support/files.js';
import { pathWith } from '../support/stand-ins.js';
import { OFFLINE, projectOf } from '../tools/projects.js';

const JOB = readFileSync(join(ROOT, 'examples/gitlab-ci.yml'), 'utf8');
const OTHER_JOB = 'unit:\n  script: [echo the unit tests ran]\n';

/** Runs the example beside a job with no rules, with the real promptfoo, in a repository that holds passing results. */
async function pipeline({ branch = 'feature', variables = {}, npm = 'true', npx = 'exec "$@"' }) {
  expect(Object.keys(networkInterfaces())).toEqual(['lo']);
  const { cwd, git, baseCommit } = projectOf('promptfoo', {
    '.gitlab-ci.yml': JOB + OTHER_JOB,
    'results.json': [{ passed: true }],
  });
  if (branch !== 'feature') {
    git('switch', '--create', branch, 'main');
    git('commit', '--allow-empty', '-m', 'harmless');
  }
  const all = {
    CI_PIPELINE_SOURCE: 'merge_request_event',
    CI_MERGE_REQUEST_DIFF_BASE_SHA: baseCommit,
    ...OFFLINE,
    ...variables,
  };
  const flags = Object.entries(all).flatMap(([name, value]) => ['--variable', `${name}=${value}`]);
  const PATH = pathWith({ npm, npx, liftgate: `exec node "${CLI}" "$@"` });
  const { status, stdout, stderr } = await execute(
    'gitlab-ci-local',
    ['--force-shell-executor', '--shell-isolation', '--no-color', ...flags],
    {
      cwd,
      env: { PATH, HOME: folderWith() },
    },
  );
  const kept = (name) => {
    const path = join(cwd, '.gitlab-ci-local/artifacts/evals', name);
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  };
  return { status, log: stdout + stderr, kept };
}

test.concurrent('a harmless merge request passes against a base that the recheck made, and the other job runs too', async () => {
  const { status, log } = await pipeline({ branch: 'harmless' });
  expect(log).toMatch(/the recheck made one/);
  expect([status, log]).toEqual([0, expect.stringContaining('> the unit tests ran')]);
});

test.concurrent('a broken case is red, and its reports are kept', async () => {
  const { status, log, kept } = await pipeline({});
  expect([status, log]).toEqual([1, expect.stringContaining('Blocked')]);
  expect([kept('liftgate.xml'), kept('liftgate.html')]).toEqual([
    expect.stringContaining('<failure'),
    expect.stringContaining('<html'),
  ]);
});

test.concurrent.each([
  ['a base that cannot be set up', { npm: '[ "$LIFTGATE_SIDE" != base ]' }, 'could not make one'],
  [
    'a base commit that is not there',
    { variables: { CI_MERGE_REQUEST_DIFF_BASE_SHA: 'f'.repeat(40) } },
    'needs the base commit',
  ],
  ['evals that write nothing', { npx: 'true' }, 'matches no results file'],
])('%s is red', async (_, fault, complaint) => {
  const { status, log } = await pipeline({ branch: 'harmless', ...fault });
  expect([status, log.replace(/\s+evals +> +/g, ' ')]).toEqual([1, expect.stringContaining(complaint)]);
});
