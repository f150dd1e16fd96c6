import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, format } from './eval-tool.js';

function isJobOrTrial({ value }: JsonDocument): boolean {
  return (
    has(value, 'n_total_trials') || has(value, 'task_name', 'trial_name') || has(value, 'agent_info', 'verifier_result')
  );
}

export const harbor: EvalTool = {
  name: 'Harbor',
  formats: [format('json', isJobOrTrial, async () => (await import('./readers/harbor.js')).read)],
  files: { sideFiles: /[^/]__[A-Za-z\d]{7}\/(agent|verifier|artifacts|steps)\// },
  init: {
    pypi: 'harbor',
    runtime: 'python',
    command: 'harbor run --dataset DATASET --agent AGENT --model MODEL',
    // Its default folder, `jobs`, is too likely to hold source code to be removed.
    flags: '-k 4 --jobs-dir harbor-jobs --yes',
    placeholders: { DATASET: 'the data set', AGENT: 'the agent', MODEL: 'its model' },
    output: 'harbor-jobs',
    within: '**/result.json',
  },
};
