import { describe, expect, test } from 'vitest';
import { firstRuns } from '../../recheck/scripted.js';
import { folderWith, jsonLines } from '../../support/files.js';
import { cellsOf, countsOf, doubtsOf, gate, gateFiles, textOf } from '../../support/gate.js';

const range = (count) => Array.from({ length: count }, (_, at) => at);
const csvCell = (value) =>
  `"${(typeof value === 'object' ? JSON.stringify(value) : String(value)).replaceAll('"', '""')}"`;
const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.map(csvCell)).join('\n');

/** Each has a file's ending, its writer, and the `columns` that it needs. */
const FORMATS = {
  CSV: ['csv', csv, ''],
  'Rows as JSON': ['json', (rows) => rows, ''],
  'Rows as JSON Lines': ['jsonl', jsonLines, ''],
  'rows in a document': ['json', (rows) => ({ results: rows }), 'passed=passed'],
};

/** 30 cases under each of a column's values. `passing` says how many pass under each. */
const crossed = (column, passing, spell = String) =>
  Object.entries(passing).flatMap(([value, count]) =>
    range(30).map((at) => ({ case: `q${at}`, [column]: spell(value), passed: at < count })),
  );
const withColumns = (more, repeats = 1) =>
  range(30).flatMap((at) => range(repeats).map((run) => ({ case: `q${at}`, passed: true, ...more(at, run) })));
