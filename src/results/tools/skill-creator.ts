import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, format, OWN_SCRIPT } from './eval-tool.js';

function isBenchmark({ value }: JsonDocument): boolean {
  if (has(value, 'run_summary') || has(value, 'skill_name', 'iteration') || has(value, 'skill_name', 'delta'))
    return true;
  return has(value, 'runs') && Array.isArray(value.runs) && has(value.runs[0], 'configuration');
}

export const skillCreator: EvalTool = {
  name: 'skill-creator',
  formats: [format('json', isBenchmark, async () => (await import('./readers/skill-creator.js')).read)],
  init: {
    signs: ['evals/evals.json', '*/evals/evals.json', 'skills/*/evals/evals.json', '.claude/skills/*/evals/evals.json'],
    runtime: 'python',
    control: true,
    command:
      'EVAL_COMMAND && runs=$PWD/skill-runs && cd SKILL_CREATOR && python -m scripts.aggregate_benchmark "$runs"',
    placeholders: {
      EVAL_COMMAND: 'the command that runs and grades your evals into the folder skill-runs',
      SKILL_CREATOR: "skill-creator's own folder",
    },
    output: 'skill-runs',
    within: 'benchmark.json',
    secrets: ['ANTHROPIC_API_KEY'],
    advice: OWN_SCRIPT.advice,
  },
};
