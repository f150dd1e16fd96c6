import * as v from 'valibot';
import type { Client } from './client.js';
import { GitHubError } from './client.js';
import type { Target } from './target.js';
import { WorkflowRun } from './target.js';

const MOST_COMMIT_PAGES = 3;

const Commit = v.object({ sha: v.string(), parents: v.array(v.object({ sha: v.string() })) });

/** The base commit in the test merge, which can be newer than the event's `base.sha`. Undefined if it cannot be read. */
export async function mergedWith(client: Client, { base }: Target): Promise<string | undefined> {
  if (!base.merge) return base.commit;
  const merge = await client
    .request('GET /git/commits/{commit_sha}', { commit_sha: base.merge }, Commit)
    .catch(() => undefined);
  return merge && (merge.parents.length === 2 ? merge.parents[0]?.sha : base.commit);
}

/** How many commits behind `commit` each of its nearest ancestors is. If a request fails, it has those read so far. */
export async function ancestorsOf(
  client: Client,
  commit: string,
  wanted: ReadonlySet<string>,
): Promise<Map<string, number>> {
  const behind = new Map<string, number>([[commit, 0]]);
  try {
    for await (const page of client.pages('GET /commits', { sha: commit }, v.array(Commit), MOST_COMMIT_PAGES)) {
      for (const { sha } of page) if (!behind.has(sha)) behind.set(sha, behind.size);
      if (page.some(({ sha }) => wanted.has(sha))) break;
    }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
  }
  return behind;
}

/** Other events run on the base branch too, but with a pull request's code or results. */
export const TRUSTED_EVENTS = ['push', 'schedule', 'workflow_dispatch', 'merge_group'];

/** A file of over 1 MB comes with another encoding and no content. */
const File = v.object({ encoding: v.literal('base64'), content: v.string() });

/** `path` is from the repository's root. Undefined where the base commit has no such file. */
export async function fileOnBase(client: Client, target: Target, path: string): Promise<Buffer | undefined> {
  const ref = (await mergedWith(client, target)) ?? target.base.commit ?? target.base.branch;
  try {
    const encoded = path.split('/').map(encodeURIComponent).join('/');
    const { content } = await client.request('GET /contents/{+path}', { path: encoded, ref }, File);
    return Buffer.from(content, 'base64');
  } catch (error) {
    if (GitHubError.from(error).status === 404) return undefined;
    throw error;
  }
}

/** The path of the workflow that made the results. */
async function workflowPath(client: Client, { run }: Target): Promise<string | undefined> {
  const own = /\.github\/workflows\/[^@]+/.exec(process.env.GITHUB_WORKFLOW_REF ?? '')?.[0];
  // Under `workflow_run`, the results are another workflow's.
  if (own && run.id === Number(process.env.GITHUB_RUN_ID)) return own;
  const { path } = await client.request(
    'GET /actions/runs/{run_id}',
    { run_id: run.id },
    v.object({ path: v.string() }),
  );
  return path.replace(/@.*/, '');
}

async function hasSucceeded(client: Client, { base, run }: Target, path: string): Promise<boolean> {
  const { workflow_runs: runs } = await client.request(
    'GET /actions/workflows/{workflow_id}/runs',
    { workflow_id: path.split('/').at(-1), branch: base.branch, status: 'success', per_page: 100 },
    v.object({ workflow_runs: v.array(WorkflowRun) }),
  );
  // A fork's branch can have the base branch's name.
  return runs.some(({ id, event = '' }) => id !== run.id && TRUSTED_EVENTS.includes(event));
}

/**
 * An artifact that expired or was deleted may simply not be listed. This says whether the base branch is known
 * never to have uploaded one of these names: the workflow has never succeeded there, or does not mention it there.
 */
export async function wasNeverUploaded(client: Client, target: Target, names: string[]): Promise<boolean> {
  const unknown = () => undefined;
  const path = await workflowPath(client, target).catch(unknown);
  if (path === undefined) return false;
  if ((await hasSucceeded(client, target, path).catch(unknown)) === false) return true;
  return fileOnBase(client, target, path).then(
    (file) => names.some((name) => !file?.includes(name)),
    () => false,
  );
}
