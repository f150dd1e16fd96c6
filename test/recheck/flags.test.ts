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

async function recheckOf(format, typed, change = (attempt) => attempt) {
  const write = (outcome) => WRITERS[format](attemptsWhere(outcome).map(change));
  const files = inFolders({ base: write(() => 'pass'), head: write((index) => (index ? 'pass' : 'fail')) });
  const log = join(folderWith(), 'args');
  const script = `printf '%s\\n' "$@" >${log}; echo $INSPECT_CACHE_DIR >${log}.cache`;
  const command = `export PATH=${pathWith({ tool: script, npm: script })} && ${typed}`;
  const result = await cli(['head', '--base', 'base', '--recheck', command], {}, repositoryWith(files, {}));
  const read = (file) => (result.status === 2 ? undefined : readFileSync(file, 'utf8').trim());
  return { ...result, args: read(log)?.split('\n'), cache: read(`${log}.cache`) };
}

const [PATH, PATTERN] = [expect.stringMatching(/^\//), expect.stringMatching(/^\^\(.*\)\$$/)];

test.each([
  [
    'promptfoo',
    'tool eval\n',
    ['eval', '--no-share', '--no-cache', '--output', PATH, '--repeat', '2', '--filter-pattern', PATTERN],
  ],
  [
    'Inspect',
    'true && tool',
    ['--log-dir', PATH, '--epochs', '2', '--no-epochs-reducer', '--sample-id', expect.stringContaining(',')],
  ],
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

test.each([
  ['an id with a colon', (each) => ({ ...each, name: `task:${each.name}` })],
  ['several tasks', (each) => (each.name < 'question g' ? each : { ...each, suite: 'billing', model: 'large' })],
])('all cases run where Inspect has %s', async (_, change) => {
  const { args } = await recheckOf('Inspect', 'tool', change);
  expect(args).toEqual(['--log-dir', PATH, '--epochs', '2', '--no-epochs-reducer']);
});

test.each(['tool', 'tool --log-dir $LIFTGATE_OUTPUT'])(
  "`%s` gets a cache of the call's own from Inspect",
  async (typed) => {
    const { args, cache } = await recheckOf('Inspect', typed);
    expect(cache).toBe(join(args[1], '../cache'));
  },
);

test('a tool that writes nothing is told where the results were expected', async () => {
  const { args, stdout } = await recheckOf('promptfoo', 'tool');
  expect(stdout.replace(/\s/g, '')).toContain(args[args.indexOf('--output') + 1]);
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
