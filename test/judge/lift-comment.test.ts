// What a skill's author reads: whether it helped, by how much, why the check is green or red, and what to do.
import { describe, expect, test } from 'vitest';
import { toJUnit } from '../../src/report/writers/junit.js';
import { newcombe } from '../../src/stats/intervals.js';
import { cli } from '../support/cli.js';
import { cellsOf, commentOf, gate, lastCell, refusalOf } from '../support/gate.js';
import { passesIn, seeded } from '../support/random.js';
import { control, recordOf, rows, tries, variant } from '../support/results.js';

const BAR = { gate: 'lift-only', 'min-lift': 0 };
const arms = (control, skill, extra) => rows({ control, skill }, extra);
const evals = (count, armsOf) =>
  Array.from({ length: count }, (_, at) => arms(...armsOf(at), { eval: `task ${at}` })).flat();
const headingOf = (report) => commentOf(report).split('\n')[0];
const inSight = (report) => commentOf(report).replace(/<details>.*?<\/details>/gs, '');
const nextOf = (report) => /^\*\*Next:\*\* (.*)/m.exec(commentOf(report))?.[1];
const tools = (arm, attempt) => ({ tools: (arm === 'skill' ? 5 : 20) + attempt });

test.each([
  [arms(tries(19, 40), tries(33, 40)), BAR, '## ✅ `skill` helped: +35 points, which clears `minLift: 0`'],
  [
    arms(tries(2, 5), tries(4, 5)),
    BAR,
    "## ❌ Blocked: can't tell yet whether `skill` helps (+40 points), and it fails `minLift: 0`",
  ],
  [
    arms(tries(18, 20), tries(8, 20)),
    BAR,
    '## ❌ Blocked: `skill` made it worse (−50 points), and it fails `minLift: 0`',
  ],
  [arms(tries(2, 10), tries(9, 10)), {}, '## ❌ Blocked: `skill` helped (+70 points), but it fails `gate: all`'],
  [
    arms(tries(3, 5), tries(5, 5)),
    {},
    "## ✅ Passes `gate: all`, but can't tell yet whether `skill` helps (+40 points)",
  ],
  // The medians are 23.5 and 8.5.
  [
    arms(tries(8, 8), tries(8, 8), tools),
    {},
    '## ✅ `skill` did as well with 64% fewer tool calls, and passes `gate: all`',
  ],
  [
    arms(tries(80, 100), tries(79, 100)),
    { 'min-lift': '-15%' },
    "## ✅ Clears `minLift: -15%`, though can't tell yet whether `skill` helps (−1 point)",
  ],
  [
    evals(3, () => [tries(1, 10), tries(10, 10)]),
    BAR,
    '## ✅ `skill` helped: +90 points over 3 evals, and each clears `minLift: 0`',
  ],
  [
    rows({ only: tries(19, 20) }),
    { ...BAR, base: rows({ only: tries(5, 20) }) },
    '## ✅ This run helped: +70 points, which clears `minLift: 0`',
  ],
  [
    rows({ control: tries(8, 20), skill: tries(19, 20), docs: tries(9, 20) }),
    BAR,
    "## ❌ Blocked: `skill` helped (+55 points); can't tell yet for `docs`. 1 of the 2 fails `minLift: 0`",
  ],
])('the heading has the word, the lift and the rule, %#', async (results, inputs, heading) => {
  expect(headingOf(await gate(results, inputs))).toBe(heading);
});

