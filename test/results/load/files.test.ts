import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, jsonLines, zipOf } from '../../support/files.js';
import { cellsOf, gate, gateFiles, refusalOf } from '../../support/gate.js';
import { inspectLog, plain, recordOf, rows } from '../../support/results.js';

const ONE_PASS = rows({ only: 'P' });

describe('finding results', () => {
  test.each(['out', 'out/', 'out/**/*.JSON*', 'out\\.hidden\\*', 'out\\.hidden\\r[1].JSON', 'name=out', '*/.hidden'])(
    '%s',
    async (results) => {
      expect((await gateFiles({ 'out/.hidden/r[1].JSON': ONE_PASS }, { results })).outcome).toBe('pass');
    },
  );

  test('a path that holds = is not taken for a label', async () => {
    const folder = folderWith({ 'model=a/r.json': ONE_PASS });
    expect(cellsOf(await gateFiles({}, { results: `${folder}/model=a/r.json` }))[0].harness).toBe('default');
  });

  test('other files in a folder are skipped with a log line, our own report among them', async () => {
    const files = {
      'out/rows.txt': jsonLines(ONE_PASS),
      'out/package.json': { name: 'x' },
      'out/report.json': await gate(ONE_PASS),
      'out/notes.md': '# Notes',
      'out/empty.log': '',
      'out/photo.png': Buffer.from([0x89, 0xff, 0xfe]),
      'out/runs/20261201T000000Z_nogit_ci_abcd/spans.jsonl': '',
    };
    const report = await gateFiles(files, { results: 'out' });
    expect(cellsOf(report)).toMatchObject([{ pass: 1 }]);
    expect(report.logged).toHaveLength(5);
  });

  test.each([
    ['empty.json', ''],
    ['blank.xml', ' \n'],
    ['cut.json', '{"kind": "reeval-run", "ev'],
    ['cut.txt', '{"outcome": "fail"}\n{"outc'],
    ['cut.eval', zipOf({ 'header.json': inspectLog([]) }).subarray(0, 60)],
    ['odd-start.jsonl', '{"error": "timeout"}\n{"outcome": "fail"}'],
    ['error-page.json', 'Bad Gateway'],
    ['invalid.json', { ...recordOf(plain('P')), evals: 3 }],
    ['utf16.json', Buffer.from('\ufeff[]', 'utf16le')],
  ])('%s among good files is never skipped, even under allow-empty', async (name, content) => {
    expect(
      await refusalOf(
        gateFiles({ 'out/good.json': ONE_PASS, [`out/${name}`]: content }, { results: 'out', 'allow-empty': true }),
      ),
    ).toContain(name);
  });

  test('a file named outright that no reader knows gets the formats and a pointer to Rows', async () => {
    expect(await refusalOf(gate({ hello: 'world' }))).toMatch(/results\.json.*reeval, promptfoo.*Harbor.*write Rows/);
  });

  test('every line must match; allow-empty excuses only that none does', async () => {
    const files = { 'a.json': ONE_PASS, 'logs/x.log': 'hi' };
    for (const line of ['b.json', 'shard-*/*.json', 'logs']) {
      expect(await refusalOf(gateFiles(files, { results: ['a.json', line], 'allow-empty': true }))).toContain(line);
      expect(await refusalOf(gateFiles(files, { results: line }))).toContain(line);
      expect((await gateFiles(files, { results: line, 'allow-empty': true })).outcome).toBe('pass');
    }
    expect((await gateFiles(files, { results: 'b.json', 'allow-empty': true, 'expected-shards': 1 })).outcome).toBe(
      'error',
    );
    expect(await refusalOf(gateFiles(files, { results: 'a.json', base: 'main.json', 'allow-empty': true }))).toMatch(
      /`base`.*main\.json/,
    );
  });
});

describe('limits', () => {
  function sparse(sizes) {
    const folder = folderWith(Object.fromEntries(Object.keys(sizes).map((name) => [name, JSON.stringify(ONE_PASS)])));
    for (const [name, size] of Object.entries(sizes)) if (size) truncateSync(join(folder, name), size);
    return gateFiles({}, { results: folder });
  }

  test('of one file and of all, before anything is read', async () => {
    expect(await refusalOf(sparse({ 'huge.json': 3e9 }))).toMatch(/huge\.json.*500 MiB/);
    expect(await refusalOf(sparse(Object.fromEntries([1, 2, 3, 4, 5].map((name) => [`${name}.json`, 5e8]))))).toContain(
      '2 GiB',
    );
    expect((await sparse({ 'a.json': 0, 'recording.mp4': 3e9 })).outcome).toBe('pass');
  });

  test('of the number of files', async () => {
    const files = Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [`out/${index}.json`, '']));
    expect(await refusalOf(gateFiles(files, { results: 'out' }))).toContain('10,000 files');
  });

  test('of a zip, whether it declares its size or lies', async () => {
    const bomb = (size) => zipOf([['header.json', ' '.repeat(1e6), { size }]]);
    expect(await refusalOf(gate(bomb(3e9)))).toContain('500 MiB');
    expect(await refusalOf(gate(bomb(100)))).toContain('declared size');
  });

  test('of nesting, wherever it starts, but not of brackets in a string', async () => {
    const row = (note) => `{"outcome": "pass", "pad": "${'x'.repeat(50_000)}", "note": ${note}}`;
    for (const text of ['['.repeat(1e6), '{"a":'.repeat(1e5), row('['.repeat(5000) + ']'.repeat(5000))]) {
      expect(await refusalOf(gate(text))).toContain('1,000 levels');
    }
    for (const before of [9000, 9037, 9099]) {
      const late = row(`["${'x'.repeat(before)}",${'['.repeat(1001)}${']'.repeat(1002)}`);
      expect(await refusalOf(gate(late))).toContain('1,000 levels');
    }
    expect((await gate(row(`"\\"${'['.repeat(5000)}"`))).outcome).toBe('pass');
  });
});
