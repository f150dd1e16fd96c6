import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixture, fixtureJson, zipOf } from '../../support/files.js';
import { cellsOf, countsOf, gate, gateFiles, lastCell, refusalOf, textOf } from '../../support/gate.js';
import { benchmark, harborJob, harborTrial, inspectLog, inspectSample, rows } from '../../support/results.js';

const counts = async (gating) => Object.values(countsOf(await gating));

describe('claude plugin eval', () => {
  const read = (name, inputs) => gate(fixtureJson(`claude-plugin-eval/${name}.json`), inputs);

  test.each([
    ['with-without-runs4', ['21/3/0/0', '10/14/0/0']],
    ['api-errors', ['1/0/2/0', '2/1/0/0']],
    ['partial-cost-ceiling', ['3/1/0/0', '1/1/0/0']],
    ['one-arm', ['2/1/0/0']],
  ])('%s has its true counts', async (name, expected) => {
    expect(await counts(read(name))).toEqual(expected);
  });

  test("each case has the tool's own pass rate, lift compares runs, and unscored graders get none", async () => {
    const [variant] = cellsOf(await read('with-without-runs4'));
    const { cases } = fixtureJson('claude-plugin-eval/with-without-runs4.json');
    expect(variant.byCase.map(({ pass }) => pass / 4)).toEqual(cases.map(({ aggregates }) => aggregates.passRate));
    expect(variant.lift).toMatchObject({ points: 0.458, pairs: 6 });
    expect(variant.checks.map(({ label, lift }) => [label, lift !== undefined])).toEqual([
      ['house-style', true],
      ['names-team', true],
      ['skill-fired (not scored)', false],
    ]);
  });

  test('a partial run, or one that skipped paid graders, never passes', async () => {
    expect((await read('partial-cost-ceiling', { gate: 'lift-only' })).outcome).toBe('error');
    const spoiled = fixtureJson('claude-plugin-eval/one-arm.json');
    spoiled.cases[0].arms.with[0].skippedPaidGraders = true;
    expect((await gate(spoiled, { gate: 'lift-only' })).outcome).toBe('error');
  });
});

