import { describe, expect, test } from 'vitest';
import { cellsOf, countsOf, gate, gateFiles, refusalOf, textOf } from '../../support/gate.js';
import { cell, control, evaluation, plain, record, recordOf, rows, variant } from '../../support/results.js';

const shards = (files, inputs) =>
  gateFiles(Object.fromEntries(files.map((file, index) => [`${index}.json`, file])), { results: '*.json', ...inputs });
const at = (sha, results = recordOf(plain('P'))) => ({ ...results, git: { sha } });

describe('several files', () => {
  test('two runs of 2 pool into one of 4, and earn a word', async () => {
    const run = () => recordOf(control('FF', { outcome: 'fail' }), variant('PP', { outcome: 'fail', minLift: 0.3 }));
    const report = await shards([run(), run()]);
    expect(cellsOf(report)[1]).toMatchObject({
      pass: 4,
      outcome: 'pass',
      lift: { lo: 0.307, effect: 'helped', minLift: 0.3 },
    });
    expect(report.warnings).toEqual([]);
  });

  test('different evals, cases and arms merge, with their checks and effort', async () => {
    const extra = { tools: 2, checks: { builds: true } };
    const report = await shards([
      rows({ control: { a: 'F', b: 'F' } }),
      rows({ change: { a: 'PE' } }, extra),
      rows({ change: { a: 'PS', b: 'P' } }, { ...extra, tools: 4 }),
      rows({ only: 'P' }, { eval: 'other' }),
    ]);
    expect(countsOf(report)).toEqual({
      'default/control': '0/2/0/0',
      'default/change': '3/0/1/1',
      'default/only': '1/0/0/0',
    });
    expect(cellsOf(report)[1]).toMatchObject({ lift: { pairs: 2 }, checks: [{ pass: 3 }] });
  });

  test('shards that disagree on the rule get the stricter one', async () => {
    const files = [
      recordOf(control({ a: 'F' }), variant({ a: 'P' }, { gate: 'any', minLift: 0.5 })),
      recordOf(control({ b: 'F' }), variant({ b: 'P' }, { minLift: 0 })),
    ];
    for (const order of [files, files.toReversed()])
      expect(cellsOf(await shards(order))[1].rule).toMatchObject({ gate: 'all', minLift: 0.5 });
  });

  test('a run met twice counts once, towards expected-shards too', async () => {
    const run = recordOf(plain('P'));
    const report = await shards([run, run], { 'expected-shards': 2 });
    expect([cellsOf(report)[0].pass, report.outcome]).toEqual([1, 'error']);
    expect(
      cellsOf(
        await gateFiles({ 'out/a.json': rows({ only: 'P' }) }, { results: ['out', 'out/../out/a.json', '**/*.json'] }),
      )[0].pass,
    ).toBe(1);
  });

  test('two different results under one run id are refused, not dropped', async () => {
    const run = recordOf(plain('P'));
    expect(await refusalOf(shards([run, { ...recordOf(plain('F')), runId: run.runId }]))).toMatch(
      /0\.json.*1\.json.*different results/,
    );
  });

  test('other commits and other fingerprints are refused, with a pointer to base and history', async () => {
    expect(await refusalOf(shards([at('aaaaaaa1'), at('bbbbbbb2')]))).toMatch(/aaaaaaa.*bbbbbbb.*`base`.*`history`/);
    expect(await refusalOf(shards([recordOf(plain('P')), recordOf(plain('P', { parts: { image: 'new' } }))]))).toMatch(
      /`image` changed.*`base`/,
    );
    expect((await shards([at('aaaaaaa'), at('AAAAAAA123'), recordOf(plain('P'))])).outcome).toBe('pass');
  });

  test.each([
    [2, 'pass'],
    [3, 'error'],
    [1, 'error'],
  ])('two files with expected-shards %i is %s', async (expected, outcome) => {
    expect((await shards([rows({ only: 'P' }), rows({ only: 'P' })], { 'expected-shards': expected })).outcome).toBe(
      outcome,
    );
  });

  test('one unfinished or empty shard keeps the rest from passing', async () => {
    expect((await shards([recordOf(plain('P')), { ...recordOf(plain('P')), status: 'interrupted' }])).outcome).toBe(
      'error',
    );
    expect(textOf((await shards([recordOf(plain('P')), record([])])).problems)).toContain('1.json');
  });

  test('arms and harnesses are the same in any letter case, across files too', async () => {
    const report = await shards([
      rows({ control: 'F' }, { harness: 'm' }),
      rows({ Control: 'F', new: 'P' }, { harness: 'M' }),
    ]);
    expect(cellsOf(report)).toMatchObject([{ role: 'control', fail: 2 }, { lift: { points: 1 } }]);
  });

  test('names with slashes keep their cells apart', async () => {
    expect(
      cellsOf(await gate([...rows({ c: 'P' }, { harness: 'a/b' }), ...rows({ 'b/c': 'F' }, { harness: 'a' })])),
    ).toHaveLength(2);
  });
});

