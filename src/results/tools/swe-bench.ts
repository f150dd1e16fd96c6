import { say } from '../../model/message.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, format } from './eval-tool.js';

const isReport = ({ value }: JsonDocument) => has(value, 'total_instances', 'resolved_ids', 'unresolved_ids');

export const sweBench: EvalTool = {
  name: 'SWE-bench',
  formats: [format('json', isReport, async () => (await import('./readers/swe-bench.js')).read)],
  init: {
    pypi: 'swebench',
    runtime: 'python',
    command: 'python -m swebench.harness.run_evaluation --dataset_name DATASET --predictions_path PREDICTIONS',
    // Before 5.0 it ignores --report_dir, and writes to the working folder.
    flags:
      '--run_id "$GITHUB_RUN_ID" --report_dir out && mkdir -p out && find . -maxdepth 1 -name "*.$GITHUB_RUN_ID.json" -exec mv -t out {} +',
    placeholders: { DATASET: 'the data set', PREDICTIONS: "the file of your agent's patches" },
    output: 'out',
    secrets: [],
    advice: say`Add a step before the evals that runs your agent and writes its patches.`,
  },
};
