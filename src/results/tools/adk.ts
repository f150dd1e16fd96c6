import { say } from '../../model/message.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, format } from './eval-tool.js';

const isSetResult = ({ value }: JsonDocument) => has(value, 'eval_set_result_id', 'eval_case_results');

export const adk: EvalTool = {
  name: 'Google ADK',
  formats: [format('json', isSetResult, async () => (await import('./readers/adk.js')).read)],
  init: {
    signs: ['*.evalset.json', '*/*.evalset.json'],
    pypi: 'google-adk',
    runtime: 'python',
    alsoNeeds: ['google-adk[eval]'],
    command: 'adk eval AGENT_FOLDER EVAL_SET',
    placeholders: { AGENT_FOLDER: "your agent's folder", EVAL_SET: 'your eval set file' },
    output: 'AGENT_FOLDER/.adk/eval_history',
    secrets: ['GOOGLE_API_KEY'],
    advice: say`If your version of \`adk eval\` has \`--num_runs\`, add \`--num_runs 4\`: at one attempt, a broken case looks like a flaky one.`,
  },
};
