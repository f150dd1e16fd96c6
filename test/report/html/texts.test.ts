import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { gating, test } from '../../support/bundle.js';
import { cli } from '../../support/cli.js';
import { fixture, folderWith, zipOf } from '../../support/files.js';
import { pageOf, tableIn } from '../../support/page.js';
import { evalRepository, steady } from '../../support/repository.js';
import { inspectLog, inspectSample, plain, recordOf } from '../../support/results.js';

const textsOf = async (args, files) =>
  tableIn(await pageOf([...args, '--html-outputs'], files)).rows.map(({ texts }) => texts);
const asWritten = (text) => JSON.stringify(text).slice(1, 30);

test.for([
  ['promptfoo/two-prompts-repeat4.json', true],
  ['more/deepeval/after.json', true],
  ['more/evalite/after.json', false],
  ['more/vitest-evals/after.json', false],
  ['more/adk/after.evalset_result.json', false],
  ['more/ragas/after.csv', false],
])('%s gives its inputs and outputs, as the file has them', async ([path, explains]) => {
  const file = readFileSync(fixture(path), 'utf8');
  const { input, pairs } = (await textsOf([fixture(path)])).find(
    (texts) => texts.input && texts.pairs[0].after.kept[0].output,
  );
  const [{ output, grades }] = pairs[0].after.kept;
  expect(output).not.toBe(input);
  for (const text of [input, output, ...(explains ? [grades[0].explanation] : [])])
    expect(file).toContain(asWritten(text).replace(/"$/, ''));
});

const graded = { scores: { match: { value: 'I', explanation: 'Because\nof this' } } };
const sample = inspectSample(1, 'I', {
  ...graded,
  input: [{ role: 'user', content: 'Asked' }],
  output: { completion: 'Said' },
});

test.for([
  ['Rows', 'run.json', [{ passed: false, input: 'Asked', output: 'Said' }]],
  ['a table', 'run.csv', 'case,passed,Input,Output\na,no,Asked,Said\n'],
  ['reeval', 'run.json', recordOf(plain('F', { each: () => ({ turns: [{ prompt: 'Asked', text: 'Said' }] }) }))],
  ['lm-evaluation-harness', 'samples.jsonl', [{ doc_id: 0, doc: 'Asked', filtered_resps: ['Said'], acc: 0 }]],
  ["Inspect's JSON", 'run.json', inspectLog([sample])],
  [
    "Inspect's archive",
    'run.eval',
    zipOf({
      'header.json': inspectLog([]),
      'summaries.json': [inspectSample(1, 'I')],
      'samples/1_epoch_1.json': sample,
    }),
  ],
])('%s gives them too', async ([format, name, content]) => {
  const [{ input, pairs }] = await textsOf([name], { [name]: content });
  const [{ output, grades }] = pairs[0].after.kept;
  expect([input, output]).toEqual(['Asked', 'Said']);
  if (format.startsWith('Inspect')) expect(grades[0].explanation).toBe('Because\nof this');
});

test('a transcript that cannot be read costs only its texts', async () => {
  const archive = zipOf({
    'header.json': inspectLog([]),
    'summaries.json': [inspectSample(1, 'C')],
    'samples/1_epoch_1.json': '{"id',
  });
  expect((await cli(['run.eval', '--html-outputs'], { 'run.eval': archive })).status).toBe(0);
});

test('the attempts that moved come first, and what was cut is said', async () => {
  const run = (letters) =>
    [...letters].map((letter, at) => ({
      case: 'a',
      passed: letter === 'P',
      output: `${letter}${at}`.padEnd(5000, '.'),
    }));
  const [{ pairs }] = await textsOf(['compare', 'a.json', 'b.json'], {
    'a.json': run('FPPPPP'),
    'b.json': run('PPPFFF'),
  });
  const [{ before, after }] = pairs;
  expect([before.kept[0].outcome, after.kept[0].outcome, after.kept.length, after.attempts]).toEqual([
    'pass',
    'fail',
    4,
    6,
  ]);
  expect(after.kept[0].output).toContain('[… 1,000 characters cut …]');
});

test("a recheck's attempts are there, on both sides", async () => {
  const file = join(folderWith(), 'report.html');
  await evalRepository({ refund: 'P', ...steady(10) }, { refund: 'F' }).recheck({
    flags: ['--html-outputs', '--output', file],
  });
  const [{ name, texts }] = tableIn(readFileSync(file, 'utf8')).rows;
  const { before, after } = texts.pairs.find(({ title }) => title);
  expect([name, before.kept[0].output, after.kept[0].output]).toEqual(['refund', 'base answered P', 'head answered F']);
});

test('texts reach the page only when asked for, and never anything else', async ({ github, action }) => {
  const results = [
    { case: 'a', passed: false, input: 'PRIVATE in', output: 'PRIVATE out', message: 'wrong\nPRIVATE why' },
  ];
  for (const wanted of [false, true]) {
    const { outputs, ...everythingElse } = await action(gating(results, { 'html-outputs': wanted }));
    expect(readFileSync(outputs['html-path'], 'utf8').match(/PRIVATE/g)?.length).toBe(wanted ? 3 : undefined);
    expect(JSON.stringify([everythingElse, github.comments])).not.toContain('PRIVATE');
  }
});
