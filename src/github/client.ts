import { setTimeout as sleep } from 'node:timers/promises';
import { getOctokit } from '@actions/github';
import pRetry from 'p-retry';
import * as v from 'valibot';
import { GitHubError } from './errors.js';

export const REQUEST_TIMEOUT_MS = 10_000;
/** All the time that one step may lose to failed requests and waiting. It fits one wait of a minute. */
const PATIENCE_MS = 62_000;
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

  /** Runs `work` until it succeeds, fails for good, or the step's patience is spent. */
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
        if (!isTransient || this.lostMs + (waitMs || REQUEST_TIMEOUT_MS) > PATIENCE_MS) return false;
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
