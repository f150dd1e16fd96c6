import type { Options } from '../config/options.js';
import { artifactsOfRun, downloadable, expiredArtifact, type ListedArtifact } from '../github/artifacts.js';
import { isNewArtifact } from '../github/base-branch.js';
import { type RunOnBase, runsOnBase } from '../github/base-runs.js';
import type { Client } from '../github/client.js';
import { countsOfRun } from '../model/cells.js';
import { type Finding, finding } from '../model/finding.js';
import { explanationOf, InputError, listOf, say } from '../model/message.js';
import type { BaseRun, MissingBase } from '../model/run.js';
import { counted } from '../model/tally.js';
import type { Sources } from '../results/load/evidence.js';
import { artifactPattern } from '../results/load/find/in-artifact.js';
import { MissingScore } from '../results/load/grade/threshold.js';
import { HIDDEN_FOLDERS, type Loaded, type Loader, NoResults } from '../results/load/loader.js';
import type { Step } from './step.js';

/** How many base runs are downloaded in search of a usable one. */
const MOST_TRIED = 5;

type Pattern = ReturnType<typeof artifactPattern>;

interface Tried {
  found: RunOnBase;
  loaded: Loaded | InputError;
}

function isUsable({ loaded }: Tried): boolean {
  // A score that the base lacks was added since, so an older run would lack it too.
  if (loaded instanceof InputError) return loaded instanceof MissingScore;
  return loaded.run.incomplete.length === 0 && counted(countsOfRun(loaded.run)) > 0;
}

function remarksOn({ ofDefaultBranch, mergeUnread }: RunOnBase, passedOver: Tried[], branch: string): Finding[] {
  const commits = listOf(passedOver.map(({ found }) => found.commit.slice(0, 7)));
  const outage = say`The base branch's run on ${commits} is unfinished or holds only errors, so another run is the base.`;
  const stacked = say`${branch} has no run of its own, so the base is the default branch's. What ${branch} changed counts here too.`;
  const unread = say`The merge commit could not be read, so the base may be older than what the evals ran on. Give the job \`contents: read\`.`;
  return [
    ...(mergeUnread ? [finding('note', 'merge-commit-unread', unread)] : []),
    ...(passedOver.length > 0 ? [finding('caution', 'base-passed-over', outage)] : []),
    ...(ofDefaultBranch ? [finding('caution', 'base-of-default-branch', stacked)] : []),
  ];
}

function baseFrom({ found, loaded }: Tried, remarks: Finding[]): BaseRun {
  const { commit, behind, createdAt = '' } = found;
  if (loaded instanceof MissingScore) throw loaded;
  if (loaded instanceof InputError) {
    throw new InputError(
      say`The base run, of commit ${commit.slice(0, 7)}, cannot be read; run the evals on the base branch again. ${loaded.explanation}`,
    );
  }
  const ageMs = Date.now() - Date.parse(createdAt);
  return {
    run: loaded.run,
    identities: loaded.identities,
    commit,
    behind,
    ageMs: Number.isNaN(ageMs) ? undefined : ageMs,
    remarks,
  };
}

const branchOf = ({ target }: Step) => target.base.branch ?? 'the base branch';

async function noBase(step: Step, patterns: Pattern[], expired: boolean): Promise<MissingBase> {
  const [branch, names] = [branchOf(step), listOf(patterns.map(({ line }) => line))];
  if (expired) {
    const missing = say`The artifact ${names} of ${branch} has expired. Run the evals on that branch again, and on a schedule from then on.`;
    return { missing, excusable: false, expired };
  }
  const absent = say`No recent run on ${branch} has the artifact ${names}`;
  const stems = patterns.map(({ stem }) => stem);
  // This takes several requests, so it is asked only where `allow-missing-base` could hide an expired base.
  if (
    step.inputs.get('allowMissingBase') &&
    !(await isNewArtifact(step.client, step.target, stems).catch(() => false))
  ) {
    const missing = say`${absent}, and it may have expired or been deleted. Run the evals on that branch again. \`allow-missing-base\` excuses only the change that adds the artifact's name to the workflow, and needs \`contents: read\` to tell.`;
    return { missing, excusable: false };
  }
  return { missing: say`${absent}. Upload it from a run on that branch.`, excusable: true };
}

