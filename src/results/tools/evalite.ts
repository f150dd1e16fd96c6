import { say } from '../../model/message.js';
import { format } from '../format.js';
import { has } from '../syntax/validate.js';
import type { EvalTool } from './eval-tool.js';

export const evalite: EvalTool = {
  name: 'Evalite',
  formats: [
    format({
      syntax: 'json',
      recognises: ({ value }) =>
        has(value, 'run') && has(value.run, 'runType') && (has(value, 'evals') || has(value, 'suites')),
      read: async (source) => (await import('./readers/evalite.js')).read(source),
    }),
  ],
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
