import { execFileSync } from 'node:child_process';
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
import { repositoryWith } from '../support/repository.js';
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

/** Runs `init` in a repository on its feature branch, and readies that for act. Resolves to the names of the uploads. */
async function withWorkflow({ cwd, git, headCommit }, github, results = []) {
  const uploads = [];
  const storage = await serving(async (request, response) => {
    const [, run, name] = request.url.split('/');
    uploads.push(name);
    github.addArtifact(Number(run), name, zipOf({ [results[0] ?? 'results.json']: await buffer(request) }));
    response.end();
  });
  await bundledCli(['init', ...results, '--uses', './'], {}, { cwd });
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
  return uploads;
}

/** How the job of that name ended, from act's log. */
const endOf = (job, log) => new RegExp(`^\\[Evals/${job} *\\] .*Job (succeeded|failed)`, 'm').exec(log)?.[1];

/** A mock agent that gets every other attempt right, and all but one in ten if its skill says how to greet. */
const EVAL_SCRIPT = `const { readFileSync, writeFileSync } = require('node:fs');
const { LIFTGATE_OUTPUT = 'results.json', LIFTGATE_REPEAT = 4 } = process.env;
const skills = { control: '', 'with-skill': readFileSync('SKILL.md', 'utf8') };
const rows = Object.entries(skills).flatMap(([arm, skill]) =>
  Array.from({ length: Number(LIFTGATE_REPEAT) }, (_, at) => (
    { eval: 'greets', arm, passed: at % (skill.includes('Ahoy') ? 10 : 2) !== 1, cost: 0.02, output: crypto.randomUUID() }
  )));
writeFileSync(LIFTGATE_OUTPUT, JSON.stringify(rows));`;

test.for([
  ['helps', 'Greet with Ahoy, always.', 0, 'succeeded', /^## ✅ .*with-skill.* helped/m],
  ['does not', 'Be nice.', 1, 'failed', /^## ❌ .*minLift/m],
])("from a skill and its eval script, init's workflow judges a skill that %s", async (row, { github }) => {
  const [, skill, status, ending, heading] = row;
  const project = repositoryWith({ 'SKILL.md': 'Greet with Ahoy.', 'evals.cjs': EVAL_SCRIPT }, { 'SKILL.md': skill });
  execFileSync(process.execPath, ['evals.cjs'], { cwd: project.cwd });
  await withWorkflow(project, github, ['results.json']);

  const run = await actIn(project.cwd, github)('pull_request', '--env', 'GITHUB_RUN_ID=1');
  expect([run.status, endOf('gate', run.stdout)], run.stdout).toEqual([status, ending]);
  // Four attempts a side cannot tell, so it is the recheck that decides.
  expect(run.stdout).toContain('Recheck, round 1');
  expect(github.comments[0].body).toMatch(heading);
});

test("init's workflow blocks a broken case with the real Jest, and evals that write nothing", async ({ github }) => {
  const manifest = { scripts: { evals: 'jest' }, devDependencies: { jest: '*' } };
  const project = projectOf('Jest', { 'package.json': manifest, 'results.json': [{ passed: true }] });
  const uploads = await withWorkflow(project, github);

  const npm = '[ "$1" = run ] && [ -z "$CRASH" ] || exit 0; shift 3; exec jest "$@"';
  const act = actIn(project.cwd, github, pathWith({ npm }));
  const { status, stdout } = await act('pull_request', '--env', 'GITHUB_RUN_ID=1');
  expect([status, endOf('gate', stdout), uploads], stdout).toEqual([1, 'failed', ['eval-results', 'eval-report']]);
  expect(github.comments[0].body).toMatch(/## ❌ Blocked: .*refund over \$500.* broke.*\/liftgate accept/s);

  // The repository holds a passing results.json.
  expect((await act('pull_request', '--env', 'GITHUB_RUN_ID=2', '--env', 'CRASH=1')).status).toBe(1);
  expect(github.comments[0].body).toContain('No artifact of this run');

  const { stdout: onPush } = await act('push', '--verbose', '--env', 'GITHUB_RUN_ID=3');
  expect([/Evals\/no gate/.test(onPush), /Evals\/gate/.test(onPush)], onPush).toEqual([true, false]);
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
