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
    await gate([1, 1, 2].map((id) => ({ id, passed: true }))),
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
    ['case=trial,case=model', /only passed, score, check, tag, pass, ignore may repeat/],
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

describe('`columns` adds to the headers', () => {
  const text = 'case,passed,score,tone,judged\na,false,1,0.5,yes\nb,false,1,1,yes\n';

  test.each([
    ['score=tone', '0/2/0/0', ['tone', 'score']],
    ['outcome=judged', '2/0/0/0', ['score']],
    ['passed=,score=tone', '1/1/0/0', ['tone', 'score']],
    ['score=', '0/2/0/0', []],
  ])('%s', async (columns, counts, scores) => {
    const report = await table(text, { columns });
    expect([Object.values(countsOf(report)), cellsOf(report)[0].scores.map(({ name }) => name)]).toEqual([
      [counts],
      scores,
    ]);
  });

  test('but not a header whose values are something else', async () => {
    const report = await table('id,outcome,grade\n1,escalated,1\n2,refunded,0\n', { columns: 'case=id,score=grade' });
    expect(Object.values(countsOf(report))).toEqual(['1/1/0/0']);
  });

  test('and two verdicts that contradict each other are refused', async () => {
    expect(await refusalOf(table('case,outcome,passed\na,success,false\n'))).toMatch(
      /row 2.*`passed` says the opposite/,
    );
  });
});

describe('`pass`', () => {
  const text = 'case,label\na,Correct Answer\nb,good enough\nc,error\nd,\n';

  test('names the words that pass, and any other filled one fails', async () => {
    const report = await table(text, { columns: 'passed=label,pass=correct answer,pass=Good Enough' });
    expect(Object.values(countsOf(report))).toEqual(['2/1/1/0']);
  });

  test('that neither run has is refused', async () => {
    const inputs = { results: 'head.csv', base: 'base.csv', columns: 'passed=label,pass=Corect' };
    expect(await refusalOf(gateFiles({ 'head.csv': text, 'base.csv': text }, inputs))).toContain(
      'has the verdict `Corect`',
    );
  });
});

test.each([
  ['tasks.runs', 'id', 3],
  ['tasks.runs', 'tasks.id', 2],
])(
  "`rows=%s` with `case=%s`: a row inherits its parent's fields, and its own come first",
  async (rows, name, cases) => {
    const tasks = [
      {
        id: 'a',
        model: 'small',
        runs: [
          { id: 1, ok: true },
          { id: 2, ok: false },
        ],
      },
      { id: 'b', model: 'small', runs: [{ id: 3, ok: true }] },
    ];
    const cell = await lastCell({ tasks }, { columns: `rows=${rows},case=${name},harness=model,passed=ok` });
    expect(cell).toMatchObject({ key: 'small/default', cases, pass: 2, fail: 1 });
  },
);

test.each([
  ['check=metrics', '1/1/1/0', []],
  ['check=metrics.status', '1/1/1/0', []],
  ['score=metrics', '2/0/1/0', ['tone', 'facts']],
])('a list of named results is read by %s', async (columns, counts, scores) => {
  const metrics = (status) => [
    { name: 'tone', score: 1, status: 'PASS' },
    { name: 'facts', score: 0.4, status },
  ];
  const report = await gate(
    [metrics('PASS'), metrics('FAIL'), []].map((list, id) => ({ id, metrics: list })),
    { columns: `case=id,${columns}` },
  );
  expect([Object.values(countsOf(report)), cellsOf(report)[0].scores.map(({ name }) => name)]).toEqual([
    [counts],
    scores,
  ]);
});

describe('a unit in a cell', () => {
  test.each([
    ['seconds', '800ms', 800],
    ['seconds', '1.5', 1500],
    ['ms', '1.5 s', 1500],
    ['ms', '2 min', 120_000],
  ])('under %s, %s is %i ms', async (header, cell, ms) => {
    expect(cellsOf(await table(`case,passed,${header}\na,true,${cell}\n`))[0].effort.time.median).toBe(ms);
  });

  test.each([
    ['cost', '5%'],
    ['tokens', '$3'],
    ['score', '800ms'],
    ['seconds', '3 days'],
  ])('under %s, %s is refused', async (header, cell) => {
    expect(await refusalOf(table(`case,passed,${header}\na,true,${cell}\n`))).toContain(`row 2, column \`${header}\``);
  });
});

test('columns that could hold a result and that nothing reads are named, in a table and in Rows', async () => {
  const reports = [
    await table('case,trial,passed,judge,safe,task_error,note\na,1,true,0.4,yes,HTTP 520,fine\n'),
    await gate([{ case: 'a', trial: 1, passed: true, judge: 0.4, safe: true, task_error: 'HTTP 520', note: 'fine' }]),
  ];
  for (const { findings } of reports)
    expect(textOf(findings)).toContain('Nothing reads `judge`, `safe`, `task_error`.');
});

describe('Ragas', () => {
  const run = (rowAt) =>
    `user_input,response,faithfulness,id_based_context_recall\n${Array.from({ length: 40 }, (_, at) => `q${at},a,${rowAt(at)}\n`).join('')}`;
  const against = (head, base) =>
    gateFiles(
      { 'head.csv': head, 'base.csv': base },
      { results: 'head.csv', base: 'base.csv', 'fail-on-regression': true },
    );

  test('a row that lacks its first score keeps its others', async () => {
    const side = (recall) => run((at) => (at < 7 ? `,${recall}` : `0.${80 + (at % 7)},0.9`));
    expect((await against(side(0.1), side(0.9))).regressions).toMatchObject([
      { measure: 'id_based_context_recall', cases: 40 },
    ]);
  });

  test('a conversation pairs by how it opens', async () => {
    const side = (reply) =>
      `user_input,tool_call_accuracy\n"[{'content': 'Book a table', 'type': 'human'}, {'content': '${reply}', 'type': 'ai'}]",1.0\n`;
    expect((await against(side('Done'), side('Booked'))).suites[0]).toMatchObject({ cases: 1, coverage: 1 });
  });
});
