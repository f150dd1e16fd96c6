import { once } from 'node:events';
import { createServer } from 'node:http';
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
  // promptfoo's assertion is a suspect too, beside its case's pass rate.
  const passRates = recheck.cases.filter(({ kind }) => kind === 'rate');
  expect(passRates.toSorted((a, b) => a.state.localeCompare(b.state))).toMatchObject([
    { case: expect.stringContaining('refund over $500'), state: 'broke', base: { pass: 4 }, head: { pass: 0 } },
    { case: expect.stringContaining(FLAKY), state: 'noise' },
  ]);
  // Two suspects and two steady cases twice, then one case twice more, on each side. A loose filter would cost more.
  expect(recheck).toMatchObject({ status: 'done', attempts: 20 });
  expect(git('status', '--porcelain')).toBe(`?? ${results}`);

  const shown = await execute('bash', ['-c', recheck.reproduce], { cwd, env });
  expect(shown.stdout + shown.stderr).toMatch(/\b1 failed/);
});

test.concurrent('promptfoo shares the first run, and no run of the recheck', async ({ onTestFinished }) => {
  let requests = 0;
  const server = createServer((_request, response) => {
    requests++;
    response.setHeader('content-type', 'application/json').end('{"id":"shared"}');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const config = { ...PROJECTS.promptfoo.files['promptfooconfig.json'], sharing: { apiBaseUrl: url, appBaseUrl: url } };
  const { cwd, command, first, results } = projectOf('promptfoo', { 'promptfooconfig.json': config });
  const env = { ...OFFLINE, PATH: process.env.PATH, HOME: folderWith() };
  await execute('bash', ['-c', `${command} ${first}`], { cwd, env });
  const ofFirstRun = requests;
  expect(ofFirstRun).toBeGreaterThan(0);

  const { status } = await bundledCli([results, '--recheck', command], {}, { cwd, env });
  expect([status, requests]).toEqual([1, ofFirstRun]);
});

test.concurrent('Vitest with an output file in its config is an error that names the expected path', async () => {
  const config = "export default { test: { reporters: [['json', { outputFile: 'results.json' }]] } };";
  const { cwd, git, command, results } = projectOf('Vitest', { 'vitest.config.mjs': config });
  const env = { ...OFFLINE, PATH: process.env.PATH, HOME: folderWith() };
  git('switch', 'main');
  await execute('bash', ['-c', `${command}; mv ${results} base.json; git switch feature; ${command}`], { cwd, env });

  const args = [results, '--base', 'base.json', '--recheck', command, '--format', 'markdown'];
  const { status, stdout } = await bundledCli(args, {}, { cwd, env });
  expect([status, stdout]).toEqual([3, expect.stringMatching(/expected at `\/\S+\/results\.json`/)]);
});
