import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { testWithinBudget } from '../../src/stats/budget.js';
import { cellsOf, gate, gateFiles, refusalOf, textOf } from '../support/gate.js';
import { trials } from '../support/random.js';
import { control, evaluation, harborTrial, record, rows, tries, variant } from '../support/results.js';

const ON = { 'fail-on-regression': true };
const range = (length) => Array.from({ length }, (_, index) => index);
const suite = (count, attemptsOf, extra) => rows({ only: range(count).map(attemptsOf) }, extra);
const topics = (_arm, _attempt, name) => ({ tags: { topic: name < 6 ? 'refunds' : 'other', id: `c${name}` } });
const scored = (count, scoreOf) => range(count).map((index) => ({ case: index, score: scoreOf(index) }));
const named = ({ regressions }) => regressions.map(({ scope, name, measure }) => `${scope} ${name}: ${measure}`);

describe('what is named', () => {
  const base = suite(30, (index) => (index % 5 === 0 ? 'PPPPF' : 'PPPPP'), topics);

  test('a slice that broke, and not its cases or the suite as well', async () => {
    const report = await gate(
      suite(30, (index) => (index < 6 ? 'FFFFF' : 'PPPPP'), topics),
      { base, ...ON },
    );
    expect([report.outcome, named(report)]).toEqual(['fail', ['slice topic: refunds: pass rate']]);
  });

  test('one case that broke, and not the slice that holds it', async () => {
    const report = await gate(
      suite(30, (index) => (index === 3 ? 'FFFFF' : 'PPPPP'), topics),
      { base, ...ON },
    );
    expect(named(report)).toEqual(['case 3: pass rate']);
  });

  test('the suite, where everything slipped', async () => {
    expect(
      named(
        await gate(
          suite(30, () => 'PPPFF', topics),
          { base, ...ON },
        ),
      ),
    ).toEqual(['suite suite: pass rate']);
  });

  describe('where the drop is so sure that its p rounds to 0', () => {
    const where = (index) => ({ harness: `model ${index % 2}`, tags: { topic: `topic ${index % 3}` } });
    const large = (measure) =>
      range(3600).flatMap((index) => range(2).map(() => ({ case: index, ...where(index), ...measure(index) })));
    const noise = (index) => (index % 7) / 100;

    test.each([
      ['pass rate', (broke) => ({ passed: !broke })],
      ['score', (broke, index) => ({ passed: true, score: broke ? 0.2 + noise(index) : 0.9 })],
    ])('of the %s, it is still the suite, or the one slice', async (measure, resultOf) => {
      const base = large((index) => resultOf(false, index));
      const namedWhere = async (broke) =>
        named(
          await gate(
            large((index) => resultOf(broke(index), index)),
            { base, ...ON },
          ),
        );
      expect(await namedWhere(() => true)).toEqual([`suite suite: ${measure}`]);
      expect(await namedWhere((index) => index % 3 === 1)).toEqual([`slice topic: topic 1: ${measure}`]);
    });
  });

  test('one model of two, and only its cell fails', async () => {
    const run = (small) => [
      ...suite(8, () => 'PPF', { harness: 'large' }),
      ...suite(8, () => small, { harness: 'small' }),
    ];
    const report = await gate(run('FFF'), { base: run('PPP'), ...ON });
    expect([named(report), cellsOf(report).map(({ outcome }) => outcome)]).toEqual([
      ['harness small: pass rate'],
      ['pass', 'fail'],
    ]);
  });

  test('a check that fell while the pass rate held, or a score of only 0 and 1', async () => {
    for (const measure of [(ok) => ({ checks: { cited: ok } }), (ok) => ({ scores: { cited: Number(ok) } })]) {
      const report = await gate(
        suite(10, () => 'P', measure(false)),
        { base: suite(10, () => 'P', measure(true)), ...ON },
      );
      expect(named(report)).toEqual(['check cited: cited']);
    }
  });

  test('a variant against its control, with the budget split between the arms', async () => {
    // Five flips have a p of 1/32: within one arm's 5%, and past the 2.5% that each of two has.
    const [good, bad] = [[...tries(5, 5)], [...tries(0, 5)]];
    expect((await gate(rows({ control: good, new: bad }), ON)).regressions).toMatchObject([
      { against: 'control', arm: 'new', p: 0.031 },
    ]);
    expect((await gate(rows({ control: good, new: bad, other: good }), ON)).regressions).toEqual([]);
  });
});