describe('the table', () => {
  test.each([
    [0.1, false],
    [0.2, true],
  ])('has a row for a cost of %f against 0.1: %s', async (cost, isShown) => {
    const results = arms(tries(2, 5), tries(4, 5), (arm) => ({ cost: arm === 'skill' ? cost : 0.1 }));
    expect(commentOf(await gate(results, BAR)).includes('| cost')).toBe(isShown);
  });

  const namesIn = (markdown) =>
    [...markdown.matchAll(/^\| (?:\S+ )?[`*]+(All \d+ evals|task \d+)/gm)].map(([, name]) => name);

  test('has the pooled row first, and then each eval once', async () => {
    const report = await gate(
      evals(3, (at) => [tries(1, 10), tries(10 - at, 10)]),
      BAR,
    );
    expect(namesIn(inSight(report))).toEqual(['All 3 evals', 'task 0', 'task 1', 'task 2']);
  });

  test('past twelve rows, keeps in sight only those with something to say', async () => {
    const results = evals(30, (at) => (at === 20 ? [tries(10, 10), tries(2, 10)] : [tries(9, 10), tries(9, 10)]));
    const report = await gate(results, { gate: '50%' });
    expect(namesIn(inSight(report).split('What broke')[0])).toEqual(['All 30 evals', 'task 20']);
    expect(commentOf(report)).toContain('<summary>29 more evals: passed</summary>');
  });

  test('gives a shared control one row', async () => {
    const report = await gate(rows({ control: tries(3, 10), a: tries(9, 10), b: tries(8, 10) }), BAR);
    expect(inSight(report).match(/\d+ of 10/g)).toEqual(['3 of 10', '9 of 10', '8 of 10']);
  });

  test('shows a gain in effort in the eval that has it', async () => {
    const results = [
      ...arms('PPPP', 'PPPP', (...args) => ({ eval: 'lean', ...tools(...args) })),
      ...arms('PPPP', 'PPPP', { eval: 'same' }),
    ];
    expect(inSight(await gate(results))).toMatch(/`lean`.*70% fewer tool calls/);
  });

  test('shows no interval beyond the scale of a score, and no range of effort that means nothing', async () => {
    const side = (arm, scores, costs) => scores.map((score, at) => ({ arm, case: at, score, cost: costs[at] }));
    const comment = commentOf(
      await gate([...side('control', [0.1, 0.6], [1, 1]), ...side('skill', [0.9, 0.7], [0.8, 3])], {
        base: side('skill', [0.1, 0.6], [1, 1]),
        gate: 'lift-only',
      }),
    );
    expect(comment).toContain('−1.00…+1.00');
    expect(comment).toContain('+90%');
    expect(comment).not.toMatch(/…\+[\d,]+%/);
  });
});

describe('an interval of no width', () => {
  test("decides nothing: under six cases Newcombe's on the sums does", async () => {
    const { outcome, lift } = await lastCell(arms(['FF', 'FF'], ['PP', 'PP']), { 'min-lift': 0.5 });
    // Wilson's limit lies 0.4899 from 4 of 4 and from 0 of 4, which gives 1 − √2 × 0.4899.
    expect({ outcome, lift }).toMatchObject({
      outcome: 'fail',
      lift: { lo: 1, hi: 1, answer: { lo: 0.307, effect: "can't tell yet" } },
    });
  });

  test('and from six cases the padded t interval', async () => {
    const { outcome, lift } = await lastCell(arms(Array(6).fill('PF'), Array(6).fill('PP')), { 'min-lift': 0.1 });
    // 0.5 − t(5) × √(2 / 2² / 5 / 6), where t(5) is 2.571.
    expect({ outcome, lift }).toMatchObject({
      outcome: 'pass',
      lift: { lo: 0.5, answer: { lo: 0.168, effect: 'helped' } },
    });
  });
});

describe('pool-lift', () => {
  const POOL = { ...BAR, 'pool-lift': true };
  const ten = (at) => [tries(2, 5), tries(3 + (at % 3), 5)];

  test('passes ten evals that no one of could prove, by the interval of a family of their cases', async () => {
    const [alone, pooled] = [await gate(evals(10, ten), BAR), await gate(evals(10, ten), POOL)];
    // The lifts are 0.2 four times, and 0.4 and 0.6 three times each: a mean of 0.38, a deviation of 0.1751, and t(9) is 2.262.
    const lift = { points: 0.38, lo: 0.255, hi: 0.505, answer: { lo: 0.255, effect: 'helped' } };
    expect(alone).toMatchObject({ outcome: 'fail', pools: [{}, { gating: false, evals: 10, lift }] });
    expect(pooled).toMatchObject({ outcome: 'pass', pools: [{}, { gating: true, lift }] });
    expect((await gate(evals(10, ten), { config: 'minLift: 0\ncompare: { pool: true }' })).outcome).toBe('pass');
  });

  test("holds the pool to the strictest of its evals' bars, and says so in JUnit", async () => {
    const report = await gate(evals(10, ten), { ...POOL, config: 'evals: [{ match: task 7, minLift: 0.3 }]' });
    expect(headingOf(report)).toBe(
      '## ❌ Blocked: `skill` helped (+38 points over 10 evals), but it fails `minLift: 30%`',
    );
    expect(toJUnit(report.inner)).toContain('failures="1"');
  });

  test.each([
    ['is confidently worse', tries(0, 10), 'fail'],
    ['only looks worse', tries(6, 10), 'pass'],
  ])('one eval that %s', async (_, skill, outcome) => {
    const results = evals(20, (at) => (at === 0 ? [tries(10, 10), skill] : [tries(1, 10), tries(9, 10)]));
    expect((await gate(results, POOL)).outcome).toBe(outcome);
  });

  test('pools each harness apart', async () => {
    const on = (harness, armsOf) => evals(10, armsOf).map((row) => ({ ...row, harness }));
    const report = await gate(
      [...on('large', ten), ...on('small', (at) => [tries(2 + (at % 2), 5), tries(3 - (at % 2), 5)])],
      POOL,
    );
    expect(report.findings.filter(({ blocks }) => blocks)).toMatchObject([
      { text: expect.stringContaining('`small`') },
    ]);
  });

  test('is not fooled by errors on the hard cases of a small pool', async () => {
    // Each eval is level, but the plain sums are 20 of 22 against 20 of 40.
    const results = evals(2, (at) =>
      at === 0 ? [tries(20, 20), tries(20, 20)] : [tries(0, 20), `FF${'E'.repeat(18)}`],
    );
    expect(await gate(results, POOL)).toMatchObject({ outcome: 'fail', pools: [{}, { lift: { points: 0 } }] });
  });
});

describe('the advice', () => {
  test.each([
    ['a drop', arms(tries(18, 20), tries(8, 20)), BAR, /^The drop is real/],
    [
      'a lift under its bar',
      arms(tries(50, 100), tries(55, 100)),
      { 'min-lift': 0.3 },
      /at most \+18\. Improve the change/,
    ],
    ['no gain', arms(tries(30, 40), tries(30, 40)), BAR, /use a margin such as `minLift: -10%`/],
    [
      'a lift that is as large as its bar, in few runs',
      arms(tries(2, 5), tries(3, 5)),
      { 'min-lift': 0.2 },
      /^To prove it, add the inputs below.*Without a recheck, set your eval tool to \d+ runs/,
    ],
    [
      'cases that differ by chance',
      arms(['PF', 'FF', 'PP', 'PF', 'FF', 'PF'], ['PP', 'PF', 'PF', 'PP', 'PF', 'PF']),
      BAR,
      /\d+ runs of each case/,
    ],
    [
      'cases that really differ',
      arms(
        [...Array(5).fill('FFFF'), ...Array(3).fill('PPPP')],
        [...Array(4).fill('PPPP'), 'FFFF', 'FFFF', 'FFFF', 'PPPP'],
      ),
      BAR,
      /add cases: it takes about \d+ like these 8/,
    ],
    ['two perfect sides', arms('PP', 'PP'), {}, /harder case/],
    ['two sides that are alike', arms(tries(500, 1000), tries(501, 1000)), { gate: '40%' }, /^Treat the two as alike/],
    [
      'gate: all alone',
      arms(tries(2, 10), tries(9, 10)),
      { gate: 'all', 'min-lift': 0 },
      /`gate: lift-only` would pass/,
    ],
  ])('for %s', async (_, results, inputs, advice) => {
    expect(nextOf(await gate(results, inputs))).toMatch(advice);
  });

  test('offers no margin to a lift that is far below it', async () => {
    expect(nextOf(await gate(arms(tries(7, 10), tries(4, 10)), BAR))).not.toContain('margin');
  });

  test('budgets for every arm, since most commands run them all', async () => {
    const budgetOf = async (more) => {
      const report = await gate(rows({ control: tries(2, 5), skill: tries(4, 5), ...more }), BAR);
      return Number(/recheck-budget: (\d+)/.exec(commentOf(report))[1]);
    };
    expect(await budgetOf({ proven: tries(5, 5) })).toBe(1.5 * (await budgetOf({})));
  });

  test('asks for more runs on the base too, where the lift is against it', async () => {
    const report = await gate(rows({ only: tries(4, 5) }), { ...BAR, base: rows({ only: tries(2, 5) }) });
    const [, repeats, attempts] = /(\d+) runs of each case, here and on the base \((\d+)/.exec(nextOf(report));
    expect(Number(attempts)).toBe(2 * repeats);
  });

  test('is given once for ten evals, and names pool-lift only if that would pass', async () => {
    const results = evals(10, (at) => [tries(2, 5), tries(3 + (at % 2), 5)]);
    const report = await gate(results, BAR);
    expect(inSight(report).match(/times in 5/g)).toHaveLength(1);
    expect(nextOf(report)).toContain('`pool-lift: true` would pass');
    expect(commentOf(await gate(results, { ...BAR, gate: '70%' }))).not.toContain('would pass');
  });

  test('does not name gate: lift-only where an entry of the policy would override it', async () => {
    const report = await gate(arms(tries(2, 10), tries(9, 10)), {
      'min-lift': 0,
      config: 'evals: [{ match: "*", gate: all }]',
    });
    expect(commentOf(report)).not.toContain('would pass');
  });

  test.each([
    [1, 5, 0.4, 0.8],
    [1, 10, 0.7, 1],
    [10, 5, 0.4, 0.6],
  ])(
    'for %i evals of %i runs at %f and %f is priced, and comes true about 4 times in 5',
    async (count, runs, control, skill) => {
      const results = evals(count, () => [tries(runs * control, runs), tries(runs * skill, runs)]).map((row) => ({
        ...row,
        cost: 0.5,
      }));
      const advice = nextOf(await gate(results, BAR));
      const figures = (pattern) => pattern.exec(advice).map((figure) => Number(figure.replace(',', '')));
      const [, repeats, attempts, dollars] = figures(/(\d+) runs.*\(([\d,]+) attempts, about \$([\d.,]+)\)/);
      const [, lift] = figures(/really \+(\d+)/);
      expect([attempts, dollars]).toEqual([2 * count * repeats, count * repeats]);

      const random = seeded(5);
      const middle = (control + skill) / 2;
      const clears = () =>
        newcombe(
          passesIn(repeats, middle + lift / 200, random),
          repeats,
          passesIn(repeats, middle - lift / 200, random),
          repeats,
        ).lo >= 0;
      const greens = Array.from({ length: 1000 }, () => Array.from({ length: count }, clears).every(Boolean));
      expect(greens.filter(Boolean).length / 1000).toSatisfy((share) => share > 0.76 && share < 0.95);
    },
  );
});

describe('pass@k and pass^k', () => {
  test('are the unbiased estimates, for the fewest attempts that any case has', async () => {
    const report = await gate(rows({ only: ['PPF', 'PPFFF', 'FFFF'] }), { gate: '10%' });
    // With k = 3: pass@3 is 1, 1 − 1/10 and 0; pass^3 is 0 for each. With a fourth case of 4 of 5, pass^3 is 4/10.
    expect(cellsOf(report)[0]).toMatchObject({ k: 3, passAtK: 0.633, passAllK: 0 });
    expect(await lastCell(rows({ only: ['PPP', 'PPPPF'] }))).toMatchObject({ k: 3, passAtK: 1, passAllK: 0.7 });
    expect(commentOf(report)).toMatch(/<summary>pass@3 and pass\^3<\/summary>.*63% \| 0%/s);
  });

  test('are left out where a case has one attempt', async () => {
    expect(await lastCell(rows({ only: ['PP', 'P'] }))).not.toHaveProperty('k');
  });
});

describe('each: true', () => {
  const results = rows({ only: { a: tries(5, 5), b: tries(5, 5), c: tries(2, 5), d: tries(3, 5) } });

  test.each([
    ['{ gate: 60% }', 'pass', []],
    ['{ gate: 60%, each: false }', 'pass', []],
    ['{ gate: 60%, each: true }', 'fail', ['c']],
    ['{ gate: 40%, each: true }', 'pass', []],
    ['{ gate: 60%, each: true, case: d }', 'pass', []],
  ])('under %s the run is %s', async (rule, outcome, broke) => {
    const report = await gate(results, { config: `rules: [${rule}]` });
    expect([report.outcome, report.broke.map((found) => found.case)]).toEqual([outcome, broke]);
  });

  test('holds a check too, and is refused where there is no gate', async () => {
    const checked = results.map((row) => ({ ...row, outcome: 'pass', checks: { cites: row.outcome === 'pass' } }));
    expect(headingOf(await gate(checked, { config: 'rules: [{ check: cites, gate: 60%, each: true }]' }))).toContain(
      'check `cites` is under 60%, in case `c`',
    );
    expect(await refusalOf(gate(results, { config: 'rules: [{ score: tone, min: 1, each: true }]' }))).toContain(
      'do not make a rule',
    );
  });
});

test('the terminal names the folds, and prints them with --details', async () => {
  const files = { 'run.json': arms(Array(6).fill('PF'), Array(6).fill('PP')) };
  const [short, long] = [await cli(['run.json'], files), await cli(['run.json', '--details'], files)];
  expect(
    [short, long].map(({ stdout }) => [stdout.includes('With --details: Cases'), stdout.includes('1 of 2')]),
  ).toEqual([
    [true, false],
    [false, true],
  ]);
});

test('without a recheck, the advice names it first, with inputs that liftgate takes', async () => {
  const comment = commentOf(await gate(recordOf(control(tries(2, 5)), variant(tries(4, 5))), BAR));
  expect(comment).toMatch(/To prove it, add the inputs below.*`npx reeval run --runs \d+`/);
  expect(comment).toMatch(/~~~yaml\nrecheck: npx reeval run\nrecheck-base: none\nrecheck-budget: \d+\n~~~/);
});

test.each([
  [{ 'fail-on-regression': true }, true],
  [{ 'min-lift': '-50%' }, false],
])('a change of model under %j says what could have gone unseen: %s', async (inputs, isSaid) => {
  const on = (harness) => rows({ only: tries(18, 20) }, { harness });
  const comment = inSight(await gate(on('small'), { base: on('large'), ...inputs }));
  expect(/a drop of up to \d+ points could have gone unseen.*`min-lift: -5%`/.test(comment)).toBe(isSaid);
});

test('the advice names the one eval in which the variant passed nothing', async () => {
  const results = evals(3, (at) => [tries(2, 5), tries(at === 1 ? 0 : 3, 5)]);
  expect(nextOf(await gate(results, BAR))).toMatch(/^No attempt of `skill` in `task 1` passed/);
});
