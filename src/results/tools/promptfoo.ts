import { say } from '../../model/message.js';
import { firstRecord, type JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { commandsOf, type EvalTool, format } from './eval-tool.js';

const CONFIGS = ['**/promptfooconfig*.*'];

function isOutput({ value }: JsonDocument): boolean {
  if (!has(value, 'results')) return false;
  // Its Node API returns what the CLI keeps under `results`.
  if (Array.isArray(value.results))
    return has(value.results[0], 'success', 'prompt') || has(value, 'version', 'prompts', 'stats');
  return has(value.results, 'results') || has(value.results, 'prompts', 'version');
}

const isRows = ({ value }: JsonDocument) => has(firstRecord(value), 'promptIdx', 'testIdx');

export const promptfoo: EvalTool = {
  name: 'promptfoo',
  formats: [
    format('json', isOutput, async () => (await import('./readers/promptfoo/output.js')).read),
    format('json', isRows, async () => (await import('./readers/promptfoo/output.js')).readLines, { readsLines: true }),
  ],
  files: { markers: ['evalId', 'promptIdx'] },
  rerun: {
    name: 'promptfoo',
    program: 'promptfoo',
    ownFlags: /^(-o|-n|--output|--repeat|--filter-(?!providers|targets|prompts).*)$/,
    // Once logged in, it would upload each partial run.
    defaults: [['--no-share']],
    output: (path) => ['--no-cache', '--output', path],
    fileName: (first = '') => (/\.jsonl$/i.test(first) ? 'results.jsonl' : 'results.json'),
    repeat: (times) => ['--repeat', String(times)],
    select: ({ pattern }) => ['--filter-pattern', pattern],
    selectByHand: ({ pattern }) => ['--no-cache', '--filter-pattern', pattern],
  },
  commands: commandsOf('npx promptfoo eval', '--no-cache --repeat'),
  init: {
    signs: CONFIGS,
    npm: 'promptfoo',
    runtime: 'node',
    command: 'promptfoo eval',
    script: /\bpromptfoo(@\S+)? eval/,
    config: { files: CONFIGS, flag: '--config', isDefault: /^promptfooconfig\.\w+$/ },
    modelConfigs: CONFIGS,
    output: 'results.json',
    advice: say`Check that each test has a \`description\`. A recheck cannot select one that has none, and runs them all.`,
  },
};
