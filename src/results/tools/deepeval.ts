import { say } from '../../model/message.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, format, PYTHON_TESTS } from './eval-tool.js';

function isTestRun({ value }: JsonDocument): boolean {
  const run = has(value, 'testRunData') ? value.testRunData : value;
  return ['conversationalTestCases', 'metricsScores', 'metricScores'].some((key) => has(run, 'testCases', key));
}

export const deepEval: EvalTool = {
  name: 'DeepEval',
  formats: [format('json', isTestRun, async () => (await import('./readers/deepeval.js')).read)],
  // The two can hold different runs, so comparing their contents would not do.
  files: { duplicate: { copy: '.latest_run_full.json', original: '.latest_test_run.json' } },
  init: {
    signs: ['.deepeval/*'],
    pypi: 'deepeval',
    runtime: 'python',
    command: 'deepeval test run EVALS',
    evalFiles: PYTHON_TESTS,
    flags: '-r 4 -i',
    placeholders: { EVALS: 'the file or folder of your evals' },
    output: '.deepeval',
    secrets: ['OPENAI_API_KEY'],
    advice: say`DeepEval's default judge needs \`OPENAI_API_KEY\`, whichever model your app uses.`,
  },
};