describe('settings', () => {
  const hidden = suite(30, (index) => (index < 6 ? 'FF' : 'PP'), topics);
  const base = suite(30, (index) => (index >= 24 ? 'FF' : 'PP'), topics);

  test('slice-by chooses the tags, and one that names no tag is refused', async () => {
    const outcomeWith = async (tags) => (await gate(hidden, { base, ...ON, 'slice-by': tags })).outcome;
    expect(await Promise.all(['', 'TOPIC', 'none', 'id'].map(outcomeWith))).toEqual(['fail', 'fail', 'pass', 'pass']);
    expect(await refusalOf(gate(hidden, { base, 'slice-by': 'topik' }))).toContain('Did you mean `topic`?');
  });

  test('a drop under the tolerance does not block, and one that equals it does', async () => {
    const outcomeAt = async (tolerance) =>
      (
        await gate(
          suite(100, (index) => (index < 10 ? 'F' : 'P')),
          { base: suite(100, () => 'P'), ...ON, tolerance },
        )
      ).outcome;
    expect([await outcomeAt('10%'), await outcomeAt('11%')]).toEqual(['fail', 'pass']);
  });

  // Each eval loses 4 cases of 40. That has a p of 1/16 alone and 1/256 together, so only the suite can be named.
  test.each([
    ['5%', '50%', ['suite suite: pass rate']],
    ['50%', '5%', ['suite suite: pass rate']],
    ['50%', '50%', []],
  ])('of the tolerances %s and %s, the lower holds for the suite', async (first, second, regressions) => {
    const run = (lost) =>
      ['a', 'b'].flatMap((name) => suite(40, (index) => (index < lost ? 'F' : 'P'), { eval: name }));
    const config = `evals: [{ match: a, tolerance: ${first} }, { match: b, tolerance: ${second} }]`;
    expect(named(await gate(run(4), { base: run(0), config, ...ON }))).toEqual(regressions);
  });

  test('without the rule a regression is a doubt that names it', async () => {
    const report = await gate(hidden, { base, gate: 'lift-only' });
    expect(report).toMatchObject({ outcome: 'pass', regressions: [{ blocking: false }] });
    expect(textOf(report.findings.filter(({ severity }) => severity === 'doubt'))).toContain('fail-on-regression');
  });

  test('under four attempts a side there is no regression, and no claim to have tested', async () => {
    const report = await gate(rows({ only: 'FFF' }), { base: rows({ only: 'PPP' }), ...ON });
    expect(report).toMatchObject({
      outcome: 'pass',
      regressions: [],
      totals: { untested: 1 },
      suites: [{ smallestDrop: null }],
    });
  });

  test('it needs something to compare with, and makes a non-blocking target gate', async () => {
    expect((await gate(rows({ only: 'P' }), ON)).outcome).toBe('error');
    const target = { kind: 'capability', blocking: false };
    const run = record([evaluation('a', [control(tries(6, 6)), variant(tries(0, 6))], { target })]);
    expect([(await gate(run)).outcome, (await gate(run, ON)).outcome]).toEqual(['pass', 'fail']);
  });

  test('strict intervals give width where every case moved alike', async () => {
    const results = rows({ control: range(6).map(() => 'PPP'), change: range(6).map(() => 'PPP') });
    const lift = async (intervals) => cellsOf(await gate(results, { intervals }))[1].lift;
    // t(5) is 2.5706, and the padded standard error √(2/9/30).
    expect([await lift('standard'), await lift('strict')]).toMatchObject([{ lo: 0 }, { lo: -0.221, hi: 0.221 }]);
  });
});

