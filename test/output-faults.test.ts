// Faults of the machine, and not of the results.

import { spawnSync } from 'node:child_process';
import { chmodSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { CLI, gating, test } from './support/bundle.js';
import { FORK, HEAD } from './support/fake-github.js';
import { folderWith } from './support/files.js';
import { rows } from './support/results.js';

const passing = rows({ only: 'PP' });

test('an old green comment is replaced when the outputs cannot be written', async ({ github, action }) => {
  await action(gating(passing));
  const { status } = await action(gating(passing, {}, { env: { GITHUB_OUTPUT: folderWith(), GITHUB_RUN_ID: '501' } }));
  expect([status, github.comments.length]).toEqual([1, 1]);
  expect(github.comments[0].body).toMatch(/Blocked.*outputs could not be written/s);
});

test('the CLI says in one line that it cannot write, and exits 2', () => {
  const cwd = folderWith({ 'results.json': passing });
  const readOnly = openSync(join(cwd, 'results.json'), 'r');
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'results.json'], {
    cwd,
    stdio: ['ignore', readOnly, 'pipe'],
  });
  expect([status, String(stderr)]).toEqual([
    2,
    expect.stringMatching(/^liftgate: The output could not be written[^\n]*\n$/),
  ]);
});

test.for(['out', 'out/**/*.json'])('a folder that cannot be read is an error, under %s', (path) => {
  const cwd = folderWith({ 'out/a/results.json': passing, 'out/b/results.json': rows({ only: 'F' }) });
  for (const folder of [cwd, dirname(cwd), join(CLI, '../../..')]) chmodSync(folder, 0o755);
  chmodSync(join(cwd, 'out/b'), 0);
  // Nothing is unreadable to root.
  const uid = process.getuid() === 0 ? 65_534 : undefined;
  const drop = uid ? [`--import=data:text/javascript,process.setuid(${uid})`] : [];
  const { status, stderr } = spawnSync(process.execPath, [...drop, CLI, path], { cwd });
  chmodSync(join(cwd, 'out/b'), 0o755);
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('`out/b` cannot be read')]);
});

test("a fork's run that uploaded nothing is pointed to the approval step", async ({ action }) => {
  const payload = { workflow_run: { id: 400, head_sha: HEAD, head_branch: 'feature', head_repository: FORK } };
  expect((await action({ inputs: { artifact: 'evals' }, event: 'workflow_run', payload })).summary).toContain(
    '`approved/`',
  );
});

test('workflow_dispatch gets a check run, and only a warning if it may not', async ({ github, action }) => {
  const step = gating(passing, {}, { event: 'workflow_dispatch', payload: {} });
  await action(step);
  expect(github.checks).toMatchObject([{ name: 'liftgate (default)', conclusion: 'success' }]);
  github.permissions = ['pull-requests: read'];
  expect(await action(step)).toMatchObject({ status: 0, warnings: expect.stringContaining('checks: write') });
});
