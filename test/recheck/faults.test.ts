// No fault of the command may end in a clean tick. `recheck()` also checks that nothing is left behind or changed.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { bundledCli, CLI } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { folderWith, jsonLines } from '../support/files.js';
import { evalRepository, gitIn, repositoryWith, steady } from '../support/repository.js';
import { attemptsWhere, inFolders, WRITERS } from '../support/writers.js';

// Results that a command overwrote are kept in the temporary folder.
vi.stubEnv('TMPDIR', folderWith());

const SUITE = { refund: 'P', ...steady(11) };
const broken = (files) => evalRepository(SUITE, { refund: 'F' }, files);

/** A process that nobody has reaped yet has ended all the same. */
function isRunning(pidFile) {
  const stat = `/proc/${readFileSync(pidFile, 'utf8').trim()}/stat`;
  return existsSync(stat) && !/\) [ZX]/.test(readFileSync(stat, 'utf8'));
}

describe('a suspect gets no tick, and is named', () => {
  test.each([
    ['the set-up fails', () => ({ flags: ['--recheck-setup', 'false\ntrue'] }), '`recheck-setup` failed'],
    ['the command writes nothing', () => ({ recheck: 'true' }), 'wrote no results on this commit'],
    ['it writes rubbish', () => ({ recheck: 'echo "{" >$LIFTGATE_OUTPUT' }), 'cannot be read'],
    ['it writes over the first run', () => ({ recheck: 'echo ruined >head.jsonl' }), 'wrote no results'],
    ['it cannot select the case', ({ command }) => ({ recheck: `${command} lose:refund` }), 'did not come back', 0],
    ['the budget is 0', () => ({ flags: ['--recheck-budget', '0'] }), 'Raise `recheck-budget`', 0],
    [
      "the base's packages are this commit's",
      () => ({ flags: ['--recheck-setup', 'ln -s "$LIFTGATE_CHECKOUT/node_modules" .'] }),
      'leads into this checkout',
    ],
    [
      "one of the base's packages is",
      () => ({ flags: ['--recheck-setup', 'mkdir -p node_modules/@a; ln -s "$LIFTGATE_CHECKOUT" node_modules/@a/b'] }),
      'leads into this checkout',
    ],
    [
      "the base's copy passes nothing",
      () => ({ flags: ['--recheck-setup', 'sed -i s/P/F/g model.json'] }),
      'passed nothing',
    ],
  ])('where %s', async (_, optionsFor, explanation, exit = 3) => {
    const repository = broken({ 'node_modules/a/index.js': '' });
    const { status, heading, markdown } = await repository.recheck(optionsFor(repository));
    expect([status, heading]).toEqual([exit, expect.stringMatching(/did not settle case `refund`/)]);
    expect(markdown).toContain(explanation);
  });

  test('where a command that ignores its filter meets the budget', async () => {
    const repository = broken();
    const { report, heading } = await repository.recheck({
      recheck: `${repository.command} all`,
      flags: ['--recheck-budget', '60'],
    });
    expect(report.recheck).toMatchObject({ status: 'budget', attempts: 48 });
    expect(repository.calls().flatMap(({ ran }) => ran)).toHaveLength(48);
    expect(heading).toContain('⚠️');
  });

  test('where it does so, with advice on a budget that then settles the case', async () => {
    const repository = broken();
    const within = (budget) =>
      repository.recheck({ recheck: `${repository.command} all`, flags: ['--recheck-budget', budget] });
    const [, advised] = /runs more cases than it is asked for.*`recheck-budget` to `(\d+)`/.exec(
      (await within('60')).markdown,
    );
    expect((await within(advised)).heading).toContain('case `refund` broke');
  });

  test('where the command hangs, and all that it started is ended', async () => {
    const pidFile = join(folderWith(), 'pid');
    const recheck = `trap '' TERM; sleep 600 & echo $! >${pidFile}; wait`;
    const { report, heading } = await broken().recheck({ recheck, flags: ['--recheck-timeout', '0.02'] });
    expect([report.recheck.status, heading]).toEqual(['timeout', expect.stringContaining('⚠️')]);
    expect(isRunning(pidFile)).toBe(false);
  });
});

test('a red run stays red when the command fails', async () => {
  const repository = evalRepository(steady(20), steady(8, 'FP'));
  const { status, report } = await repository.recheck({ recheck: 'true' });
  expect([status, report.recheck.status]).toEqual([1, 'failed']);
});

test('two suspects that fail on both commits are a doubt', async () => {
  const { heading } = await evalRepository({ ...SUITE, a: 'PF', b: 'PF' }, { a: 'F', b: 'F' }).recheck();
  expect(heading).toMatch(/⚠️.*2 cases now fail on both commits/);
});

