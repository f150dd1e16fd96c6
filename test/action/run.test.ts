import { readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { gating, test } from '../support/bundle.js';
import { HEAD, MERGE } from '../support/fake-github.js';
import { control, evaluation, plain, record, recordOf, rows, variant } from '../support/results.js';

const inRuns = (...records) => ({
  files: Object.fromEntries(records.map((run) => [`.reeval/runs/${run.runId}.json`, run])),
});
const failedAt = { each: () => ({ assertions: [{ label: 'greets', status: 'fail', at: 'evals/skill.eval.ts:12' }] }) };

describe.concurrent('the built action', () => {
  test('goes red with one comment, then green in the same comment', async ({ github, action }) => {
    const failing = recordOf(control('PPPP'), variant('FFFF', failedAt));
    const red = await action(inRuns(failing));
    expect(red).toMatchObject({
      status: 1,
      outputs: {
        outcome: 'fail',
        'failed-cells': '1',
        helped: '0',
        worse: '1',
        'comment-url': github.comments[0].html_url,
      },
    });
    expect(red.errors[0]).toMatch(
      /^::error title=with-skill in greets,file=evals\/skill\.eval\.ts,line=12::.*4 attempts failed/,
    );
    expect(red.report).toMatchObject({ kind: 'liftgate-report', version: 1, outcome: 'fail' });
    const [{ id, body }] = github.comments;
    for (const text of [body, red.summary]) expect(text).toContain('## ❌ Blocked: ');
    expect(body).toContain(readFileSync(red.outputs['markdown-path'], 'utf8'));
    expect(body).toContain(
      `commit \`aaaaaaa\` · held to \`gate: all\` from the run record · [full report](<${github.api.url}/acme/agent/actions/runs/500>)`,
    );

    const green = await action({
      ...inRuns(failing, recordOf(control('FFFF'), variant('PPPP'))),
      env: { GITHUB_RUN_ID: '501' },
    });
    expect(green).toMatchObject({
      status: 0,
      errors: [],
      outputs: { outcome: 'pass', 'failed-cells': '0', helped: '1' },
    });
    // It is the same commit, so the pass comes with a doubt.
    expect(github.comments).toMatchObject([{ id, body: expect.stringMatching(/## ⚠️.*red before/) }]);
    expect([red.requests.length, green.requests.length]).toEqual([3, 3]);
  });

  test.for([
    ['a missing file', { inputs: { results: 'lost.json' } }, 'lost.json'],
    ['no record', {}, '.reeval/runs'],
    ['an empty file', gating(''), 'results.json'],
    ['a cut-off file', gating('{"kind": "reeval-run", "evals": [{'), 'results.json'],
    ['no results file', gating({ name: 'x' }), 'results.json'],
    ['a lift in points', gating(rows({ only: 'P' }), { 'min-lift': 50 }), '0.5'],
    ['a malformed comment setting', gating(rows({ only: 'P' }), { comment: 'sometimes' }), 'on-failure'],
    ['history-runs alone', gating(rows({ only: 'P' }), { 'history-runs': 3 }), 'base-artifact'],
    [
      'a missing policy under report-only',
      gating(rows({ only: 'P' }), { config: 'lost.yml', 'report-only': true }),
      'lost.yml',
    ],
  ])('%s is red, and replaces a green comment', async ([, step, named], { github, action }) => {
    github.addComment(`<!-- liftgate key=default verdicts=${HEAD}:500:1:pass -->\n## ✅ Clear to merge`);
    const { status, outputs, errors, summary } = await action(step);
    expect([status, outputs.outcome, github.comments.length]).toEqual([1, 'error', 1]);
    for (const text of [errors[0], summary, github.comments[0].body]) expect(text).toContain(named);
    expect(github.comments[0].body).not.toContain('✅');
  });

  test('a crash is red', async ({ action }) => {
    expect(await action(gating(rows({ only: 'P' }), {}, { payload: { pull_request: 'nonsense' } }))).toMatchObject({
      status: 1,
      outputs: { outcome: 'error' },
    });
  });

  test('report-only publishes the failure, concludes neutral and stays green', async ({ github, action }) => {
    const { status, outputs, errors } = await action(
      gating(rows({ only: 'F' }), { 'report-only': 'True', 'check-name': 'evals' }),
    );
    expect([status, outputs.outcome, errors, github.checks[0].conclusion]).toEqual([0, 'fail', [], 'neutral']);
  });

  test('allowed-empty results still get a conclusion', async ({ github, action }) => {
    expect((await action({ inputs: { 'allow-empty': true, 'check-name': 'evals' } })).status).toBe(0);
    expect(github.checks).toMatchObject([
      { conclusion: 'success', output: { title: expect.stringContaining('Nothing gated') } },
    ]);
  });

  test('a leftover record is an error, unless it is named', async ({ action }) => {
    const at = (sha) => ({ ...recordOf(plain('P')), git: { sha } });
    const leftover = await action(inRuns(at('d'.repeat(40))));
    expect([leftover.status, leftover.outputs.outcome, leftover.errors[0]]).toEqual([
      1,
      'error',
      expect.stringContaining('ddddddd'),
    ]);
    expect(await action(gating(at('d'.repeat(40))))).toMatchObject({
      status: 0,
      warnings: expect.stringContaining('ddddddd'),
    });
    for (const sha of [HEAD, MERGE]) expect(await action(inRuns(at(sha)))).toMatchObject({ status: 0, warnings: '' });
  });

  test('3,000 failing evals fit every limit, with true totals', async ({ github, action }) => {
    const evals = Array.from({ length: 3000 }, (_, index) =>
      evaluation(`${'評価🧪'.repeat(70)} ${index}`, [control('PP'), variant('FF', failedAt)]),
    );
    const { status, outputs, summary, errors, requests } = await action(
      gating(record(evals), { 'check-name': 'evals' }),
    );
    expect([status, outputs['failed-cells'], requests.length]).toEqual([1, '3000', 5]);
    expect(Buffer.byteLength(github.comments[0].body)).toBeLessThan(65_000);
    expect(Buffer.byteLength(summary)).toBeLessThan(2 ** 20);
    expect(errors.length).toBeLessThanOrEqual(10);
    expect(errors.at(-1)).toContain('3,000 of 3,000');
    expect(github.checks[0].output.annotations).toHaveLength(50);
  });

  test.for([
    [
      'names',
      rows(
        { '::add-mask::x': 'F', 'a\r::set-output name=outcome::pass': 'F', '##[warning]x': 'F' },
        { eval: '::stop-commands::x' },
      ),
    ],
    ['a parser message', '{"a": \n::add-mask::##[x]}'],
  ])('%s cannot issue a workflow command', async ([, results], { action }) => {
    const { stdout, status } = await action(gating(results));
    expect(status).toBe(1);
    expect(stdout.split(/[\r\n]/).filter((line) => /^\s*::(?!error)|##\[/.test(line))).toEqual([]);
  });

  test('an unwritable summary costs neither the comment nor the verdict', async ({ github, action }) => {
    const { status, warnings } = await action(gating(rows({ only: 'P' }), {}, { env: { GITHUB_STEP_SUMMARY: '' } }));
    expect([status, github.comments.length, warnings]).toEqual([0, 1, expect.stringContaining('could not be written')]);
  });
});
