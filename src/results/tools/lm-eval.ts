import { format } from '../format.js';
import { has } from '../syntax/validate.js';
import type { EvalTool } from './eval-tool.js';

export const lmEval: EvalTool = {
  name: 'lm-evaluation-harness',
  formats: [
    format({
      syntax: 'json',
      readsLines: true,
      recognises: ({ value }) => has(Array.isArray(value) ? value[0] : value, 'doc_id', 'doc', 'filtered_resps'),
      read: async (source, options) => (await import('./readers/lm-eval.js')).readSamples(source, options),
    }),
    format({
      syntax: 'json',
      recognises: ({ value }) => has(value, 'results', 'configs', 'n-shot'),
      read: async (source, options) => (await import('./readers/lm-eval.js')).readTotals(source, options),
    }),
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