test.each([
  ['model', { harness: 'large' }],
  ['arm', { arm: 'verbose' }],
])('fresh attempts of another %s clear nothing', async (_, other) => {
  const run = (broken, cell) =>
    jsonLines(
      Object.keys(SUITE).map((name) => ({
        case: name,
        harness: 'small',
        arm: 'terse',
        ...cell,
        passed: name !== broken,
      })),
    );
  const files = { 'base.jsonl': run(), 'head.jsonl': run('refund'), 'again.jsonl': run('', other) };
  const args = ['head.jsonl', '--base', 'base.jsonl', '--recheck', 'cp again.jsonl $LIFTGATE_OUTPUT'];
  const { status, stdout } = await cli(args, {}, repositoryWith(files, {}));
  expect([status, stdout]).toEqual([3, expect.stringContaining(Object.values(other)[0])]);
});

test.each([
  ['text', (content) => content],
  ['chat', (content) => [{ role: 'user', content }]],
])('a numbered case that comes back with another %s as its input ends the recheck', async (_, written) => {
  const log = (id, inputs, broken) => ({
    version: 2,
    status: 'success',
    eval: { eval_id: id, task: 'quiz', model: 'mock/model' },
    samples: inputs.map((input, at) => ({
      id: at + 1,
      epoch: 1,
      input: written(input),
      scores: { match: { value: input === broken ? 'I' : 'C' } },
    })),
  });
  const inputs = Object.keys(SUITE);
  const files = {
    'base.json': log('a', inputs),
    'head.json': log('b', inputs, 'refund'),
    'again.json': log('c', inputs.toReversed(), 'refund'),
  };
  const args = ['head.json', '--base', 'base.json', '--recheck', 'cp again.json $LIFTGATE_OUTPUT'];
  const { status, stdout } = await cli(args, {}, repositoryWith(files, {}));
  expect([status, stdout]).toEqual([3, expect.stringMatching(/stable\s+id/)]);
});

test('a command that makes one attempt is called again for the rest', async () => {
  const repository = broken();
  const { report } = await repository.recheck({ recheck: `${repository.command} once` });
  expect(report.recheck.cases).toMatchObject([{ state: 'broke', head: { pass: 0, counted: 4 } }]);
});

test('a server that the command leaves running does not hold it up, and is ended', async () => {
  const [repository, pidFile] = [broken(), join(folderWith(), 'pid')];
  const { status } = await repository.recheck({ recheck: `sleep 600 & echo $! >${pidFile}; ${repository.command}` });
  expect([status, isRunning(pidFile)]).toEqual([1, false]);
});

test.each(['SIGINT', 'SIGTERM'])('%s ends the command and removes the copy', async (signal) => {
  const [repository, pidFile] = [broken(), join(folderWith(), 'pid')];
  const hang = `if [ $LIFTGATE_SIDE = base ]; then sleep 600 & echo $! >${pidFile}; wait; fi`;
  const recheck = `${repository.command}; echo ruined >head.jsonl; ${hang}`;
  const child = spawn(process.execPath, [CLI, 'head.jsonl', '--base', 'base.jsonl', '--recheck', recheck], repository);
  await vi.waitFor(() => expect(readFileSync(pidFile, 'utf8')).toMatch(/\d\n/), { timeout: 60_000 });
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([null, signal]);
  await vi.waitFor(() => expect(isRunning(pidFile)).toBe(false));
  repository.expectNothingLeft();
});

test('hostile case names stay names', async () => {
  const names = ['$(touch owned)', '`touch owned`; touch owned', '--help', 'it\'s "a" \\ (.*)[', 'two\nlines', 'café'];
  const all = (letter) => Object.fromEntries(names.map((name) => [name, letter]));
  const repository = evalRepository({ ...all('P'), ...steady(6, 'F'), ...SUITE }, { ...all('F'), ...steady(6) });
  await repository.recheck();
  const [{ asked, env }] = repository.calls();
  expect(asked).toEqual(expect.arrayContaining(names));
  const pattern = new RegExp(env.LIFTGATE_PATTERN, 'u');
  expect([...names, 'two', 'a --help', 'it\'s "a" \\ x['].filter((name) => pattern.test(name))).toEqual(names);
});

test('names past 100 KB are split between calls', async () => {
  const long = (letter) => steady(3, letter, 'x'.repeat(45_000));
  const repository = evalRepository({ ...long('P'), ...SUITE }, long('F'));
  expect((await repository.recheck()).status).toBe(1);
  const calls = repository.calls();
  expect(Math.max(...calls.map(({ env }) => env.LIFTGATE_PATTERN.length))).toBeLessThanOrEqual(100_000);
  expect(calls.flatMap(({ asked }) => asked)).toEqual(expect.arrayContaining(Object.keys(long('F'))));
});

