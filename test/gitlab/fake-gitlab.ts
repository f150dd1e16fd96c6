import { once } from 'node:events';
import { createServer } from 'node:http';

export const JOB_TOKEN = 'job-token';
export const PROJECT_ID = '42';

const DOWNLOAD = new RegExp(`^/api/v4/projects/${PROJECT_ID}/jobs/artifacts/([^/]+)/raw/results\\.json$`);

/** GitLab's download of one file from a branch's artifacts, which redirects to storage. */
export class FakeGitLab {
  /** The results.json of each branch's `evals` job. */
  artifacts = new Map();
  /** Answers in place of the API, or of the storage. */
  faults = {};
  branchesAsked = [];
  violations = [];

  async start() {
    this.server = createServer((request, response) => this.#answer(request, response)).listen(0, '127.0.0.1');
    await once(this.server, 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}/api/v4`;
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  #answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, this.url);
    if (pathname === '/storage') {
      if (JSON.stringify([request.url, request.headers]).includes(JOB_TOKEN))
        this.violations.push('the token was sent to storage');
      return this.faults.storage?.(response) ?? response.end(this.artifacts.get(searchParams.get('branch')));
    }
    const [, ref = ''] = DOWNLOAD.exec(pathname) ?? [];
    if (!ref || searchParams.get('job') !== 'evals') this.violations.push(`no such download: ${request.url}`);
    const branch = decodeURIComponent(ref);
    this.branchesAsked.push(branch);
    if (this.faults.api) return this.faults.api(response);
    if (searchParams.get('job_token') !== JOB_TOKEN) return response.writeHead(401).end();
    if (!this.artifacts.has(branch)) return response.writeHead(404).end('{"message":"404 Not found"}');
    return response.writeHead(302, { location: `/storage?branch=${ref}` }).end();
  }
}