describe('Inspect AI', () => {
  const { samples: _, ...header } = inspectLog([]);

  test('every spelling of a score, errors, and bare NaN', async () => {
    const values = ['C', 1, true, 'yes', '1.0', 'I', 'N', 'P', 0.5, false, 'No', 'bare'];
    const log = inspectLog([
      ...values.map((value, id) => inspectSample(id, value)),
      { id: 'x', epoch: 1, scores: {}, error: { message: 'timeout' } },
    ]);
    const text = JSON.stringify(log).replace('"bare"', 'NaN');
    expect(await counts(gate(text))).toEqual(['5/6/1/1']);
    expect(await counts(gate(text, { 'pass-score': 0.5 }))).toEqual(['7/4/1/1']);
    expect(textOf((await gate(text)).notes)).toContain('partial credit');
    expect(await refusalOf(gate(inspectLog([inspectSample(1, [1, 2])])))).toContain('Set `scorer`');
  });

  test('epochs are repeats, a requeued sample counts once, and effort is carried over', async () => {
    const effort = {
      working_time: 2,
      model_usage: { a: { total_tokens: 5 }, b: { total_tokens: 6 } },
      events: [{ event: 'tool' }, { event: 'model' }],
    };
    const log = inspectLog([inspectSample(1, 'I'), inspectSample(1, 'C', effort), inspectSample(1, 'C', { epoch: 2 })]);
    expect(await lastCell(log)).toMatchObject({
      cases: 1,
      pass: 2,
      fail: 0,
      effort: { time: { median: 2000 }, tokens: { median: 11 }, tools: { median: 1 } },
    });
  });

  test("the task's first scorer is read unless another is named, and the choice is reported", async () => {
    const log = inspectLog([{ id: 1, scores: { style: { value: { tone: 0 } }, match: { value: 'C' } } }], {
      scorers: [{ name: 'match' }, { name: 'style' }],
    });
    const report = await gate(log);
    expect([report.outcome, textOf(report.notes)]).toEqual([
      'pass',
      expect.stringMatching(/`match`.*`scorer`.*`style.tone`/),
    ]);
    expect((await gate(log, { scorer: 'style.tone' })).outcome).toBe('fail');
    expect((await gate(log, { config: 'evals: [{ match: quiz, scorer: style.tone, passScore: 0 }]' })).outcome).toBe(
      'pass',
    );
    expect(await refusalOf(gate(log, { scorer: 'typo' }))).toContain('`typo`');
    expect(await refusalOf(gate(rows({ only: 'P' }), { scorer: 'match' }))).toContain('no named scores');
  });

  test('a base that was read by another scorer is named as changed', async () => {
    const base = inspectLog([{ id: 1, scores: { strict: { value: 'C' } } }]);
    expect((await gate(inspectLog([inspectSample(1, 'C')]), { base })).base.changed).toMatchObject([
      { parts: ['scorer'] },
    ]);
  });

  test('arms are named by the arguments that differ between logs', async () => {
    const log = (prompt) => inspectLog([inspectSample(1, 'C')], { task_args: { shots: 3, prompt } });
    const report = await gateFiles({ 'a.json': log('baseline'), 'b.json': log('terse') }, { results: '*.json' });
    expect(cellsOf(report)).toMatchObject([
      { arm: 'prompt=baseline', role: 'control' },
      { arm: 'prompt=terse', role: 'variant' },
    ]);
    expect(await lastCell(log('terse'), { base: log('baseline') })).toMatchObject({
      arm: 'default',
      sinceBase: { points: 0 },
    });
  });

  test('a value that two arms share does not pick the control', async () => {
    const log = (cot, skill) => inspectLog([inspectSample(1, 'C')], { task_args: { cot, skill } });
    const files = { 'a.json': log(false, true), 'b.json': log(false, false), 'c.json': log(true, true) };
    expect(await refusalOf(gateFiles(files, { results: '*.json', control: 'false' }))).toContain(
      '`cot=false,skill=false`',
    );
  });

  test('a .eval gives its header and summaries, the last of a repeated name, and no transcript', async () => {
    const archive = zipOf([
      ['samples/1_epoch_1.json', '', { packed: Buffer.from('not deflate'), size: 4e9 }],
      ['summaries.json', [inspectSample(1, 'I')]],
      ['summaries.json', [inspectSample(1, 'C')]],
      ['header.json', header],
    ]);
    expect(await counts(gate(archive))).toEqual(['1/0/0/0']);
  });

  test('Zstandard entries are read through every frame', async () => {
    const [plain, packed] = ['summaries.json', 'summaries.two-frames.zst'].map((name) =>
      readFileSync(fixture(`inspect/${name}`)),
    );
    const archive = (size) =>
      zipOf([
        ['header.json', header],
        ['summaries.json', plain, { method: 93, packed, size }],
      ]);
    expect(await counts(gate(archive()))).toEqual(['30/10/0/0']);
    for (const size of [100, 9999]) expect(await refusalOf(gate(archive(size)))).toContain('declared size');
  });

  test.each([
    [
      'unfinished',
      zipOf({ '_journal/start.json': { eval: header.eval }, '_journal/summaries/1.json': [inspectSample(1, 'C')] }),
    ],
    ['cancelled', inspectLog([inspectSample(1, 'C')], { status: 'cancelled' })],
    ['without its samples', { ...header, results: { completed_samples: 3 } }],
    ['short of samples', { ...inspectLog([inspectSample(1, 'C')]), results: { completed_samples: 3 } }],
    ['unscored', inspectLog([{ id: 1, epoch: 1 }])],
  ])('a log that is %s is an error', async (_, log) => {
    expect((await gate(log)).outcome).toBe('error');
  });
});

