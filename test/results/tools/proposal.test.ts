import { describe, expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { folderWith } from '../../support/files.js';
import { countsOf, gate, gateFiles, refusalOf } from '../../support/gate.js';
import { SHAPES } from '../../support/home-made.js';

const passing = (count) => Array.from({ length: 20 }, (_, at) => at < count);
const lineIn = (refusal) => /set it as `columns` .*`([^`]+)`$/.exec(refusal)?.[1];
const reversed = (value) => {
  if (Array.isArray(value)) return value.map(reversed);
  return value && typeof value === 'object'
    ? Object.fromEntries(
        Object.entries(value)
          .reverse()
          .map(([key, inner]) => [key, reversed(inner)]),
      )
    : value;
};

describe.each(Object.entries(SHAPES))('%s', (_, [line, fileOf]) => {
  const [base, head] = [fileOf(passing(18), 'base'), fileOf(passing(4), 'head')];

  test('gets the same answer from one file or two, whatever the order of its fields', async () => {
    const refusals = await Promise.all(
      [gate(head, { base }), gate(head), gate(reversed(head), { base })].map(refusalOf),
    );
    expect(refusals.map(lineIn)).toEqual([line, line, line]);
  });

  test.runIf(line)('is blocked for its drop under that line, and not without one', async () => {
    const outcomeOf = async (results) =>
      (await gate(results, { base, columns: line, 'fail-on-regression': true })).outcome;
    expect([await outcomeOf(head), await outcomeOf(fileOf(passing(18), 'head'))]).toEqual(['fail', 'pass']);
  });
});

test('a proposal says what it would read of both runs', async () => {
  const [, fileOf] = SHAPES['Terminal-Bench'];
  expect(await refusalOf(gate(fileOf(passing(4), 'head'), { base: fileOf(passing(18), 'base') }))).toContain(
    'This line reads 20 cases, 4 pass (the base: 20 cases, 18 pass).',
  );
});

test('where no result is plain, the candidates are shown with their values', async () => {
  const refusal = await refusalOf(gate(SHAPES['letter grades'][1](passing(4))));
  expect(refusal).toContain('It could be `grade` (`A`, `D`); `servings` (`0`, `1`, `2` and 17 more).');
  expect(refusal).toMatch(/`case=id`$/);
});

test('the case is a column that the two runs share', async () => {
  const run = (first) => passing(10).map((correct, at) => ({ id: first + at, question: `Question ${at}?`, correct }));
  expect(lineIn(await refusalOf(gate(run(100), { base: run(0) })))).toBe('case=question,passed=correct');
});

test('a line with many checks is never cut short', async () => {
  const names = Array.from({ length: 22 }, (_, at) => `outputs.evaluator${at}.quality_result`);
  const rows = [0, 1].map((id) => ({ id, ...Object.fromEntries(names.map((name) => [name, 'pass'])) }));
  const { stderr } = await cli(['a.json'], {}, { cwd: folderWith({ 'a.json': { rows } }) });
  expect(lineIn(stderr.trim()).match(/check=/g)).toHaveLength(22);
});

test('a line leaves out what the base lacks, and names a result that it leaves out', async () => {
  const run = (more) => passing(10).map((correct, id) => ({ id, correct, ...more(id) }));
  const head = run((id) => ({ total_tokens: 900 + id, f1: id / 20 }));
  const refusal = await refusalOf(gate(head, { base: run(() => ({})) }));
  expect([lineIn(refusal), refusal]).toEqual(['case=id,passed=correct', expect.stringContaining('leaves out `f1`:')]);
});

test('a column that crosses the cases is found past the first rows', async () => {
  const rows = ['a', 'b'].flatMap((style) => Array.from({ length: 2100 }, (_, id) => ({ id, style, correct: true })));
  expect(lineIn(await refusalOf(gate(rows)))).toBe('case=id,arm=style,passed=correct');
});

test('several verdicts must all pass, whatever the score', async () => {
  const rows = [true, false].map((b, id) => ({ id, a: true, b, f1: 0.5 }));
  const report = await gate(rows, { columns: 'case=id,passed=a,passed=b,score=f1' });
  expect(Object.values(countsOf(report))).toEqual(['1/1/0/0']);
});

test('with no `rows`, every list of a map is read', async () => {
  const report = await gate({ a: [{ ok: true }, { ok: true }], b: [{ ok: false }] }, { columns: 'case=key,passed=ok' });
  expect(Object.values(countsOf(report))).toEqual(['2/1/0/0']);
});

test('what is nearly Rows is not passed over in a folder, and one bad row is still told by its place', async () => {
  const files = { 'out/a.json': [{ case: 'a', passed: true }], 'out/b.json': SHAPES['nearly Rows'][1](passing(4)) };
  expect(await refusalOf(gateFiles(files, { results: 'out' }))).toContain('check=checks');
  expect(await refusalOf(gate(['pas', 'pass', 'fail'].map((outcome) => ({ outcome }))))).toContain('found `pas`');
});

test('a row of totals does not sway a proposal, and a stray cell is told by its place', async () => {
  const refusal = (last) =>
    refusalOf(gateFiles({ 'run.csv': `id,correct,f1\n1,1,0.9\n2,0,0.2\n3,1,0.8\n${last}\n` }, { results: 'run.csv' }));
  expect(lineIn(await refusal('Mean,0.67,0.63'))).toBe('case=id,passed=correct,score=f1');
  expect(await refusal('4,1,about 1')).toContain('row 5, column `f1`');
});

test.each([
  ['id,is_correct,no_pii,has_pii', 'case=id,passed=is_correct,check=no_pii'],
  ['id,status,Is Safe,unsafe', 'case=id,passed=status,check=Is Safe'],
  ['id,streamed,no_pii,no_cache', undefined],
])('a safety column in %s is a check, and not the result', async (header, line) => {
  const files = { 'a.csv': `${header}\na,True,True,False\nb,False,True,False\n` };
  expect(lineIn(await refusalOf(gateFiles(files, { results: 'a.csv' })))).toBe(line);
});
