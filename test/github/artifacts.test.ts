import { describe, expect } from 'vitest';
import { gating, RUN_ID, test } from '../support/bundle.js';
import { FORK, HEAD, REPOSITORY } from '../support/fake-github.js';
import { zipOf } from '../support/files.js';
import { countsOf } from '../support/gate.js';
import { control, inspectLog, inspectSample, recordOf, rows, variant } from '../support/results.js';

const zipped = (attempts) => zipOf({ 'out/results.json': rows({ only: attempts }), 'out/log.txt': 'hello' });
const reading = (artifact, inputs = {}) => ({ inputs: { artifact, ...inputs } });

describe.concurrent("this run's artifacts", () => {
  test('are found on any page, and the newest of a name counts', async ({ github, action }) => {
    github.addArtifact(RUN_ID, 'results', zipped('F'));
    github.addArtifact(RUN_ID, 'results', zipped('PP'));
    github.addArtifact(RUN_ID + 1, 'results', zipped('F'));
    for (let index = 0; index < 120; index++) github.addArtifact(RUN_ID, `log-${index}`, 'x');
    expect(countsOf((await action(reading('results'))).report)).toEqual({ 'default/only': '2/0/0/0' });
  });

  test('are zipped or raw by their content, and may be labelled', async ({ github, action }) => {
    github.addArtifact(RUN_ID, 'zip.json', zipped('P'));
    github.addArtifact(RUN_ID, 'raw.zip', rows({ only: 'PP' }), { digest: null });
    github.addArtifact(
      RUN_ID,
      'log.eval',
      zipOf({ 'header.json': inspectLog(), 'summaries.json': [inspectSample(1, 'C')] }),
    );
    const { report } = await action(reading('a=zip.json\nb=raw.*\nlog.eval'));
    expect(countsOf(report)).toEqual({ 'a/only': '1/0/0/0', 'b/only': '2/0/0/0', 'mock/model/default': '1/0/0/0' });
  });

  test.for(['good/r.json', './good/', '**/r.json', 'good\\r.json'])(
    'results: %s picks a path inside',
    async (results, { github, action }) => {
      github.addArtifact(
        RUN_ID,
        'results',
        zipOf({ 'good/r.json': rows({ only: 'P' }), 'other.json': rows({ only: 'F' }) }),
      );
      expect((await action(reading('results', { results }))).status).toBe(0);
    },
  );

  test("are the triggering run's under workflow_run", async ({ github, action }) => {
    github.addArtifact(400, 'results', zipped('F'));
    github.addArtifact(RUN_ID, 'results', zipped('P'));
    const payload = { workflow_run: { id: 400, head_sha: HEAD, head_branch: 'feature', head_repository: REPOSITORY } };
    expect((await action({ ...reading('results'), event: 'workflow_run', payload })).outputs.outcome).toBe('fail');
  });

  test('on a re-run, say when they were uploaded', async ({ github, action }) => {
    github.addArtifact(RUN_ID, 'results', zipped('P'), { created_at: '2026-11-30T08:00:00Z' });
    const { summary } = await action({ ...reading('results'), env: { GITHUB_RUN_ATTEMPT: '2' } });
    expect(summary).toMatch(/attempt 2.*2026-11-30T08:00:00Z/);
  });

  const upload = (content, fields) => (github) => github.addArtifact(RUN_ID, 'shard-2', content, fields);

  test.for([
    ['missing', () => {}, /No artifact of this run matches `shard-2`.*hidden folders such as `\.reeval`/],
    ['without results', upload(zipOf({ 'log.txt': 'crashed' })), /No results file.*`shard-2`.*include-hidden-files/],
    ['expired', upload(zipped('P'), { expired: true }), /`shard-2` has expired/],
    [
      'forbidden',
      (github) => Object.assign(github, { permissions: ['pull-requests: read', 'pull-requests: write'] }),
      /`actions: read`/,
    ],
    ['damaged', upload(zipped('P'), { digest: `sha256:${'0'.repeat(64)}` }), /digest/],
    ['cut off', upload(zipped('P').subarray(0, 80)), /`shard-2`.*cut off/],
    ['too large', upload(zipped('P'), { size_in_bytes: 3e9 }), /500 MiB/],
    ['a zip bomb', upload(zipOf([['r.json', '[]', { size: 3e9 }]])), /500 MiB/],
    [
      'a bomb of many files',
      upload(zipOf([1, 2, 3, 4, 5].map((name) => [`${name}.json`, '[]', { size: 5e8 }]))),
      /2 GiB/,
    ],
  ])('one that is %s has its own message, and is red', async ([, arrange, message], { github, action }) => {
    github.addArtifact(RUN_ID, 'shard-1', zipped('P'));
    arrange(github);
    expect(await action(reading('shard-1\nshard-2', { 'allow-empty': true }))).toMatchObject({
      status: 1,
      outputs: { outcome: 'error' },
    });
    expect(github.comments[0].body).toMatch(message);
  });

  test('one that expires before its download is called expired, and a failed download is tried again', async ({
    github,
    action,
  }) => {
    github.addArtifact(RUN_ID, 'results', zipped('P'));
    github.inject('actions/download-artifact', { status: 410 });
    expect((await action(reading('results'))).errors[0]).toContain('expired');
    github.inject('actions/download-artifact', { status: 503 });
    expect((await action(reading('results'))).status).toBe(0);
  });
});