describe('which arm is the control', () => {
  const rolesOf = (report) => Object.fromEntries(cellsOf(report).map(({ key, role }) => [key, role]));

  test.each(['control', 'Baseline', 'WITHOUT', 'without_skill', 'old_skill'])('%s is one by its name', async (name) => {
    expect(cellsOf(await gate(rows({ change: 'P', [name]: 'F' }))).map(({ role }) => role)).toEqual([
      'variant',
      'control',
    ]);
  });

  test('the input wins over a name, and a choice among names is reported', async () => {
    const results = rows({ baseline: 'P', control: 'P', old: 'P' });
    expect(rolesOf(await gate(results, { control: 'OLD' }))).toMatchObject({
      'default/old': 'control',
      'default/control': 'variant',
    });
    expect(textOf((await gate(results)).notes)).toContain('`control` was taken');
  });

  test('with none, every cell is plain and the report points to the input', async () => {
    const report = await gate(rows({ a: 'P', b: 'P' }));
    expect(Object.values(rolesOf(report))).toEqual(['plain', 'plain']);
    expect(textOf(report.notes)).toContain('set `control` to one of `a`, `b`');
  });

  test('a name that matches nothing is refused, with the names that would', async () => {
    expect(await refusalOf(gate(rows({ a: 'P', b: 'P' }), { control: 'typo' }))).toMatch(/`typo`.*`a`, `b`/);
  });

  test('labels name harnesses, and naming one as the control compares them, across commits too', async () => {
    const files = {
      'old.json': at('aaaaaaa', recordOf(plain('FFFF'))),
      'new.json': at('bbbbbbb', recordOf(plain('PPPP'))),
    };
    const report = await gateFiles(files, { results: ['before=old.json', 'after=new.json'], control: 'before' });
    expect(cellsOf(report)).toMatchObject([
      { arm: 'before', role: 'control', gating: false },
      { arm: 'after', lift: { effect: 'helped' } },
    ]);
    expect(report.outcome).toBe('pass');
  });

  test("a label does not pool a file's several harnesses", async () => {
    const results = ['a', 'b'].flatMap((harness) => rows({ only: 'P' }, { harness }));
    expect(Object.keys(countsOf(await gateFiles({ 'r.json': results }, { results: 'linux=r.json' })))).toEqual([
      'linux:a/only',
      'linux:b/only',
    ]);
  });

  test("a record's own roles stand", async () => {
    expect(
      Object.values(rolesOf(await gate(record([evaluation('a', [cell('baseline', 'P'), cell('other', 'P')])])))),
    ).toEqual(['plain', 'plain']);
    const report = await gate(recordOf(control('F'), variant('P')), { control: 'with-skill' });
    expect(Object.values(rolesOf(report))).toEqual(['control', 'variant']);
    expect(textOf(report.notes)).toContain('`control` does not apply');
  });
});
