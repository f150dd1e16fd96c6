import * as v from 'valibot';
import { type Client, GitHubError, unlessNotFound } from './client.js';
import type { Target } from './target.js';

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

/** A file of over 1 MB comes with another encoding and no content. */
const File = v.object({ encoding: v.literal('base64'), content: v.string() });

/** `path` is from the repository's root. Undefined where there is no such file. */
async function fileAt(client: Client, ref: string | undefined, path: string): Promise<Buffer | undefined> {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  const file = await client.request('GET /contents/{+path}', { path: encoded, ref }, File).catch(unlessNotFound);
  return file && Buffer.from(file.content, 'base64');
}

export async function fileOnBase(client: Client, target: Target, path: string): Promise<Buffer | undefined> {
  const { commit, beforePush, branch } = target.base;
  return fileAt(client, (await mergedWith(client, target)) ?? commit ?? beforePush ?? branch, path);
}

const RunPath = v.object({ path: v.string() });

/** The path of the workflow that made the results. */
async function workflowPath(client: Client, { run }: Target): Promise<string> {
  const own = /\.github\/workflows\/[^@]+/.exec(process.env.GITHUB_WORKFLOW_REF ?? '')?.[0];
  // Under `workflow_run`, the results are another workflow's.
  if (own && run.id === Number(process.env.GITHUB_RUN_ID)) return own;
  const { path } = await client.request('GET /actions/runs/{run_id}', { run_id: run.id }, RunPath);
  return path.replace(/@.*/, '');
}

/**
 * GitHub forgets a run with its artifacts, so only the workflow's file tells a first run from an expired base.
 * True if this change adds that file, or one of these names to it.
 */
export async function isNewArtifact(client: Client, target: Target, names: string[]): Promise<boolean> {
  const path = await workflowPath(client, target);
  const before = await fileOnBase(client, target, path);
  if (before === undefined) return true;
  // A name that neither side spells out comes from a variable or a called workflow, and may be old.
  const after = await fileAt(client, target.base.merge ?? target.commit, path);
  return names.some((name) => after?.includes(name) && !before.includes(name));
}
