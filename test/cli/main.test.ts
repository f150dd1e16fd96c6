import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FLAGS, inputName } from '../../src/config/settings.js';
import { bundledCli } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { fixture, jsonLines, zipOf } from '../support/files.js';
import { control, inspectLog, inspectSample, plain, recordOf, rows, variant } from '../support/results.js';

const FILES = {
  'pass.json': rows({ control: 'FF', change: 'PP' }),
  'fail.json': rows({ only: 'F' }),
  'error.json': rows({ only: 'E' }),
  'bad.json': '{',
};

describe('the CLI', () => {
  test.each([
    ['pass.json', 0],
    ['pass.json --min-lift -0.1', 0],
    ['pass.json --min-lift=50%', 1],
    ['--fail-on-worse pass.json', 0],
    ['fail.json', 1],
    ['fail.json --report-only', 0],
    ['error.json', 3],
    ['fail.json --base pass.json --base fail.json --min-lift -1', 0],
  ])('%s exits %i', async (args, status) => {
    expect(await cli(args.split(' '), FILES)).toMatchObject({
      status,
      stderr: '',
      stdout: expect.stringMatching(/^(pass|FAIL|ERROR|warning:) \w/),
    });
  });

  test.each([
    ['bad.json --report-only', 'bad.json'],
    ['', '.reeval/runs'],
    ['pass.json --min-lfit 0', '`--min-lfit` is not an option'],
    ['init pass.json --columns case=id', '`--columns` is not an option'],
    ['compare pass.json fail.json --min-lfit 0', '`--min-lfit` is not an option'],
    ['pass.json --gate', '`--gate` needs a value'],
    ['pass.json --control --report-only', '`--control` needs a value'],
    ['pass.json --format yaml', '`markdown`'],
    ['plan --control-rate 0.5', '--variant-rate'],
    ['plan --control-rate 50 --variant-rate 0.9', '`0.5`'],
    ['plan pass.json', 'reads no files'],
  ])('%s exits 2 with one line', async (args, message) => {
    const { status, stdout, stderr } = await cli(args.split(' ').filter(Boolean), FILES);
    expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([2, '', [expect.stringContaining(message)]]);
  });

  test('the JSON report keeps the fields of its contract', async () => {
    const tools = (count) => ({ each: (index) => ({ activity: { tools: count + 2 * index } }) });
    const run = recordOf(control('FF', tools(8)), variant('PP', { minLift: 0.5, ...tools(2) }));
    const { stdout } = await cli(['--format', 'json'], { [`.reeval/runs/${run.runId}.json`]: run });
    const lift = {
      vs: 'agent/plain/docker',
      points: 1,
      lo: 0.07,
      hi: 1,
      method: 'newcombe-wilson',
      effect: "can't tell yet",
      minLift: 0.5,
      runsNeeded: 8,
      runsLikely: 99,
    };
    const effort = { tools: { median: 3, controlMedian: 9, p: 0.333, verdict: 'insufficient', separated: false } };
    const counts = { pass: 2, fail: 0, error: 0, skipped: 0, cases: 1, rate: 1, rateLo: 0.342, rateHi: 1 };
    const cell = {
      key: 'agent/with-skill/docker',
      arm: 'with-skill',
      harness: 'agent',
      role: 'variant',
      gating: true,
      outcome: 'fail',
      ...counts,
      lift,
      effort,
      flaky: false,
    };
    expect(JSON.parse(stdout)).toMatchObject({
      kind: 'liftgate-report',
      version: 1,
      outcome: 'fail',
      evals: [
        { id: 'evals/skill.eval.ts › greets', outcome: 'fail', cells: [{ role: 'control', gating: false }, cell] },
      ],
      effects: expect.arrayContaining([
        expect.objectContaining({ factor: 'environment', tier: 'controlled', passVerdict: 'insufficient' }),
      ]),
    });
  });

  test('no format can issue a workflow command, and JSON keeps the name', async () => {
    const files = { 'r.json': rows({ only: 'F' }, { eval: '##[error]x' }) };
    const outputs = await Promise.all(
      ['json', 'text', 'markdown'].map((format) => cli(['r.json', '--format', format], files)),
    );
    for (const { stdout } of outputs) expect(stdout).not.toContain('##[');
    for (const { stdout } of outputs.slice(1)) expect(stdout).toContain('## [error]x');
    expect(JSON.parse(outputs[0].stdout).evals[0].id).toBe('##[error]x');
  });

  test('--help names every flag', async () => {
    const { status, stdout } = await cli(['-h']);
    expect(status).toBe(0);
    for (const flag of [...FLAGS.slice(1).map(inputName), 'format'])
      expect(stdout).toMatch(new RegExp(`--${flag}[ ,]`));
  });

  test('plan answers in all three formats', async () => {
    const args = 'plan --control-rate 0 --variant-rate 100% --min-lift 0.5 --format'.split(' ');
    const [text, markdown, json] = await Promise.all(
      ['text', 'markdown', 'json'].map((format) => cli([...args, format])),
    );
    expect(text.stdout).toMatch(/^ +8 +over 99% +─+● +0%/m);
    expect(markdown.stdout).toContain('At 8 runs a side');
    expect(JSON.parse(json.stdout)).toMatchObject({ kind: 'liftgate-plan', runsNeeded: 8 });
  });
});

