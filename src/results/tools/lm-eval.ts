import { firstRecord, type JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, format } from './eval-tool.js';

const isSamples = ({ value }: JsonDocument) => has(firstRecord(value), 'doc_id', 'doc', 'filtered_resps');
const isTotals = ({ value }: JsonDocument) => has(value, 'results', 'configs', 'n-shot');

export const lmEval: EvalTool = {
  name: 'lm-evaluation-harness',
  formats: [
    format('json', isSamples, async () => (await import('./readers/lm-eval.js')).readSamples, { readsLines: true }),
    format('json', isTotals, async () => (await import('./readers/lm-eval.js')).readTotals),
  ],
  files: { datedName: /^(samples_.+|results)_\d{4}-\d\d-\d\dT[\d.-]+\.jsonl?$/ },
  init: {
    pypi: 'lm-eval',
    runtime: 'python',
    providers: 'extras',
    command: 'lm_eval --model MODEL --tasks TASKS',
    flags: '--log_samples --output_path out',
    placeholders: { MODEL: 'the kind of model and its --model_args', TASKS: 'the tasks to run' },
    output: 'out',
  },
};
