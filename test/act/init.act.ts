import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { bundledCli, test } from '../support/bundle.js';
import { pullRequest, REPOSITORY, TOKEN } from '../support/fake-github.js';
import { folderWith, zipOf } from '../support/files.js';
import { pathWith } from '../support/stand-ins.js';
import { projectOf } from '../tools/projects.js';
import { actIn } from './act.js';

async function serving(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Only the actions that act would have to download are swapped. It has a checkout of its own. */
function offline(step, storage) {
  if (step.uses?.startsWith('actions/setup-node')) return { run: 'node --version' };
  if (!step.uses?.startsWith('actions/upload-artifact')) return step;
  return {
    if: step.if,
    run: `test -f ${step.with.path} && curl -fsS --data-binary @${step.with.path} ${storage}/$GITHUB_RUN_ID/${step.with.name}`,
  };
}

test("init's two jobs block a broken case with the real Jest, and evals that write nothing", async ({ github }) => {
  const uploads = [];
  const storage = await serving(async (request, response) => {
    const [, run, name] = request.url.split('/');
    uploads.push(name);
    github.addArtifact(Number(run), name, zipOf({ 'results.json': await buffer(request) }));
    response.end();
  });
  const manifest = { scripts: { evals: 'jest' }, devDependencies: { jest: '*' } };
  const { cwd, git, headCommit } = projectOf('Jest', { 'package.json': manifest, 'results.json': [{ passed: true }] });
  await bundledCli(['init', '--uses', './'], {}, { cwd });
  const file = join(cwd, '.github/workflows/evals.yml');
  const workflow = parse(readFileSync(file, 'utf8'));
  for (const job of Object.values(workflow.jobs)) job.steps = job.steps.map((step) => offline(step, storage));
  writeFileSync(file, stringify(workflow));
  git('switch', '--create', 'test-merge', 'main');
  git('merge', '--no-ff', '--no-edit', 'feature');
  writeFileSync(
    join(cwd, 'event.json'),
    JSON.stringify({ repository: REPOSITORY, pull_request: pullRequest({ sha: headCommit }) }),
  );

  const npm = '[ "$1" = run ] && [ -z "$CRASH" ] || exit 0; shift 3; exec jest "$@"';
  const act = actIn(cwd, github, pathWith({ npm }));
  const { status, stdout } = await act('pull_request', '--env', 'GITHUB_RUN_ID=1');
  expect([status, uploads], stdout).toEqual([1, ['eval-results', 'eval-report']]);
  expect(github.comments[0].body).toMatch(/## ❌ Blocked: .*refund over \$500.* broke.*\/liftgate accept/s);

  // The repository holds a passing results.json.
  expect((await act('pull_request', '--env', 'GITHUB_RUN_ID=2', '--env', 'CRASH=1')).status).toBe(1);
  expect(github.comments[0].body).toContain('No artifact of this run');
});

test.for([
  ['a maintainer', 'write', '/liftgate accept 1a2b3c4 chosen', 'failure', true],
  ['a reader', 'read', '/liftgate accept 1a2b3c4 chosen', 'failure', false],
  ['a maintainer, about something else', 'write', 'Looks good', 'failure', false],
  ['a maintainer, after a green run', 'admin', '/liftgate accept 1a2b3c4 chosen', 'success', false],
])('whether a comment by %s runs the failed job again', async ([, permission, body, conclusion, isRerun]) => {
  const posted = [];
  const replies = {
    'collaborators/dana/permission': { permission },
    'pulls/7': { head: { sha: '1a2b3c4' } },
    'actions/workflows/evals.yml/runs?event=pull_request&head_sha=1a2b3c4': {
      workflow_runs: [
        { id: 31, conclusion },
        { id: 30, conclusion: 'failure' },
      ],
    },
    'actions/runs/31/rerun-failed-jobs': {},
  };
  const url = await serving(({ method, url: path, headers }, response) => {
    const route = path.replace(`/repos/${REPOSITORY.full_name}/`, '');
    if (method === 'POST') posted.push(route);
    response
      .writeHead(route in replies && headers.authorization === `Bearer ${TOKEN}` ? 200 : 404)
      .end(JSON.stringify(replies[route]));
  });
  const event = {
    action: 'created',
    repository: REPOSITORY,
    issue: { number: 7, pull_request: { url } },
    comment: { body, user: { login: 'dana' } },
  };
  const cwd = folderWith({ 'promptfooconfig.yaml': '', 'event.json': event });
  await bundledCli(['init', '--uses', './'], {}, { cwd });
  const { status, stdout } = await actIn(cwd, { url })('issue_comment');
  expect([status, posted], stdout).toEqual([0, isRerun ? ['actions/runs/31/rerun-failed-jobs'] : []]);
});
