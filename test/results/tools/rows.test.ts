import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { jsonLines, ROOT } from '../../support/files.js';
import { cellsOf, countsOf, gate, lastCell, refusalOf } from '../../support/gate.js';
import { control, evaluation, record, rows, variant } from '../../support/results.js';

test('outcome, passed and score each give the verdict, in that order', async () => {
  const results = [
    { outcome: ' Pass ', passed: false },
    { passed: false, score: 1 },
    { score: 1 },
    { score: 0.8 },
    { outcome: 'ERROR' },
    { outcome: null, passed: true },
  ];
  expect(countsOf(await gate(results))).toEqual({ 'default/default': '3/2/1/0' });
  expect(countsOf(await gate(results, { 'pass-score': 0.8 }))).toEqual({ 'default/default': '4/1/1/0' });
});

test('a field in another letter case is read in every row that has it, whatever came before', async () => {
  const [plain, odd] = [
    { arm: 'a', passed: true },
    { Arm: 'b', passed: false },
  ];
  expect(countsOf(await gate([plain, odd, odd, plain, odd]))).toEqual({
    'default/a': '2/0/0/0',
    'default/b': '0/3/0/0',
  });
});

test('a lone line is one attempt, and numbers may name things', async () => {
  expect((await gate('{"eval": 7, "case": 0, "outcome": "fail", "message": "too long\\nmore"}\n')).evals).toMatchObject(
    [{ id: '7', cells: [{ firstFailure: { message: 'too long' } }] }],
  );
});

test("Python's bare NaN is no value, and the letters in a string stay", async () => {
  const { arm, effort } = await lastCell('{"arm": "NaN \\" -Infinity", "passed": true, "ms": NaN, "tools": 2}');
  expect([arm, effort.tools.median, effort.time]).toEqual(['NaN " -Infinity', 2, undefined]);
});

test.each([
  ['{"outcome": "pass"}\n\n{"outcome": "passed"}', /line 3, at `outcome`: found `passed`\. Write `pass`/],
  ['{"outcome": "pass"}\n{"case": "a"}', /line 2: this row has no `outcome`/],
  ['{"outcome": "pass"}\n{"passed": "false"}', /line 2, at `passed`: expected `boolean`/],
  ['{"outcome": "pass"}\n{"outco', /line 2, is cut off/],
  ['{"outcome": "pass"}\nDone in 3s\n{"outcome": "pass"}', /line 2, is not valid JSON/],
  ['[{"outcome": "pass"}, 4]', /at `\[1\]`/],
  ['[\n{"outcome": "pass"}\n{"outcome": "pass"}]', /line 3, is not valid JSON/],
])('%j is refused at its place', async (text, place) => {
  expect(await refusalOf(gate(text))).toMatch(place);
});

describe('a file as people really save it reads like a clean one', () => {
  const reportOn = async (text) => JSON.parse(JSON.stringify(await gate(text)));
  const reversed = (value) =>
    Array.isArray(value)
      ? value.map(reversed)
      : value?.constructor === Object
        ? Object.fromEntries(
            Object.entries(value)
              .reverse()
              .map(([key, inner]) => [key, reversed(inner)]),
          )
        : value;
  const attempts = rows({ control: { café: 'PF', thé: 'F' }, change: { café: 'PP', thé: 'PE' } }, { tools: 3 });
  const run = record([evaluation('crème', [control({ café: 'PF', thé: 'F' }), variant({ café: 'PP', thé: 'PE' })])]);
  const formats = {
    'a Rows array': [attempts, (value) => JSON.stringify(value, null, 2)],
    'JSON Lines': [attempts, jsonLines],
    'a reeval record': [run, (value) => JSON.stringify(value, null, 2)],
  };
  const ways = {
    'a byte order mark': (text) => `\ufeff${text}`,
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'blank lines': (text) => `\n \n${text.replaceAll('\n', '\n\n')}`,
    'upper-case values': (text) =>
      text.replace(/"(pass|fail|error|infra_error|variant|all|complete)"(?!:)/g, (word) => word.toUpperCase()),
    'one accent decomposed': (text) => text.replace('café', 'cafe\u0301'),
    'unknown fields': (text) => text.replaceAll('"outcome"', '"note": {"any": [1]}, "outcome"'),
  };

  for (const [format, [value, write]] of Object.entries(formats)) {
    test.each(Object.entries(ways))(`${format} with %s`, async (_, save) => {
      expect(save(write(value))).not.toBe(write(value));
      expect(await reportOn(save(write(value)))).toEqual(await reportOn(write(value)));
    });
    test(`${format} with its keys in another order`, async () => {
      expect(await reportOn(write(reversed(value)))).toEqual(await reportOn(write(value)));
    });
  }

  test('Rows with capitalised fields and arms', async () => {
    const report = await gate([
      { arm: 'control', outcome: 'fail' },
      { eval: 'DEFAULT', Arm: 'Control', OUTCOME: 'fail' },
      { ARM: 'new', Passed: true },
    ]);
    expect(cellsOf(report).map(({ arm, pass, fail }) => [arm, pass, fail])).toEqual([
      ['control', 0, 2],
      ['new', 1, 0],
    ]);
  });
});

test('the published schema and the reader agree', async () => {
  const isValid = new Ajv({ strict: false }).compile(
    JSON.parse(readFileSync(join(ROOT, 'schemas/rows.schema.json'), 'utf8')),
  );
  const candidates = [
    { outcome: 'PASS', checks: { a: true }, more: 1 },
    { passed: false },
    { score: 0.5, case: 3 },
    { outcome: 'ok' },
    { arm: 'a' },
    { passed: 'yes' },
    { outcome: 'pass', ms: '3' },
  ];
  const read = await Promise.all(
    candidates.map((row) =>
      gate([row]).then(
        () => true,
        () => false,
      ),
    ),
  );
  expect(read).toEqual([true, true, true, false, false, false, false]);
  expect(candidates.map((row) => isValid([row]))).toEqual(read);
});

test('a score that is null or NaN is an error attempt, and never a 0', async () => {
  const text = '{"score": NaN}\n{"score": null}\n{"score": 1}\n{"passed": 0}\n{"passed": 1}';
  expect(await lastCell(text)).toMatchObject({ pass: 2, fail: 1, error: 2 });
});