/** The base run and the history, from the base branch's artifacts. */
function baseSources(step: Step, patterns: Pattern[], options: Options): Sources {
  const { inputs, client, target } = step;
  const historyRuns = inputs.get('historyRuns') ?? 0;
  const runs = runsOnBase(client, target, { patterns, shards: options.expectedShards });
  const load = (loader: Loader, run: RunOnBase) =>
    loader.fromArtifacts(matching(client, run.artifacts, patterns), options.base);
  const live: RunOnBase[] = [];
  let sawExpired = false;
  const nextRun = async (): Promise<RunOnBase | undefined> => {
    const { done, value } = await runs.next();
    if (done) return undefined;
    sawExpired ||= value.expired;
    if (value.expired) return nextRun();
    live.push(value);
    return value;
  };
  // Once one run is found, a failed search loses only fallbacks and history, so it is not an error.
  const nextIfAny = () => nextRun().catch(() => undefined);

  const attempt = async (loader: Loader, found: RunOnBase): Promise<Tried> => {
    const loaded = await load(loader, found).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    return { found, loaded };
  };

  return {
    async base(loader) {
      const found = await nextRun().catch(
        (error: unknown): MissingBase => ({ missing: explanationOf(error), excusable: false }),
      );
      if (!found || 'missing' in found) return found ?? noBase(step, patterns, sawExpired);
      const first = await attempt(loader, found);
      const tried = [first];
      while (!tried.some(isUsable) && tried.length < MOST_TRIED) {
        const next = await nextIfAny();
        if (!next) break;
        tried.push(await attempt(loader, next));
      }
      while (live.length < historyRuns && (await nextIfAny()));
      const chosen = tried.find(isUsable) ?? first;
      return baseFrom(chosen, remarksOn(chosen.found, tried.slice(0, tried.indexOf(chosen)), branchOf(step)));
    },
    history: () =>
      live
        .slice(0, historyRuns)
        .sort((a, b) => a.id - b.id)
        .map((run) => async (loader) => {
          const loaded = await load(loader, run);
          return { ...loaded, run: { ...loaded.run, commit: loaded.run.commit ?? run.commit } };
        }),
  };
}

function matching(client: Client, listed: ListedArtifact[], patterns: Pattern[]) {
  return listed.flatMap((artifact) => {
    const pattern = patterns.find(({ matches }) => matches(artifact.name));
    if (pattern && artifact.expired) throw expiredArtifact(artifact.name);
    return pattern
      ? [{ ...downloadable(client, artifact), label: pattern.label, uploadedAt: artifact.created_at }]
      : [];
  });
}

async function ownArtifacts({ client, target: { run, fromFork } }: Step, patterns: Pattern[]) {
  const listed = await artifactsOfRun(client, run.id);
  const missing = patterns.filter(({ matches }) => !listed.some(({ name }) => matches(name)));
  if (missing.length === 0) return matching(client, listed, patterns);
  const present = listed.length > 0 ? listOf(listed.map(({ name }) => name)) : say`none`;
  const fix = fromFork
    ? say`A fork's run gets no secrets, so its evals probably could not run. A maintainer can approve this commit by pushing it to an \`approved/\` branch, as in liftgate's \`examples/workflows/fork-evals.yml\`.`
    : say`Check that the eval job uploaded one: ${HIDDEN_FOLDERS}`;
  throw new (missing.length === patterns.length ? NoResults : InputError)(
    say`No artifact of this run matches ${listOf(missing.map(({ line }) => line))} (it has ${present}). ${fix}`,
  );
}

/** Lets the pipeline read this run's artifacts and the base branch's in place of files. */
export function artifactSources(step: Step, options: Options): Sources {
  const { inputs, target } = step;
  const own = inputs.get('artifact')?.map(artifactPattern);
  const ofBase = inputs.get('baseArtifact')?.map(artifactPattern);
  const results: Sources['results'] =
    own &&
    (async (loader) => {
      const artifacts = await ownArtifacts(step, own);
      const loaded = await loader.fromArtifacts(artifacts, options.results);
      if (target.run.attempt > 1) {
        const uploads = listOf(artifacts.map(({ name, uploadedAt }) => say`${name} at ${uploadedAt ?? ''}`));
        loaded.run.notes.push(
          say`This is attempt ${target.run.attempt}, and a job that was not run again keeps its earlier artifact. Uploaded: ${uploads}.`,
        );
      }
      return loaded;
    });
  return { results, ...(ofBase && baseSources(step, ofBase, options)) };
}
