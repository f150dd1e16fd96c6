// Settling a lift, with the real planner and judge on scripted attempts.
import { describe, expect, test } from 'vitest';
import { prepare } from '../../src/baseline/prepare.js';
import { judge } from '../../src/judge/judge.js';
import { talliesByCellCase } from '../../src/model/cells.js';
import { say } from '../../src/model/message.js';
import { planRecheck } from '../../src/recheck/plan/planner.js';
import { Ledger } from '../../src/recheck/plan/rounds.js';
import { commentMarkdown } from '../../src/report/fit.js';
import { reportJson } from '../../src/report/writers/json.js';
import { findOnDisk } from '../../src/results/load/find/on-disk.js';
import { folderWith, jsonLines } from '../support/files.js';
import { firstRuns } from './scripted.js';

/**
 * A script is `{ 'eval/case': { arm: letters } }`. An arm's first `runs` letters are its first run. The rest are its fresh
 * attempts, and start over when they run out. An arm called `base` is the same code on the base commit.
 */
async function settled(
  script,
  { runs = 5, budget = 250, inputs = {}, extra = () => ({}), failsAt, harnesses = ['default'] } = {},
) {
  const made = new Map();
  const attemptAt = (name, arm, harness) => {
    const [count, letters] = [made.get(name + arm + harness) ?? 0, script[name][arm]];
    made.set(name + arm + harness, count + 1);
    const letter = count < runs ? letters[count] : letters[runs + ((count - runs) % (letters.length - runs))];
    const [id, ofCase] = name.split('/');
    const outcome = { P: 'pass', F: 'fail', E: 'error' }[letter];
    return letter === '-'
      ? []
      : [{ eval: id, case: ofCase, harness, arm: arm === 'base' ? 'head' : arm, outcome, ...extra(arm, count) }];
  };
  const attempts = (name, arm, count, on = harnesses) =>
    on.flatMap((harness) => Array.from({ length: count }, () => attemptAt(name, arm, harness)).flat());
  const firstRun = (isBase) =>
    Object.keys(script).flatMap((name) =>
      Object.keys(script[name]).flatMap((arm) => ((arm === 'base') === isBase ? attempts(name, arm, runs) : [])),
    );
  const [head, base] = [firstRun(false), firstRun(true)];
  const { config = '{}', ...more } = inputs;
  const files = {
    'results.jsonl': jsonLines(head),
    'config.yml': config,
    ...(base.length > 0 && { 'base.jsonl': jsonLines(base) }),
  };
  const settings = {
    recheck: 'never run',
    'min-lift': '0',
    ...(base.length === 0 && { 'recheck-base': 'none' }),
    ...more,
  };
  const { options, loader, evidence } = await firstRuns(files, settings);
  const ledger = new Ledger(budget, evidence.run, { canRunBase: settings['recheck-base'] !== 'none' });

  async function attemptsIn(checkout, { requests }) {
    const rows = requests
      .filter((request) => request.checkout === checkout)
      .flatMap(({ case: { evalName, key }, arms, repeat }) =>
        arms.flatMap((arm) =>
          attempts(key ? `${evalName}/${key}` : evalName, checkout === 'base' ? 'base' : arm.split('\0')[1], repeat, [
            arm.split('\0')[0],
          ]),
        ),
      );
    ledger.record(
      rows.length,
      rows.reduce((cost, row) => cost + (row.cost ?? 0), 0),
    );
    if (rows.length === 0) return new Map();
    const folder = folderWith({ 'fresh.jsonl': jsonLines(rows) });
    const { run } = await loader.forRerun(folder).fromFolder(await findOnDisk(folder));
    return new Map([...talliesByCellCase(run)].map(([key, tally]) => [key, tally.attempts]));
  }

  const rounds = [];
  const plan = planRecheck(evidence, options.policy, ledger);
  let step = plan.next();
  while (!step.done) {
    const [{ case: ofCase, arms, repeat }] = step.value.requests;
    rounds.push(`${ofCase.evalName} ${arms.map((arm) => arm.split('\0')[1]).join('+')} ${repeat}`);
    if (rounds.length === failsAt) ledger.close({ status: 'failed', why: say`The command wrote nothing.` });
    step = plan.next({ head: await attemptsIn('head', step.value), base: await attemptsIn('base', step.value) });
  }
  const report = judge(prepare({ ...evidence, recheck: step.value }, options.policy), options.policy);
  return { rounds, ...JSON.parse(JSON.stringify(reportJson(report))), comment: commentMarkdown(report) };
}

