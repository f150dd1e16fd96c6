// What is appended to the command. `test/tools` runs the real tools with these flags.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/results/read-results.js';
import { cli } from '../support/cli.js';
import { fixture, folderWith } from '../support/files.js';
import { repositoryWith } from '../support/repository.js';
import { pathWith } from '../support/stand-ins.js';
import { attemptsWhere, inFolders, WRITERS } from '../support/writers.js';

async function recheckOf(format, typed, rename = (name) => name) {
  const write = (outcome) =>
    WRITERS[format](attemptsWhere(outcome).map((each) => ({ ...each, name: rename(each.name) })));
  const files = inFolders({ base: write(() => 'pass'), head: write((index) => (index ? 'pass' : 'fail')) });
  const log = join(folderWith(), 'args');
  const script = `printf '%s\\n' "$@" >${log}`;
  const command = `export PATH=${pathWith({ tool: script, npm: script })} && ${typed}`;
  const result = await cli(['head', '--base', 'base', '--recheck', command], {}, repositoryWith(files, {}));
  return { ...result, args: result.status === 2 ? undefined : readFileSync(log, 'utf8').trim().split('\n') };
}

const [PATH, PATTERN] = [expect.stringMatching(/^\//), expect.stringMatching(/^\^\(.*\)\$$/)];

test.each([
  ['promptfoo', 'tool eval\n', ['eval', '--no-cache', '--output', PATH, '--repeat', '2', '--filter-pattern', PATTERN]],
  ['Inspect', 'true && tool', ['--log-dir', PATH, '--epochs', '2', '--sample-id', expect.stringContaining(',')]],
  [
    'Vitest',
    'npm run evals',
    ['run', 'evals', '--', '--reporter=json', expect.stringMatching(/^--outputFile=/), '-t', PATTERN],
  ],
  ['promptfoo', 'tool -o "$LIFTGATE_OUTPUT" | cat', ['-o', PATH]],
  ['reeval', 'tool run; true', ['run']],
])('%s, as `%s`', async (format, typed, expected) => {
  expect((await recheckOf(format, typed)).args).toEqual(expected);
});

test('all cases run where the tool cannot select one', async () => {
  const { args } = await recheckOf('Inspect', 'tool', (name) => `task:${name}`);
  expect(args).toEqual(['--log-dir', PATH, '--epochs', '2']);
});

test.each([
  ['tool; true', '`;`'],
  ['tool | tee log', '`|`'],
  ['tool > log', '`>`'],
  ['tool # evals', '`#`'],
  ['tool &', '`&`'],
  ['cd evals\ntool', 'a newline'],
  ['make evals', '`make`'],
  ['tool -o results.json', '`-o`'],
  ['tool --repeat=3', '`--repeat`'],
  ['tool --filter-pattern a', '`--filter-pattern`'],
])('`%s` is refused, with the fix', async (typed, fault) => {
  const { status, stderr } = await recheckOf('promptfoo', typed);
  expect([status, stderr]).toEqual([2, expect.stringContaining(fault)]);
  expect(stderr).toContain('$LIFTGATE_OUTPUT');
});

test.each([
  ['vitest-jest/jest.json', 'Jest'],
  ['vitest-jest/vitest.json', 'Vitest'],
  ['junit/pytest-repeat.xml', 'pytest'],
  ['junit/vitest.xml', undefined],
])('%s, in a format that several tools write, is rerun with the flags of %s', async (path, name) => {
  const [{ driver }] = await readResults(path, readFileSync(fixture(path)), { arms: [], root: '/' });
  expect(driver?.name).toBe(name);
});
