import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { bytesOf } from './files.js';
import { completed, operationFor, requestViolation, violationOf } from './openapi.js';

export const REPOSITORY = { id: 1, full_name: 'acme/agent', default_branch: 'main', owner: { login: 'acme' } };
export const FORK = { id: 2, full_name: 'visitor/agent', owner: { login: 'visitor' } };
export const [HEAD, BASE, MERGE] = ['a', 'b', 'c'].map((digit) => digit.repeat(40));
export const TOKEN = 'test-token';
export const WORKFLOW = '.github/workflows/evals.yml';

export function pullRequest({ number = 7, sha = HEAD, repo = REPOSITORY, state = 'open' } = {}) {
  return {
    number,
    state,
    merge_commit_sha: MERGE,
    head: { sha, ref: 'feature', repo },
    base: { sha: BASE, ref: 'main', repo: REPOSITORY },
  };
}

const ALL_PERMISSIONS = [
  'pull-requests: read',
  'pull-requests: write',
  'checks: read',
  'checks: write',
  'statuses: write',
  'actions: read',
  'contents: read',
];

function permissionFor({ id, method }) {
  if (['repos/list-commits', 'repos/get-content'].includes(id)) return 'contents: read';
  if (id === 'repos/create-commit-status') return 'statuses: write';
  const scope = { actions: 'actions', checks: 'checks', git: 'contents' }[id.split('/')[0]] ?? 'pull-requests';
  return `${scope}: ${method === 'GET' ? 'read' : 'write'}`;
}

class Refusal {
  constructor(status, message, headers = {}) {
    Object.assign(this, { status, message, headers });
  }
}

function found(thing) {
  if (!thing) throw new Refusal(404, 'Not Found');
  return thing;
}

function withinBytes(most, value = '') {
  if (Buffer.byteLength(value) > most) throw new Refusal(422, 'Validation Failed: too long');
  return value;
}

async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/**
 * As much of GitHub as the action uses, with its permissions, limits and paging, and a separate artifact storage.
 * Whatever breaks GitHub's OpenAPI description, in a request or a reply, lands in `violations`.
 */
export class FakeGitHub {
  login = 'github-actions[bot]';
  permissions = ALL_PERMISSIONS;
  /** `/api/v3` on Enterprise Server. */
  prefix = '';
  pulls = [pullRequest()];
  comments = [];
  /** Each commit's parents. */
  parents = { [MERGE]: [BASE, HEAD], [BASE]: [] };
  /** Each commit's files, by path. */
  files = {};
  /** Each collaborator's permission. */
  collaborators = {};
  checks = [];
  statuses = [];
  runs = [];
  artifacts = [];
  requests = [];
  violations = [];
  #faults = [];
  #nextId = 100;

