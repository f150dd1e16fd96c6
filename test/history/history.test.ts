import { describe, expect, test } from 'vitest';
import { summaryMarkdown } from '../../src/report/fit.js';
import { commentOf, gate, gateFiles, lastCell, textOf } from '../support/gate.js';
import { control, evaluation, plain, record, recordOf, rows, variant } from '../support/results.js';

const using = (tools) => ({ each: (index) => ({ activity: { tools: tools + index } }) });
const twoByTwo = (fields) => recordOf(control('FF', using(9)), variant('PP', { ...using(1), ...fields }));
const inTier = ({ effects }, tier) => effects.filter((effect) => effect.tier === tier);

describe('factor effects', () => {
  test('two runs of 2/2 against 0/2 are insufficient alone and an effect together', async () => {
    const report = await gate(twoByTwo(), { history: [twoByTwo()] });
    // Newcombe's lower bound is 1 − √2 × (1 − L), where Wilson's L = n / (n + 1.96²) is 0.342 at n = 2 and 0.510 at 4.
    const names = { factor: 'environment', points: 1, hi: 1 };
    expect(inTier(report, 'controlled')).toMatchObject([
      { ...names, lo: 0.07, passVerdict: 'insufficient', effortVerdict: 'insufficient' },
    ]);
    expect(inTier(report, 'pooled')).toMatchObject([
      { ...names, lo: 0.307, passVerdict: 'effect', effortVerdict: 'fewer', strata: 2 },
    ]);
    expect(inTier(report, 'not_measured').map(({ factor }) => factor)).toEqual(['harness', 'model']);
    expect(report.evals[0].cells[1]).toMatchObject({ pass: 2, lift: { effect: "can't tell yet" } });
    expect(commentOf(report)).toMatch(/Pooled over 2 runs.*\+31…\+100/);
    expect(summaryMarkdown(report.inner, {})).toMatch(/pooled.*\+31…\+100 \| effect \| fewer/);
  });

  test('the comment stays quiet when this run reached the verdict itself, or pooling reached none', async () => {
    for (const [baseline, change] of [
      ['FFFF', 'PPPP'],
      ['PF', 'PP'],
    ]) {
      const run = () => recordOf(control(baseline), variant(change));
      expect(commentOf(await gate(run(), { history: [run()] }))).not.toContain('Pooled');
    }
  });

  test('runs under another fingerprint are not pooled, and neither is this run met again', async () => {
    expect(inTier(await gate(twoByTwo(), { history: [twoByTwo({ parts: { image: 'old' } })] }), 'pooled')).toEqual([]);
    const [run, earlier] = [twoByTwo(), twoByTwo()];
    expect((await gate(run, { history: [run, earlier, earlier] })).historyRuns).toBe(1);
    expect(
      (await gateFiles({ 'a.json': rows({ only: 'P' }) }, { results: 'a.json', history: '*.json' })).historyRuns,
    ).toBe(0);
  });

  test("another model's attempts are not pooled, though its cells are matched across the swap", async () => {
    const on = (harness) => rows({ control: { only: 'FF' }, change: { only: 'PP' } }, { harness });
    const pooledAfter = async (harness) =>
      inTier(await gate(on('new'), { history: [on(harness).reverse()] }), 'pooled');
    expect([(await pooledAfter('new')).length, (await pooledAfter('old')).length]).toEqual([1, 0]);
  });

  test('harnesses are compared arm by arm, as models where they share an agent', async () => {
    const report = await gate(
      recordOf(
        plain('PPPPP'),
        plain('PPPPP', { harness: 'bigger' }),
        plain('FFFFF', { harness: 'rival', harnessKind: 'other' }),
      ),
    );
    expect(inTier(report, 'controlled')).toMatchObject([
      { factor: 'model', cell: 'bigger/-/docker', points: 0, passVerdict: 'noise' },
      { factor: 'harness', cell: 'rival/-/docker', vs: 'agent/-/docker', points: -1, passVerdict: 'effect' },
    ]);
    const unknownAgents = ['a', 'b'].flatMap((harness) => rows({ only: 'P' }, { harness }));
    expect(inTier(await gate(unknownAgents), 'controlled')).toMatchObject([{ factor: 'harness' }]);
    expect(inTier(await gate(unknownAgents, { control: 'a' }), 'controlled')).toMatchObject([{ factor: 'harness' }]);
  });

  test.each([
    ['FFFFFF', 'PPPPPP', 'lift'],
    ['PPPPPP', 'FFFFFF', 'drop'],
    ['PPPFFF', 'FFFPPP', 'noise'],
    ['PFFFFF', 'PPPPPP', 'insufficient'],
  ])('a family of %s then %s is paired: %s', async (baseline, change, passVerdict) => {
    expect(inTier(await gate(rows({ control: [...baseline], change: [...change] })), 'paired')).toMatchObject([
      { strata: 6, passVerdict },
    ]);
  });

  test.each([
    [[1, 1, 9], 'fewer'],
    [[20, 20, 9], 'more'],
    [[1, 1, 20], 'noise'],
    [[20, 20, 1], 'noise'],
    [[1, 9, 9], 'noise'],
  ])('across evals, counts add up and tool calls of %j are %s', async (tools, effortVerdict) => {
    const evals = tools.map((count, index) =>
      evaluation(`eval ${index}`, [control('FFFF', using(9)), variant('PPPP', using(count))]),
    );
    const family = evaluation('family', [control([...'PP']), variant([...'FF'])]);
    expect(inTier(await gate(record([...evals, family])), 'pooled')).toMatchObject([
      { eval: null, strata: 3, points: 1, effortVerdict },
    ]);
  });

  test('an eval seen under two fingerprints is left out of the effect across evals', async () => {
    const run = (parts) =>
      record(
        ['a', 'b', 'c'].map((name) => evaluation(name, [control('F'), variant('P', name === 'c' ? { parts } : {})])),
      );
    const across = inTier(await gate(run(), { history: [run({ sources: 'old' })] }), 'pooled').at(-1);
    expect(across).toMatchObject({ eval: null, strata: 2, lo: 0.307, effortVerdict: 'insufficient' });
  });

  test('a change between consecutive runs is observed, and confounded when several parts moved', async () => {
    const on = (day, attempts, parts) => ({
      ...recordOf(plain(attempts, { parts })),
      startedAt: `2026-12-0${day}T00:00:00Z`,
    });
    const history = [
      on(3, 'PPPP', { image: 'b', judge: 'b' }),
      on(1, 'FFFF', { image: 'a', judge: 'b' }),
      on(2, 'FFFF', { image: 'a', judge: 'b', gate: 'any' }),
    ];
    const report = await gate(on(4, 'PPPP', { image: 'b', judge: 'c', sources: 'new' }), { history });
    expect(inTier(report, 'observed')).toMatchObject([
      { factor: 'image', points: 1, passVerdict: 'effect' },
      { factor: 'confounded', passVerdict: 'not_comparable' },
    ]);
  });
});

