import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { bundledCli, test } from '../support/bundle.js';
import { EVAL_PROJECTS } from '../support/eval-projects.js';
import { BASE, MERGE, pullRequest, REPOSITORY } from '../support/fake-github.js';
import { fixture, folderWith, zipOf } from '../support/files.js';
import { PROMPTFOO, pathWith } from '../support/stand-ins.js';
import { actIn } from './act.js';

const sample = (name) => fixture(`support-agent/promptfoo-${name}.json`);

/** Only the actions that act would have to download are swapped. It has a checkout of its own. */
function offline(step, uploads) {
  if (step.uses?.startsWith('actions/setup-node')) return { run: 'node --version' };
  if (!step.uses?.startsWith('actions/upload-artifact')) return step;
  return { if: step.if, run: `cp ${step.with.path} ${join(uploads, step.with.name)}` };
}

test("init's workflow passes the first pull request, keeps a base, and blocks a drop and a crash", async ({
  github,
}) => {
  const cwd = folderWith({ ...EVAL_PROJECTS.promptfoo, 'results.json': readFileSync(sample('main')) });
  await bundledCli(['init', '--uses', './'], {}, { cwd });
  const [file, uploads] = [join(cwd, '.github/workflows/evals.yml'), folderWith()];
  const workflow = parse(readFileSync(file, 'utf8'));
  workflow.jobs.evals.steps = workflow.jobs.evals.steps.map((step) => offline(step, uploads));
  writeFileSync(file, stringify(workflow));

  const act = actIn(cwd, github, pathWith({ npx: PROMPTFOO }));
  const run = async (event, results) => {
    const payload = event === 'pull_request' ? { pull_request: pullRequest() } : { ref: 'refs/heads/main' };
    writeFileSync(join(cwd, 'event.json'), JSON.stringify({ repository: REPOSITORY, ...payload }));
    return (await act(event, '--env', `SAMPLE=${sample(results)}`, '--env', `SHA_REF=${MERGE}`)).status;
  };
  const commented = (text) => expect(github.comments).toMatchObject([{ body: expect.stringContaining(text) }]);
  const base = join(uploads, 'eval-results');

  expect([await run('pull_request', 'main'), existsSync(base)]).toEqual([0, false]);
  commented('No recent run');

  expect([await run('schedule', 'none'), existsSync(base)]).toEqual([1, false]);
  expect(await run('push', 'main')).toBe(0);
  github.addRun(10, { head_sha: BASE });
  github.addArtifact(10, 'eval-results', zipOf({ 'results.json': readFileSync(base) }));

  expect(await run('pull_request', 'nochange')).toBe(0);
  commented('## ✅');
  expect(await run('pull_request', 'category')).toBe(1);
  commented('/liftgate accept');
  // The evals write nothing, and the repository holds a passing results.json.
  expect(await run('pull_request', 'none')).toBe(1);
  commented('matches no results file');
});
