// The flags of each tool that liftgate can drive.

import type { Case, Tool } from '../../model/run.js';
import { PLUGIN, writePlugin } from './pytest-plugin.js';
import { patternOf } from './selection.js';

export interface Driver {
  name: string;
  /** Its flags for the output, the cases and the repeats, which ours would fight with. */
  ownFlags: RegExp;
  /** For a fresh run, written to `output`. Where it has no flag for repeats, it is called again. */
  run(output: string, repeat: string): string[];
  select(cases: Case[]): string[];
  /** Where a person would select them in another way. */
  selectByHand?(cases: Case[]): string[];
  /** Writes the Python modules that `select` names. */
  writeModules?(folder: string, cases: Case[]): void;
  /** The file for it to write, given the first run's. Absent where it writes a folder. */
  fileName?(first?: string): string;
  env?: Record<string, string>;
}

const namesOf = (cases: Case[]) => [...new Set(cases.flatMap(({ selector }) => selector?.path ?? []))];

/** `-k` allows few characters, so any other name is cut back to its function's. */
const keywordOf = (name: string) => (/^[\w[\].:+/-]+$/.test(name) ? name : name.replace(/\[.*/s, ''));

export const DRIVERS: Record<Tool, Driver> = {
  promptfoo: {
    name: 'promptfoo',
    fileName: (first = '') => (/\.jsonl$/i.test(first) ? 'results.jsonl' : 'results.json'),
    ownFlags: /^(-o|-n|--output|--repeat|--filter-(?!providers|targets|prompts).*)$/,
    run: (output, repeat) => ['--no-cache', '--repeat', repeat, '-o', output],
    select: (cases) => ['--filter-pattern', patternOf(cases)],
    selectByHand: (cases) => ['--no-cache', '--filter-pattern', patternOf(cases)],
  },
  vitest: {
    name: 'Vitest',
    fileName: () => 'results.json',
    ownFlags: /^(-t|--test-?name-?pattern|--output-?file.*|--reporters?|--repeats)$/i,
    run: (output) => ['--reporter=json', `--outputFile=${output}`],
    select: (cases) => ['-t', patternOf(cases)],
    env: { VITEST_EVALS_REPLAY_MODE: 'off' },
  },
  jest: {
    name: 'Jest',
    fileName: () => 'results.json',
    ownFlags: /^(-t|--test-?name-?pattern|--output-?file)$/i,
    run: (output) => ['--json', `--outputFile=${output}`],
    select: (cases) => ['-t', patternOf(cases)],
  },
  pytest: {
    name: 'pytest',
    fileName: () => 'results.xml',
    ownFlags: /^(-k|--junit-?xml|--count)$/,
    run: (output) => ['--junitxml', output],
    select: () => ['-p', PLUGIN],
    selectByHand: (cases) => ['-k', namesOf(cases).map(keywordOf).join(' or ')],
    writeModules: writePlugin,
  },
  inspect: {
    name: 'Inspect',
    ownFlags: /^(--sample-id|--limit|--epochs|--log-dir)$/,
    run: (output, repeat) => ['--epochs', repeat, '--log-dir', output],
    select: (cases) => ['--sample-id', namesOf(cases).join(',')],
  },
};
