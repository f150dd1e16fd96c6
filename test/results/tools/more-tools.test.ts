// The expected counts and means were worked out from the raw files, by a script that shares nothing with the readers.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bundledCli } from '../../support/bundle.js';
import { fixture, fixtureJson, jsonLines } from '../../support/files.js';
import { cellsOf, countsOf, gate, gateFiles, lastCell, refusalOf, textOf } from '../../support/gate.js';
import { vitestFile } from '../../support/writers.js';

const sample = (path) => fixture(`more/${path}`);
const filesIn = (folder, prefix = 'out') =>
  Object.fromEntries(
    readdirSync(sample(folder)).map((name) => [`${prefix}/${name}`, readFileSync(sample(`${folder}/${name}`))]),
  );

test.each([
  // One attempt has a metric that gave no score, beside another that failed.
  ['deepeval/before.json', '7: 12/8/0/0', { 'Correctness [GEval]': [0.7438, 16], Hallucination: [0.2353, 17] }],
  ['deepeval/after.json', '7: 18/3/0/0', { 'Correctness [GEval]': [0.8444, 18], 'Turn Relevancy': [1, 3] }],
  ['deepeval/latest_test_run.json', '6: 3/3/0/0', { 'Exact Match': [0.5, 6] }],
  ['vitest-evals/before.json', '10: 6/14/1/1', { Overlap: [0.6655, 17], Concise: [0.625, 16], Tone: [0.25, 1] }],
  ['vitest-evals/after.json', '10: 12/8/1/1', { Overlap: [0.8846, 18], Concise: [0.8571, 14] }],
  ['evalite/before.json', '6: 4/12/2/0', { Overlap: [0.66, 16], Exact: [0.25, 16] }],
  ['evalite/after.json', '6: 14/4/0/0', { Overlap: [0.874, 18], Exact: [0.7778, 18] }],
  ['evalite/v1-beta.json', '6: 4/12/2/0', { Overlap: [0.6758, 16] }],
  [
    'adk/before.evalset_result.json',
    '6: 4/1/1/0',
    { tool_trajectory_avg_score: [0.8, 5], response_match_score: [0.9867, 5] },
  ],
  ['adk/after.evalset_result.json', '6: 5/1/0/0', { response_match_score: [0.9545, 6] }],
  ['adk/v1.21', '6: 5/1/0/0', { response_match_score: [0.9444, 6] }],
  ['lm-eval/before', '6: 2/4/0/0', { 'acc,none': [0.3333, 6], 'acc_norm,none': [0.3333, 6] }],
  ['lm-eval/after', '6: 5/1/0/0', { 'acc,none': [0.8333, 6] }],
  ['ragas/before.csv', '6: 4/2/0/0', { exact_match: [0.6667, 6], non_llm_string_similarity: [0.8445, 6] }],
  ['ragas/after.csv', '6: 4/2/0/0', { non_llm_string_similarity: [0.8277, 6], non_llm_context_recall: [0.6667, 6] }],
  ['langsmith/to_pandas.csv', '6: 8/9/1/0', { 'feedback.correct': [0.4706, 17], 'feedback.overlap': [0.7955, 17] }],
  [
    'mlflow/result_df.csv',
    '6: 3/3/0/0',
    { 'exact/value': [0.5, 6], 'overlap/value': [0.8571, 6], 'judge/value': [0.4, 5] },
  ],
])('the last eval of %s is %s', async (path, counts, means) => {
  const { cases, pass, fail, error, skipped, scores } = cellsOf(await gateFiles({}, { results: sample(path) })).at(-1);
  expect(`${cases}: ${pass}/${fail}/${error}/${skipped}`).toBe(counts);
  for (const [name, [mean, count]] of Object.entries(means))
    expect(scores).toContainEqual({ name, mean: expect.closeTo(mean, 4), count });
});

test.concurrent.for([
  ['deepeval', '.json', 7],
  ['vitest-evals', '.json', 9],
  ['evalite', '.json', 12],
  ['adk', '.evalset_result.json', 5],
  ['lm-eval', '', 12],
  ['ragas', '.csv', 6],
])("%s's pair compares by case, through the bundle", async ([tool, ending, cases]) => {
  const { stdout } = await bundledCli([
    'compare',
    sample(`${tool}/before${ending}`),
    sample(`${tool}/after${ending}`),
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout).suites[0]).toMatchObject({ against: 'base', coverage: 1, cases });
});