describe('skill-creator', () => {
  const results = benchmark([
    ['with_skill', 0, 5, 5],
    ['with_skill', 1, 4, 5],
    ['without_skill', 0, 4, 5],
    ['without_skill', 1, 0, 0],
  ]);

  test('a run passes when all its checks do, and zero stands for unknown', async () => {
    const report = await gate(results);
    expect(countsOf(report)).toEqual({ 'default/with_skill': '1/1/0/0', 'default/without_skill': '0/1/1/0' });
    expect(Object.keys(cellsOf(report)[0].effort)).toEqual(['time']);
    expect(textOf(report.notes)).toContain('share of checks');
    expect(await counts(gate(results, { 'pass-score': 0.8 }))).toEqual(['2/0/0/0', '1/0/1/0']);
  });

  test('no runs, or a shape of its own, is refused even inside a folder', async () => {
    expect(await refusalOf(gate(benchmark([]), { 'allow-empty': true }))).toContain('there are no runs');
    const files = { 'out/a.json': results, 'out/b.json': { skill_name: 'pdf', iteration: 1, configs: [] } };
    expect(await refusalOf(gateFiles(files, { results: 'out' }))).toMatch(/b\.json`, at `runs`/);
  });
});

describe('Harbor', () => {
  const job = harborJob({ '1.0': ['fix__a', 'port__c'], '0.0': ['fix__b'] }, ['port__c', 'port__d']);
  const trials = {
    'job/fix__a/result.json': harborTrial('fix__a', 1),
    'job/fix__b/result.json': harborTrial('fix__b', 0),
    'job/port__c/result.json': harborTrial('port__c', 1, { exception_info: { exception_type: 'AgentTimeoutError' } }),
    'job/port__d/result.json': harborTrial('port__d', null),
  };

  test.each([
    ['the job file', { 'job/result.json': job }],
    ['the trial files', trials],
    [
      'both',
      { 'job/result.json': job, ...trials, 'job/config.json': { job_name: 'x' }, 'job/fix__a/agent/log.txt': '{"cut' },
    ],
  ])('%s count each trial once', async (_, files) => {
    const report = await gateFiles(files, { results: 'job' });
    expect(countsOf(report)).toEqual({ 'coder:small/default': '2/1/1/0' });
    expect(cellsOf(report)[0].cases).toBe(2);
    expect(textOf(report.notes)).toContain('no reward as 0');
  });

  test("a job is one shard, and what its trials' agents wrote is not results", async () => {
    const files = {
      'job/result.json': harborJob({ '1.0': ['fix__Ab3dEf7'] }, [], { id: 'job-1' }),
      'job/fix__Ab3dEf7/result.json': harborTrial('fix__Ab3dEf7', 1, { config: { job_id: 'job-1' } }),
      'job/fix__Ab3dEf7/agent/todos.json': [],
      'job/fix__Ab3dEf7/verifier/reward.json': { score: 0 },
    };
    expect((await gateFiles(files, { results: 'job', 'expected-shards': 1 })).outcome).toBe('pass');
    expect((await gateFiles(files, { results: 'job', 'expected-shards': 2 })).outcome).toBe('error');
  });

  test('skills make arms, and cached tokens are not counted twice', async () => {
    const files = {
      'a.json': harborTrial('fix__a', 0),
      'b.json': harborTrial('fix__b', 1, { config: { agent: { skills: ['./skills/git/'] } } }),
    };
    expect(cellsOf(await gateFiles(files, { results: '*.json' }))).toMatchObject([
      { role: 'control' },
      { arm: 'skills=git', role: 'variant', effort: { tokens: { median: 1000 }, time: { median: 30_000 } } },
    ]);
  });

  test.each([{ finished_at: null }, { n_total_trials: 2 }])('a job with %j is unfinished', async (fields) => {
    expect((await gate(harborJob({ '1.0': ['fix__a'] }, [], fields))).outcome).toBe('error');
  });
});