/** A skill that goes from 4 of 5 against 2 of 5 to 80% against 50%. */
const HELPS = { control: 'PPFFFPF', skill: 'PPPPFPPPPF' };
const lift = (control, skill) => ({ control: control.replaceAll(' ', ''), skill: skill.replaceAll(' ', '') });
const family = (count, armsOf) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`a/${at}`, armsOf(at)]));
const repeatsOf = ({ rounds }) => rounds.map((round) => Number(round.split(' ').at(-1)));

test('doubles the attempts until the 99% interval clears, and gives the pooled counts', async () => {
  const report = await settled(
    { a: lift('PPFFF PFPFP PFPFPFPFPF PFPFPFPFPFPFPFPFPFFF', 'PPPPF PPPPF PPPPFPPPPF PPPPFPPPPFPPPPFPPPPP') },
    { extra: () => ({ cost: 0.2 }) },
  );
  expect(repeatsOf(report)).toEqual([5, 10, 20]);
  // Newcombe's interval for 33 of 40 against 19 of 40, with z = 2.576, is +8…+56.
  const counts = { variant: { pass: 33, counted: 40 }, control: { pass: 19, counted: 40 } };
  const figures = { points: 0.35, lo: 0.075, hi: 0.562, level: 0.99 };
  expect(report).toMatchObject({ outcome: 'pass', totals: { helped: 1 }, recheck: { status: 'done', attempts: 70 } });
  expect(report.recheck.lifts).toEqual([
    { eval: 'a', cell: 'default/skill', against: 'control', state: 'proven', ...counts, ...figures },
  ]);
  expect(report.comment).toMatch(
    /^## ✅ `skill` helped: \+35 points.*99%\sinterval.*19 of 40 \| 33 of 40 \| \+35<br><sub>\+8…\+56.*70 more attempts, for about \$14\./s,
  );
});

test.each([
  ['proven at first', { a: lift('FFFFF F', 'PPPPP P') }, {}, [], 'proven'],
  ['short at first', { a: lift('PPPPP P', 'FFFFF F') }, {}, [], 'short'],
  ['hopeless at first', { a: lift('PPPPF P', 'PPFFF P') }, {}, [], 'open'],
  ['proven only by rounding', { a: lift('PFFFF F', 'PPPPF P') }, {}, [5], 'proven'],
  ['perfect, but in two runs', { a: lift('FF F', 'PP P') }, { runs: 2 }, [8], 'proven'],
  ['perfect in two runs, with no budget', { a: lift('FF F', 'PP P') }, { runs: 2, budget: 0 }, [], 'open'],
  [
    'lucky at first, and then short',
    { a: lift('PPFFF P', 'PPPFF F') },
    { inputs: { 'min-lift': '0.2' } },
    [5],
    'short',
  ],
  ['level, until hope is gone', { a: lift('PPFFF PF', 'PPPFF FP') }, {}, [5, 10, 20], 'open'],
  ['real, but the budget is under 1.4 doublings', { a: HELPS }, { budget: 16 }, [8], 'open'],
  [
    'a family whose cases differ',
    family(8, (at) => (at < 3 ? lift('F F', 'P P') : at < 4 ? lift('P P', 'F F') : lift('P P', 'P P'))),
    { runs: 1, budget: 2000 },
    [1, 2],
    'open',
  ],
])('a lift that is %s', async (_, script, options, repeats, state) => {
  const report = await settled(script, options);
  expect([repeatsOf(report), report.recheck.lifts[0].state, report.outcome]).toEqual([
    repeats,
    state,
    state === 'proven' ? 'pass' : 'fail',
  ]);
});

