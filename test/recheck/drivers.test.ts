// One round is bought through the real command line of each tool, whatever the strategies would ask for.

import { readdirSync, readFileSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Inputs, optionsFrom } from '../../src/config/options.js';
import { say } from '../../src/model/message.js';
import { whereSidesRun } from '../../src/recheck/plan/rounds.js';
import { commandFrom } from '../../src/recheck/run/command.js';
import { runRecheck } from '../../src/recheck/run/rerun.js';
import { gatherEvidence } from '../../src/results/load/evidence.js';
import { Loader } from '../../src/results/load/loader.js';
import { latestRecordsAmong } from '../../src/results/tools/reeval.js';
import { cli } from '../support/cli.js';
import { jsonLines, ROOT } from '../support/files.js';
import { rows } from '../support/results.js';
import { afterFirstRun } from '../support/stand-in-tools.js';

afterEach(() => {
  process.chdir(ROOT);
  vi.unstubAllEnvs();
});

/** Buys `repeat` attempts at the cases that `wants` picks, in one variant and its control. */
async function buy({ cwd, PATH }, inputs, { arm = 'skill', wants = () => true, repeat = 3 } = {}) {
  process.chdir(cwd);
  vi.stubEnv('PATH', PATH);
  const values = { 'recheck-base': 'none', ...inputs };
  const options = await optionsFrom(new Inputs((name) => values[name], say`the inputs`));
  const loader = new Loader(options, () => {});
  const evidence = await gatherEvidence(options, loader);
  const seen = { log: [] };
  function* strategy({ cells }, ledger) {
    const cases = cells
      .filter(({ cell }) => cell.arm === arm)
      .flatMap((cell) => [...cell.cell.cases.values()].map((head) => ({ cell, head })))
      .filter(({ head }) => wants(head.case));
    const batch = { sides: whereSidesRun({ against: 'control' }), cases, repeat };
    Object.assign(seen, { price: ledger.priceOf(batch), left: ledger.left });
    const attemptsAt = yield* ledger.buy(say`A lift`, batch);
    seen.got = attemptsAt && cases.map(attemptsAt).map(({ head, base }) => [head.length, base.length]);
    seen.leftAfter = ledger.left;
    return {};
  }
  const host = { secrets: [], log: ({ text }) => seen.log.push(text), openOutput: () => ({ write() {}, close() {} }) };
  const command = commandFrom(inputs.recheck, evidence.run.driver);
  const { recheck } = await runRecheck(evidence, options, { command, loader, host }, [strategy]);
  return { ...seen, recheck };
}

const arms = { plain: 'PF', skill: 'P', other: 'P' };
const evals = [
  { name: 'greets', file: 'evals/a.eval.ts', arms },
  { name: 'greets twice', file: 'evals/a.eval.ts', arms },
  { name: 'bills', file: 'evals/b.eval.ts', arms, cases: ['early', 'late'] },
];
const reeval = (version) => afterFirstRun('reeval run --profile pr', { 'project.json': { version, evals } });
const greets = { wants: ({ evalName }) => evalName.endsWith('greets') };
const late = { wants: ({ key }) => key === 'late' };
const cells = ['--cell', 'agent/plain/docker', '--cell', 'agent/skill/docker'];

describe('reeval', () => {
  test.each([
    // `greets twice` comes back too, in all three arms.
    [2, 'an eval', greets, ['--runs', '3', 'evals/a.eval.ts', 'greets'], 9, 18],
    [2, 'a case', late, ['--runs', '3', 'evals/b.eval.ts'], 18, 18],
    [3, 'an eval', greets, ['--trials', '3', 'greets', ...cells], 6, 6],
    [3, 'a case', late, ['--trials', '3', 'bills#late', ...cells], 6, 6],
  ])('of version %i is asked for %s', async (version, _, choice, flags, expectedPrice, attempts) => {
    const project = reeval(version);
    const { price, got, recheck } = await buy(project, { recheck: 'reeval run' }, choice);
    expect(project.calls()).toEqual([['--profile', 'pr', ...flags]]);
    expect([price, got, recheck.attempts, recheck.baseCommit]).toEqual([expectedPrice, [[3, 3]], attempts, undefined]);
  });

  test("keeps the user's own profile", async () => {
    const project = reeval(3);
    await buy(project, { recheck: 'reeval run --profile=nightly' }, greets);
    expect(project.calls()[0].slice(0, 2)).toEqual(['--profile=nightly', '--trials']);
  });

  test.each([
    ['liftgate drives it', { recheck: 'reeval run' }],
    ['a script does', { recheck: 'reeval run; cp "$(ls .reeval/runs/*.json | tail -1)" $LIFTGATE_OUTPUT' }],
    ['it times out', { recheck: 'reeval run; sleep 60 # $LIFTGATE_OUTPUT', 'recheck-timeout': '0.03' }],
  ])('leaves no record that the next gate would read, where %s', async (_, inputs) => {
    const project = reeval(3);
    await buy(project, inputs, greets);
    const names = readdirSync('.reeval/runs');
    expect([names.length, latestRecordsAmong(names)]).toEqual([3, ['20261201T000000Z_nogit_ci.json']]);
  });

  test('that leaves no new record fails the recheck', async () => {
    const { got, recheck } = await buy(reeval(2), { recheck: 'reeval run --unknown' }, greets);
    expect([got, recheck.status, recheck.ending.text]).toEqual([
      undefined,
      'failed',
      expect.stringContaining('no results'),
    ]);
  });

  test.each([
    [2, '--runs'],
    [3, '--trials'],
  ])('of version %i gets a workflow with %s', async (version, flag) => {
    const { cwd } = reeval(version);
    await cli(['init'], {}, { cwd });
    expect(readFileSync(`${cwd}/.github/workflows/evals.yml`, 'utf8')).toContain(`reeval run ${flag} 4`);
  });
});

