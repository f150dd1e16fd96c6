// After a deliberate change, run `npx vitest run test/golden -u`, and check each changed number against its input.
import { test } from 'vitest';
import { cli } from '../support/bundle.js';
import { folderWith } from '../support/files.js';
import { COMMENTS, RUNS } from './runs.js';

const EXTENSIONS = { markdown: 'md', text: 'txt', json: 'json' };
const NEXT_STEP = /\*\*Next:\*\*|\bfix (the|that|or)\b|run them again|set the repeats|bring it down/i;

test.concurrent.for(Object.keys({ ...RUNS, ...COMMENTS }))('%s', async (name, { expect }) => {
  const [results, flags = [], files = {}] = RUNS[name] ?? COMMENTS[name];
  const cwd = folderWith({ 'results.json': results, ...files });
  for (const [format, extension] of Object.entries(EXTENSIONS)) {
    if (format === 'json' && !RUNS[name]) continue;
    const { stdout, stderr } = await cli(['results.json', ...flags, '--format', format], {}, { cwd });
    await expect(stdout + stderr).toMatchFileSnapshot(`expected/${name}.${extension}`);

    const inSight = stdout.replace(/<details>.*?<\/details>/gs, '');
    if (format === 'markdown') expect(inSight).not.toMatch(/gating cell|harness|a side\b|widening/);
    if (format === 'markdown' && inSight.startsWith('## ✅')) expect(inSight.length).toBeLessThan(1500);
    if (format === 'markdown' && /^## (❌|⛔)/.test(inSight)) expect(inSight).toMatch(NEXT_STEP);
    if (format === 'text') expect(stdout).not.toMatch(/`|\*\*|^.{101}/m);
  }
});
