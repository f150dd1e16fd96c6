import * as v from 'valibot';
import type { Client } from './client.js';
import { GitHubError } from './errors.js';
import type { Target } from './target.js';

const MOST_PAGES = 3;

const Commit = v.object({ sha: v.string(), parents: v.array(v.object({ sha: v.string() })) });

/** What the change was merged with, which can be newer than the event's `base.sha`. Undefined if it cannot be read. */
export async function mergedWith(client: Client, { base }: Target): Promise<string | undefined> {
  if (!base.merge) return base.commit;
  const merge = await client
    .request('GET /git/commits/{commit_sha}', { commit_sha: base.merge }, Commit)
    .catch(() => undefined);
  return merge && (merge.parents.length === 2 ? merge.parents[0]?.sha : base.commit);
}

/** How many commits behind `commit` each of its nearest ancestors is. It holds what could be read. */
export async function ancestorsOf(
  client: Client,
  commit: string,
  wanted: ReadonlySet<string>,
): Promise<Map<string, number>> {
  const behind = new Map<string, number>([[commit, 0]]);
  try {
    for await (const page of client.pages('GET /commits', { sha: commit }, v.array(Commit), MOST_PAGES)) {
      for (const { sha } of page) if (!behind.has(sha)) behind.set(sha, behind.size);
      if (page.some(({ sha }) => wanted.has(sha))) break;
    }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
  }
  return behind;
}