test.each([
  ['PPP', ['PPF'], true],
  ['PPP', ['PF', 'E'], false],
  ['PPP', ['PPP'], false],
  ['FFF', ['FFF'], false],
  ['PPPPPF', [], true],
  [['PPP', 'FFF'], [['PPP', 'FFF']], false],
])('%j after %j is flaky: %s', async (now, earlier, flaky) => {
  const history = earlier.map((attempts) => recordOf(plain(attempts)));
  expect((await lastCell(recordOf(plain(now)), { history })).flaky).toBe(flaky);
});

test('a run of something else makes no cell flaky', async () => {
  expect(
    (await lastCell(recordOf(plain('PPP')), { history: [recordOf(plain('FFF', { parts: { image: 'old' } }))] })).flaky,
  ).toBe(false);
});

test('history that is unreadable, missing or failing never gates', async () => {
  const files = {
    'now.json': recordOf(plain('P')),
    'old/cut.json': '{"kind": "ree',
    'old/red.json': { ...recordOf(plain('F')), status: 'budget' },
  };
  const report = await gateFiles(files, { results: 'now.json', history: ['old', 'nowhere'] });
  expect(report).toMatchObject({ outcome: 'pass', historyRuns: 1 });
  expect(textOf(report.warnings)).toMatch(/nowhere[\s\S]*cut\.json/);
});
