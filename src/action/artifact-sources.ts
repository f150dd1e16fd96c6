import type { Sources } from '../collect/evidence.js';
import { artifactPattern } from '../collect/find/in-artifact.js';
import { HIDDEN_FOLDERS, type Loader, NoResults } from '../collect/loader.js';
import type { Options } from '../config/options.js';
import { artifactsOfRun, downloadable, expiredArtifact, type ListedArtifact } from '../github/artifacts.js';
import { findRunsOnBase, type RunOnBase } from '../github/base-runs.js';
import type { Client } from '../github/client.js';
import type { Target } from '../github/target.js';
import { explanationOf, InputError } from '../model/input-error.js';
import { listOf, say } from '../model/message.js';

type Pattern = ReturnType<typeof artifactPattern>;

export interface ArtifactInputs {
  artifact: string[];
  baseArtifact: string[];
  historyRuns: number;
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

async function ownArtifacts(client: Client, { run }: Target, patterns: Pattern[]) {
  const listed = await artifactsOfRun(client, run.id);
  const missing = patterns.filter(({ matches }) => !listed.some(({ name }) => matches(name)));
  if (missing.length === 0) return matching(client, listed, patterns);
  const present = listed.length > 0 ? listOf(listed.map(({ name }) => name)) : say`none`;
  throw new (missing.length === patterns.length ? NoResults : InputError)(
    say`No artifact of this run matches ${listOf(missing.map(({ line }) => line))} (it has ${present}). Check that the eval job uploaded one: ${HIDDEN_FOLDERS}`,
  );
}

function baseSources(
  client: Client,
  target: Target,
  { baseArtifact, historyRuns }: ArtifactInputs,
  { base: paths, expectedShards: shards }: Options,
): Sources {
  const patterns = baseArtifact.map(artifactPattern);
  const load = (loader: Loader, { artifacts }: RunOnBase) =>
    loader.fromArtifacts(matching(client, artifacts, patterns), paths);
  let runs: RunOnBase[] = [];
  return {
    async base(loader) {
      try {
        runs = await findRunsOnBase(client, target, { patterns, shards, count: Math.max(1, historyRuns) });
      } catch (error) {
        return { missing: explanationOf(error), excusable: false };
      }
      const [base] = runs;
      if (!base) {
        const missing = say`No recent run on ${target.base.branch ?? 'the base branch'} has the artifact ${listOf(baseArtifact)}. Upload it from a run on that branch.`;
        return { missing, excusable: true };
      }
      const { run } = await load(loader, base).catch((error) => {
        throw new InputError(
          say`The base run, of commit ${base.commit.slice(0, 7)}, cannot be read; run the evals on the base branch again. ${explanationOf(error)}`,
        );
      });
      const ageMs = Date.now() - Date.parse(base.createdAt ?? '');
      return { run, commit: base.commit, ageMs: Number.isNaN(ageMs) ? undefined : ageMs };
    },
    history: () =>
      runs
        .slice(0, historyRuns)
        .reverse()
        .map((run) => (loader) => load(loader, run)),
  };
}

/** Lets the pipeline read this run's artifacts and the base branch's in place of files. */
export function artifactSources(client: Client, target: Target, inputs: ArtifactInputs, options: Options): Sources {
  const results: Sources['results'] = async (loader) => {
    const artifacts = await ownArtifacts(client, target, inputs.artifact.map(artifactPattern));
    const loaded = await loader.fromArtifacts(artifacts, options.results);
    if (target.run.attempt > 1) {
      const uploads = listOf(artifacts.map(({ name, uploadedAt }) => say`${name} at ${uploadedAt ?? ''}`));
      loaded.run.notes.push(
        say`This is attempt ${target.run.attempt}, and a job that was not run again keeps its earlier artifact. Uploaded: ${uploads}.`,
      );
    }
    return loaded;
  };
  return {
    ...(inputs.artifact.length > 0 && { results }),
    ...(inputs.baseArtifact.length > 0 && baseSources(client, target, inputs, options)),
  };
}
