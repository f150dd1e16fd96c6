import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { MOST } from '../../../src/model/limits.js';
import { decode } from '../../../src/results/syntax/text.js';
import { folderWith, jsonLines, zipOf } from '../../support/files.js';
import { countsOf, gate, gateFiles, refusalOf } from '../../support/gate.js';

const STATED = { ...MOST };
afterEach(() => Object.assign(MOST, STATED));

const times = (length, item) => Array.from({ length }, (_, index) => item(index));
const rows = (fields) => (size) => jsonLines(times(size, (index) => ({ passed: true, ...fields(index) })));
const HEADER = { status: 'success', eval: { task: 'task', model: 'model' } };
const samples = (size) => times(size, (id) => ({ id, scores: { match: { value: 'C' } } }));
const junit = (size) => `<testsuite>${times(size, (id) => `<testcase name="t${id}"/>`).join('')}</testsuite>`;
const jest = (size) => ({
  testResults: times(size, (id) => ({ name: `f${id}`, assertionResults: [{ title: 't', status: 'passed' }] })),
});
const csv = (size) => `case,passed\r\n${times(size, (id) => `"a,""\n${id}",true\r\n`).join('')}`;

describe('what one file may hold', () => {
  // Each limit is lowered to what four items take, so that the files stay small.
  test.each([
    ['tests', 4, 'a.xml', junit],
    ['escapes', 4, 'a.xml', (size) => `<testsuite><testcase name="&lt;"/>${'&lt;'.repeat(size - 1)}</testsuite>`],
    ['nodes', 9, 'a.xml', junit],
    ['tests', 4, 'a.json', jest],
    ['samples', 4, 'a.json', (size) => ({ ...HEADER, samples: samples(size) })],
    ['samples', 4, 'a.eval', (size) => zipOf({ 'header.json': HEADER, 'summaries.json': samples(size) })],
    ['rows', 4, 'a.csv', csv],
    ['rows', 4, 'a.jsonl', (size) => jsonLines(times(size, () => jest(1)))],
    ['attempts', 4, 'a.jsonl', rows(() => ({}))],
    ['cases', 4, 'a.jsonl', rows((id) => ({ case: id }))],
    ['cells', 4, 'a.jsonl', rows((id) => ({ eval: id }))],
    ['names', 4, 'a.jsonl', rows((id) => ({ checks: { [`check ${id}`]: true } }))],
    ['details', 8, 'a.jsonl', rows((id) => ({ case: id, checks: { polite: true }, tags: { kind: 'x' } }))],
  ])('%s, at most %i, in %s', async (limit, most, name, content) => {
    MOST[limit] = most;
    const gating = (size) => gateFiles({ [name]: content(size) }, { results: name });
    expect((await gating(4)).outcome).toBe('pass');
    expect(await refusalOf(gating(5))).toMatch(new RegExp(`${name}.* past the limit of ${most} `));
  });

  test('JSON values, but not commas in a string, nor lines that are read one at a time', async () => {
    MOST.values = 20_000;
    expect(await refusalOf(gate(`[${'0,'.repeat(50_000)}0]`))).toContain('20,000 values');
    expect(await refusalOf(gate(`{"a":[${'0,'.repeat(50_000)}0]}\n{}`))).toContain('20,000 values');
    expect((await gate({ passed: true, message: `"${','.repeat(100_000)}` })).outcome).toBe('pass');
    expect((await gate(rows(() => ({ ms: 1, tools: 1 }))(20_000))).outcome).toBe('pass');
  });

  test('a stated limit holds as it stands', async () => {
    const table = `case,passed\n${'a,1\n'.repeat(1_000_001)}`;
    expect(await refusalOf(gateFiles({ 'a.csv': table }, { results: 'a.csv' }))).toContain('1,000,000 rows');
  });
});

test('any number of bare NaNs read as null, and those in strings stay', async () => {
  const list = `[${times(6000, () => '{"arm":"NaN","passed":true,"ms":NaN}').join()}]`;
  expect(Object.entries(countsOf(await gate(list)))).toEqual([[expect.stringContaining('NaN'), '6000/0/0/0']]);
});

test('text that is kept outside the heap is decoded like any other', () => {
  const bytes = Buffer.alloc(128 * 1024 ** 2, ' ');
  bytes.write('\uFEFFé😀');
  expect(decode('a.json', bytes).slice(0, 4)).toBe('é😀 ');
  expect(() => decode('a.json', bytes.fill(0xff, 0, 1))).toThrow('not UTF-8');
});

test('nesting is refused wherever it stands, and however it is spaced', async () => {
  const deep = `${'{"a": [ '.repeat(501)}0${' ] }'.repeat(501)}`;
  expect(await refusalOf(gate(`{"passed":true,"message":"${'x'.repeat(20_000)}","extra":${deep}}`))).toContain(
    '1,000 levels',
  );
});

test('a broken file with another ending still shows that it was meant as results', async () => {
  const cutOff = { 'out/a.json': [{ passed: true }], 'out/b.txt': '[{"passed":true}' };
  expect(await refusalOf(gateFiles(cutOff, { results: 'out' }))).toContain('cut off');
});

describe('an Inspect log on disk', () => {
  /** A log with a hole of 3 GB, which stands for transcripts, between its entries and their listing. */
  function folderWithLog(entries) {
    const zip = zipOf(entries);
    const listedAt = zip.readUInt32LE(zip.length - 6);
    zip.writeUInt32LE(3e9, zip.length - 6);
    const folder = folderWith();
    const file = openSync(join(folder, 'log.eval'), 'w');
    writeSync(file, zip, 0, listedAt, 0);
    writeSync(file, zip, listedAt, zip.length - listedAt, 3e9);
    closeSync(file);
    return folder;
  }

  test('is read whatever its size, named or in a folder', async () => {
    const folder = folderWithLog([
      ['samples/0_epoch_1.json', '', { size: 3e9 }],
      ['header.json', HEADER],
      ['summaries.json', samples(3)],
    ]);
    for (const results of [folder, join(folder, 'log.eval')])
      expect(Object.values(countsOf(await gateFiles({}, { results })))).toEqual(['3/0/0/0']);
  });

  test('is held to the limits in what is unpacked', async () => {
    const refusal = (...entries) =>
      refusalOf(gateFiles({}, { results: folderWithLog([['header.json', HEADER], ...entries]) }));
    expect(await refusal(['summaries.json', [], { size: 6e8 }])).toMatch(/summaries\.json.*500 MiB/);
    expect(await refusal(...times(2, (id) => [`_journal/summaries/${id}.json`, [], { size: 3e8 }]))).toContain(
      '500 MiB',
    );
  });

  test('is refused when it is cut off', async () => {
    const cut = zipOf({ 'header.json': HEADER }).subarray(0, 60);
    expect(await refusalOf(gateFiles({ 'out/log.eval': cut }, { results: 'out' }))).toMatch(/log\.eval.*cut off/);
  });
});
