import { say } from '../../model/message.js';
import type { ToolCommands } from '../../model/run.js';
import { format } from '../format.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { commandsOf, type EvalTool } from './eval-tool.js';

/** Where it keeps its run records. The newest is the default for `results`. */
export const REEVAL_RUNS = '.reeval/runs';

/** Run ids begin with their time, so the highest is the newest. */
export function newestRecordAmong(fileNames: string[]): string | undefined {
  const records = fileNames.filter((name) => /\.json$/i.test(name));
  const withRunIds = records.filter((name) => /^\d{8}T\d{6}Z_/.test(name));
  return (withRunIds.length > 0 ? withRunIds : records).sort().at(-1);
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
