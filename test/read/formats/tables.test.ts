import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { fixture, jsonLines } from '../../support/files.js';
import { cellsOf, countsOf, gate, gateFiles, lastCell, refusalOf, textOf } from '../../support/gate.js';

const table = (text, inputs) => gateFiles({ 'results.csv': text }, { results: 'results.csv', ...inputs });
const summary = (report) =>
  cellsOf(report).map(({ cases, pass, fail, error, scores, effort }) => [
    cases,
    pass,
    fail,
    error,
    scores[0]?.mean,
    effort.tokens?.median,
  ]);
const [MAIN, PR] = ['main', 'pr'].map((name) => fixture(`support-agent/homemade-${name}.csv`));

test("a team's own CSV is refused with a line to paste, and that line finds the drop", async () => {
  const { status, stderr } = await cli([PR]);
  const [, columns] = /`(case=[^`]+)`\n$/.exec(stderr);
  expect([status, stderr]).toEqual([2, expect.stringContaining('`question_id`, `category`, `trial`')]);
  const { stdout } = await cli(['compare', MAIN, PR, '--columns', columns, '--format', 'json']);
  expect(JSON.parse(stdout).regressions).toContainEqual(
    expect.objectContaining({
      measure: 'judge_score',
      cases: 40,
      before: expect.closeTo(0.82, 1),
      after: expect.closeTo(0.7, 1),
    }),
  );
});

test('with no `case`, rows that repeat under an id say so, in a table and in Rows', async () => {
  const reports = [
    await table(readFileSync(PR), { columns: 'passed=is_correct' }),
    await gate([1, 1].map((id) => ({ id, passed: true }))),
  ];
  expect(reports.map(({ findings }) => /Add `(case=\w+)`/.exec(textOf(findings))?.[1])).toEqual([
    'case=question_id',
    'case=id',
  ]);
});

describe('a table as people save it', () => {
  test.each([
    ['clean', 'case,passed,score,tokens\na,true,0.85,1200\nb,false,0.25,1200\nc,,,\n'],
    [
      'a BOM, CRLF and empty rows',
      '\ufeffcase,passed,score,tokens\r\n\r\na,true,0.85,1200\r\n,,,\r\nb,false,0.25,1200\r\nc,,,\r\n',
    ],
    [
      'semicolons and decimal commas',
      'sep=;\ncase;passed;score;tokens\na;WAHR;0,85;1.200\nb;FALSCH;0,25;1.200\nc;;;\n',
    ],
    [
      'tabs, capitals and spaces',
      ' Case \tPASSED\tScore\tTokens\na\tPASS\t85%\t1,200\nb\tFail\t25 %\t1200\nc\tN/A\tNaN\t-\n',
    ],
    [
      'a title, and a row of totals',
      'Score,,,\nExported,Monday,,\n\ncase,passed,score,tokens\na,yes,.85,1200\nb,no,0.25,1200\nc,,,\nTotal,1,0.55,2400\n',
    ],
    [
      "pandas' index, and newlines in cells",
      ',case,note,passed,score,tokens\n0,a,"one\ntwo, ""three""",True,0.85,1200.0\n1,b,,False,0.25,1200.0\n2,c,,,,\n',
    ],
    [
      'two files joined',
      'case,passed,score,tokens\na,1,0.85,1200\ncase,passed,score,tokens\nb,0.0,2.5e-1,1200\nc,,,\n',
    ],
  ])('with %s reads the same', async (_, text) => {
    expect(summary(await table(text))).toEqual([[3, 1, 1, 1, 0.55, 1200]]);
  });

  test.each([
    ['case,score\na,1\nb,good\n', /row 3, column `score`: found `good`, and that is no number/],
    ['case;score\na;1,234\n', /row 2, column `score`.*decimals or thousands/],
    ['case,passed\na,maybe\n', /row 2, column `passed`.*no verdict/],
    ['case,score\na,0,5\n', /row 2: it has 3 cells, and the header 2/],
    ['case,note,score\na,x,1\nb,x', /row 3, ends before the column `score`/],
    ['case,score\n"a,1\n', /quoted cell is not closed/],
    ['case,score,score\na,1,0\n', /two columns named `score`/],
  ])('%j is refused at its place', async (text, message) => {
    expect(await refusalOf(table(text))).toMatch(message);
  });
});

describe('columns', () => {
  const nested = [
    { input: { id: 7 }, 'eval.v1': { tone: { value: 1 } }, meta: { topic: 'refunds' }, crash: null },
    { input: { id: 8 }, 'eval.v1': { tone: { value: 0.5 } } },
    { input: { id: 9 }, crash: 'timeout' },
  ];
  const columns = 'case=input.id, score=eval.v1.tone.value\ntag=meta.topic,error=crash';

  test.each([
    ['an array', nested, columns],
    ['JSON Lines', jsonLines(nested), columns],
    ['rows inside a document', { report: { rows: nested }, notes: [{}] }, `rows=report.rows,${columns}`],
  ])('reads %s by dotted paths', async (_, results, mapping) => {
    expect(summary(await gate(results, { columns: mapping }))).toEqual([[3, 1, 1, 1, 0.75, undefined]]);
  });

  test('is a policy key too, as text or by role', async () => {
    for (const config of [
      'columns: case=input.id,score=eval.v1.tone.value',
      'columns: { case: input.id, score: [eval.v1.tone.value] }',
    ])
      expect((await lastCell(nested, { config })).cases).toBe(3);
  });

  test('checks alone decide an attempt', async () => {
    expect(
      countsOf(await table('id,a,b\n1,yes,yes\n2,yes,no\n3,yes,\n', { columns: 'case=id,check=a,check=b' })),
    ).toEqual({ 'default/default': '1/1/1/0' });
  });

  test.each([
    ['case=question_id,score=judge_scor', /no column `judge_scor`\. Did you mean `judge_score`\?/],
    ['grade=judge_score', /The roles are eval, case/],
    ['case=trial,case=model', /only score, check, tag may repeat/],
  ])('%s is refused', async (mapping, message) => {
    expect(await refusalOf(table(readFileSync(PR), { columns: mapping }))).toMatch(message);
  });

  test('a document with no mapping is told the path to its rows', async () => {
    expect(await refusalOf(gate({ simulations: [{ task_id: 1, reward_info: { reward: 1 } }] }))).toContain(
      '`rows=simulations,case=task_id,score=reward_info.reward`',
    );
  });
});

describe('known exports', () => {
  test("LangSmith's download pairs by id, and is decided by the base's first score whatever the order of its columns", async () => {
    const run = (session, scores, values) =>
      `id,inputs,outputs,session_name,error,latency,${scores}\nx,"{""q"": ""Hi""}",{},${session},,1.5,${values}\n`;
    const files = { 'head.csv': run('new', 'right,brief', '1,0'), 'base.csv': run('old', 'brief,right', '0,1') };
    const [cell] = cellsOf(await gateFiles(files, { results: 'head.csv', base: 'base.csv' }));
    expect(cell).toMatchObject({
      effort: { time: { median: 1500 } },
      sinceBase: { variant: { pass: 0 }, control: { pass: 0 } },
    });
  });

  test("MLflow's older table is read, and Ragas' 0.9999999999 is a pass", async () => {
    const older = { columns: ['inputs', 'outputs', 'relevance/v1/score'], data: [['Hi', 'Hello', 4]] };
    expect((await lastCell(older, { 'pass-score': 4 })).pass).toBe(1);
    expect(countsOf(await table('question,answer,context_precision\nHi,Hello,0.9999999999\n'))).toEqual({
      'default/default': '1/0/0/0',
    });
  });
});

describe('in a folder', () => {
  const rows = [{ case: 'a', outcome: 'pass' }];
  const counted = async (files) =>
    Object.values(countsOf(await gateFiles({ 'out/results.json': rows, ...files }, { results: 'out' })));

  test.each([
    ['a dataset', 'data.csv', 'question,answer\nHi,Hello\n'],
    ['a summary', 'summary.csv', 'model,score\nsmall,0.4\n'],
    ['counts', 'counts.csv', 'passed,failed\n1,0\n'],
    ['a broken CSV of something else', 'notes.csv', 'a,b\n"1,2\n'],
    ['the same run, by its name', 'results.csv', 'case,outcome\n1,pass\n'],
    ['the same run, by its content', 'export.csv', 'case,passed\na,true\n'],
  ])('%s is skipped', async (_, name, text) => {
    expect(await counted({ [`out/${name}`]: text })).toEqual(['1/0/0/0']);
  });

  test('another shard is read, and one in another encoding is refused', async () => {
    expect(await counted({ 'out/more.csv': 'case,outcome\nb,fail\n' })).toEqual(['1/1/0/0']);
    expect(await refusalOf(counted({ 'out/more.csv': Buffer.from('case,outcome\ncafé,fail\n', 'latin1') }))).toContain(
      'UTF-8',
    );
  });
});

test("an odd value in an export's score is refused, and does not get the score dropped", async () => {
  const text = 'user_input,response,faithfulness,recall\na,x,about 1,1\nb,x,0,1\nc,x,0,1\n';
  expect(await refusalOf(table(text))).toContain('row 2, column `faithfulness`');
});
