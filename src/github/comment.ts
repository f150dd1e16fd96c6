import * as v from 'valibot';
import type { TrailEntry } from '../model/hosting/verdict-trail.js';
import type { Client } from './client.js';
import { GitHubError } from './errors.js';
import { isNewer, markerOf, markerStart, trailIn } from './marker.js';

const ACTIONS_BOT = 'github-actions[bot]';

const Comment = v.object({
  id: v.number(),
  html_url: v.optional(v.string()),
  body: v.nullish(v.string(), ''),
  user: v.nullish(v.object({ login: v.string() })),
});
type Comment = v.InferOutput<typeof Comment>;

export interface Post {
  pullRequest: number;
  key: string;
  verdict: TrailEntry;
  /** Asked when there is no comment to update. */
  mayCreate(): Promise<boolean>;
  render(earlier: TrailEntry[]): string;
}

export interface Posted {
  url?: string;
  /** The newer verdict that the comment holds, and that was left as it is. */
  supersededBy?: TrailEntry;
}

function isGone(error: unknown): boolean {
  return error instanceof GitHubError && error.status === 404;
}

/** Keeps one comment a key on a pull request: ours by its author and its first line, and never staler than it was. */
export class StickyComment {
  private logins?: string[];

  constructor(
    private readonly client: Client,
    private readonly post: Post,
  ) {}

  async publish(): Promise<Posted> {
    const existing = await this.ownComments();
    try {
      if (existing.length > 0) return await this.settle(existing);
    } catch (error) {
      // Somebody deleted the comment after we found it.
      if (!isGone(error)) throw error;
    }
    if (!(await this.post.mayCreate())) return {};
    const created = await this.create();
    if (created.user) this.logins = [created.user.login];
    // Another job may have been creating its own at the same moment.
    const rivals = (await this.ownComments().catch(() => [])).filter(({ id }) => id !== created.id);
    return this.settle([created, ...rivals], created);
  }

  private async ownComments(): Promise<Comment[]> {
    const { pullRequest, key } = this.post;
    const comments = await this.client.list(
      'GET /issues/{issue_number}/comments',
      { issue_number: pullRequest },
      v.array(Comment),
    );
    const marked = comments.filter(({ body }) => body.startsWith(markerStart(key)));
    if (marked.length === 0) return [];
    // GraphQL may name a bot without the suffix that REST gives it.
    this.logins ??= await this.client.viewer().then(
      (login) => [login, `${login}[bot]`],
      () => [ACTIONS_BOT],
    );
    return marked.filter(({ user }) => user && this.logins?.includes(user.login));
  }

  private bodyAfter(earlier: TrailEntry[]): string {
    const { key, verdict, render } = this.post;
    const before = earlier.filter(
      (entry, index) => index < earlier.length - 1 || markerOf(key, [entry]) !== markerOf(key, [verdict]),
    );
    return `${markerOf(key, [...before, verdict])}\n${render(before)}`;
  }

  private create(): Promise<Comment> {
    const body = this.bodyAfter([]);
    return this.client.retrying(async (isRetry) => {
      // A request that failed may still have made the comment.
      const made = isRetry
        ? (await this.ownComments()).find((comment) => comment.body.trim() === body.trim())
        : undefined;
      if (made) return made;
      const parameters = { issue_number: this.post.pullRequest, body };
      return (await this.client.once('POST /issues/{issue_number}/comments', parameters, Comment)).data;
    });
  }

  /** Leaves the oldest comment, holding the newest result. Every racing job comes to the same choice. */
  private async settle(comments: Comment[], created?: Comment): Promise<Posted> {
    const [keeper, ...extras] = comments.toSorted((a, b) => a.id - b.id);
    if (!keeper) return {};
    const latestIn = (comment: Comment) => trailIn(comment.body).at(-1) ?? { ...this.post.verdict, run: 0, attempt: 0 };
    const others = comments.filter((comment) => comment !== created);
    const newest = others.reduce<Comment | undefined>(
      (best, next) => (!best || isNewer(latestIn(next), latestIn(best)) ? next : best),
      undefined,
    );
    if (!newest) return { url: keeper.html_url };

    const superseded = isNewer(latestIn(newest), this.post.verdict);
    const body = superseded ? newest.body : this.bodyAfter(trailIn(newest.body));
    if (body !== keeper.body)
      await this.client.request('PATCH /issues/comments/{comment_id}', { comment_id: keeper.id, body }, v.unknown());
    for (const { id } of extras) {
      await this.client
        .request('DELETE /issues/comments/{comment_id}', { comment_id: id }, v.unknown())
        .catch((error) => {
          if (!isGone(error)) throw error;
        });
    }
    return { url: keeper.html_url, supersededBy: superseded ? latestIn(newest) : undefined };
  }
}
