import type { Options } from '../../config/options.js';
import { countsOfRun, hasAttempts } from '../../model/cells.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, InputError, type Message, say } from '../../model/message.js';
import {
  type BaseRun,
  baseRunOf,
  type Evidence,
  type MissingBase,
  type NamedRun,
  newRun,
  type Run,
  runsOf,
} from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { NeedsColumns } from '../reader.js';
import { REEVAL_RUNS } from '../tools/reeval.js';
import { filesOfLine } from './find/found-file.js';
import { findOnDisk, latestReevalRecords } from './find/on-disk.js';
import { MissingScore } from './grade/threshold.js';
import { type Loaded, type Loader, NoResults } from './loader.js';
import { isWorthReading } from './read-file.js';
import { refuseUnknownNames, refuseWrongMapping } from './refusals.js';
import { inOrder } from './series.js';

type Load<Result> = (loader: Loader) => Promise<Result>;

/** Where runs come from when that is not the disk. */
export interface Sources {
  results?: Load<Loaded>;
  base?: Load<BaseRun | MissingBase>;
  history?: () => Load<Loaded>[];
}

async function resultsOnDisk(loader: Loader, { results, base }: Options): Promise<Loaded> {
  if (results.length > 0) return loader.fromDisk('results', results);
  const [newest, ...older] = latestReevalRecords();
  if (newest && older.length === 0) return loader.fromFiles([newest]);
  if (newest) {
    // An older record of the same commit may be what this run is to be compared with.
    const ofBase = (await Promise.all(base.map((line) => filesOfLine(line, findOnDisk)))).flat();
    const others = older.filter(({ identity }) => !ofBase.some((file) => file.identity === identity));
    const { loadRecords } = await import('./reeval-records.js');
    return loadRecords(loader, [newest, ...others]);
  }
  throw new NoResults(
    say`There is no run record in ${REEVAL_RUNS}. Run the evals first, or name their results file in \`results\`.`,
  );
}

async function loadResults(loader: Loader, options: Options, sources: Sources): Promise<Loaded> {
  try {
    return await (sources.results?.(loader) ?? resultsOnDisk(loader, options));
  } catch (error) {
    if (!(error instanceof NoResults && options.policy.allowEmpty)) throw error;
    return { run: { ...newRun(), notes: [error.explanation] }, shards: 0, emptyFiles: [], identities: new Set() };
  }
}

/** Throws again. If the error proposes `columns`, the proposal takes in the base's table too. */
async function refuseWithBase(error: unknown, loader: Loader, { base }: Options): Promise<never> {
  if (!(error instanceof NeedsColumns) || base.length === 0) throw error;
  const ofBase: unknown = await loader.fromDisk('base', base).catch((refusal: unknown) => refusal);
  const { needsColumns } = await import('../tables/proposal.js');
  throw ofBase instanceof NeedsColumns ? needsColumns(error.source, ofBase.source) : error;
}

function shardProblems({ shards }: Loaded, expected: number | undefined, fromArtifacts: boolean): Message[] {
  if (expected === undefined || shards === expected) return [];
  const found = countOf(shards, fromArtifacts ? 'artifact' : 'results file');
  const fix =
    shards < expected
      ? say`A shard is missing: find the job that crashed and run it again.`
      : say`Look for leftovers, or raise the number.`;
  return [say`Found ${found}, and \`expected-shards\` is ${expected}. ${fix}`];
}

function lacksScorer(why: Message): MissingBase {
  return { missing: say`The base run lacks the score that decides this one. ${why}`, excusable: true };
}

async function loadBase(
  loader: Loader,
  { base: lines, recheck }: Options,
  sources: Sources,
  { namedScores }: Run,
): Promise<Evidence['base']> {
  try {
    const base = await (sources.base?.(loader) ?? (lines.length > 0 ? loader.fromDisk('base', lines) : undefined));
    if (!base || 'missing' in base) return base;
    if (!hasAttempts(base.run))
      return { missing: say`The base run holds no attempts: run the evals on the base branch.`, excusable: true };
    const hasOtherVerdicts = namedScores && !base.run.namedScores && counted(countsOfRun(base.run)) > 0;
    return hasOtherVerdicts ? lacksScorer(say`It has no named scores.`) : base;
  } catch (error) {
    if (error instanceof MissingScore) return lacksScorer(error.lack);
    if (error instanceof NoResults && recheck?.runsBase) return { missing: error.explanation, excusable: true };
    throw error;
  }
}