test('a small family that is settled gets its word, and says that it speaks only of its cases', async () => {
  const report = await settled(
    family(3, (at) => lift(at ? 'PFF F' : 'PPP F', 'PPF P')),
    { runs: 3 },
  );
  expect(report.comment).toMatch(/^## ✅ `skill` helped.*With only 3 cases/s);
});

describe('it buys only what could change the check', () => {
  test('the least likely lift first, and nothing once that is lost', async () => {
    const report = await settled({ likely: HELPS, unlikely: lift('PPFFF P', 'PPFFF F') });
    expect(new Set(report.rounds.map((round) => round.split(' ')[0]))).toEqual(new Set(['unlikely']));
  });

  test.each([
    ['gate: all', { gate: 'all' }, false],
    ['a check that may never fail', { config: 'rules: [{ check: safe, gate: all }]' }, false],
    ['a pass rate that more attempts could reach', { gate: '85%' }, true],
    ['a listed pass rate', { config: 'rules: [{ check: safe, gate: 85% }]' }, true],
  ])('under %s', async (_, inputs, buys) => {
    const extra = (_arm, count) => ({ checks: { safe: count !== 4 } });
    const report = await settled({ a: lift('PPFFF F', 'PPPPF P') }, { inputs, extra });
    expect([report.rounds.length > 0, report.outcome]).toEqual([buys, buys ? 'pass' : 'fail']);
    if (inputs.gate === 'all') expect(report.comment).toContain('`gate: lift-only`');
  });

  test('not when another eval, which gets no attempts, is under its pass rate', async () => {
    const report = await settled({ a: HELPS, b: lift('FFFFF F', 'PPPFF P') }, { inputs: { gate: '70%' } });
    expect(report.rounds).toEqual([]);
  });

  test('a control that is under its pass rate does not stop the buying', async () => {
    const inputs = { gate: '50%', 'compare-gate': 'all' };
    expect((await settled({ a: lift('PPFFF PPPFF', 'PPPPF P') }, { inputs })).outcome).toBe('pass');
  });

  test('an arm on several harnesses is bought once for all, down to the last of the budget', async () => {
    // Each of the four cells takes 35 more attempts.
    const report = await settled({ a: HELPS }, { harnesses: ['big', 'small'], budget: 140 });
    expect([report.outcome, repeatsOf(report)]).toEqual(['pass', [5, 10, 20]]);
  });

  test('variants that share a control share its attempts', async () => {
    const report = await settled({ a: { control: 'PPFFFF', docs: 'PPFFFP', skill: 'PPPPFP' } });
    expect(report).toMatchObject({ outcome: 'pass', rounds: ['a docs+control 5', 'a docs+control 10', 'a skill 5'] });
    expect(report.recheck.lifts.map(({ control }) => control.counted)).toEqual([20, 10]);
  });
});

describe('the other rules', () => {
  test('gate: all is judged on the first run', async () => {
    const report = await settled({ a: lift('PPPFF F', 'PPPPP PPPPF') }, { inputs: { gate: 'all' } });
    expect(report).toMatchObject({
      outcome: 'pass',
      evals: [{ cells: [{}, { fail: expect.toSatisfy((fails) => fails > 0) }] }],
    });
  });

  test.each([
    ['a pass rate', { gate: '95%' }, 'gate'],
    ['a check', { config: 'rules: [{ check: safe, gate: all }]' }, 'check-gate'],
  ])('%s is judged on all the attempts', async (_, inputs, code) => {
    const extra = (_arm, count) => ({ checks: { safe: count !== 7 } });
    const report = await settled({ a: lift('PPPFF F', 'PPPPP PPPPF') }, { inputs, extra });
    expect(report.findings.filter(({ blocks }) => blocks).map((found) => found.code)).toEqual([code]);
  });
});

test('under pool-lift, every eval of the pool gets the same attempts', async () => {
  const script = Object.fromEntries(
    [0, 1, 2, 3, 4, 5].map((at) => [`e${at}`, lift(at % 2 ? 'PP F' : 'PF F', at < 3 ? 'PF P' : 'PP P')]),
  );
  const report = await settled(script, { runs: 2, inputs: { 'pool-lift': 'true' } });
  expect(report.recheck.lifts).toMatchObject([
    { eval: null, state: 'proven', variant: { pass: 21, counted: 24 }, control: { pass: 9, counted: 24 } },
  ]);
  expect(report.outcome).toBe('pass');
});

describe('against the base run', () => {
  const script = { a: { head: 'PPPPFP', base: 'PPFFFF' } };

  test('only attempts made side by side count', async () => {
    const { recheck, outcome } = await settled(script);
    expect(recheck.lifts).toMatchObject([
      { against: 'base', state: 'proven', variant: { pass: 10, counted: 10 }, control: { pass: 0, counted: 10 } },
    ]);
    expect(outcome).toBe('pass');
  });

  test('recheck-base: none is named as what stands in the way', async () => {
    const { comment } = await settled(script, { inputs: { 'recheck-base': 'none' } });
    expect(comment).toContain('remove `recheck-base: none`');
  });

  test("its table is not called the first run's where a case was run again too", async () => {
    const cases = family(8, (at) => ({ head: at === 0 || at > 4 ? 'FP' : 'PP', base: at < 2 ? 'PP' : 'FF' }));
    const { comment, recheck } = await settled(cases, { runs: 1 });
    expect([recheck.cases.length, recheck.lifts[0].level]).toEqual([1, 0.99]);
    expect(comment).not.toContain('**The first run**');
  });

  test('a lift is not proven on the few cases that came back', async () => {
    const report = await settled(
      family(10, (at) => ({ head: at < 2 ? 'PP' : at < 7 ? 'P-' : 'F-', base: at < 2 ? 'FF' : at < 7 ? 'P-' : 'F-' })),
      { runs: 1 },
    );
    expect([report.outcome, report.recheck.lifts[0].level]).toEqual(['fail', 0.95]);
  });
});

test("pass@k keeps the first run's k, and is estimated from all the attempts", async () => {
  const { evals } = await settled({ a: HELPS });
  // C(32, 5) / C(40, 5) is 201,376 / 658,008.
  expect(evals[0].cells[1]).toMatchObject({ pass: 32, fail: 8, k: 5, passAllK: 0.306 });
});

test("a rise in cost is not shown as the first run's total beside all the attempts", async () => {
  const { comment } = await settled({ a: HELPS }, { extra: (arm) => ({ cost: arm === 'skill' ? 5 : 1 }) });
  expect(comment).toContain('| cost per attempt | $1.00 | $5.00 |');
});

test("a pool's k is its first run's too", async () => {
  const { comment } = await settled(
    { a: lift('PPFFF PF', 'PPPFF P'), b: lift('PPFFF PF', 'PPFFF P') },
    { inputs: { 'pool-lift': 'true' } },
  );
  expect(comment).toMatch(/more attempts.*<summary>pass@5 and pass\^5/s);
});

describe('a lift that stays open', () => {
  test('because both sides always pass asks for a harder case, and no more budget', async () => {
    const { comment } = await settled({ a: lift('PPPPP P', 'PPPPP P') });
    expect(comment).toContain('harder case');
    expect(comment).not.toContain('recheck-budget');
  });

  test('for its budget says what a larger one would cost', async () => {
    const report = await settled({ a: HELPS }, { budget: 30, extra: () => ({ cost: 1 }) });
    const [, attempts, dollars, budget] = /at most (\d+) attempts, about \$(\d+).*recheck-budget: (\d+)/s
      .exec(report.comment)
      .map(Number);
    expect([report.recheck.status, attempts, dollars]).toEqual(['budget', budget, budget]);
    expect((await settled({ a: HELPS }, { budget })).outcome).toBe('pass');
  });

  test.each([
    ['the command fails', { a: HELPS }, { failsAt: 1 }, /wrote nothing/],
    ['the fresh attempts only error', { a: lift('PPFFF E', 'PPPPF E') }, {}, /only errored/],
    ["only the variant's error", { a: lift('PPFFF PF', 'PPPPF E') }, {}, /only errored/],
    ['the fresh attempts do not come back', { a: lift('PPFFF -', 'PPPPF -') }, {}, /did not come back/],
  ])('because %s is red after one round, and says why', async (_, script, options, why) => {
    const report = await settled(script, options);
    expect(report).toMatchObject({ outcome: 'fail', rounds: { length: 1 }, comment: expect.stringMatching(why) });
  });
});

test('`fail-on-worse` names the level of its interval beside a 99% one', async () => {
  const inputs = { 'fail-on-worse': 'true' };
  const { findings } = await settled({ a: lift('PPPFF P', 'PPPFF F') }, { inputs });
  expect(findings.find(({ code }) => code === 'worse').text).toContain('(95% interval ');
});
