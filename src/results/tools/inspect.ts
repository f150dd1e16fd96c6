import { selectorNames } from '../../model/driver.js';
import { format } from '../format.js';
import { has, isObject } from '../syntax/validate.js';
import type { ZipEntry } from '../syntax/zip.js';
import { commandsOf, type EvalTool } from './eval-tool.js';

/** The header of a `.eval` log. An unfinished run has only the journal's. */
function headerIn(entries: ZipEntry[]): ZipEntry | undefined {
  return ['header.json', '_journal/start.json'].flatMap((name) => entries.filter(({ path }) => path === name))[0];
}

export const inspect: EvalTool = {
  name: 'Inspect AI',
  formats: [
    format({
      syntax: 'json',
      recognises: ({ value }) =>
        has(value, 'eval') && isObject(value.eval) && (has(value.eval, 'task') || has(value, 'plan')),
      read: async (source, options) => (await import('./readers/inspect/log.js')).read(source, options),
    }),
    format({
      syntax: 'zip',
      recognises: ({ entries }) => headerIn(entries) !== undefined,
      read: async (source, options) =>
        (await import('./readers/inspect/archive.js')).read(source, options, headerIn(source.entries)),
    }),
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
