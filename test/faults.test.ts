// Small inputs on which a gate can go wrong, each with its right answer, through the bundle.
import { expect, test } from 'vitest';
import { cli } from './support/bundle.js';
import { fixture, fixtureJson } from './support/files.js';

test.concurrent.for(fixtureJson('faults/faults.json'))('$name', async (fault) => {
  const { folder, args, format = 'markdown', exit = [0, 1, 3], doubt, says = '.', never = '^\\b$' } = fault;
  const { status, stdout, stderr } = await cli([...args, '--format', format], {}, { cwd: fixture(`faults/${folder}`) });
  expect(exit, fault.right).toContain(status);
  expect(stdout.replace(/<details>.*?<\/details>/gs, '') + stderr).toMatch(new RegExp(says, 'i'));
  expect(stdout + stderr).not.toMatch(new RegExp(never, 'i'));
  if (doubt) expect(stdout).not.toMatch(/^#+ ✅/m);
});
