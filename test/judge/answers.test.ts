import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { cellsOf, gate } from '../support/gate.js';
import { trials } from '../support/random.js';
import { rows, tries } from '../support/results.js';

const suite = (count, attemptsOf, extra) =>
  rows({ only: Object.fromEntries(Array.from({ length: count }, (_, at) => [`task ${at}`, attemptsOf(at)])) }, extra);
const markdown = async (files, ...args) => (await cli([...args, '--format', 'markdown'], files)).stdout;
const intervalsIn = (comment) => new Set(comment.match(/[−+][\d.]+…[−+][\d.]+/g));

describe('20 cases × 5, of which two broke', () => {
  const [base, head] = [suite(20, () => 'PPPPP'), suite(20, (at) => (at < 2 ? 'FFFFF' : 'PPPPP'))];
  // The t interval over 18 differences of 0 and two of −1 is −0.1 ± 2.093 × 0.0688.
  // The scan's is −0.1 ± 1.96 × √2.75 / 50, by the formula in test/fixtures/statistics/regression.py.
  const [OWN, SCAN] = ['−24…+4', '−17…−3'];

  test.each([
    [{ 'fail-on-regression': true }, 'scan', SCAN, OWN],
    [{ 'fail-on-regression': true, 'min-lift': -0.5 }, 'scan', SCAN, OWN],
    [{ 'fail-on-regression': true, 'min-lift': -0.1 }, 'cell', OWN, SCAN],
    [{ 'fail-on-worse': true }, 'cell', OWN, SCAN],
    [{ gate: 0.5 }, 'cell', OWN, SCAN],
  ])('under %j has one answer, by the %s', async (inputs, by, shown, hidden) => {
    const flags = Object.entries(inputs).map(([name, value]) => `--${name}=${value}`);
    const report = await gate(head, { base, ...inputs });
    const [{ sinceBase }] = cellsOf(report);
    expect(sinceBase).toMatchObject({ effect: "can't tell yet", hi: 0.044, answer: { by } });
    expect(report.suites[0]).toMatchObject({ effect: 'made it worse', answer: sinceBase.answer });
    const intervals = intervalsIn(
      await markdown({ 'a.json': base, 'b.json': head }, 'b.json', '--base', 'a.json', ...flags),
    );
    expect([intervals.has(shown), intervals.has(hidden)]).toEqual([true, false]);
  });
});

test('a word never stands beside an interval that contradicts it', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { minLength: 1, maxLength: 40, size: 'max' }),
      fc.constantFrom([], ['--fail-on-regression'], ['--fail-on-worse']),
      async (counts, flags) => {
        const side = (index) =>
          suite(
            counts.length,
            (at) => tries(counts[at][index], 4),
            (_arm, attempt, name) => ({ scores: { tone: (counts[name.slice(5)][index] + attempt / 9) / 100 } }),
          );
        const comment = await markdown(
          { 'a.json': side(0), 'b.json': side(1) },
          'b.json',
          '--base',
          'a.json',
          ...flags,
        );
        const figures = [...comment.matchAll(/^\|.*<sub>([−+])[\d.]+…([−+])[\d.]+<\/sub>.*/gm)];
        expect(figures).not.toEqual([]);
        for (const [row, lo, hi] of figures) {
          if (row.includes('made it worse')) expect(hi, row).toBe('−');
          if (row.includes('helped')) expect(lo, row).toBe('+');
          if (/can't tell yet(?!<br>)/.test(row)) expect(hi, row).toBe('+');
        }
      },
    ),
    { seed: 3, numRuns: trials(120) },
  ));

describe('a figure is rounded once', () => {
  // 17 of 110 is 15.45%, which the JSON gives as 0.155.
  const files = { 'a.json': suite(110, () => 'P'), 'b.json': suite(110, (at) => (at < 17 ? 'P' : 'F')) };

  test.each([[['b.json']], [['compare', 'a.json', 'b.json']], [['trend', 'a.json', 'b.json']]])(
    'in %j',
    async (args) => {
      expect(await markdown(files, ...args)).toSatisfy(
        (comment) => comment.includes('15%') && !comment.includes('16%'),
      );
      expect((await cli([...args, '--format', 'json'], files)).stdout).toMatch(/"(rate|mean)": 0\.155,/);
    },
  );
});

test('a renamed eval is flaky in its cell as it is in its history', async () => {
  const run = (name) => suite(3, (at) => (at === 0 ? 'PF' : 'PP'), { eval: name });
  const report = await gate(run('new'), { history: ['old', 'old', 'old'].map(run), gate: 'any' });
  expect([cellsOf(report)[0].flaky, report.history.flaky]).toMatchObject([true, [{ eval: 'new', case: 'task 0' }]]);
});
