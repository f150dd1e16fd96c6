import { say } from '../../model/message.js';
import type { ToolCommands } from '../../model/run.js';
import { format } from '../format.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { commandsOf, type EvalTool } from './eval-tool.js';

/** Where it keeps its run records. The latest are the default for `results`. */
export const REEVAL_RUNS = '.reeval/runs';

/** A recheck leaves an empty file of this name beside each record that it made, so that no later gate takes that for a first run. */
export function recheckMarkOf(record: string): string {
  return `${record}.recheck`;
}

/** A run id begins with its time and its short commit. */
const commitInName = (name: string) => /^\d{8}T\d{6}Z_([^_]*)/.exec(name)?.[1];

/** The newest record, and then the older ones that their names do not show to be of another commit. */
export function latestRecordsAmong(fileNames: string[]): string[] {
  const all = new Set(fileNames);
  const records = fileNames
    .filter((name) => /\.json$/i.test(name) && !all.has(recheckMarkOf(name)))
    .sort()
    .reverse();
  const commit = records.map(commitInName).find((found) => found !== undefined);
  return records.filter((name) => commitInName(name) === commit);
}

function isRecord({ value }: JsonDocument): boolean {
  return (
    (has(value, 'kind') && /^reeval-run$/i.test(String(value.kind))) || has(value, 'schemaVersion', 'runId', 'evals')
  );
}

/** Version 3 renamed `--runs` to `--trials`, and neither version takes the other's flag. */
function commandsFor({ value }: JsonDocument): ToolCommands {
  const hasTrials = has(value, 'schemaVersion') && Number(value.schemaVersion) >= 3;
  return commandsOf('npx reeval run', hasTrials ? '--trials' : '--runs');
}

export const reeval: EvalTool = {
  name: 'reeval',
  formats: [
    format({
      syntax: 'json',
      recognises: isRecord,
      read: async (source, options) => ({
        ...(await import('./readers/reeval/record.js')).read(source, options),
        ...commandsFor(source),
      }),
    }),
  ],
  files: { sideFiles: /(^|\/)runs\/\d{8}T\d{6}Z_[^/]+\//, markers: ['reeval-run'] },
  init: {
    signs: ['**/reeval.config.*', `${REEVAL_RUNS}/*.json`],
    npm: 'reeval',
    runtime: 'node',
    command: 'reeval run',
    script: /\breeval run/,
    modelConfigs: ['reeval.config.*'],
    flags: '--runs 4',
    output: REEVAL_RUNS,
    within: '*.json',
    secrets: ['CURSOR_API_KEY'],
    advice: say`If the \`pr\` profile in reeval's config has a \`limit\`, remove it, so that a pull request runs all that the base does. \`CURSOR_API_KEY\` is for its default harness.`,
  },
};
