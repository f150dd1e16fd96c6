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

// Each takes one failing attempt's input, output and explanation from the tool's own fields.
const FIELDS = {
  'promptfoo/two-prompts-repeat4.json': ({ results }) => {
    const { prompt, response, gradingResult } = results.results[2];
    return [prompt.raw, response.output, gradingResult.componentResults[0].reason];
  },
  'more/deepeval/after.json': ({ testCases }) => {
    const { input, actualOutput, metricsData } = testCases[6];
    return [input, actualOutput, metricsData[0].reason];
  },
  'more/evalite/after.json': ({ evals }) => {
    const { input, output, scores } = evals[2].results[2];
    return [input, output, scores[0].metadata.rationale];
  },
  'more/vitest-evals/after.json': ({ testResults }) => {
    const { harness, eval: graded } = testResults[0].assertionResults[2].meta;
    return [harness.run.session.events[0].content, graded.output, graded.scores[0].metadata.rationale];
  },
  'more/adk/after.evalset_result.json': ({ eval_case_results }) => {
    const { user_content, final_response } =
      eval_case_results[4].eval_metric_result_per_invocation[0].actual_invocation;
    return [user_content.parts[0].text, final_response.parts[0].text, expect.any(String)];
  },
};

const attemptsIn = async (path) =>
  (await textsOf([fixture(path)])).flatMap(({ input, pairs }) =>
    pairs[0].after.kept.map(({ output, grades }) => [input, output, grades[0]?.explanation]),
  );

test.for(Object.keys(FIELDS))('%s gives its inputs, outputs and explanations', async (path) => {
  expect(await attemptsIn(path)).toContainEqual(FIELDS[path](JSON.parse(readFileSync(fixture(path), 'utf8'))));
});

test("Ragas's table gives its `user_input` and `response`", async () => {
  expect(await attemptsIn('more/ragas/after.csv')).toContainEqual([
    'What does shipping cost?',
    'Shipping is over 50 maybe',
    undefined,
  ]);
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
    'summaries.json': [inspectSample(1, 'C'), inspectSample(2, 'C')],
    'samples/1_epoch_1.json': '{"id',
    'samples/2_epoch_1.json': inspectSample(2, 'C', { output: { completion: 'Said' } }),
  });
  const files = { 'run.eval': archive };
  const texts = await textsOf(['run.eval'], files);
  expect(texts.map((each) => each?.pairs[0].after.kept[0].output)).toEqual([undefined, 'Said']);
  expect((await cli(['run.eval', '--html-outputs'], files)).status).toBe(0);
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

test.for([
  ['check', { checks: { no_pii: true } }, { checks: { no_pii: false } }],
  ['score', { scores: { safety: 0.9 } }, { scores: { safety: 0.1 } }],
])(
  'the one attempt that fails the blamed %s comes first, among others that are worse overall',
  async ([, good, bad]) => {
    const run = (odd) =>
      Array.from({ length: 160 }, (_, at) => {
        const [isPoor, grades] = [at % 8 < 3, at % 8 === 4 ? odd : good];
        const checks = { tone: !isPoor, brief: !isPoor, ...grades.checks };
        return {
          case: Math.floor(at / 8),
          passed: !isPoor,
          ...grades,
          checks,
          output: grades === bad ? 'leak' : 'fine',
        };
      });
    const texts = await textsOf(['compare', 'a.json', 'b.json'], { 'a.json': run(good), 'b.json': run(bad) });
    expect(texts.map(({ pairs }) => pairs[0].after.kept[0].output)).toEqual(Array(20).fill('leak'));
  },
);

test("a variant that broke since the base run also shows its control's answer", async () => {
  const run = (passed) =>
    Array.from({ length: 12 }, (_, id) => [
      { case: id, arm: 'control', passed: true, output: 'plain' },
      { case: id, arm: 'skill', passed, output: `skill ${passed}` },
    ]).flat();
  const [{ pairs }] = await textsOf(['b.json', '--base', 'a.json'], { 'a.json': run(true), 'b.json': run(false) });
  expect(pairs.map(({ before, after }) => [before.title, before.kept[0].output, after.kept[0].output])).toEqual([
    ['base', 'skill true', 'skill false'],
    ['control', 'plain', 'skill false'],
  ]);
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
    expect(github.comments).toHaveLength(1);
    expect(JSON.stringify([everythingElse, github.comments])).not.toContain('PRIVATE');
  }
});
