// Vitest, Jest and the vitest-evals library, which share one format.

import { type Format, format } from '../format.js';
import { has } from '../syntax/validate.js';
import type { EvalTool, InitRecipe } from './eval-tool.js';

const JEST_JSON: Format = format({
  sharedName: 'Vitest or Jest JSON',
  syntax: 'json',
  recognises: ({ value }) => has(value, 'numTotalTests') || has(value, 'testResults'),
  read: async (source, options) => ({
    ...(await import('./readers/unit-tests/jest.js')).read(source, options),
    // Only Jest says whether it was interrupted.
    driver: (has(source.value, 'wasInterrupted') ? jest : vitest).rerun,
  }),
});

function runnerRecipe(program: string, command: string): InitRecipe {
  return {
    signs: [`${program}.config.*`],
    npm: program,
    runtime: 'node',
    command,
    script: new RegExp(`\\b${program}(\\s|$)`),
    config: {
      files: [`${program}.*eval*.{js,mjs,cjs,ts,mts,cts,json}`, `eval{,s}/${program}.config.*`],
      flag: '--config',
    },
    evalFiles: ['**/*.{test,spec}.*'],
    isTestRunner: true,
    output: 'results.json',
  };
}

export const vitest = {
  name: 'Vitest',
  formats: [JEST_JSON],
  rerun: {
    name: 'Vitest',
    program: 'vitest',
    ownFlags: /^(-t|--test-?name-?pattern|--output-?file.*|--reporters?|--repeats)$/i,
    output: (path) => ['--reporter=json', `--outputFile=${path}`],
    fileName: () => 'results.json',
    select: ({ pattern }) => ['-t', pattern],
    env: { VITEST_EVALS_REPLAY_MODE: 'off' },
  },
  init: runnerRecipe('vitest', 'vitest run'),
} satisfies EvalTool;

export const vitestEvals: EvalTool = {
  ...vitest,
  name: 'vitest-evals',
  init: { ...vitest.init, signs: [], npm: 'vitest-evals' },
};

export const jest: EvalTool = {
  name: 'Jest',
  formats: [JEST_JSON],
  rerun: {
    name: 'Jest',
    program: 'jest',
    ownFlags: /^(-t|--test-?name-?pattern|--output-?file)$/i,
    output: (path) => ['--json', `--outputFile=${path}`],
    fileName: () => 'results.json',
    select: ({ pattern }) => ['-t', pattern],
  },
  init: runnerRecipe('jest', 'jest'),
};
