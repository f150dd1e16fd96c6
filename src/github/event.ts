import * as v from 'valibot';

const Repository = v.object({ id: v.optional(v.number()), full_name: v.optional(v.string()) });

const Branch = v.object({ sha: v.optional(v.string()), ref: v.optional(v.string()), repo: v.nullish(Repository) });

export const PullRequest = v.object({
  number: v.number(),
  state: v.optional(v.string()),
  merge_commit_sha: v.nullish(v.string()),
  head: v.object({ ...Branch.entries, sha: v.string() }),
  base: v.optional(Branch),
});
export type PullRequest = v.InferOutput<typeof PullRequest>;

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
export function maybeSameRepository(first?: Repository | null, second?: Repository | null): boolean {
  const differ = (key: keyof Repository) =>
    first?.[key] !== undefined && second?.[key] !== undefined && first[key] !== second[key];
  return !differ('id') && !differ('full_name');
}
