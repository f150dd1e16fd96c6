import { selectorNames } from '../../model/driver.js';
import type { JsonDocument } from '../syntax/json.js';
import type { ZipSource } from '../syntax/source.js';
import { has, isObject } from '../syntax/validate.js';
import { commandsOf, type EvalTool, format } from './eval-tool.js';

const isLog = ({ value }: JsonDocument) =>
  has(value, 'eval') && isObject(value.eval) && (has(value.eval, 'task') || has(value, 'plan'));

const isArchive = ({ entries }: ZipSource) => entries.some(({ path }) => /^(header|_journal\/start)\.json$/.test(path));

export const inspect: EvalTool = {
  name: 'Inspect AI',
  formats: [
    format('json', isLog, async () => (await import('./readers/inspect/log.js')).read),
    format('zip', isArchive, async () => (await import('./readers/inspect/archive.js')).read),
  ],
  files: {
    archive: {
      name: /\.eval$/i,
      results: /^(header|summaries|_journal\/start)\.json$|^_journal\/summaries\//,
      transcripts: /^samples\//,
    },
  },
  rerun: {
    name: 'Inspect',
    program: 'inspect',
    ownFlags: /^(--sample-id|--limit|--epochs|--log-dir)$/,
    output: (path) => ['--log-dir', path],
    // A task's reducer, such as `pass_at_5`, may refuse so few epochs.
    repeat: (times) => ['--epochs', String(times), '--no-epochs-reducer'],
    select: ({ cases }) => ['--sample-id', selectorNames(cases).join(',')],
    selectsInOneEval: true,
    cacheVariable: 'INSPECT_CACHE_DIR',
  },
  commands: commandsOf('inspect eval', '--epochs'),
  init: {
    signs: ['logs/*.eval'],
    pypi: 'inspect-ai',
    runtime: 'python',
    providers: 'packages',
    command: 'inspect eval EVALS --model MODEL',
    evalSource: /^(?=.*inspect_ai)(?=.*\n@task\b)/s,
    placeholders: { EVALS: 'the file of your tasks', MODEL: 'the model to run them on' },
    output: 'logs',
  },
};
