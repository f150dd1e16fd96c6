import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { parseXml } from '../../src/results/syntax/xml.js';
import { bundledCli, gating, test } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { folderWith, ROOT } from '../support/files.js';
import { plain, recordOf, rows } from '../support/results.js';
import { supportAgent } from '../support/support-agent.js';

const PULL_REQUEST = { 'main.json': supportAgent('promptfoo-main'), 'pr.json': supportAgent('promptfoo-category') };

async function junitOf(args, files) {
  const [suite] = parseXml('junit', (await cli([...args, '--format', 'junit'], files)).stdout).children;
  const tests = suite.children.map(({ attributes, children: [ending] }) => [
    attributes.name,
    ending?.name,
    ending?.text,
  ]);
  expect(suite.attributes).toMatchObject({
    tests: String(tests.length),
    failures: String(tests.filter(([, ending]) => ending === 'failure').length),
  });
  return tests;
}

describe('--format junit', () => {
  test('has a failure for each regression, with its cases', async () => {
    expect(await junitOf(['compare', 'main.json', 'pr.json'], PULL_REQUEST)).toEqual([
      [
        'category: refunds fell from 97% to 0%',
        'failure',
        expect.stringMatching(/money back 1: 6 of 6 → 0 of 6.*issue_refund/),
      ],
    ]);
  });

  test('has a test for each cell, an error for an unfinished run, and keeps text as text', async () => {
    const files = {
      'a.json': rows({ '<a> & "b"\u0001': 'F', true: 'P' }),
      'b.json': { ...recordOf(plain('P')), status: 'budget' },
    };
    expect((await junitOf(['a.json', 'b.json'], files)).map(([name, ending]) => [name, ending])).toEqual([
      ['the run is incomplete', 'error'],
      ['default/<a> & "b"\ufffd', 'failure'],
      ['default/true', undefined],
      ['agent/-/docker', undefined],
    ]);
  });
});

describe('--output', () => {
  test('writes each file by its ending, and still prints and gates', async () => {
    const cwd = folderWith(PULL_REQUEST);
    const starts = {
      'out/r.json': '{',
      'r.md': '## ❌',
      'r.HTML': '<!doctype html>',
      'r.xml': '<?xml',
      'r.txt': 'FAIL',
    };
    const { status, stdout } = await bundledCli(
      ['compare', 'main.json', 'pr.json', ...Object.keys(starts).flatMap((file) => ['--output', file])],
      {},
      { cwd },
    );
    expect([status, stdout.slice(0, 4)]).toEqual([1, 'FAIL']);
    for (const [file, start] of Object.entries(starts))
      expect(readFileSync(join(cwd, file), 'utf8').slice(0, start.length)).toBe(start);
  });

  test.for([
    ['r.pdf', 'cannot tell the format'],
    ['./pr.json', 'holds results'],
    ['pr.json/r.md', 'could not be written'],
  ])('%s is refused', async ([file, message]) => {
    expect(await cli(['pr.json', '--output', file], PULL_REQUEST)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

test("--version is the package's", async () => {
  expect((await bundledCli(['--version'])).stdout).toBe(
    `${JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version}\n`,
  );
});

test('html-path holds the report, even of a run that could not be read', async ({ action }) => {
  for (const [results, heading] of [
    [rows({ only: 'P' }), 'Clear to merge'],
    ['{', 'could not be judged'],
  ])
    expect(readFileSync((await action(gating(results))).outputs['html-path'], 'utf8')).toContain(heading);
});

describe('--output, and the files that were read', () => {
  const files = { 'out/a.json': rows({ only: 'P' }), 'old/1.json': rows({ only: 'P' }), 'policy.json': '{}' };

  test.each([
    [['out'], 'out/a.json'],
    [['out/*.json'], 'out/a.json'],
    [['model=out/a.json'], 'out/a.json'],
    [['out', '--history', 'old'], 'old/1.json'],
    [['out', '--config', 'policy.json'], 'policy.json'],
    [['out'], 'soft.json'],
    [['out'], 'hard.json'],
    [['trend', 'old', 'out'], 'old/1.json'],
  ])('after %j does not write over %s', async (args, output) => {
    const cwd = folderWith(files);
    symlinkSync('out/a.json', join(cwd, 'soft.json'));
    linkSync(join(cwd, 'out/a.json'), join(cwd, 'hard.json'));
    const before = readFileSync(join(cwd, output), 'utf8');
    const { status } = await cli([...args, '--output', output], {}, { cwd });
    expect([status, readFileSync(join(cwd, output), 'utf8')]).toEqual([2, before]);
  });

  test('writes over its own earlier report, in the folder of results', async () => {
    const cwd = folderWith(files);
    for (const _ of [1, 2]) expect((await cli(['out', '--output', 'out/report.json'], {}, { cwd })).status).toBe(0);
  });
});

describe("an earlier run's report", () => {
  const reports = ['r.txt', 'r.md', 'r.json', 'r.html', 'r.xml'];
  const outputs = reports.flatMap((file) => ['--output', file]);
  const files = { 'good.json': rows({ only: 'P' }), 'cut.json': '[{"passed":fal', 'bad.yml': 'gate: often' };

  test.for([
    ['results that are cut off', ['cut.json']],
    ['missing results', ['absent.json']],
    ['a bad policy', ['good.json', '--config', 'bad.yml']],
    ['an unknown flag', ['good.json', '--colour']],
    ['another output of no known format', ['good.json', '--output', 'r.pdf']],
    ['too few paths', ['compare', 'good.json']],
  ])('is gone after %s', async ([, args]) => {
    const cwd = folderWith(files);
    const left = () => reports.filter((file) => existsSync(join(cwd, file)));
    await cli(['good.json', ...outputs], {}, { cwd });
    expect(left()).toEqual(reports);
    const { status } = await cli([...args, ...outputs], {}, { cwd });
    expect([status, left()]).toEqual([2, []]);
  });

  test('is told from results that --output names by mistake, which stay', async () => {
    const results = { 'r.json': rows({ only: 'P' }), 'r.txt': 'case,passed\nliftgate,1\n', 'r.xml': '<testsuites/>' };
    const cwd = folderWith(results);
    const { status } = await cli([...Object.keys(results), '--colour', ...outputs], {}, { cwd });
    expect([status, readdirSync(cwd).sort()]).toEqual([2, Object.keys(results)]);
  });

  test("is not what the action's outputs name after bad input", async ({ action }) => {
    const env = { RUNNER_TEMP: folderWith() };
    expect((await action(gating(files['good.json'], {}, { env }))).report.outcome).toBe('pass');
    const { report, outputs: paths } = await action(gating(files['cut.json'], {}, { env }));
    expect(report.outcome).toBe('error');
    for (const output of ['markdown-path', 'html-path'])
      expect(readFileSync(paths[output], 'utf8')).toContain('cut off');
  });
});
