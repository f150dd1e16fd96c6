import { networkInterfaces } from 'node:os';
import { expect, test } from 'vitest';
import { bundledCli, execute } from '../support/bundle.js';
import { folderWith } from '../support/files.js';
import { FLAKY, OFFLINE, PROJECTS, projectOf } from './projects.js';

test.concurrent.each(Object.keys(PROJECTS))('%s finds its broken case and dismisses its flaky one', async (tool) => {
  expect(Object.keys(networkInterfaces())).toEqual(['lo']);
  const { cwd, git, command, first, results } = projectOf(tool);
  const env = { ...OFFLINE, PATH: process.env.PATH, HOME: folderWith() };
  await execute('bash', ['-c', `${command} ${first}`], { cwd, env: { ...env, HICCUP: FLAKY } });

  const { status, stdout, stderr } = await bundledCli(
    [results, '--recheck', command, '--format', 'json'],
    {},
    { cwd, env },
  );
  expect(status, stderr).toBe(1);
  const { recheck } = JSON.parse(stdout);
  expect(recheck.cases.toSorted((a, b) => a.state.localeCompare(b.state))).toMatchObject([
    { case: expect.stringContaining('refund over $500'), state: 'broke', base: { pass: 4 }, head: { pass: 0 } },
    { case: expect.stringContaining(FLAKY), state: 'noise' },
  ]);
  // Two suspects and two steady cases twice, then one case twice more, on each side. A loose filter would cost more.
  expect(recheck).toMatchObject({ status: 'done', attempts: 20 });
  expect(git('status', '--porcelain')).toBe(`?? ${results}`);

  const shown = await execute('bash', ['-c', recheck.reproduce], { cwd, env });
  expect(shown.stdout + shown.stderr).toMatch(/\b1 failed/);
});
