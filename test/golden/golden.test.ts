// After a deliberate change, run `npx vitest run test/golden -u`, and check each changed number against its input.
import { expect, test } from 'vitest';
import { bundledCli } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { COMMENTS, RUNS } from './runs.js';

const EXTENSIONS = { markdown: 'md', text: 'txt', json: 'json' };

test.for(Object.keys({ ...RUNS, ...COMMENTS }))('%s', async (name) => {
  const [results, flags = [], files = {}] = RUNS[name] ?? COMMENTS[name];
  const cwd = folderWith({ 'results.json': results, ...files });
  for (const [format, extension] of Object.entries(EXTENSIONS)) {
    if (format === 'json' && !RUNS[name]) continue;
    const { stdout, stderr } = await cli(['results.json', ...flags, '--format', format], {}, { cwd });
    await expect(stdout + stderr).toMatchFileSnapshot(`expected/${name}.${extension}`);

    const inSight = stdout.replace(/<details>.*?<\/details>/gs, '');
    if (format === 'markdown') expect(inSight).toMatch(/^## (✅|❌|⛔|⚠️|ℹ️)/);
    if (format === 'markdown') expect(inSight).not.toMatch(/gating cell|harness|a side\b|widening/);
    if (format === 'markdown' && inSight.startsWith('## ✅')) expect(inSight.length).toBeLessThan(1500);
    if (format === 'markdown' && inSight.startsWith('## ❌')) expect(inSight).toContain('**Next:**');
    if (format === 'text') expect(stdout).not.toMatch(/`|\*\*|^.{101}/m);
  }
});

test.concurrent.for([
  ['the-example-record', 'text'],
  ['changes-since-the-base', 'markdown'],
  ['pooled-over-history', 'json'],
])('the bundle gives the same for %s, as %s', async ([name, format]) => {
  const [results, flags = [], files = {}] = RUNS[name];
  const command = [['results.json', ...flags, '--format', format], { 'results.json': results, ...files }];
  expect(await bundledCli(...command)).toEqual(await cli(...command));
});
