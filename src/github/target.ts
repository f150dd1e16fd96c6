import * as v from 'valibot';
import { type Message, say } from '../model/message.js';
import { type Client, describeFailure } from './client.js';

const Repository = v.object({ id: v.optional(v.number()), full_name: v.optional(v.string()) });

const Branch = v.object({ sha: v.optional(v.string()), ref: v.optional(v.string()), repo: v.nullish(Repository) });

const PullRequest = v.object({
  number: v.number(),
  state: v.optional(v.string()),
  merge_commit_sha: v.nullish(v.string()),
  head: v.object({ ...Branch.entries, sha: v.string() }),
  base: v.optional(Branch),
});
type PullRequest = v.InferOutput<typeof PullRequest>;

export const WorkflowRun = v.object({
  id: v.number(),
  run_attempt: v.optional(v.number()),
  event: v.optional(v.string()),
  status: v.nullish(v.string()),
  conclusion: v.nullish(v.string()),
  created_at: v.optional(v.string()),
  head_sha: v.string(),
  head_branch: v.nullish(v.string()),
  head_repository: v.nullish(v.object({ ...Repository.entries, owner: v.nullish(v.object({ login: v.string() })) })),
  // Only a shortcut: without it, the pull request is looked up.
  pull_requests: v.fallback(v.array(PullRequest), []),
});
export type WorkflowRun = v.InferOutput<typeof WorkflowRun>;

/** The parts of an event's payload that say what to report on. */
const Payload = v.object({
  repository: v.optional(v.object({ ...Repository.entries, default_branch: v.optional(v.string()) })),
  ref: v.nullish(v.string()),
  before: v.optional(v.string()),
  pull_request: v.nullish(PullRequest),
  issue: v.optional(v.object({ number: v.number(), pull_request: v.nullish(v.unknown()) })),
  merge_group: v.optional(
    v.object({
      head_sha: v.string(),
      head_ref: v.optional(v.string()),
      base_sha: v.optional(v.string()),
      base_ref: v.optional(v.string()),
    }),
  ),
});
type Payload = v.InferOutput<typeof Payload>;

/** The job that this step runs in. */
export interface Job {
  event: string;
  payload: Payload;
  /** Under `workflow_run` only: other events have a field of that name that means something else. */
  trigger?: WorkflowRun;
  repository: string;
  sha: string;
  runId: number;
  attempt: number;
  runUrl?: string;
}

export function currentJob(payload: unknown, env = process.env): Job {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository = '', GITHUB_RUN_ID: runId } = env;
  return {
    event: env.GITHUB_EVENT_NAME ?? '',
    payload: v.parse(Payload, payload),
    trigger:
      env.GITHUB_EVENT_NAME === 'workflow_run'
        ? v.parse(v.object({ workflow_run: WorkflowRun }), payload).workflow_run
        : undefined,
    repository,
    sha: env.GITHUB_SHA ?? '',
    runId: Number(runId) || 0,
    attempt: Number(env.GITHUB_RUN_ATTEMPT) || 1,
    runUrl: server && runId ? `${server}/${repository}/actions/runs/${runId}` : undefined,
  };
}

type Repository = v.InferOutput<typeof Repository>;

/** False only where the two are known to differ. */
function maybeSameRepository(first?: Repository | null, second?: Repository | null): boolean {
  const differ = (key: keyof Repository) =>
    first?.[key] !== undefined && second?.[key] !== undefined && first[key] !== second[key];
  return !differ('id') && !differ('full_name');
}

/** What this step reports on. It comes from the event and the API, and never from a results file. */
export interface Target {
  /** Absent if the pull request's head could not be looked up. */
  commit?: string;
  pullRequest?: number;
  /** The commits that results may come from: the head, and its test merge. */
  evaluated: string[];
  /** `merge` is the test merge commit that the evals ran on, where that is known. `beforePush` is where a push found the default branch. */
  base: { branch?: string; commit?: string; merge?: string; defaultBranch?: string; beforePush?: string };
  /** The pull request that a merge group is for. */
  queued?: number;
  /** The workflow run that made the results. */
  run: { id: number; attempt: number };
  fromFork: boolean;
  /** The job runs on another commit, so only a check run can gate this one. */
  offCommit: boolean;
  /** Shown in the report. */
  warnings: Message[];
}

