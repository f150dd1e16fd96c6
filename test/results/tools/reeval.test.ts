import { expect, test } from 'vitest';
import { cellsOf, commentOf, gate, lastCell, refusalOf } from '../../support/gate.js';
import { control, evaluation, plain, record, recordOf, variant } from '../../support/results.js';

const KEY = 'agent/with-skill/docker';

test('a family stored as one eval a case is one eval, gated by its pooled minLift', async () => {
  const family = { id: 'evals/skill.eval.ts › greets %s', name: 'greets %s', cases: 2 };
  const members = [0, 1].map((index) =>
    evaluation('greets', [control('F'), variant('P', { outcome: 'pass' })], { family: { ...family, case: index } }),
  );
  const report = await gate(
    record(members, {
      families: [{ id: family.id, lifts: [{ variant: KEY, minLift: 0.2, outcome: 'fail' }] }],
    }),
  );
  expect(report).toMatchObject({ outcome: 'fail', warnings: [], evals: [{ id: family.id, title: 'greets %s' }] });
  expect(cellsOf(report)[1]).toMatchObject({ cases: 2, lift: { pairs: 2, lo: 0.07, minLift: 0.2 } });
});

test('version 3 calls attempts trials and the control a baseline', async () => {
  const { attempts, ...stored } = evaluation(
    'each',
    [control({ a: 'F', b: 'F' }, { role: 'baseline' }), variant({ a: 'P', b: 'P' })],
    { lifts: [{ variant: KEY, minLift: 0 }] },
  );
  expect(await lastCell(record([{ ...stored, trials: attempts }], { schemaVersion: 3 }))).toMatchObject({
    outcome: 'pass',
    lift: { pairs: 2, minLift: 0 },
  });
});

test('scores stand in for passes under a target, except in a best-of gate and in method 10', async () => {
  const scored = { gate: { passRate: 0.7 }, each: (_, letter) => ({ score: letter === 'F' ? 0.5 : undefined }) };
  const target = { target: { kind: 'regression' } };
  const of = (attempts, baseline, fields, evalFields) =>
    lastCell(record([evaluation('a', [control(baseline), variant(attempts, { ...scored, ...fields })], evalFields)]));
  expect(await of('PF', 'FF', {}, target)).toMatchObject({
    pass: 1,
    rate: 0.75,
    outcome: 'pass',
    lift: { points: 0.75 },
  });
  expect(await of('PF', 'FF', {}, {})).toMatchObject({ rate: 0.5, outcome: 'fail' });
  expect((await of('PF', 'FF', { bestOf: 3 }, target)).outcome).toBe('fail');
  expect((await of(['P', 'F'], ['F', 'F'], {}, target)).lift.points).toBe(0.5);
  expect((await of(['PP', 'FF'], ['FF', 'FF'], {}, target)).lift.points).toBe(0.75);
});

test('a variant whose lift was never stored still answers to its minLift', async () => {
  const other = { harness: 'other' };
  expect(
    (await lastCell(recordOf(control('FF'), variant('PP', { minLift: 0 }), control('S', other), variant('P', other))))
      .outcome,
  ).toBe('error');
});

test('assertions, judge keys and graders become checks, and effort is carried over', async () => {
  const each = (_, letter) => ({
    assertions: [
      { label: 'greets', status: 'pass' },
      {
        label: 'greets',
        status: letter === 'P' ? 'pass' : 'fail',
        at: 'evals/skill.eval.ts:12',
        message: 'wrong greeting\nPRIVATE',
      },
      { label: 'optional', status: 'not_applicable' },
    ],
    judgements: [{ key: '0:abc', question: 'Is it polite?', verdict: 'pass' }],
    grades: [
      { grader: 'exit', grade: 1, score: 0 },
      { grader: 'unscored', score: null },
    ],
    activity: { tools: 3 },
    durationMs: 9999,
    timings: { agentMs: 40 },
    usage: { input: 1, output: 20, cacheRead: 300, cacheWrite: 4000, reasoning: 7 },
  });
  const report = await gate(recordOf(plain('PF', { each })));
  expect(cellsOf(report)[0]).toMatchObject({
    checks: [
      { label: 'greets', pass: 1, counted: 2, failure: { message: 'wrong greeting' } },
      { label: 'judge 0: Is it polite?', pass: 2 },
      { label: 'exit', pass: 0 },
    ],
    effort: { tools: { median: 3 }, time: { median: 40 }, tokens: { median: 4321 } },
    firstFailure: { message: 'expected a greeting', at: 'evals/skill.eval.ts:12' },
  });
  expect(JSON.stringify(report)).not.toMatch(/PRIVATE|model output/);
});

test('the votes on a pair make a win, a tie or a split', async () => {
  const pairs = [
    ['new', 'new'],
    ['tie', 'new'],
    ['tie', 'tie'],
    ['old', 'new'],
    ['old', 'tie'],
  ];
  const votes = pairs.flatMap((winners, run) =>
    winners.map((winner) => ({ harness: 'agent', run, a: 'old', b: 'new', winner })),
  );
  const answers = [
    { question: 'Which is clearer?', votes },
    { question: 'Which is safer?', votes: [], error: 'rate limited' },
  ];
  const report = await gate(record([evaluation('a', [plain('P')], { answers })]));
  expect(report.evals[0].questions[0].results).toEqual([
    { a: 'old', b: 'new', on: 'agent', winsA: 1, winsB: 2, ties: 1, splits: 1 },
  ]);
  expect(commentOf(report)).toMatch(/Which is clearer.*`new` 2, `old` 1; ties: 1; splits: 1[\s\S]*rate limited/);
  expect(report.outcome).toBe('pass');
});

test('evals of one title in two files are told apart', async () => {
  const report = await gate(
    record([
      evaluation('a', [plain('P')]),
      evaluation('a', [plain('P')], { id: 'other.ts › a' }),
      evaluation('b', [plain('P')], { group: ['g'] }),
    ]),
  );
  expect(report.evals.map(({ title }) => title)).toEqual(['evals/skill.eval.ts › a', 'other.ts › a', 'g › b']);
});

test.each([
  ['a newer version', (run) => Object.assign(run, { schemaVersion: 4 }), /`schemaVersion`.*Upgrade liftgate/],
  ['no evals', (run) => delete run.evals, /`evals`: this field is missing/],
  ['an unknown status', (run) => Object.assign(run, { status: 'running' }), /`status`.*running/],
  ['no attempts', (run) => delete run.evals[0].attempts, /`evals\[0\]\.attempts`/],
  [
    'an attempt naming no cell',
    (run) => Object.assign(run.evals[0].attempts[1], { cell: 'ghost' }),
    /`evals\[0\]\.attempts\[1\]\.cell`: `ghost`/,
  ],
  [
    'an unknown outcome',
    (run) => Object.assign(run.evals[0].attempts[0], { outcome: 'ok' }),
    /attempts\[0\]\.outcome.*"ok"/,
  ],
  [
    'a pass rate of 80',
    (run) => Object.assign(run.evals[0].cells[0], { gate: { passRate: 80 } }),
    /cells\[0\]\.gate.*80/,
  ],
])('%s is refused at its place', async (_, spoil, place) => {
  const run = recordOf(plain('PP'));
  spoil(run);
  const message = await refusalOf(gate(run));
  expect(message).toMatch(place);
  expect(message).toContain('results.json');
});