describe.concurrent('the built CLI', () => {
  test.each([
    ['pass.json', 0, 'stdout', 'stderr'],
    ['fail.json', 1, 'stdout', 'stderr'],
    ['bad.json', 2, 'stderr', 'stdout'],
    ['error.json', 3, 'stdout', 'stderr'],
  ])('%s exits %i, and writes only to %s', async (file, status, used, unused) => {
    expect(await bundledCli([file], FILES)).toEqual({ status, [used]: expect.stringMatching(/\S.*\n$/), [unused]: '' });
  });

  test('loads the parsers that it needs on demand', async () => {
    const packed = readFileSync(fixture('inspect/summaries.two-frames.zst'));
    const files = {
      'out/a.xml': '<testsuite name="unit"><testcase name="a"/></testsuite>',
      'out/b.eval': zipOf([
        ['header.json', inspectLog()],
        ['summaries.json', readFileSync(fixture('inspect/summaries.json')), { method: 93, packed }],
      ]),
      'out/c.json': inspectLog([inspectSample(1, 'C')], { task: 'other' }),
      'policy.yml': 'gate: 0.75',
    };
    expect(await bundledCli(['out', '--config', 'policy.yml'], files)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('3 evals passed'),
    });
  });

  test('text in a pipe is plain, unless colour is forced', async () => {
    const outputs = await Promise.all(
      [{}, { FORCE_COLOR: '1' }].map((env) => bundledCli(['fail.json'], FILES, { env })),
    );
    expect(outputs.map(({ stdout }) => stdout.includes('\u001b['))).toEqual([false, true]);
  });

  test('a million attempts overflow nothing, in one cell or across shards', async () => {
    const shard = jsonLines(rows({ control: 'PF', change: 'PP' }, (_, index) => ({ tools: index }))).repeat(125_000);
    const { status, stdout } = await bundledCli(['a.jsonl', 'b.jsonl'], { 'a.jsonl': shard, 'b.jsonl': shard });
    expect([status, stdout]).toEqual([0, expect.stringContaining('500,000 of 500,000')]);
  });

  test('shards and history are not all held at once', async () => {
    const turns = JSON.stringify(Array.from({ length: 20_000 }, (_, index) => ({ index, text: `turn ${index}` })));
    const heavy = () =>
      JSON.stringify(recordOf(plain('PP', { each: () => ({ transcript: 'TURNS' }) }))).replaceAll('"TURNS"', turns);
    const files = Object.fromEntries(
      Array.from({ length: 100 }, (_, index) => [`${index < 50 ? 'now' : 'past'}/${index}.json`, heavy()]),
    );
    expect(
      (await bundledCli(['now', '--history', 'past'], files, { nodeFlags: ['--max-old-space-size=48'] })).status,
    ).toBe(0);
  });
});

test('two runs of the same cases are pooled with a pointer to compare, and two shards without one', async () => {
  const files = {
    'a.json': rows({ only: { x: 'P' } }),
    'b.json': rows({ only: { x: 'P' } }),
    'c.json': rows({ only: { y: 'P' } }),
  };
  expect((await cli(['a.json', 'b.json'], files)).stdout).toMatch(/liftgate\scompare\sa\.json\sb\.json/);
  expect((await cli(['a.json', 'c.json'], files)).stdout).not.toContain('compare');
});