  async start() {
    this.api = await listen((request, response) => this.#answer(request, response));
    this.storage = await listen((request, response) => {
      if (request.headers.authorization) this.violations.push('the token was sent to storage');
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(this.artifacts.find(({ id }) => request.url === `/${id}`).bytes);
    });
    return this;
  }

  stop() {
    for (const { server } of [this.api, this.storage]) server.close().closeAllConnections();
  }

  get url() {
    return this.api.url + this.prefix;
  }

  /** The next `times` requests of an operation meet a fault: `hang`, a `status`, or a status `after` the work is done. */
  inject(operation, fault, times = 1) {
    for (let time = 0; time < times; time++) this.#faults.push({ operation, ...fault });
  }

  addComment(body, login = this.login, issue = 7) {
    const id = this.#nextId++;
    this.comments.push({
      id,
      issue,
      body,
      user: { login },
      html_url: `${this.api.url}/pull/${issue}#issuecomment-${id}`,
    });
    return this.comments.at(-1);
  }

  addRun(id, fields = {}) {
    const run = {
      id,
      path: WORKFLOW,
      event: 'push',
      status: 'completed',
      conclusion: 'success',
      head_sha: BASE,
      head_branch: 'main',
      head_repository: REPOSITORY,
      ...fields,
    };
    this.runs.push(run);
    return run;
  }

  addArtifact(runId, name, content, fields = {}) {
    const { head_sha, head_branch, head_repository } =
      this.runs.find(({ id }) => id === runId) ??
      this.addRun(runId, { event: 'pull_request', head_sha: HEAD, head_branch: 'feature' });
    const bytes = bytesOf(content);
    const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    const workflow_run = {
      id: runId,
      head_sha,
      head_branch,
      repository_id: REPOSITORY.id,
      head_repository_id: head_repository.id,
    };
    this.artifacts.unshift({
      id: this.#nextId++,
      name,
      bytes,
      size_in_bytes: bytes.length,
      expired: false,
      digest,
      workflow_run,
      ...fields,
    });
  }

  #handlers({ parameters }, query, body, headers) {
    const paged = (items) => {
      const [size, page] = [Math.min(100, query.per_page ?? 30), Number(query.page ?? 1)];
      if (items.length > page * size) headers.link = `<${this.url}/?page=${page + 1}>; rel="next"`;
      return items.slice((page - 1) * size, page * size);
    };
    const artifactList = (items) => {
      const named = items.filter(({ name }) => !query.name || name === query.name);
      return { total_count: named.length, artifacts: paged(named) };
    };
    const pull = (number) => found(this.pulls.find((candidate) => candidate.number === Number(number)));
    const comment = () => found(this.comments.find(({ id }) => id === Number(parameters.comment_id)));
    const commit = (sha) => ({ sha, parents: found(this.parents[sha]).map((parent) => ({ sha: parent })) });
    const lineage = (sha) => (sha ? [commit(sha), ...lineage(this.parents[sha][0])] : []);
    return {
      'git/get-commit': () => commit(parameters.commit_sha),
      'repos/get-content': () => {
        const bytes = bytesOf(found(this.files[query.ref]?.[decodeURIComponent(parameters.path)]));
        const isLarge = bytes.length > 1024 ** 2;
        return {
          type: 'file',
          encoding: isLarge ? 'none' : 'base64',
          content: isLarge ? '' : bytes.toString('base64').replace(/.{60}/g, '$&\n'),
        };
      },
      'repos/list-commits': () => paged(lineage(query.sha)),
      'repos/get-collaborator-permission-level': () => ({ permission: found(this.collaborators[parameters.username]) }),
      'issues/list-comments': () =>
        paged(this.comments.filter(({ issue }) => issue === pull(parameters.issue_number).number)),
      'issues/create-comment': () =>
        this.addComment(withinBytes(65_536, body.body), this.login, pull(parameters.issue_number).number),
      'issues/update-comment': () => Object.assign(comment(), { body: withinBytes(65_536, body.body) }),
      'issues/delete-comment': () => void this.comments.splice(this.comments.indexOf(comment()), 1),
      'pulls/get': () => pull(parameters.pull_number),
      'pulls/list': () =>
        paged(
          this.pulls.filter(
            ({ state, head }) =>
              state === query.state && [undefined, `${head.repo.owner.login}:${head.ref}`].includes(query.head),
          ),
        ),
      'repos/list-pull-requests-associated-with-commit': () =>
        paged(this.pulls.filter(({ head }) => head.repo === REPOSITORY)),
      'checks/create': () => {
        if (!this.login.endsWith('[bot]')) throw new Refusal(403, 'You must authenticate via a GitHub App.');
        withinBytes(65_535, body.output.summary);
        for (const { title } of body.output.annotations)
          if (title.length > 255) throw new Refusal(422, 'title is too long');
        this.checks.push(body);
        return { name: body.name };
      },
      'repos/create-commit-status': () => {
        if (body.description.length > 140) throw new Refusal(422, 'description is too long');
        if (/[\u{10000}-\u{10ffff}]/u.test(body.description))
          throw new Refusal(422, "description doesn't accept 4-byte Unicode");
        this.statuses.push({ sha: parameters.sha, ...body });
        return body;
      },
      'checks/list-for-ref': () => ({
        check_runs: this.checks.map(({ name, external_id }) => ({ name, external_id })),
      }),
      'actions/get-workflow-run': () => found(this.runs.find(({ id }) => id === Number(parameters.run_id))),
      'actions/list-workflow-run-artifacts': () =>
        artifactList(this.artifacts.filter(({ workflow_run }) => workflow_run.id === Number(parameters.run_id))),
      'actions/list-artifacts-for-repo': () => artifactList(this.artifacts),
      'actions/download-artifact': () => {
        const { id, expired } = found(
          this.artifacts.find((artifact) => artifact.id === Number(parameters.artifact_id)),
        );
        if (expired) throw new Refusal(410, 'Artifact has expired');
        headers.location = `${this.storage.url}/${id}`;
      },
    };
  }

  #perform(operation, query, body, headers) {
    if (operation.id === 'graphql') return { data: { viewer: { login: this.login } } };
    const { owner, repo } = operation.parameters;
    found(`${owner}/${repo}` === REPOSITORY.full_name);
    if (!this.permissions.includes(permissionFor(operation)))
      throw new Refusal(403, 'Resource not accessible by integration');
    const broken = requestViolation(operation, query, body);
    if (broken) this.violations.push(`${operation.id} request: ${broken}`);
    const result = this.#handlers(operation, query, body, headers)[operation.id]();
    const reply = operation.reply && completed(operation.reply, result);
    const invalid = violationOf(operation.reply, reply);
    if (invalid) this.violations.push(`${operation.id} reply: ${invalid}`);
    return reply;
  }

  #route(method, pathname) {
    if (pathname === (this.prefix ? '/api/graphql' : '/graphql')) return { id: 'graphql', status: 200 };
    return pathname.startsWith(this.prefix) ? operationFor(method, pathname.slice(this.prefix.length)) : undefined;
  }

  async #answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, this.api.url);
    const body = JSON.parse((await text(request)) || 'null');
    const operation = this.#route(request.method, pathname);
    if (!operation) this.violations.push(`no such operation: ${request.method} ${pathname}`);
    this.requests.push({ operation: operation?.id, at: Date.now() });
    const faultAt = this.#faults.findIndex((fault) => fault.operation === operation?.id);
    const [fault] = faultAt < 0 ? [] : this.#faults.splice(faultAt, 1);
    if (fault?.hang) return;
    const send = (status, headers, reply) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(reply));
    try {
      if (!request.headers.authorization?.endsWith(` ${TOKEN}`)) throw new Refusal(401, 'Bad credentials');
      fault?.before?.();
      if (fault?.status) throw new Refusal(fault.status, fault.message ?? 'Injected fault', fault.headers);
      const headers = {};
      const reply = this.#perform(found(operation), Object.fromEntries(searchParams), body, headers);
      if (fault?.after) throw new Refusal(fault.after, 'Server Error');
      send(operation.status, headers, reply);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) this.violations.push(String(refusal.stack));
      send(refusal.status ?? 500, refusal.headers, { message: refusal.message });
    }
  }
}