const entryIn = ({ findings }) => /Add `([^`]+)` to `columns`/.exec(textOf(findings))?.[1];

describe.each(Object.entries(FORMATS))('%s', (_, [ending, write, needed]) => {
  const compare = (head, base, entry) =>
    gateFiles(
      { [`head.${ending}`]: write(head), [`base.${ending}`]: write(base) },
      {
        results: `head.${ending}`,
        base: `base.${ending}`,
        'fail-on-regression': true,
        columns: [needed, entry].filter(Boolean).join() || undefined,
      },
    );

  test.each([
    ['prompt_version', 'arm', ['a', 'b'], String],
    ['metric', 'eval', ['tone', 'facts'], String],
    ['provider', 'harness', ['heron', 'otter'], String],
    ['temperature', 'arm', [0, 1], Number],
    ['with_skill', 'arm', [0, 1], Number],
    ['shots', 'arm', [0, 5], Number],
    ['prompt', 'arm', ['a', 'b'], (middle) => `${'Be kind. '.repeat(20)}${middle}${' Be brief.'.repeat(20)}`],
  ])('%s crosses the cases, and is a doubt until it is the %s or is ignored', async (column, role, [a, b], spell) => {
    const [head, base] = [crossed(column, { [a]: 10, [b]: 30 }, spell), crossed(column, { [a]: 30, [b]: 10 }, spell)];
    const report = await compare(head, base);
    expect([report.outcome, doubtsOf(report), entryIn(report)]).toEqual([
      'pass',
      ['unread-column'],
      `${role}=${column}`,
    ]);
    expect((await compare(head, base, entryIn(report))).outcome).toBe('fail');
    expect(doubtsOf(await compare(head, base, `ignore=${column}`))).toEqual([]);
  });

  test('answers that went empty are a doubt, and answers that came back are not', async () => {
    const [full, hollow] = [0, 12].map((empty) => withColumns((at) => ({ response: at < empty ? '' : `text ${at}` })));
    const report = await compare(hollow, full);
    expect([doubtsOf(report), entryIn(report)]).toEqual([['unread-column'], 'output=response']);
    expect(doubtsOf(await compare(hollow, full, entryIn(report)))).toEqual(['attempts-lost']);
    expect(doubtsOf(await compare(full, hollow))).toEqual([]);
  });

  test('a column that names the cases is a doubt until it is the `case`', async () => {
    const run = (broken) =>
      range(40).flatMap((at) => range(8).map(() => ({ case_id: `t${at}`, passed: at < 2 ? !broken : at % 3 > 0 })));
    const report = await compare(run(true), run(false));
    expect([doubtsOf(report), entryIn(report)]).toEqual([['unread-column'], 'case=case_id']);
    expect((await compare(run(true), run(false), entryIn(report))).outcome).toBe('fail');
  });

  test.each([
    ['score=judge_score', (isBad, at) => ({ judge_score: (isBad ? 1 : 4) + (at % 2) })],
    ['score=empathy', (isBad, at) => ({ empathy: (isBad ? 1 : 4) + (at % 2) })],
    ['check=polite', (isBad) => ({ polite: !isBad })],
    ['score=results.tone', (isBad, at) => ({ results: { tone: (isBad ? 0.1 : 0.8) + at / 1000 } })],
    [
      'check=metrics',
      (isBad) => ({
        metrics: [
          { name: 'tone', passed: !isBad },
          { name: 'short', passed: isBad },
        ],
      }),
    ],
  ])('a result that moved is a doubt until %s reads it', async (entry, resultOf) => {
    const [head, base] = [true, false].map((isBad) => withColumns((at) => resultOf(isBad, at)));
    const report = await compare(head, base);
    expect([doubtsOf(report), entryIn(report)]).toEqual([['unread-column'], entry]);
    expect((await compare(head, base, entry)).outcome).toBe('fail');
    expect(doubtsOf(await compare(base, base))).toEqual([]);
  });

  test('what a healthy run logs beside its results is no doubt', async () => {
    const run = (side) =>
      withColumns(
        (at, repeat) => ({
          trial: repeat,
          k: repeat + 1,
          take: `run${repeat}`,
          run_id: `${side}aaaaaaa-0000-4000-8000-00000000000${repeat}`,
          timestamp: `2026-01-0${side + 1}T10:${at}:${repeat}`,
          build: 100 + side,
          elapsed: 1 + side + at / 100,
          total_tokens: 900 * (side + 1) + at,
          category: `kind ${at % 3}`,
          answer: 'ABCD'[(at + repeat) % 4],
          note: `Remark ${at} ${repeat} ${side}`,
          judge: ['good', 'fine'][Number(at % 3 === 0)],
          empathy: 1 + (((at + side) * (repeat + 1) + (at % 7)) % 5),
        }),
        4,
      );
    expect(doubtsOf(await compare(run(1), run(0)))).toEqual([]);
  });

  test('a `model` that crosses the cases is the harness, unless it is ignored', async () => {
    const [head, base] = [crossed('model', { heron: 10, otter: 30 }), crossed('model', { heron: 30, otter: 10 })];
    const report = await compare(head, base);
    expect([report.outcome, countsOf(report)]).toEqual([
      'fail',
      { 'heron/default': '10/20/0/0', 'otter/default': '30/0/0/0' },
    ]);
    expect(countsOf(await compare(head, base, 'ignore=model'))).toEqual({ 'default/default': '40/20/0/0' });
  });

  test.each([
    ['has one value', () => ({ model: 'heron' }), ['heron/default']],
    ['has one value, or none', (at) => ({ model: at % 9 ? 'heron' : '' }), ['heron/default']],
    ["is a router's choice", (at) => ({ model: ['heron', 'otter'][at % 2] }), ['default/default']],
    ['goes with the arm', (_, run) => ({ arm: 'ab'[run], model: ['heron', 'otter'][run] }), ['default/a', 'default/b']],
    ['stands beside a harness', () => ({ harness: 'cli', model: 'heron' }), ['cli/default']],
  ])('a `model` that %s', async (_, more, keys) => {
    const report = await compare(withColumns(more, 2), withColumns(more, 2));
    expect([cellsOf(report).map(({ key }) => key), doubtsOf(report)]).toEqual([keys, []]);
  });

  test.each(['judge_model', 'graderModel', 'judge'])('another %s is a change to the grading', async (column) => {
    const judgedBy = (model) => withColumns(() => ({ [column]: model }));
    expect(doubtsOf(await compare(judgedBy('finch-2'), judgedBy('heron-4')))).toEqual(['grading-changed']);
    expect(doubtsOf(await compare(judgedBy('heron-4'), judgedBy('heron-4')))).toEqual([]);
  });
});

test('a column crosses the cases over the files of a run', async () => {
  const files = {
    'out/a.csv': csv(crossed('style', { formal: 30 })),
    'out/b.csv': csv(crossed('style', { brief: 29 })),
  };
  expect(entryIn(await gateFiles(files, { results: 'out', gate: '50%' }))).toBe('arm=style');
});

test('a column crosses the cases of a long file that is sorted by it', async () => {
  const rows = ['formal', 'brief'].flatMap((style) =>
    range(12_000).map((at) => ({ case: at % 100, style, passed: true })),
  );
  expect(entryIn(await gate(rows))).toBe('arm=style');
});

test("one model's gain in an unread result does not hide another's drop", async () => {
  const run = (side) =>
    withColumns((_, run) => ({ model: ['heron', 'otter'][run], judge_score: run === side ? 2 : 5 }), 2);
  expect(entryIn(await gate(run(0), { base: run(1) }))).toBe('score=judge_score');
});

test('a row that errored and names no model goes to the one that lacks its case', async () => {
  const rows = crossed('model', { heron: 30, otter: 30 }).with(40, { case: 'q10', outcome: 'error' });
  expect(countsOf(await gate(rows))).toEqual({ 'heron/default': '30/0/0/0', 'otter/default': '29/0/1/0' });
});

test("a router's choice is no harness when one case is run again", async () => {
  const rows = withColumns((at) => ({ model: ['heron', 'otter'][at % 2] }));
  const { loader } = await firstRuns({ 'results.jsonl': jsonLines(rows) }, {});
  const folder = folderWith({ 'again.json': rows.slice(0, 1) });
  const { run } = await loader.forRerun(folder).fromDisk('results', [`${folder}/again.json`]);
  expect([...run.evals.get('default').cells.values()].map(({ key }) => key)).toEqual(['default/default']);
});

test('an id for each row is no doubt where nothing could be paired', async () => {
  expect(doubtsOf(await gate(range(30).map((id) => ({ id, passed: true }))))).toEqual([]);
});

test('Rows keeps its `grading` when `columns` reads one more field', async () => {
  const run = (grading) => withColumns(() => ({ grading, tone: 1 }));
  expect(doubtsOf(await gate(run('lenient'), { base: run('strict'), columns: 'score=tone' }))).toEqual([
    'grading-changed',
  ]);
});
