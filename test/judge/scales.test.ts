import { expect, test } from 'vitest';
import { cellsOf, commentOf, doubtsOf, gate, textOf } from '../support/gate.js';

/** 40 cases that take these values in turn. */
const rows = (rowOf, values) =>
  Array.from({ length: 40 }, (_, at) => ({ case: `q${at}`, ...rowOf(values[at % values.length]) }));
const scored = (values) => rows((score) => ({ score }), values);
const named = (name, values) => rows((value) => ({ passed: true, scores: { [name]: value } }), values);

test.each([
  [[0.9, 0.95], undefined, 'error'],
  [[0.9, 1], undefined, 'fail'],
  [[0, 0], undefined, 'fail'],
  [[0.8, 0.99], 70, 'error'],
  [[2, 5], 70, 'error'],
  [[0, 0], 70, 'fail'],
  [[1, 2, 3], 4, 'fail'],
  [[0.2, 0.4], 0.7, 'fail'],
])('scores of %j, with a `pass-score` of %s, are an %s', async (values, passScore, outcome) => {
  const report = await gate(scored(values), { 'pass-score': passScore });
  expect([report.outcome, cellsOf(report)[0].reasons.map(({ kind }) => kind)]).toEqual([
    outcome,
    [outcome === 'error' ? 'no-pass-score' : 'gate'],
  ]);
});

test.each([
  [[1, 2, 3], 0.7, true],
  [[1, 2, 3], 1, true],
  [[0, 40, 90], 0.7, true],
  [[0.2, 0.9], 0, true],
  [[4, 5], 3, false],
  [[0, 1, 2], 0.5, false],
  [[1, 1], 0.7, false],
  [[-0.5, 0.3, 0.4], 0, false],
])('for scores of %j, a `pass-score` of %d is a doubt: %s', async (values, passScore, isDoubt) => {
  const report = await gate(scored(values), { 'pass-score': passScore, gate: '50%' });
  expect([report.outcome, doubtsOf(report)]).toEqual(['pass', isDoubt ? ['pass-score-off-scale'] : []]);
});

test.each([
  ['tone', [0.85, 0.95], [50, 60], true],
  ['tone', [0.85, 0.95], [2, 3], true],
  ['tone', [4, 5], [50, 60], true],
  ['tone', [4, 5], [0.85, 0.95], true],
  ['tone', [2, 3], [8, 9], false],
  ['tone', [0.9, 1], [1.1, 1.2], false],
  ['tone', [1, 1], [4, 5], false],
  ['latency', [4, 5], [0.5, 0.9], false],
])('%s of %j in the base and %j now has changed scale: %s', async (name, before, after, isDoubt) => {
  const report = await gate(named(name, after), { base: named(name, before), 'fail-on-regression': true });
  expect(doubtsOf(report).includes('scales-differ')).toBe(isDoubt);
});

test('a gain that comes of a new scale is not said to have helped', async () => {
  const commentFor = async (values) =>
    commentOf(await gate(scored(values), { base: scored([0.2, 0.3]), 'fail-on-regression': true }));
  expect(await commentFor([0.8, 0.9])).toContain('helped');
  expect(await commentFor([50, 60])).not.toContain('helped');
});

test('nor is the pass rate that a score on a new scale decides', async () => {
  const inputs = { base: scored([0.2, 0.8]), 'pass-score': 0.7, 'fail-on-regression': true };
  expect(commentOf(await gate(scored([0.8, 0.9]), inputs))).toContain('helped');
  expect(commentOf(await gate(scored([50, 60]), inputs))).not.toContain('helped');
});

test.each([{}, { 'pass-score': 70, base: scored([0.8, 0.9]), 'fail-on-regression': true }])(
  'with no usable `pass-score`, the comment shows the score and no pass rate: %#',
  async (inputs) => {
    const [inSight] = commentOf(await gate(scored([0.9, 0.95]), inputs)).split('<details>');
    expect(inSight).toMatch(/`score`.*\| 0\.93/);
    expect(inSight).not.toContain('Pass rate');
  },
);

const moved = (name, from, to) =>
  gate(named(name, [to, to + 0.05]), { base: named(name, [from, from + 0.05]), 'fail-on-regression': true });

test.each(['cer', 'rmse', 'mae', 'bias', 'latencyMs', 'num_violations', 'totalTokens'])(
  'a rise in %s is a doubt, and a fall blocks and asks which way is better',
  async (name) => {
    expect(doubtsOf(await moved(name, 0.2, 0.5))).toEqual(['which-way-is-better']);
    const { outcome, findings } = await moved(name, 0.5, 0.2);
    expect([outcome, textOf(findings)]).toEqual(['fail', expect.stringContaining('`better: lower`')]);
  },
);

test.each(['unbiased', 'noViolations', 'tokens_per_second', 'cost_efficiency', 'error_handling', 'certainty'])(
  'a rise in %s is no doubt',
  async (name) => {
    expect(doubtsOf(await moved(name, 0.2, 0.5))).toEqual([]);
  },
);