describe('DeepEval', () => {
  const [before, after] = ['before', 'after'].map((name) => fixtureJson(`more/deepeval/${name}.json`));

  test("reads each metric's direction from its threshold, and says where a repeat is missing", async () => {
    const report = await gate(before, { base: after });
    expect(report.suites[0].scores.find(({ name }) => name === 'Hallucination').better).toBe('lower');
    expect(textOf(report.findings)).toMatch(/1 of the 21 repeats .* missing, in `test_support\[track-parcel\]`/);
  });

  test('a metric that changed direction since the base cannot be compared', async () => {
    const flipped = structuredClone(after);
    for (const metric of flipped.testCases.flatMap(({ metricsData }) => metricsData)) {
      if (metric.name === 'Hallucination') Object.assign(metric, { score: 1 - metric.score, threshold: 0.7 });
    }
    const report = await gate(flipped, { base: after, 'fail-on-regression': true });
    expect(textOf(report.problems)).toMatch(/`Hallucination` is better when higher in one run/);
  });

  test.each([
    [
      'the same run',
      { '.latest_test_run.json': { testRunData: after }, '.latest_run_full.json': after, 'test_run_1.json': after },
    ],
    ['different runs', { '.latest_test_run.json': { testRunData: after }, '.latest_run_full.json': before }],
    ['only a link', { '.latest_test_run.json': { testRunLink: 'somewhere' }, '.latest_run_full.json': after }],
  ])('hidden files that hold %s count once', async (_, files) => {
    const inFolder = Object.fromEntries(Object.entries(files).map(([name, content]) => [`.deepeval/${name}`, content]));
    expect(countsOf(await gateFiles(inFolder, { results: '.deepeval' }))).toEqual({ 'mock-1/default': '18/3/0/0' });
  });
});

test("vitest-evals' harnesses are arms where they ran the same tests", async () => {
  const attempts = ['baseline', 'tuned'].map((arm) => ({
    suite: 'support',
    name: `${arm} suite > greets`,
    arm,
    outcome: 'pass',
  }));
  const results = vitestFile(attempts, ({ arm }) => ({ harness: { name: arm, run: { usage: { model: 'small' } } } }));
  expect((await lastCell(results)).lift).toMatchObject({ vs: 'small/baseline', points: 0 });
});

test("Evalite's variants are arms, and a row that lost its input is an error of no case", async () => {
  const stored = fixtureJson('more/evalite/after.json');
  Object.assign(stored.evals.find(({ name }) => name === 'Support answers').results[0], { input: '', status: 'fail' });
  const report = await gate(stored);
  expect(report.suites).toMatchObject([{ against: 'control', arm: 'with-examples' }]);
  expect(cellsOf(report).at(-1).byCase).toContainEqual(expect.objectContaining({ name: '(no input)', error: 1 }));
});

describe('Google ADK', () => {
  const stored = () => fixtureJson('more/adk/after.evalset_result.json');

  test('a pass with a metric that was not evaluated is an error, and a measure is no score', async () => {
    const edited = stored();
    const { overall_eval_metric_results: metrics } = edited.eval_case_results.find(
      ({ final_eval_status }) => final_eval_status === 1,
    );
    metrics.push(
      { metric_name: 'safety_v1', eval_status: 3 },
      { metric_name: 'token_usage_v1', score: 90, eval_status: 4 },
    );
    const { error, scores } = await lastCell(edited);
    expect([error, scores.length]).toEqual([1, 2]);
  });

  test("a crashed case's own file joins the others", async () => {
    const crashed = { ...stored(), eval_case_results: [{ eval_id: 'crash', final_eval_status: 2 }] };
    const files = { ...filesIn('adk/v1.21'), 'out/crash.json': crashed };
    expect(countsOf(await gateFiles(files, { results: 'out' }))).toEqual({ 'mock-1/default': '5/1/1/0' });
  });
});

