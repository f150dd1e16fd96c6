import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { RUN_ID, test } from './support/bundle.js';
import { BASE, FORK, HEAD, pullRequest, REPOSITORY } from './support/fake-github.js';
import { fixtureJson, ROOT, zipOf } from './support/files.js';
import { control, recordOf, variant } from './support/results.js';

const workflow = (name) => parse(readFileSync(join(ROOT, `examples/workflows/${name}.yml`), 'utf8'));
const stepUsing = (job, action) => job.steps.find(({ uses }) => uses?.startsWith(action));
const uploadName = (job) => stepUsing(job, 'actions/upload-artifact').with.name;

/** The job's liftgate step, with the fake held to the permissions that the job asks for. */
function gateStep(github, job) {
  github.permissions = Object.entries(job.permissions).flatMap(([scope, level]) => [
    `${scope}: read`,
    `${scope}: ${level}`,
  ]);
  return { inputs: stepUsing(job, 'OWNER/liftgate@').with };
}

const helpful = () => recordOf(control('FF'), variant('PP'));
const uploaded = (run) => zipOf({ [`${run.runId}.json`]: run });

describe.concurrent('the example workflows', () => {
  test('one-job', async ({ github, action }) => {
    const run = helpful();
    const step = {
      ...gateStep(github, workflow('one-job').jobs.evals),
      files: { [`.reeval/runs/${run.runId}.json`]: run },
    };
    expect([(await action(step)).status, github.comments.length]).toEqual([0, 1]);
  });

  test('required-check is red when the evals crashed, and gates a merge queue', async ({ github, action }) => {
    const { evals, gate } = workflow('required-check').jobs;
    expect(gate.if).toBe('always()');
    const step = { ...gateStep(github, gate), event: 'merge_group', payload: { merge_group: { head_sha: HEAD } } };
    expect((await action(step)).status).toBe(1);
    github.addArtifact(RUN_ID, uploadName(evals), uploaded(helpful()));
    expect(await action(step)).toMatchObject({ status: 0, warnings: '' });
  });

  test('matrix is red until every shard is there, and then pools them', async ({ github, action }) => {
    const { evals, gate } = workflow('matrix').jobs;
    const results = [];
    for (const shard of evals.strategy.matrix.shard) {
      github.addArtifact(RUN_ID, uploadName(evals).replace(/\$\{\{.*\}\}/, shard), uploaded(helpful()));
      results.push((await action(gateStep(github, gate))).outputs);
    }
    expect(results).toMatchObject([{ outcome: 'error' }, { outcome: 'pass', helped: '1' }]);
    expect(github.comments).toMatchObject([{ body: expect.stringContaining('4 of 4') }]);
  });

  test('promptfoo-against-main passes with no base and with no change, and catches a drop', async ({
    github,
    action,
  }) => {
    const { evals } = workflow('promptfoo-against-main').jobs;
    const main = fixtureJson('promptfoo/two-prompts-repeat4.json');
    const broken = structuredClone(main);
    for (const row of broken.results.results) row.success &&= row.promptIdx === 0;
    const outputsFor = async (results) =>
      (await action({ ...gateStep(github, evals), files: { 'results.json': results } })).outputs;
    expect((await outputsFor(main)).outcome).toBe('pass');
    github.addRun(10, { head_sha: BASE });
    github.addArtifact(10, uploadName(evals), zipOf({ 'results.json': main }));
    expect(await outputsFor(main)).toMatchObject({ outcome: 'pass', worse: '0' });
    expect(await outputsFor(broken)).toMatchObject({ outcome: 'fail', worse: '1', 'failed-cells': '1' });
  });

  test("fork-gate holds a fork to its own rules, and gates an approved branch's commit", async ({ github, action }) => {
    const [source, target] = [workflow('fork-evals'), workflow('fork-gate')];
    expect(target.on.workflow_run.workflows).toEqual([source.name]);
    github.pulls = [pullRequest({ repo: FORK })];
    const runs = [
      [
        { id: 400, head_branch: 'feature', head_repository: FORK },
        recordOf(control('F'), variant('F', { gate: 'none' })),
      ],
      [{ id: 401, event: 'push', head_branch: 'approved/7', head_repository: REPOSITORY }, helpful()],
    ];
    for (const [run, results] of runs) {
      github.addArtifact(run.id, uploadName(source.jobs.evals), uploaded(results));
      await action({
        ...gateStep(github, target.jobs.gate),
        event: 'workflow_run',
        payload: { workflow_run: { ...run, head_sha: HEAD } },
      });
    }
    expect(github.comments).toMatchObject([{ body: expect.stringContaining('## ✅') }]);
    expect(github.checks).toMatchObject(
      ['failure', 'success'].map((conclusion) => ({ name: 'liftgate (default)', head_sha: HEAD, conclusion })),
    );
    expect(github.statuses).toMatchObject(
      ['failure', 'success'].map((state) => ({ context: 'liftgate (default) / status', sha: HEAD, state })),
    );
  });
});

describe.concurrent("the manual's steps", () => {
  const stepsIn = (page) =>
    [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => parse(text));
  const [[, liftStep]] = stepsIn('README.md');
  const [againstMain] = stepsIn('docs/github.md')[0].steps;
  const example = (name) => readFileSync(join(ROOT, 'examples/results', name), 'utf8');

  test('against main, it passes an unchanged run and blocks a broken category', async ({ github, action }) => {
    const { results, 'base-artifact': artifact } = againstMain.with;
    github.addRun(10, { head_sha: BASE });
    github.addArtifact(10, artifact, zipOf({ [results]: example('main.jsonl') }));
    const stepOn = (name) => action({ inputs: againstMain.with, files: { [results]: example(name) } });
    expect(await stepOn('main.jsonl')).toMatchObject({ status: 0, outputs: { regressions: '0' } });
    expect(await stepOn('pr.jsonl')).toMatchObject({ status: 1, outputs: { regressions: '1' } });
  });

  test("the README's step judges a reeval record by its lifts", async ({ action }) => {
    const step = await action({
      inputs: { ...liftStep.with, recheck: '' },
      files: { '.reeval/runs/run.json': example('record.json') },
    });
    // 5 of 5 against 3 of 5 cannot tell yet, and 9 of 10 against 2 of 10 helped.
    expect(step).toMatchObject({ status: 1, outputs: { outcome: 'fail', 'failed-cells': '1', helped: '1' } });
  });
});
