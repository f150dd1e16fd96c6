import { ArtifactPage, artifactsOfRun, type ListedArtifact, unreadableArtifacts } from './artifacts.js';
import { ancestorsOf, mergedWith } from './base-branch.js';
import { type Client, GitHubError } from './client.js';
import { type Target, WorkflowRun } from './target.js';

const MOST_PAGES = 10;
/** How many unusable runs are inspected before a list of candidates is given up. */
const MOST_MISSES = 20;
/** Other events run on the base branch too, but with a pull request's code or results. */
const TRUSTED_EVENTS = ['push', 'schedule', 'workflow_dispatch', 'merge_group'];

interface ArtifactPattern {
  /** Set where the pattern is one name, which GitHub can filter by. */
  exactName?: string;
  matches(name: string): boolean;
}

interface Search {
  patterns: ArtifactPattern[];
  /** How many artifacts a whole run has, if that is known. */
  shards?: number;
}

export interface RunOnBase {
  id: number;
  commit: string;
  createdAt?: string;
  artifacts: ListedArtifact[];
  expired: boolean;
  /** How many commits it is behind the base commit, if it is an ancestor of that. */
  behind?: number;
  /** It is the default branch's, since the base branch has none. */
  ofDefaultBranch: boolean;
  /** It was chosen by the event's `base.sha`, because the merge commit could not be read. */
  mergeUnread: boolean;
}

interface Candidate {
  id: number;
  commit: string;
  branch?: string | null;
  expired: boolean;
}

/** This repository's own runs that uploaded the artifact, the newest first. */
async function candidates(client: Client, { run: current }: Target, pattern: ArtifactPattern): Promise<Candidate[]> {
  const found = new Map<number, Candidate>();
  const pages = client.pages('GET /actions/artifacts', { name: pattern.exactName }, ArtifactPage, MOST_PAGES);
  for await (const page of pages) {
    for (const { name, expired, workflow_run: run } of page) {
      // A fork's branch can have the base branch's name.
      if (!run || run.id === current.id || run.head_repository_id !== run.repository_id || !pattern.matches(name))
        continue;
      if (!found.has(run.id) || !expired)
        found.set(run.id, { id: run.id, commit: run.head_sha ?? '', branch: run.head_branch, expired });
    }
  }
  return [...found.values()].sort((a, b) => b.id - a.id);
}

/** Lists of candidates, the best first. Ancestors are fetched only if the base commit's own runs are not enough. */
async function* preferences(client: Client, { base }: Target, all: Candidate[], merged: string | undefined) {
  const { branch, commit: eventCommit, defaultBranch } = base;
  const parent = merged ?? eventCommit;
  yield { runs: all.filter(({ commit }) => commit === parent), behind: new Map(parent ? [[parent, 0]] : []) };

  const own = all.filter((run) => run.branch === branch);
  const others = all.filter((run) => run.branch === defaultBranch && run.branch !== branch);
  const wanted = new Set(
    (own.length > 0 ? own : others).flatMap(({ commit, expired }) => (expired || commit === parent ? [] : [commit])),
  );
  const behind = parent && wanted.size > 0 ? await ancestorsOf(client, parent, wanted) : new Map<string, number>();
  const nearest = (runs: Candidate[]) =>
    runs
      .filter(({ commit }) => behind.has(commit))
      .sort((a, b) => (behind.get(a.commit) ?? 0) - (behind.get(b.commit) ?? 0));
  yield { runs: [...nearest(own), ...all.filter(({ commit }) => commit === eventCommit), ...own], behind };
  yield { runs: [...nearest(others), ...others], behind, ofDefaultBranch: true };
}

async function inspectRun(client: Client, id: number, { patterns, shards = 0 }: Search) {
  const run = await client.request('GET /actions/runs/{run_id}', { run_id: id }, WorkflowRun);
  // A run that is still going, or was cancelled, may have only some of its shards.
  const isGlob = patterns.some(({ exactName }) => !exactName);
  const mayLackShards = isGlob && (run.status !== 'completed' || run.conclusion === 'cancelled');
  if (!TRUSTED_EVENTS.includes(run.event ?? '') || mayLackShards) return undefined;
  const artifacts = (await artifactsOfRun(client, id)).filter(({ name }) =>
    patterns.some((pattern) => pattern.matches(name)),
  );
  // One that succeeded with fewer shards is from before the matrix grew.
  const lostShards = isGlob && run.conclusion !== 'success' && artifacts.length < shards;
  const hasAll = patterns.every((pattern) => artifacts.some(({ name }) => pattern.matches(name)));
  if (lostShards || !hasAll) return undefined;
  const expired = artifacts.some((artifact) => artifact.expired);
  return { id, commit: run.head_sha, createdAt: run.created_at, artifacts, expired };
}

/** The runs that hold every artifact, the best base first. At most one of them has expired. */
export async function* runsOnBase(client: Client, target: Target, search: Search): AsyncGenerator<RunOnBase> {
  try {
    const all = search.patterns[0] ? await candidates(client, target, search.patterns[0]) : [];
    const merged = all.length > 0 ? await mergedWith(client, target) : undefined;
    const mergeUnread = target.base.merge !== undefined && merged === undefined;
    const seen = new Set<number>();
    let [foundLive, foundExpired] = [false, false];
    for await (const { runs, behind, ofDefaultBranch = false } of preferences(client, target, all, merged)) {
      if (ofDefaultBranch && foundLive) return;
      let misses = 0;
      for (const { id, expired } of runs) {
        if (seen.has(id) || (expired && foundExpired)) continue;
        seen.add(id);
        const run = await inspectRun(client, id, search);
        if (!run && ++misses === MOST_MISSES) break;
        if (!run || (run.expired && foundExpired)) continue;
        foundExpired ||= run.expired;
        foundLive ||= !run.expired;
        yield { ...run, behind: behind.get(run.commit), ofDefaultBranch, mergeUnread };
      }
    }
  } catch (error) {
    throw error instanceof GitHubError ? unreadableArtifacts(error) : error;
  }
}
