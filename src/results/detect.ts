import { byLines, type Format, format } from './format.js';
import type { JsonDocument } from './syntax/json.js';
import { has, isObject } from './syntax/validate.js';
import { inspectHeaderIn } from './tools/inspect/header-entry.js';
import { isPlainlyRows, isRows } from './tools/rows/recognise.js';

function isReevalRecord({ value }: JsonDocument): boolean {
  if (has(value, 'kind') && /^(reeval|es)-run$/i.test(String(value.kind))) return true;
  return has(value, 'schemaVersion', 'runId', 'evals');
}

function isPromptfooOutput({ value }: JsonDocument): boolean {
  if (!has(value, 'results')) return false;
  // Its Node API returns what the CLI keeps under `results`.
  if (Array.isArray(value.results))
    return has(value.results[0], 'success', 'prompt') || has(value, 'version', 'prompts', 'stats');
  return has(value.results, 'results') || has(value.results, 'prompts', 'version');
}

function isPromptfooRows({ value }: JsonDocument): boolean {
  return has(Array.isArray(value) ? value[0] : value, 'promptIdx', 'testIdx');
}

function isPluginEval({ value }: JsonDocument): boolean {
  return has(value, 'claudeVersion') || has(value, 'schemaVersion', 'suite', 'cases');
}

function isInspectLog({ value }: JsonDocument): boolean {
  return has(value, 'eval') && isObject(value.eval) && (has(value.eval, 'task') || has(value, 'plan'));
}

function isJestResults({ value }: JsonDocument): boolean {
  return has(value, 'numTotalTests') || has(value, 'testResults');
}

function isSkillBenchmark({ value }: JsonDocument): boolean {
  if (has(value, 'run_summary') || has(value, 'skill_name', 'iteration') || has(value, 'skill_name', 'delta'))
    return true;
  return has(value, 'runs') && Array.isArray(value.runs) && has(value.runs[0], 'configuration');
}

function isHarborResult({ value }: JsonDocument): boolean {
  return (
    has(value, 'n_total_trials') || has(value, 'task_name', 'trial_name') || has(value, 'agent_info', 'verifier_result')
  );
}

function isDeepEvalRun({ value }: JsonDocument): boolean {
  const run = has(value, 'testRunData') ? value.testRunData : value;
  return ['conversationalTestCases', 'metricsScores', 'metricScores'].some((key) => has(run, 'testCases', key));
}

function isEvaliteExport({ value }: JsonDocument): boolean {
  return has(value, 'run') && has(value.run, 'runType') && (has(value, 'evals') || has(value, 'suites'));
}

const hasFields =
  (...keys: string[]) =>
  ({ value }: JsonDocument) =>
    has(value, ...keys);
const withoutColumns =
  (recognises: typeof isRows): typeof isRows =>
  (document, options) =>
    !options.columns && recognises(document, options);
const tableReader = () => import('./tables/read.js');

/** In the order that they are tried. Rows has a loose shape, so it comes late unless it is beyond doubt. */
export const FORMATS: Format[] = [
  format('reeval', 'json', isReevalRecord, () => import('./tools/reeval/record.js')),
  byLines(format('Rows', 'json', withoutColumns(isPlainlyRows), () => import('./tools/rows/read.js'))),
  format('promptfoo', 'json', isPromptfooOutput, () => import('./tools/promptfoo/output.js')),
  byLines(format('promptfoo', 'json', isPromptfooRows, () => import('./tools/promptfoo/lines.js'))),
  format('claude plugin eval', 'json', isPluginEval, () => import('./tools/claude-plugin-eval.js')),
  format('Inspect AI', 'json', isInspectLog, () => import('./tools/inspect/log.js')),
  format(
    'Inspect AI',
    'zip',
    ({ entries }) => inspectHeaderIn(entries) !== undefined,
    () => import('./tools/inspect/archive.js'),
  ),
  format(
    'JUnit XML',
    'xml',
    ({ root }) => /^testsuites?$/.test(root.name),
    () => import('./tools/unit-tests/junit.js'),
  ),
  format('Vitest or Jest JSON', 'json', isJestResults, () => import('./tools/unit-tests/jest.js')),
  format('skill-creator', 'json', isSkillBenchmark, () => import('./tools/skill-creator.js')),
  format('Harbor', 'json', isHarborResult, () => import('./tools/harbor.js')),
  format('DeepEval', 'json', isDeepEvalRun, () => import('./tools/deepeval.js')),
  format('Evalite', 'json', isEvaliteExport, () => import('./tools/evalite.js')),
  format('Google ADK', 'json', hasFields('eval_set_result_id', 'eval_case_results'), () => import('./tools/adk.js')),
  byLines(
    format(
      'lm-evaluation-harness',
      'json',
      ({ value }) => has(Array.isArray(value) ? value[0] : value, 'doc_id', 'doc', 'filtered_resps'),
      () => import('./tools/lm-eval/samples.js'),
    ),
  ),
  format(
    'lm-evaluation-harness',
    'json',
    hasFields('results', 'configs', 'n-shot'),
    () => import('./tools/lm-eval/totals.js'),
  ),
  format(
    'SWE-bench',
    'json',
    hasFields('total_instances', 'resolved_ids', 'unresolved_ids'),
    () => import('./tools/swe-bench.js'),
  ),
  byLines(format('Rows', 'json', withoutColumns(isRows), () => import('./tools/rows/read.js'))),
  byLines(format('tables', 'json', () => true, tableReader)),
  format('tables', 'csv', () => true, tableReader),
];
