import { entryOf } from '../../model/collections.js';
import type { Driver } from '../../model/driver.js';
import { say } from '../../model/message.js';
import type { Case, ToolCommands } from '../../model/run.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { commandsOf, type EvalTool, format } from './eval-tool.js';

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

const EITHER_GENERATION = {
  name: 'reeval',
  program: 'reeval',
  invokedBy: /\breeval(@\S+)?\s+run\b/,
  ownFlags: /^--(runs|trials|cell|resume|retry-errors)$/,
  output: () => [],
  records: { folder: REEVAL_RUNS, markOf: recheckMarkOf },
};

/** An eval's file and name. Nothing is sure to pick one case, so an eval with cases runs with its whole file. */
function filtersOf({ evalName, selector }: Case): string[] {
  const name = evalName.split(' › ').at(-1) ?? '';
  // Any other name could be taken for a flag or a path.
  const isPlain = /^[\p{L}\p{N}][^/\\]*$/u.test(name);
  return [selector?.within ?? '', ...(!selector?.path[0] && isPlain ? [name] : [])];
}

/** A selector's `within` is the eval's file. */
const BEFORE_VERSION_3: Driver = {
  ...EITHER_GENERATION,
  repeat: (times) => ['--runs', String(times)],
  select: ({ cases }) => cases.slice(0, 1).flatMap(filtersOf),
  groupOf: (ofCase) => filtersOf(ofCase).join('\0'),
};

/** A selector's `within` is the cell's key. */
const VERSION_3: Driver = {
  ...EITHER_GENERATION,
  repeat: (times) => ['--trials', String(times)],
  select: ({ cases }) => [
    ...new Set(
      cases.map(({ evalName, selector }) => (selector?.path[0] ? `${evalName}#${selector.path[0]}` : evalName)),
    ),
    ...[...new Set(cases.flatMap(({ selector }) => selector?.within ?? []))].flatMap((cell) => ['--cell', cell]),
  ],
  choosesArms: true,
};

/** Records that are pooled keep their driver only if it is the same object. */
const drivers = new Map<string, Driver>();

/** Version 3 renamed `--runs` to `--trials`, and neither version takes the other's flag. */
function howToRun({ value }: JsonDocument): ToolCommands & { driver: Driver } {
  const hasTrials = has(value, 'schemaVersion') && Number(value.schemaVersion) >= 3;
  const name = has(value, 'profile') && has(value.profile, 'name') ? value.profile.name : undefined;
  // Another default profile could bring other agents and judges.
  const defaults: Driver['defaults'] = typeof name === 'string' && name ? [['--profile', name]] : [];
  const driver = entryOf(drivers, JSON.stringify([hasTrials, defaults]), () => ({
    ...(hasTrials ? VERSION_3 : BEFORE_VERSION_3),
    defaults,
  }));
  return { ...commandsOf('npx reeval run', hasTrials ? '--trials' : '--runs'), driver };
}

export const reeval: EvalTool = {
  name: 'reeval',
  formats: [format('json', isRecord, async () => (await import('./readers/reeval/record.js')).read, { howToRun })],
  files: { sideFiles: /(^|\/)runs\/\d{8}T\d{6}Z_[^/]+\//, markers: ['reeval-run'] },
  init: {
    signs: ['**/reeval.config.*', `**/${REEVAL_RUNS}/*.json`],
    npm: 'reeval',
    runtime: 'node',
    control: { files: '**/*.eval.{ts,mts,js,mjs}', source: /\bcompare\s*:/ },
    settlesLifts: true,
    command: 'reeval run',
    script: /\breeval run/,
    modelConfigs: ['reeval.config.*'],
    flags: '--runs 4',
    output: REEVAL_RUNS,
    within: '*.json',
    secrets: ['CURSOR_API_KEY'],
    advice: say`If the \`pr\` profile in reeval's config has a \`limit\`, remove it, so that a pull request runs every eval and arm. \`CURSOR_API_KEY\` is for its default harness. If your reeval refuses \`--runs\`, it is a newer one, which calls that \`--trials\`.`,
  },
};