describe('lm-evaluation-harness', () => {
  const files = filesIn('lm-eval/after/mock-1');
  const nameOf = (part) => Object.keys(files).find((name) => name.includes(part));
  const gated = (changed, inputs) => gateFiles(changed, { results: 'out', ...inputs });

  test('reads only the newest run of a folder, and `scorer` picks a filter', async () => {
    const policy =
      'evals: [{ match: support_gen, scorer: "exact_match,flexible" }, { match: support_topic, scorer: acc }]';
    const report = await gated(
      { ...filesIn('lm-eval/before/mock-1'), ...files, 'policy.yml': policy },
      { config: 'policy.yml' },
    );
    expect(cellsOf(report).map(({ pass, fail }) => [pass, fail])).toEqual([
      [6, 0],
      [5, 1],
    ]);
  });

  test('a task that lacks documents, or its whole file, is unfinished', async () => {
    const { [nameOf('topic')]: topic, ...others } = files;
    const cut = { ...others, [nameOf('topic')]: String(topic).split('\n').slice(0, 4).join('\n') };
    expect(textOf((await gated(cut)).problems)).toContain('4 of the 6 documents');
    expect(textOf((await gated(others)).problems)).toContain('no samples for `support_topic`');
  });

  test('its totals alone, and old files with unnamed filters, are refused', async () => {
    expect(await refusalOf(gate(files[nameOf('results_')]))).toContain('--log_samples');
    const line = { doc_id: 0, doc: {}, filtered_resps: [], exact_match: 1 };
    expect(await refusalOf(gate(jsonLines([line, line])))).toContain('0.4.7');
  });
});

test('SWE-bench counts each instance once, and an empty patch as a failure', async () => {
  const report = {
    total_instances: 9,
    resolved_ids: ['a__a-1'],
    unresolved_ids: ['a__a-2', 'b__b-3'],
    empty_patch_ids: ['b__b-4'],
    error_ids: ['b__b-5'],
    infra_failure_ids: ['b__b-3', 'b__b-5'],
    incomplete_ids: ['c__c-6'],
  };
  const found = await gateFiles({ 'gpt-4.1.nightly.json': report }, { results: 'gpt-4.1.nightly.json' });
  expect([countsOf(found), found.problems]).toEqual([{ 'gpt-4.1/default': '1/2/2/0' }, []]);
});

test("promptfoo's Node API output is read, even with no provider, and its CSV is told to use the JSON", async () => {
  const results = [true, false].map((success) => ({
    success,
    prompt: { raw: 'Hi Ada', display: 'Hi {{name}}' },
    vars: { name: 'Ada' },
  }));
  expect(countsOf(await gate({ version: 2, results, stats: {} }))).toEqual({ 'default/Hi {{name}}': '1/1/0/0' });
  const csv = 'Description,name,[echo] plain,Status,Score\ngreets,Ada,Hi,PASS,1\n';
  expect(await refusalOf(gateFiles({ 'out.csv': csv }, { results: 'out.csv' }))).toContain('--output results.json');
});

describe('older shapes', () => {
  test("DeepEval's `metricsMetadata` gives scores", async () => {
    const testCases = [
      {
        name: 'greets',
        success: true,
        metricsMetadata: [{ metric: 'Tone', score: 0.9, threshold: 0.5, success: true }],
      },
    ];
    expect((await lastCell({ testCases, metricScores: [] })).scores).toEqual([{ name: 'Tone', mean: 0.9, count: 1 }]);
  });

  test("a document's log-likelihood does not decide in lm-evaluation-harness", async () => {
    const lines = [1, 0].map((acc, doc_id) => ({ doc_id, doc: {}, filtered_resps: [], perplexity: -3, acc }));
    expect(await lastCell(lines)).toMatchObject({ pass: 1, fail: 1, scores: [{ name: 'acc' }] });
  });

  test("MLflow's judge at its worst is no pass, and a reading grade is no score", async () => {
    const columns = ['inputs', 'ari_grade_level/v1/score', 'answer_correctness/v1/score'];
    expect(await lastCell({ columns, data: [['Hi', 9, 1]] })).toMatchObject({
      reasons: [{ kind: 'no-pass-score' }],
      scores: [{ mean: 1 }],
    });
  });

  test("promptfoo's unnumbered prompts go by its table, and not by the order of its rows", async () => {
    const prompts = ['first\nprompt', 'second\nprompt'].map((display) => ({ display }));
    const results = [1, 0].map((index) => ({ success: index === 0, prompt: prompts[index] }));
    expect(countsOf(await gate({ results, table: { head: { prompts } } }))).toEqual({
      'default/prompt 1': '1/0/0/0',
      'default/prompt 2': '0/1/0/0',
    });
  });
});
