// Scores in groups that are too small for a t test, checks within a model, and budgets over many cells.
import { describe, expect, test } from 'vitest';
import { doubtsOf, gate, gateFiles, refusalOf, textOf } from '../support/gate.js';
import { vitestFile } from '../support/writers.js';

const ON = { 'fail-on-regression': true };
const range = (length) => Array.from({ length }, (_, index) => index);
const attempts = (cases, repeats, rowAt) =>
  range(cases).flatMap((at) => range(repeats).map((n) => ({ case: at, ...rowAt(at, n) })));
const wobble = (at, n) => ((at * 7 + n * 3) % 5) / 100;
const scored = (cases, repeats, levelAt, name = 'tone') =>
  attempts(cases, repeats, (at, n) => ({
    passed: true,
    scores: { [name]: levelAt(at, n) + wobble(at, n) },
    tags: { topic: at < 4 ? 'refunds' : 'other' },
  }));
const named = ({ regressions }) => regressions.map(({ scope, name, measure }) => `${scope} ${name}: ${measure}`);

describe('a score', () => {
  test.each([
    ['one case', 40, 5, (at) => at === 9, 'case 9: tone'],
    ['a slice of four cases', 40, 3, (at) => at < 4, 'slice topic: refunds: tone'],
    ['a suite of four cases', 4, 3, () => true, 'suite suite: tone'],
  ])('that fell in %s blocks', async (_, cases, repeats, fell, name) => {
    const report = await gate(
      scored(cases, repeats, (at) => (fell(at) ? 0.1 : 0.8)),
      { base: scored(cases, repeats, () => 0.8), ...ON },
    );
    expect([report.outcome, named(report)]).toEqual(['fail', [name]]);
  });

  test("in one case has the exact test's p: one deal in 252", async () => {
    const report = await gate(
      scored(40, 5, (at) => (at === 9 ? 0.1 : 0.8)),
      { base: scored(40, 5, () => 0.8), ...ON },
    );
    expect(report.regressions[0].p).toBeCloseTo(1 / 252, 4);
  });

  test.each([
    [0.9, 'fail'],
    [0.1, 'pass'],
  ])('where lower is better, going from 0.5 to %d in one case is a %s', async (level, outcome) => {
    const config = 'scores: { tone: { better: lower } }';
    const report = await gate(
      scored(40, 5, (at) => (at === 9 ? level : 0.5)),
      { base: scored(40, 5, () => 0.5), config, ...ON },
    );
    expect(report.outcome).toBe(outcome);
  });

  test('is no regression where only the side with more repeats has met its rare zeros', async () => {
    const run = (repeats) =>
      attempts(20, repeats, (at, n) => ({ score: n === 9 && at < 10 ? 0 : 0.9 + wobble(at, n) / 10 }));
    expect((await gate(run(10), { base: run(1), ...ON })).outcome).toBe('pass');
  });

  test('is still tested beside a stray −99 on both sides', async () => {
    const run = (level) => scored(30, 1, (at) => (at === 20 ? -99 : level));
    expect((await gate(run(0.6), { base: run(0.8), ...ON })).outcome).toBe('fail');
  });
});

describe('a check', () => {
  const run = (passesAt) =>
    ['large', 'small'].flatMap((harness) =>
      attempts(30, 1, (at) => ({ harness, passed: true, checks: { no_pii: passesAt(harness, at) } })),
    );

  test('that fell in one model blocks, although it rose in the other', async () => {
    const report = await gate(
      run((model, at) => model === 'large' || at >= 12),
      { base: run((model, at) => model === 'small' || at >= 12), ...ON },
    );
    expect(named(report)).toEqual(['harness small: no_pii']);
  });

  test.each([
    [5, ['clean-check-fails']],
    [4, []],
  ])('that never failed, and now fails in %i cases', async (failing, doubts) => {
    // Five cases that all moved one way have a chance of 1 in 32, and four of 1 in 16.
    const side = (count, shift) =>
      attempts(40, 1, (at) => ({ passed: (at + shift) % 2 === 0, checks: { no_pii: at >= count } }));
    const report = await gate(side(failing, 1), { base: side(0, 0), ...ON });
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', doubts]);
  });
});

test('files that share cases make no slices, whatever they are called', async () => {
  const file = (from, to) => range(to - from).map((at) => ({ case: from + at, passed: true }));
  const slices = async (second) => {
    const files = { 'head/a.json': file(0, 10), 'head/b.json': second, 'base.json': file(0, 20) };
    const { suites } = await gateFiles(files, { results: 'head', base: 'base.json', ...ON });
    return suites[0].parts.filter(({ scope }) => scope === 'slice').length;
  };
  expect([await slices(file(10, 20)), await slices(file(5, 20))]).toEqual([2, 0]);
});

test("Vitest's outermost describe is a slice", async () => {
  const run = (refunds) => {
    const file = vitestFile(
      range(40).map((at) => ({ suite: 'agent', name: `q${at}`, outcome: at < 8 ? refunds : 'pass' })),
    );
    for (const [at, each] of file.testResults[0].assertionResults.entries())
      each.ancestorTitles = [at < 8 ? 'refunds' : 'shipping', `part ${at % 2}`];
    return file;
  };
  expect(named(await gate(run('fail'), { base: run('pass'), ...ON }))).toEqual(['slice describe: refunds: pass rate']);
});

describe('a cost budget', () => {
  const config = 'rules: [{ effort: cost, maxIncrease: 10% }]';
  const run = (evals, costAt) =>
    range(evals).flatMap((at) => range(5).map((n) => ({ eval: at, passed: true, cost: costAt(at) * (1 + n / 10) })));

  test.each([
    [1, 1.4, 'fail'],
    [20, 1.4, 'pass'],
    [20, 3, 'fail'],
  ])('over %i evals, one of which costs %d times as much, is a %s', async (evals, ratio, outcome) => {
    const report = await gate(
      run(evals, (at) => (at === 0 ? ratio : 1)),
      { base: run(evals, () => 1), config },
    );
    expect(report.outcome).toBe(outcome);
  });

  test('that a few attempts overspend is a doubt', async () => {
    const side = (spike) => attempts(40, 1, (at) => ({ passed: true, cost: at < 2 ? spike : 1 }));
    const report = await gate(side(30), { base: side(1), config });
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['over-budget']]);
    expect(textOf(report.findings)).toContain('rose 145%');
  });

  test('of a bare 25 is refused', async () => {
    expect(
      await refusalOf(
        gate(
          run(1, () => 1),
          { config: config.replace('10%', '25') },
        ),
      ),
    ).toContain('Did you mean `25%`?');
  });
});
