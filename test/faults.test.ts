// Small inputs on which a gate can go wrong, each with its right answer.
import { expect, test } from 'vitest';
import { bundledCli } from './support/bundle.js';
import { cli } from './support/cli.js';
import { copyOfFixture, fixtureJson } from './support/files.js';

const FAULTS = fixtureJson('faults/faults.json');
const ON_THE_BUNDLE = ['identity/model swapped', 'partial/pytest interrupted', 'rows/summary beside results'];

async function expectRightAnswer(run, fault) {
  const { folder, args, format = 'markdown', exit = [0, 1, 3], doubt, says = '.', never = '^\\b$' } = fault;
  const cwd = copyOfFixture(`faults/${folder}`);
  const { status, stdout, stderr } = await run([...args, '--format', format], {}, { cwd });
  expect(exit, fault.right).toContain(status);
  expect(stdout.replace(/<details>.*?<\/details>/gs, '') + stderr).toMatch(new RegExp(says, 'i'));
  expect(stdout + stderr).not.toMatch(new RegExp(never, 'i'));
  if (doubt) expect(stdout).not.toMatch(/^#+ ✅/m);
}

test.for(FAULTS)('$name', (fault) => expectRightAnswer(cli, fault));

test.concurrent.for(ON_THE_BUNDLE)('%s, through the bundle', (wanted) =>
  expectRightAnswer(
    bundledCli,
    FAULTS.find(({ name }) => name === wanted),
  ),
);
