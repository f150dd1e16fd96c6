import * as v from 'valibot';
import { reasonOf } from '../model/input-error.js';
import { type Message, say, trusted } from '../model/message.js';

const SECOND = 1000;

const HttpFailure = v.object({
  status: v.number(),
  response: v.object({ headers: v.record(v.string(), v.unknown()) }),
});

/** A request that GitHub refused, or never answered. */
export class GitHubError extends Error {
  constructor(
    message: string,
    /** Absent when no answer came. */
    readonly status?: number,
    private readonly headers: Record<string, unknown> = {},
  ) {
    super(message);
  }

  static from(error: unknown): GitHubError {
    if (error instanceof GitHubError) return error;
    const answered = v.safeParse(HttpFailure, error);
    if (!answered.success) return new GitHubError(reasonOf(error));
    return new GitHubError(reasonOf(error), answered.output.status, answered.output.response.headers);
  }

  /** A rate limit answers 403 just as a missing permission does. */
  get isRateLimit(): boolean {
    const spent =
      this.headers['x-ratelimit-remaining'] === '0' ||
      'retry-after' in this.headers ||
      /rate limit/i.test(this.message);
    return this.status === 429 || (this.status === 403 && spent);
  }

  get isTransient(): boolean {
    return this.status === undefined || this.status >= 500 || this.isRateLimit;
  }

  /** How long GitHub asks us to wait before trying again. */
  get waitMs(): number {
    const retryAfter = Number(this.headers['retry-after']);
    if (retryAfter >= 0) return retryAfter * SECOND;
    if (!this.isRateLimit) return 0;
    const reset = Number(this.headers['x-ratelimit-reset']);
    return this.headers['x-ratelimit-remaining'] === '0' && reset > 0
      ? Math.max(0, reset * SECOND - Date.now())
      : 60 * SECOND;
  }
}

/** Why a request failed and what to do about it. `permission` is the one that the request takes. */
export function describeFailure(thrown: unknown, permission: string, readOnlyFork = false): Message {
  const error = GitHubError.from(thrown);
  const { status, message } = error;
  if (error.isRateLimit) return say`GitHub's rate limit was reached (${message}). Run the job again later.`;
  if (status === undefined || status >= 500)
    return say`GitHub did not answer properly (${message}). Run the job again.`;
  if (status === 401) return say`GitHub did not accept the token (${message}). Check \`github-token\`.`;
  if (/\blocked\b/i.test(message)) return say`The conversation is locked. Unlock it to get the comment.`;
  if (status !== 403 && status !== 404) return say`GitHub answered ${status}: ${message}.`;
  if (readOnlyFork) {
    return say`A pull request from a fork gets a read-only token, whatever \`permissions\` says. Gate it from a \`workflow_run\` workflow instead, as in liftgate's \`examples/workflows/fork-gate.yml\`.`;
  }
  const dependabot =
    process.env.GITHUB_ACTOR === 'dependabot[bot]' ? say` Dependabot's token is read-only until you do.` : say``;
  return say`GitHub answered ${status} (${message}). Give the job \`${trusted(permission)}\` under \`permissions\`.${dependabot}`;
}
