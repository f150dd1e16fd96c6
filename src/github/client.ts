import { setTimeout as sleep } from 'node:timers/promises';
import { getOctokit } from '@actions/github';
import pRetry from 'p-retry';
import * as v from 'valibot';
import { type Message, reasonOf, say, trusted } from '../model/message.js';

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

/** For `catch`, where something that is not there is no failure. */
export function unlessNotFound(error: unknown): undefined {
  if (GitHubError.from(error).status !== 404) throw error;
}

export const REQUEST_TIMEOUT_MS = 10_000;
/** The total time that a step may spend on failed requests and waits. It allows one rate-limit wait of a minute. */
const RETRY_BUDGET_MS = 62_000;
const PAGE_SIZE = 100;

type Parameters = Record<string, unknown>;

/** The repository's REST API, with timeouts, retries, and replies checked before they are trusted. */
export class Client {
  private lostMs = 0;
  private readonly repository: { owner?: string; repo?: string };
  private readonly octokit?: ReturnType<typeof getOctokit>;

  constructor(token: string | undefined, repository: string) {
    const [owner, repo] = repository.split('/');
    this.repository = { owner, repo };
    // Octokit's own logger would write GitHub's text to the log unsanitised.
    const silent = () => undefined;
    this.octokit = token
      ? getOctokit(token, { log: { debug: silent, info: silent, warn: silent, error: silent } })
      : undefined;
  }

  /** Runs `work` until it succeeds, fails for good, or the retry budget is spent. */
  async retrying<Result>(work: (isRetry: boolean) => Promise<Result>): Promise<Result> {
    let countedUpTo = Date.now();
    const countLostTime = () => {
      this.lostMs += Date.now() - countedUpTo;
      countedUpTo = Date.now();
    };
    const attempt = async (number: number) => {
      countLostTime();
      try {
        return await work(number > 1);
      } catch (error) {
        countLostTime();
        throw GitHubError.from(error);
      }
    };
    return pRetry(attempt, {
      retries: 3,
      minTimeout: 500,
      shouldRetry: async ({ error }) => {
        const { isTransient, waitMs } = GitHubError.from(error);
        if (!isTransient || this.lostMs + (waitMs || REQUEST_TIMEOUT_MS) > RETRY_BUDGET_MS) return false;
        await sleep(waitMs);
        return true;
      },
    });
  }

  /** One request, never repeated. `route` is below the repository, as in `GET /pulls/{pull_number}`. */
  async once<Reply>(
    route: string,
    parameters: Parameters,
    schema: v.GenericSchema<unknown, Reply>,
    options: Parameters = {},
  ) {
    const response = await this.authorised().request(route.replace(' /', ' /repos/{owner}/{repo}/'), {
      ...this.repository,
      ...parameters,
      request: { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...options },
    });
    const reply = v.safeParse(schema, response.data);
    if (!reply.success) throw new GitHubError(`unexpected reply to ${route}`);
    return { data: reply.output, headers: response.headers };
  }

  /** A request that is safe to repeat. */
  async request<Reply>(route: string, parameters: Parameters, schema: v.GenericSchema<unknown, Reply>): Promise<Reply> {
    return (await this.retrying(() => this.once(route, parameters, schema))).data;
  }

  async *pages<Reply>(route: string, parameters: Parameters, schema: v.GenericSchema<unknown, Reply>, most = 100) {
    for (let page = 1; page <= most; page++) {
      const { data, headers } = await this.retrying(() =>
        this.once(route, { ...parameters, per_page: PAGE_SIZE, page }, schema),
      );
      yield data;
      if (!headers.link?.includes('rel="next"')) return;
    }
  }

  async list<Item>(route: string, parameters: Parameters, schema: v.GenericSchema<unknown, Item[]>): Promise<Item[]> {
    const items: Item[] = [];
    for await (const page of this.pages(route, parameters, schema)) items.push(...page);
    return items;
  }

  /** Who the token acts as. GraphQL is the one API that tells every kind of token. */
  async viewer(): Promise<string> {
    const reply = await this.retrying(() =>
      this.authorised().graphql('query { viewer { login } }', {
        request: { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) },
      }),
    );
    return v.parse(v.object({ viewer: v.object({ login: v.string() }) }), reply).viewer.login;
  }

  private authorised() {
    if (this.octokit) return this.octokit;
    throw new GitHubError('there is none', 401);
  }
}
