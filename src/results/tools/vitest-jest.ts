// Vitest, Jest and the vitest-evals library, which share one format.

import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { type EvalTool, type Format, format, type InitRecipe } from './eval-tool.js';

const isResults = ({ value }: JsonDocument) => has(value, 'numTotalTests') || has(value, 'testResults');

const JEST_JSON: Format = format('json', isResults, async () => (await import('./readers/unit-tests/jest.js')).read, {
  sharedName: 'Vitest or Jest JSON',
  // Only Jest says whether it was interrupted.
  howToRun: ({ value }) => ({ driver: (has(value, 'wasInterrupted') ? jest : vitest).rerun }),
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
