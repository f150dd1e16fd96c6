import { describe, expect, test } from 'vitest';
import { gate } from '../support/gate.js';

const ON = { 'fail-on-regression': true };
const range = (count) => Array.from({ length: count }, (_, at) => at);

describe.each([
  ['one eval', (at) => ({ case: at })],
  ['evals of one case', (at) => ({ eval: at })],
])("one arm's gain does not hide another's drop, in %s", (_, place) => {
  const MEASURES = {
    score: (isGood, at) => ({ score: (isGood ? 0.9 : 0.4) + (at % 10) / 100 }),
    check: (isGood) => ({ passed: true, checks: { polite: isGood } }),
  };

  test.each(Object.keys(MEASURES))('in a %s', async (kind) => {
    const run = (good) =>
      range(30).flatMap((at) =>
        ['formal', 'brief'].map((arm) => ({ ...place(at), arm, ...MEASURES[kind](arm === good, at) })),
      );
    const { outcome, regressions } = await gate(run('brief'), { base: run('formal'), ...ON });
    expect([outcome, regressions.map(({ name }) => name)]).toEqual(['fail', [expect.stringContaining('formal')]]);
  });
});

describe('one partial score among passes and fails', () => {
  const scoreOf = (at, attempt, isBroken) =>
    at >= 38 ? Number(!isBroken) : Number((at * 3 + attempt * 7) % 10 >= at % 4);
  const run = (isBroken, partial) =>
    range(400).map((row) => ({
      case: Math.floor(row / 10),
      score: row === partial ? 0.5 : scoreOf(Math.floor(row / 10), row % 10, isBroken),
    }));

  test('does not hide two cases that broke', async () => {
    expect((await gate(run(true), { base: run(false, 123), ...ON })).outcome).toBe('fail');
    expect((await gate(run(false), { base: run(false, 123), ...ON })).outcome).toBe('pass');
  });

  test('leaves a score beside the verdict a check too', async () => {
    const beside = (all) => all.map(({ score, ...row }) => ({ ...row, passed: true, scores: { safe: score } }));
    const { suites } = await gate(beside(run(false)), { base: beside(run(false, 123)), ...ON });
    expect(suites[0].parts.map(({ name }) => name)).toContain('safe');
    expect(suites[0].scores.map(({ name }) => name)).toEqual(['safe']);
  });

  test('is not tested as a rate if it only reports', async () => {
    const config = 'scores: { score: { reportOnly: true } }';
    expect((await gate(run(true), { base: run(false, 123), config, ...ON })).regressions).toEqual([]);
  });
});