describe("the base's copy", () => {
  test('has its own paths, and its set-up cannot install into a shared environment', async () => {
    const repository = broken();
    const { cwd, command, calls } = repository;
    const seen = join(folderWith(), 'env.json');
    const setup = `node -p 'JSON.stringify(process.env)' >${seen}`;
    const env = {
      PATH: `${cwd}/bin:/venv/bin:${process.env.PATH}`,
      PYTHONPATH: `${cwd}/lib`,
      GITHUB_WORKSPACE: cwd,
      VIRTUAL_ENV: '/venv',
    };
    await bundledCli(
      ['head.jsonl', '--base', 'base.jsonl', '--recheck', command, '--recheck-setup', setup],
      {},
      { cwd, env },
    );

    const [head, { cwd: copy, env: base }] = calls();
    expect(head).toMatchObject({ side: 'head', env });
    expect(copy.startsWith(cwd)).toBe(false);
    expect(base).toMatchObject({ GITHUB_WORKSPACE: copy, PYTHONPATH: expect.stringContaining(`:${copy}/lib`) });
    expect(base.PATH.split(':').slice(0, 3)).toEqual(
      ['.venv/bin', 'node_modules/.bin', 'bin'].map((path) => join(copy, path)),
    );
    const inSetUp = JSON.parse(readFileSync(seen, 'utf8'));
    expect([inSetUp.VIRTUAL_ENV, inSetUp.PIP_REQUIRE_VIRTUALENV]).toEqual([undefined, '1']);
    expect(inSetUp.PATH.split(':')).not.toContain('/venv/bin');
  });

  test('is compared with uncommitted changes', async () => {
    const { cwd, command } = evalRepository(SUITE, {});
    writeFileSync(join(cwd, 'model.json'), JSON.stringify({ ...SUITE, refund: 'F' }));
    writeFileSync(join(cwd, 'head.jsonl'), readFileSync(join(cwd, 'head.jsonl'), 'utf8').replace('pass', 'fail'));
    expect((await cli(['head.jsonl', '--recheck', command], {}, { cwd })).status).toBe(1);
  });

  test('is bad input where the checkout lacks its commit, before anything runs', async () => {
    const { cwd: origin, command, calls } = broken();
    const cwd = folderWith();
    gitIn(cwd)('clone', '--depth', '1', `file://${origin}`, '.');
    const args = [join(origin, 'head.jsonl'), '--recheck', command, '--recheck-base', 'origin/main'];
    expect(await cli(args, {}, { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('fetch-depth: 2'),
    });
    expect(calls()).toEqual([]);
  });
});

describe('results that are not fresh', () => {
  const [sound, hit] = [attemptsWhere(() => 'pass'), attemptsWhere((index) => (index < 7 ? 'pass' : 'fail'))];
  const promptfoo = (attempts, top, row) => {
    const file = WRITERS.promptfoo(attempts)['0.json'];
    return {
      ...file,
      ...top,
      results: { ...file.results, results: file.results.results.map((each) => ({ ...each, ...row })) },
    };
  };

  test.each([
    ["have a first run's id", promptfoo(sound, { evalId: 'first' }), 'an earlier run'],
    ['have the id of the call before', promptfoo(sound, { evalId: 'again' }), 'an earlier run'],
    ['are replayed from a cache', promptfoo(sound, {}, { response: { cached: true } }), 'replayed from a cache'],
  ])('clear nothing where they %s', async (_, again, explanation) => {
    const files = {
      'base.json': promptfoo(sound),
      'head.json': promptfoo(hit, { evalId: 'first' }),
      'again.json': again,
    };
    const args = ['head.json', '--base', 'base.json', '--recheck', 'cp again.json $LIFTGATE_OUTPUT'];
    const { status, stdout } = await cli(args, {}, repositoryWith(files, {}));
    expect([status, stdout]).toEqual([1, expect.stringContaining(explanation)]);
  });
});

describe.each(Object.keys(WRITERS))('a broken run in the %s format', (format) => {
  const [base, head] = [() => 'pass', (index) => (index < 7 ? 'pass' : 'fail')].map((outcome) =>
    attemptsWhere(outcome),
  );
  const unbroken = base.filter((_, index) => head[index].outcome === 'pass');

  /** The files of one call. Each has a run id and a start time of its own, as a real tool's would. */
  const filesOfCall = (attempts, call) =>
    Object.fromEntries(
      Object.entries(WRITERS[format](attempts)).map(([name, content]) => [
        name.replace('_2026-', `_${2030 + call}-`),
        content,
      ]),
    );
  const callsOn = (checkout, attempts) =>
    Object.fromEntries(
      Array.from({ length: 10 }, (_, call) => [`again-${checkout}/${call}`, filesOfCall(attempts, call)]),
    );
  const recheck = 'set -- again-$LIFTGATE_SIDE/*; cp -r $1/. $LIFTGATE_OUTPUT; rm -r $1';

  test.each([
    ['each side runs its own code', { base, head }, 1, 'confirmed', 'regression'],
    ["the base's copy runs this commit's code", { base: head, head }, 3, 'open', 'base-fails-too'],
    ['the broken cases never come back', { base: unbroken, head: unbroken }, 1, 'open', 'recheck-unsettled'],
  ])('is not green where %s', async (_, again, exit, state, code) => {
    const first = { base: WRITERS[format](base), head: WRITERS[format](head) };
    const files = inFolders({ ...first, ...callsOn('base', again.base), ...callsOn('head', again.head) });
    const args = ['head', '--base', 'base', '--recheck', recheck, '--recheck-budget', '2000', '--format', 'json'];
    const { status, stdout } = await cli(args, {}, repositoryWith(files, {}));
    const report = JSON.parse(stdout);
    expect([status, report.recheck.status, report.recheck.groups[0].state]).toEqual([exit, 'done', state]);
    expect(report.findings.map((found) => found.code)).toContain(code);
  });
});