/** History never gates, so whatever goes wrong with it is only a warning. */
async function loadHistory(loader: Loader, lines: string[], sources: Sources, current: Loaded) {
  const findings: Finding[] = [];
  const warn = (message: Message) => findings.push(finding('warning', 'history-left-out', message));
  const orWarn = async <Result>(load: () => Promise<Result>) => {
    try {
      return await load();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof NoResults)) warn(say`Left out of the history: ${error.explanation}`);
      return undefined;
    }
  };

  const loads: { load: Load<Loaded>; file?: string }[] = (sources.history?.() ?? []).map((load) => ({ load }));
  for (const line of lines) {
    const files = await orWarn(() => filesOfLine(line, findOnDisk));
    if (files?.length === 0) warn(say`\`history\` matches nothing at ${line}.`);
    for (const file of files?.filter(isWorthReading) ?? [])
      loads.push({ load: () => loader.fromFiles([file]), file: file.name });
  }

  const seen = new Set(current.identities);
  const runs: (NamedRun & { index?: number })[] = [];
  for (const [index, { load, file }] of loads.entries()) {
    const loaded = await orWarn(() => load(loader));
    if (!loaded || [...loaded.identities].some((identity) => seen.has(identity))) continue;
    for (const identity of loaded.identities) seen.add(identity);
    const { run } = loaded;
    runs.push(
      file === undefined ? { name: run.commit?.slice(0, 7) ?? `run ${index + 1}`, run, index } : { name: file, run },
    );
  }
  return { history: inOrder(runs), findings };
}

/** Finds and reads this run's results, the base run's, and history. */
export async function gatherEvidence(options: Options, loader: Loader, sources: Sources = {}): Promise<Evidence> {
  loader.keepsUnread = true;
  let current = await loadResults(loader, options, sources).catch((error) => refuseWithBase(error, loader, options));
  refuseUnknownNames(current.run, options.policy, options.arms);
  const headScore = loader.decidingScore;
  loader.decidingScore = headScore.forBase();
  const base = await loadBase(loader, options, sources, current.run);
  const { agreed, isHeadStale } = headScore.agreedWith(loader.decidingScore);
  loader.decidingScore = agreed;
  if (isHeadStale) {
    loader.startAgain();
    current = await loadResults(loader, options, sources);
  }
  const { run, emptyFiles } = current;
  const found = baseRunOf({ base });
  refuseWrongMapping(runsOf({ run, base }), options.policy);
  run.incomplete.push(...shardProblems(current, options.expectedShards, sources.results !== undefined));
  loader.readsTexts = false;
  loader.keepsUnread = false;
  const { history, findings } = await loadHistory(loader, options.history, sources, current);
  if ([...(found?.identities ?? [])].some((identity) => current.identities.has(identity))) {
    const message = say`The base is this very run, so no drop can show. Check that the evals ran again, and wrote a file of their own.`;
    findings.push(finding('doubt', 'base-is-this-run', message, { brief: say`the base is this very run` }));
  }
  if (options.unreadPolicy) {
    const brief = say`${options.unreadPolicy} was not read`;
    const message = say`${brief}, so its rules were not applied. Rename it to \`liftgate.yml\`, or set \`config\` to it or to \`none\`.`;
    findings.push(finding('doubt', 'policy-unread', message, { brief }));
  }
  if (run.unreadRows?.some(({ rows }) => rows.length > 0)) {
    const { unreadColumns } = await import('./unread-columns.js');
    findings.push(...unreadColumns(run, found?.run));
  }
  return { run, emptyFiles, base, history, findings, today: today() };
}

/** For a recheck that is skipped, and so makes no base run. A stored one is still compared with. */
export function withoutNeedOfBase(evidence: Evidence): Evidence {
  const { base = { missing: say`No base run was given or made.`, excusable: true } } = evidence;
  return { ...evidence, base: 'run' in base ? base : { ...base, waived: true } };
}

export function today(): string {
  return new Date().toISOString().slice(0, 10);
}
