import { say } from '../../model/message.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, format } from './eval-tool.js';

const isExport = ({ value }: JsonDocument) =>
  has(value, 'run') && has(value.run, 'runType') && (has(value, 'evals') || has(value, 'suites'));

export const evalite: EvalTool = {
  name: 'Evalite',
  formats: [format('json', isExport, async () => (await import('./readers/evalite.js')).read)],
  init: {
    signs: ['**/evalite.config.*'],
    npm: 'evalite',
    runtime: 'node',
    command: 'evalite run',
    script: /\bevalite( run\b|$)/,
    flags: '--outputPath results.json',
    output: 'results.json',
    advice: say`Set \`trialCount: 4\` in Evalite's config, if you can afford it: at one attempt, a broken case looks like a flaky one.`,
  },
};