describe('scores', () => {
  const wobble = (index) => (index % 3) / 100;
  const [high, low] = [0.8, 0.6].map((level) => scored(12, (index) => level + wobble(index)));

  test('are tested in place of a pass rate that only the default cut made', async () => {
    const report = await gate(low, { base: high, ...ON });
    expect(report).toMatchObject({
      outcome: 'fail',
      suites: [{ scores: [{ mean: 0.61, controlMean: 0.81 }] }],
      regressions: [{ measure: 'score' }],
      totals: { worse: 1, alike: 0 },
    });
    expect(cellsOf(report)[0].scores).toEqual([{ name: 'score', mean: expect.closeTo(0.61), count: 12 }]);
  });

  test.each([
    ['{ better: lower }', 'pass', 'fail'],
    ['{ tolerance: 0.25 }', 'pass', 'pass'],
    ['{ tolerance: 0.15 }', 'fail', 'pass'],
    ['{ reportOnly: true }', 'pass', 'pass'],
  ])('%s: a fall ends in %s, and a rise in %s', async (settings, ...outcomes) => {
    const config = `scores: { Score: ${settings} }`;
    const outcome = async (head, base) => (await gate(head, { base, config, ...ON })).outcome;
    expect([await outcome(low, high), await outcome(high, low)]).toEqual(outcomes);
  });

  // The slice's limit is 0.0125. By SciPy the padded p is 0.00004, 0.005 and 0.17; unpadded, the last is 0.00002.
  test.each([
    [0.3, 0.3, ['slice topic: refunds: score']],
    [0.05, 0.06, ['slice topic: refunds: score']],
    [0.02, 0.03, []],
  ])('a slice whose cases lose %d, and one %d, is judged by its padded test', async (loss, lastLoss, regressions) => {
    const side = (changeOf) =>
      scored(30, (index) => ([0.7, 0.7, 0.8, 0.8, 0.9, 0.9][index] ?? 0.5) + changeOf(index)).map((row) => ({
        ...row,
        tags: { topic: row.case < 6 ? 'refunds' : 'other' },
      }));
    const head = side((index) => (index < 5 ? -loss : index === 5 ? -lastLoss : 0.1));
    expect(named(await gate(head, { base: side(() => 0), ...ON }))).toEqual(regressions);
  });

  test.each([
    [scored(8, () => 4), {}],
    [scored(8, (index) => index / 2), { gate: '50%' }],
    [low, { base: high, 'fail-on-worse': true }],
    [low, { base: high, 'min-lift': -0.5 }],
  ])('a rule on a pass rate that means nothing asks for pass-score, %#', async (results, inputs) => {
    expect(cellsOf(await gate(results, inputs))).toMatchObject([
      { outcome: 'error', reasons: [{ kind: 'no-pass-score' }] },
    ]);
    expect((await gate(results, { ...inputs, 'pass-score': 0.5 })).outcome).not.toBe('error');
  });

  test("Harbor's other rewards are only shown, and several with no main one ask for scorer", async () => {
    const job = (folder, rewards) =>
      range(8).map((index) => [
        `${folder}/${index}.json`,
        harborTrial(`t${index}__${folder}`, 1, { verifier_result: { rewards } }),
      ]);
    const run = (before, after, inputs) =>
      gateFiles(Object.fromEntries([...job('a', before), ...job('b', after)]), {
        base: 'a',
        results: 'b',
        ...ON,
        ...inputs,
      });
    expect(await run({ reward: 1, steps: 90 }, { reward: 1, steps: 10 })).toMatchObject({
      outcome: 'pass',
      suites: [{ scores: [{ name: 'steps', change: -80, tested: false }] }],
    });
    const [before, after] = [
      { cost: 2, passed: 1 },
      { cost: 2, passed: 0 },
    ];
    expect(await refusalOf(run(before, after))).toContain('`scorer`');
    expect((await run(before, after, { scorer: 'passed' })).outcome).toBe('fail');
  });
});

// The limits are worked out from "One budget" in src/scan/README.md.
describe('the 5% of false alarms', () => {
  const FIVE = ['a', 'b', 'c', 'd', 'e'];
  const graded = (names, level, index) => Object.fromEntries(names.map((name) => [name, level + (index % 3) / 100]));
  const limitsOf = (found) => found.map(({ limit }) => limit);

  /** Cases that pass every time, so that no part of the pass rate takes any of its share. */
  const passing = (names, levelOf, tagsOf = () => ({})) =>
    range(40).map((index) => ({
      case: index,
      passed: true,
      scores: graded(names, levelOf(index), index),
      tags: tagsOf(index),
    }));

  test('is shared equally by the arms and the comparison with the base', async () => {
    const [one, two] = [
      { control: 'PPPP', a: 'PPPP' },
      { control: 'PPPP', a: 'PPPP', b: 'PPPP' },
    ].map((arms) => rows(arms));
    expect(limitsOf((await gate(one, ON)).suites)).toEqual([0.05]);
    expect(limitsOf((await gate(two, ON)).suites)).toEqual([0.025, 0.025]);
    expect(limitsOf((await gate(one, { base: one, ...ON })).suites)).toEqual([0.025, 0.025]);
  });

  test.each([
    [[], 0.05, []],
    [['a'], 0.025, [0.025]],
    [FIVE, 0.025, Array(5).fill(0.005)],
  ])('with the scores %j leaves the pass rate %d, and them %j', async (names, ofRate, ofScores) => {
    const report = await gate(
      passing(names, () => 0.4),
      { base: passing(names, () => 0.8), ...ON },
    );
    expect([limitsOf(report.suites), limitsOf(report.regressions)]).toEqual([[ofRate], ofScores]);
  });

  test.each([
    ['alone has all of it', {}, 0.05],
    ['beside a check has half', { checks: { cited: true } }, 0.025],
  ])('a score with no pass rate, %s', async (_, extra, limit) => {
    const run = (level) => scored(12, (index) => level + (index % 3) / 100).map((row) => ({ ...row, ...extra }));
    expect(limitsOf((await gate(run(0.4), { base: run(0.8), ...ON })).regressions)).toEqual([limit]);
  });

  test.each([
    ['suite', () => 0.4, 0.005 / 2],
    ['slice', (index) => (index < 20 ? 0.4 : 0.8), 0.005 / 2 / 2],
  ])("a score's share is halved between the whole and two slices: the %s", async (scope, levelOf, limit) => {
    const halves = (index) => ({ half: index < 20 ? 'first' : 'second' });
    const report = await gate(passing(FIVE, levelOf, halves), { base: passing(FIVE, () => 0.8, halves), ...ON });
    expect(report.regressions).toMatchObject(FIVE.map(() => ({ scope, limit })));
  });
});