test('`claude plugin eval` is called once for each case', async () => {
  const project = afterFirstRun('claude plugin eval . --trust-plugin --runs 2 --json first.json');
  const inputs = { results: 'first.json', recheck: 'claude plugin eval . --model small --trust-plugin' };
  const { price, got } = await buy(project, inputs, { arm: 'with' });
  const flags = ['--model', 'small', '--trust-plugin', '--no-publish', '--json', '--runs', '3', '--case'];
  expect(project.calls()).toEqual(['hello', 'goodbye'].map((name) => [...flags, name]));
  expect([price, got.flat()]).toEqual([12, [3, 3, 3, 3]]);
});

describe('any other command', () => {
  const project = (letters) =>
    afterFirstRun('true', { 'first.jsonl': jsonLines(rows({ Control: letters, skill: letters, other: letters })) });
  const replay = 'cp first.jsonl $LIFTGATE_OUTPUT';

  test('is told the arms', async () => {
    const folder = project('PPP');
    await buy(folder, { results: 'first.jsonl', recheck: `cat $LIFTGATE_CASES >>calls; ${replay}` });
    expect(folder.calls()).toMatchObject([[{ arms: ['Control', 'skill'] }]]);
  });

  test.each([
    ['PFPFP', 'failed'],
    ['PPPPP', 'done'],
  ])('that gives the bytes of the first run, %s in each arm, ends as %s', async (letters, status) => {
    const { recheck } = await buy(project(letters), { results: 'first.jsonl', recheck: replay }, { repeat: 10 });
    expect(recheck.status).toBe(status);
  });
});

describe('the budget', () => {
  // The first run has 60 attempts at 10 cents, and the round buys 6.
  test.each([
    [undefined, 500],
    ['$100', 1000],
    ['300, $5', 50],
    ['$5, 50%', 30],
  ])('%s pays for %i attempts', async (budget, expected) => {
    const { left, leftAfter, log } = await buy(reeval(3), { recheck: 'reeval run', 'recheck-budget': budget }, greets);
    expect([left, leftAfter, log]).toEqual([
      expected,
      expected - 6,
      [expect.stringContaining('6 attempts, for about $0.60')],
    ]);
  });

  test.each([
    ['300, $0.5', '$0.50'],
    ['5, $5', '5 attempts'],
  ])('%s gives out at %s, before the command runs', async (budget, limit) => {
    const { recheck } = await buy(reeval(3), { recheck: 'reeval run', 'recheck-budget': budget }, greets);
    expect([recheck.attempts, recheck.ending.text]).toEqual([
      0,
      expect.stringContaining(`budget of ${limit} gave out`),
    ]);
  });

  const gate = (...flags) =>
    cli(['r.jsonl', '--recheck', 'false', '--recheck-base', 'none', ...flags], {
      'r.jsonl': jsonLines(rows({ only: 'P' })),
    });

  test.each(['$', '$-1', '5$', '$1,500', '300,', '300, 400', '$5, $6', '1.5'])('%s is refused', async (budget) => {
    expect(await gate('--recheck-budget', budget)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot be'),
    });
  });

  test('in dollars is refused where the results record no cost', async () => {
    expect((await gate('--recheck-budget', '$5')).stderr).toContain('record no cost');
  });

  test('of attempts needs no cost, and with no base needs no repository', async () => {
    expect((await gate('--recheck-budget', '5')).status).toBe(0);
  });
});
