// After a deliberate change, run `npx vitest run -u test/golden`, and check each changed number against its input.
import { test } from 'vitest';
import { cli } from '../support/bundle.js';
import { folderWith } from '../support/files.js';
import { RUNS } from './runs.js';

const EXTENSIONS = { markdown: 'md', text: 'txt', json: 'json' };

test.concurrent.for(Object.keys(RUNS))('%s', async (name, { expect }) => {
  const [results, flags = [], files = {}] = RUNS[name];
  const cwd = folderWith({ 'results.json': results, ...files });
  for (const [format, extension] of Object.entries(EXTENSIONS)) {
    const { stdout, stderr } = await cli(['results.json', ...flags, '--format', format], {}, { cwd });
    await expect(stdout + stderr).toMatchFileSnapshot(`expected/${name}.${extension}`);
  }
});