function targetOf(job: Job, commit: string | undefined, pull: PullRequest | undefined, offCommit: boolean): Target {
  const { trigger } = job;
  const { repository, ref, before } = job.payload;
  // A deleted fork leaves a null repository behind.
  const source = trigger ? trigger.head_repository : pull?.head.repo;
  return {
    commit,
    pullRequest: pull?.number,
    // With `offCommit`, the job's commit is the default branch's, whose results say nothing about the change.
    evaluated: [commit, offCommit ? undefined : job.sha, pull?.merge_commit_sha].flatMap((sha) => sha || []),
    base: {
      branch: pull?.base?.ref ?? repository?.default_branch,
      commit: pull?.base?.sha,
      merge: job.event === 'pull_request' && job.sha !== commit ? job.sha : undefined,
      defaultBranch: repository?.default_branch,
      beforePush: job.event === 'push' && ref === `refs/heads/${repository?.default_branch}` ? before : undefined,
    },
    run: trigger ? { id: trigger.id, attempt: trigger.run_attempt ?? 1 } : { id: job.runId, attempt: job.attempt },
    fromFork:
      source === null ||
      !maybeSameRepository(source, { full_name: job.repository, ...(repository ?? pull?.base?.repo) }),
    offCommit,
    warnings: [],
  };
}

export function fetchPull(client: Client, pull_number: number): Promise<PullRequest> {
  return client.request('GET /pulls/{pull_number}', { pull_number }, PullRequest);
}

/** The pull request as it is now, for checks that can do without an answer. */
export async function currentPull(client: Client, { pullRequest }: Target): Promise<PullRequest | undefined> {
  if (pullRequest === undefined) return undefined;
  return fetchPull(client, pullRequest).catch(() => undefined);
}

function isOpenAt(job: Job, pull: PullRequest, commit: string): boolean {
  return (
    pull.head.sha === commit && pull.state !== 'closed' && maybeSameRepository(pull.base?.repo, job.payload.repository)
  );
}

/** The payload lists no pull request for a fork, and the commit's own list is empty then too. */
async function pullOfRun(client: Client, job: Job, run: WorkflowRun): Promise<PullRequest | undefined> {
  const { head_sha: commit, head_branch: branch, head_repository: source } = run;
  const fits = (pull: PullRequest) => isOpenAt(job, pull, commit) && maybeSameRepository(pull.head.repo, source);
  const owner = source?.owner?.login ?? source?.full_name?.split('/')[0];
  const listed = run.pull_requests.find(fits);
  if (listed || !owner || !branch || run.event === 'merge_group') return listed;
  const open = (filter: { head?: string }) =>
    client.list('GET /pulls', { state: 'open', ...filter }, v.array(PullRequest));
  const ofBranch = (await open({ head: `${owner}:${branch}` })).find(fits);
  // A maintainer approves a fork's commit by pushing it to a branch here, which no pull request names.
  const mayBeApproval = run.event === 'push' && branch !== job.payload.repository?.default_branch;
  return ofBranch ?? (mayBeApproval ? (await open({})).find((pull) => isOpenAt(job, pull, commit)) : undefined);
}

export async function resolveTarget(
  client: Client,
  job: Job,
  number: number | undefined,
  warn: (message: Message) => void,
): Promise<Target> {
  const { pull_request: pull, merge_group: group, issue } = job.payload;
  const run = job.trigger;
  const orWarn = (lookup: Promise<PullRequest | undefined>) =>
    lookup.catch((error) => {
      warn(say`The pull request could not be looked up. ${describeFailure(error, 'pull-requests: read')}`);
      return undefined;
    });

  if (pull) return targetOf(job, pull.head.sha, pull, job.event === 'pull_request_target');
  if (group) {
    const base = { branch: group.base_ref?.replace(/^refs\/heads\//, ''), commit: group.base_sha };
    const queued = Number(/\/pr-(\d+)-[\da-f]+$/.exec(group.head_ref ?? '')?.[1]) || undefined;
    return { ...targetOf(job, group.head_sha, undefined, false), base, queued };
  }
  if (issue?.pull_request) {
    const found = await orWarn(fetchPull(client, issue.number));
    return { ...targetOf(job, found?.head.sha, found, true), pullRequest: issue.number };
  }

  const commit = run?.head_sha ?? job.sha;
  if (number !== undefined) {
    const found = await orWarn(fetchPull(client, number));
    const elsewhere = say`This run is on commit ${commit.slice(0, 7)}, not on the head of the pull request, so it does not gate it. Start it from the pull request's branch.`;
    const warnings = found && found.head.sha !== commit ? [elsewhere] : [];
    return { ...targetOf(job, commit, found, run !== undefined), pullRequest: number, warnings };
  }
  if (run) return targetOf(job, commit, await orWarn(pullOfRun(client, job, run)), true);
  if (issue) return targetOf(job, commit, undefined, false);
  const ofCommit = client.list('GET /commits/{commit_sha}/pulls', { commit_sha: commit }, v.array(PullRequest));
  const open = await orWarn(ofCommit.then((pulls) => pulls.find((found) => isOpenAt(job, found, commit))));
  return targetOf(job, commit, open, false);
}
