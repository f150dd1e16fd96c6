import * as v from 'valibot';
import type { TrailEntry } from '../model/hosting.js';
import { type Client, unlessNotFound } from './client.js';

const KEPT_VERDICTS = 10;

/**
 * The first line of our comment: `<!-- liftgate key=default verdicts=COMMIT:RUN:ATTEMPT:OUTCOME,… policies=DIGEST,… -->`,
 * oldest verdict first. `policies` may be absent. Comments outlive releases, so later ones must go on reading this.
 */
function markerStart(key: string): string {
  // Escaping hyphens too keeps any key from closing the HTML comment.
  return `<!-- liftgate key=${encodeURIComponent(key).replaceAll('-', '%2D')} `;
}

function markerOf(key: string, trail: TrailEntry[]): string {
  const kept = trail.slice(-KEPT_VERDICTS);
  const policies = kept.map(({ policy = '' }) => policy);
  const verdicts = kept.map(
    ({ commit, run, attempt, outcome }) => `${encodeURIComponent(commit)}:${run}:${attempt}:${outcome}`,
  );
  return `${markerStart(key)}verdicts=${verdicts.join(',')} policies=${policies.join(',')} -->`;
}

export function trailIn(body: string): TrailEntry[] {
  const verdicts = /^<!-- liftgate [^\n]*? verdicts=(\S*)/.exec(body)?.[1] ?? '';
  const policies = /^<!-- liftgate [^\n]*? policies=([\w,]*)/.exec(body)?.[1]?.split(',') ?? [];
  return verdicts.split(',').flatMap((verdict, index): TrailEntry[] => {
    const [, commit = '', run, attempt, outcome] = /^(\w*):(\d+):(\d+):(\w+)$/.exec(verdict) ?? [];
    const known = outcome === 'pass' || outcome === 'fail' || outcome === 'error';
    return known
      ? [{ commit, run: Number(run), attempt: Number(attempt), outcome, policy: policies[index] || undefined }]
      : [];
  });
}

/** Run ids grow with time. A re-run keeps its id, so on one commit the higher attempt is the newer. */
function isNewer(entry: TrailEntry, than: TrailEntry): boolean {
  if (entry.run === than.run) return entry.attempt > than.attempt;
  return entry.run > than.run && !(entry.commit === than.commit && than.attempt > entry.attempt);
}

const ACTIONS_BOT = 'github-actions[bot]';

const Comment = v.object({
  id: v.number(),
  html_url: v.optional(v.string()),
  body: v.nullish(v.string(), ''),
  user: v.nullish(v.object({ login: v.string() })),
  author_association: v.nullish(v.string(), ''),
  created_at: v.nullish(v.string()),
  updated_at: v.nullish(v.string()),
});
type Comment = v.InferOutput<typeof Comment>;

export function commentsOn(client: Client, pullRequest: number): Promise<Comment[]> {
  return client.list('GET /issues/{issue_number}/comments', { issue_number: pullRequest }, v.array(Comment));
}

interface Post {
  pullRequest: number;
  key: string;
  verdict: TrailEntry;
  /** Asked when there is no comment to update. */
  mayCreate(): Promise<boolean>;
  render(earlier: TrailEntry[]): string;
}

interface Posted {
  url?: string;
  /** The newer verdict that the comment holds, and that was left as it is. */
  supersededBy?: TrailEntry;
}

/** Keeps one comment for each key, known by its author and marker. An older run never overwrites a newer one. */
export class StickyComment {
  private logins?: string[];

  constructor(
    private readonly client: Client,
    private readonly post: Post,
  ) {}

  async publish(): Promise<Posted> {
    const existing = await this.ownComments();
    // Somebody may delete the comment after we found it.
    const settled = existing.length > 0 && (await this.settle(existing).catch(unlessNotFound));
    if (settled) return settled;
    if (!(await this.post.mayCreate())) return {};
    const created = await this.create();
    if (created.user) this.logins = [created.user.login];
    // Another job may have been creating its own at the same moment.
    const concurrent = (await this.ownComments().catch(() => [])).filter(({ id }) => id !== created.id);
    return this.settle([created, ...concurrent], created);
  }

  private async ownComments(): Promise<Comment[]> {
    const { pullRequest, key } = this.post;
    const comments = await commentsOn(this.client, pullRequest);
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
      (entry, index) =>
        index < earlier.length - 1 ||
        markerOf(key, [{ ...entry, policy: verdict.policy }]) !== markerOf(key, [verdict]),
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
        .catch(unlessNotFound);
    }
    return { url: keeper.html_url, supersededBy: superseded ? latestIn(newest) : undefined };
  }
}
