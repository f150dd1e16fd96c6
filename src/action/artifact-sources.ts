import type { Options } from '../config/options.js';
import { artifactsOfRun, downloadable, expiredArtifact, type ListedArtifact } from '../github/artifacts.js';
import { wasNeverUploaded } from '../github/base-files.js';
import { runsOnBase } from '../github/base-runs.js';
import type { Client } from '../github/client.js';
import type { Target } from '../github/target.js';
import { InputError } from '../model/input-error.js';
import { listOf, say } from '../model/message.js';
import type { Sources } from '../results/load/evidence.js';
import { artifactPattern } from '../results/load/find/in-artifact.js';
import { HIDDEN_FOLDERS, NoResults } from '../results/load/loader.js';
import { type BaseSearch, baseSources } from './base-source.js';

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

async function ownArtifacts(client: Client, { run, fromFork }: Target, patterns: Pattern[]) {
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

function baseSearch(
  client: Client,
  target: Target,
  artifacts: string[],
  { base: paths, expectedShards: shards, policy }: Options,
): BaseSearch {
  const patterns = artifacts.map(artifactPattern);
  return {
    branch: target.base.branch ?? 'the base branch',
    artifacts,
    runs: runsOnBase(client, target, { patterns, shards }),
    // It costs requests, and matters only where a missing base could be excused.
    mayHaveVanished: async () =>
      policy.allowMissingBase &&
      policy.layers.some(({ settings }) => settings.failOnRegression) &&
      !(await wasNeverUploaded(
        client,
        target,
        patterns.map(({ stem }) => stem),
      )),
    load: (loader, run) => loader.fromArtifacts(matching(client, run.artifacts, patterns), paths),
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
    ...(inputs.baseArtifact.length > 0 &&
      baseSources(baseSearch(client, target, inputs.baseArtifact, options), inputs.historyRuns)),
  };
}