describe.concurrent('base-artifact', () => {
  const againstBase = (inputs) =>
    gating(rows({ only: 'PPPP' }), { 'base-artifact': 'results', 'fail-on-worse': true, ...inputs });
  const baseOf = ({ report }) => report.evals[0].cells[0].sinceBase.control;

  function onMain(github, id, attempts, run, artifact) {
    github.addRun(id, { head_sha: String(id).padEnd(40, 'f'), ...run });
    github.addArtifact(id, 'results', zipped(attempts), artifact);
  }

  test('takes the run on the base commit over a newer one, and shows the commit and its age', async ({
    github,
    action,
  }) => {
    onMain(github, 10, 'PF', {
      head_sha: 'b'.repeat(40),
      created_at: new Date(Date.now() - 3.5 * 86_400_000).toISOString(),
    });
    onMain(github, 11, 'PPP');
    expect(baseOf(await action(againstBase()))).toEqual({ pass: 1, counted: 2 });
    expect(github.comments[0].body).toContain('(commit `bbbbbbb`, 3 days old)');
  });

  test('walks back past forks, untrusted events, other branches, expired artifacts and runs without one', async ({
    github,
    action,
  }) => {
    onMain(github, 11, 'PF');
    onMain(github, 10, 'F');
    onMain(github, 12, 'F', {}, { expired: true });
    onMain(github, 13, 'F', { head_repository: FORK, head_sha: 'b'.repeat(40) });
    onMain(github, 14, 'F', { event: 'pull_request_target', head_sha: 'b'.repeat(40) });
    onMain(github, 15, 'F', { head_branch: 'other' });
    github.addRun(16);
    onMain(github, RUN_ID, 'F');
    expect(baseOf(await action(againstBase()))).toEqual({ pass: 1, counted: 2 });
  });

  test('gives up after a bounded number of runs', async ({ github, action }) => {
    for (let id = 10; id < 90; id++) onMain(github, id, 'P', { event: 'issue_comment' });
    expect((await action(againstBase())).requests.length).toBeLessThan(30);
  });

  test('pools the shards of a finished run, and passes over one that is unfinished or lost a shard', async ({
    github,
    action,
  }) => {
    github.addRun(10);
    github.addRun(11, { status: 'in_progress' });
    github.addRun(12, { conclusion: 'failure' });
    github.addArtifact(12, 'shard-1', zipped('P'));
    for (const [id, name] of [
      [10, 'shard-1'],
      [10, 'shard-2'],
      [11, 'shard-1'],
    ])
      github.addArtifact(id, name, zipped('PF'));
    expect(baseOf(await action(againstBase({ 'base-artifact': 'shard-*', 'expected-shards': 2 })))).toEqual({
      pass: 2,
      counted: 4,
    });
  });

  test.for([
    [{}, 1],
    [{ 'allow-missing-base': true }, 0],
    [{ 'fail-on-worse': false }, 0],
  ])('missing, with %j, exits %i', async ([inputs, status], { github, action }) => {
    expect((await action(againstBase(inputs))).status).toBe(status);
    expect(github.comments[0].body).toContain('No recent run on `main` has the artifact `results`');
  });

  test('that could not be searched for is not excused as missing', async ({ github, action }) => {
    github.permissions = ['pull-requests: read', 'pull-requests: write'];
    expect(await action(againstBase({ 'allow-missing-base': true }))).toMatchObject({
      status: 1,
      errors: [expect.stringContaining('`actions: read`'), expect.anything()],
    });
  });

  test('history-runs are in the order of their runs, whenever their artifacts were uploaded', async ({
    github,
    action,
  }) => {
    for (const id of [10, 8, 9]) {
      github.addRun(id);
      github.addArtifact(id, 'results', zipOf({ 'run.json': [{ case: 'a', passed: true, cost: id }] }));
    }
    const { report } = await action(
      gating([{ case: 'a', passed: true }], { 'base-artifact': 'results', 'history-runs': 3 }),
    );
    expect(report.history.runs.map(({ cost }) => cost)).toEqual([8, 9, 10]);
    expect(new Set(report.history.runs.map(({ name }) => name)).size).toBe(3);
  });

  test('history-runs pools that many earlier runs, and an unreadable one only warns', async ({ github, action }) => {
    const run = () => recordOf(control('FF'), variant('PP'));
    for (const [id, content] of [
      [10, run()],
      [11, '{"kind": "ree'],
      [12, run()],
      [13, run()],
    ]) {
      github.addRun(id);
      github.addArtifact(id, 'results', zipOf({ 'run.json': content }));
    }
    const { status, warnings, summary } = await action(
      gating(run(), { 'base-artifact': 'results', 'history-runs': 3 }),
    );
    expect([status, warnings]).toEqual([0, expect.stringContaining('Left out of the history')]);
    expect(github.comments[0].body).toContain('Pooled over 3 runs');
    expect(summary).toContain('Factor effects');
  });
});