describe('properties', () => {
  const SEEDED = { seed: 2611, numRuns: trials(60) };
  const attempt = (rate) =>
    fc.record({
      eval: fc.constantFrom('a', 'b'),
      case: fc.nat(7),
      passed: fc.nat(9).map((draw) => draw < rate),
      scores: fc.record({ tone: fc.nat(rate).map((draw) => draw / 8) }),
      checks: fc.record({ cited: fc.boolean() }),
    });
  const run = (rate) =>
    fc
      .array(attempt(rate), { minLength: 50, maxLength: 90 })
      .map((all) => all.map((row) => ({ ...row, tags: { half: row.case % 2 } })));
  const inputs = { ...ON, 'slice-by': 'half' };

  test('the order of attempts, cases and files changes nothing', async () => {
    const summary = ({ outcome, regressions, suites: [{ points, lo, hi, smallestDrop }] }) => [
      outcome,
      points,
      lo,
      hi,
      smallestDrop,
      regressions.map(({ name, measure, p }) => `${name} ${measure} ${p}`).sort(),
    ];
    const outcomes = new Set();
    const orders = (all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }));
    await fc.assert(
      fc.asyncProperty(run(7).chain(orders), run(8).chain(orders), async ([head, shuffled], [base, shuffledBase]) => {
        const files = {
          'now/1.json': shuffled.slice(20),
          'now/2.json': shuffled.slice(0, 20),
          'base.json': shuffledBase,
        };
        const report = await gate(head, { base, ...inputs });
        outcomes.add(report.outcome === 'fail');
        expect(summary(await gateFiles(files, { results: 'now', base: 'base.json', ...inputs }))).toEqual(
          summary(report),
        );
      }),
      SEEDED,
    );
    expect(outcomes.size).toBe(2);
  });

  test('identical runs are never red', () =>
    fc.assert(
      fc.asyncProperty(run(5), async (results) => {
        expect(await gate(results, { base: results, ...inputs })).toMatchObject({ outcome: 'pass', regressions: [] });
      }),
      SEEDED,
    ));

  test('for small margins, the outcomes that are red have a chance of at most 5% together', () => {
    const choose = (n, k) =>
      k < 0 || k > n ? 0 : range(k).reduce((ways, index) => (ways * (n - index)) / (index + 1), 1);
    const margin = fc.tuple(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 8 }), fc.nat(13));
    let highest = 0;
    fc.assert(
      fc.property(fc.array(margin, { minLength: 4, maxLength: 4 }), (margins) => {
        let deals = [{ strata: [], chance: 1 }];
        for (const [index, [n, m, draw]] of margins.entries()) {
          const passes = draw % (n + m + 1);
          const own = range(n + 1)
            .map((a) => [a, (choose(n, a) * choose(m, passes - a)) / choose(n + m, passes)])
            .filter(([, chance]) => chance > 0);
          deals = deals.flatMap(({ strata, chance }) =>
            own.map(([a, next]) => ({ strata: [...strata, { index, a, n, c: passes - a, m }], chance: chance * next })),
          );
        }
        const isRed = ({ strata }) => {
          const { groups, single } = testWithinBudget(
            [strata, strata.slice(0, 2), strata.slice(1, 3), strata.slice(2)],
            0.05,
          );
          return [...groups, ...strata.map(single)].some(({ flagged }) => flagged);
        };
        const chance = deals.filter(isRed).reduce((total, deal) => total + deal.chance, 0);
        highest = Math.max(highest, chance);
        expect(chance).toBeLessThanOrEqual(0.05 + 1e-9);
      }),
      { seed: 5, numRuns: trials(150) },
    );
    expect(highest).toBeGreaterThan(0.04);
  });
});
