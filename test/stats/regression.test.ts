// Every expected value is from the SciPy reference beside the vectors.
import { expect, test } from 'vitest';
import { compare, scoreValues } from '../../src/compare/estimate.js';
import { meanDifference, typicalRatio } from '../../src/compare/methods/padded-t.js';
import { tCases } from '../../src/compare/methods/t-cases.js';
import { testByMeans } from '../../src/scan/scores.js';
import { testWithinBudget } from '../../src/stats/budget.js';
import { exactTest, groupAlike, isMixed, stratifiedLift } from '../../src/stats/exact-test.js';
import { smallestDrop } from '../../src/stats/power.js';
import { fixtureJson } from '../support/files.js';

const strataOf = (cases) => cases.map(([a, n, c, m], index) => ({ a, n, c, m, index })).filter(({ n, m }) => n && m);
const pairsOf = (input) => input.new.map((head, index) => ({ head, base: input.base[index] }));
const bothSides = ({ head, base }) => head.length > 0 && base.length > 0;
const bounds = ({ interval }) => ({ lo: interval?.lo ?? null, hi: interval?.hi ?? null });

const METHODS = {
  suite_lift({ cases }) {
    const kinds = groupAlike(strataOf(cases));
    const result = exactTest(kinds);
    return kinds.length > 0 ? { ...stratifiedLift(kinds, result), pDown: result.p, pUp: result.pUp } : null;
  },
  flag({ cases, parts, alpha = 0.05, checks = [] }) {
    const all = strataOf(cases);
    const members = [all.map(({ index }) => index), ...parts];
    const groups = members.map((group) => all.filter(({ index }) => group.includes(index)));
    const { groups: results, single } = testWithinBudget([...groups, ...checks.map(strataOf)], alpha);
    const listed = [
      ...groups.map((strata, index) => [members[index], strata, results[index]]),
      ...all.map((one) => [[one.index], [one], single(one)]),
      ...checks.map((check, index) => [`check ${index}`, strataOf(check), results[groups.length + index]]),
    ];
    // The reference names a part only the first time that it meets those mixed cases and counts.
    const signatures = listed.map(([, strata]) => JSON.stringify(strata.filter(isMixed)));
    const flagged = listed.flatMap(([name, , result], index) =>
      result.flagged && signatures.indexOf(signatures[index]) === index ? [name] : [],
    );
    const partCut = listed.find(([, , { limit }]) => limit !== results[0].limit)?.[2].limit ?? 0;
    return { red: flagged.length > 0, flagged, suiteP: results[0].p, suiteLimit: results[0].limit, partCut };
  },
  mean_lift(input) {
    const estimate = meanDifference(pairsOf(input).filter(bothSides), input.new.length > 1);
    return {
      lift: estimate.change,
      ...bounds(estimate),
      pDown: estimate.p ?? null,
      enough: !estimate.hasTooFewResults,
    };
  },
  flag_score(input) {
    const side = (values) => ({ scores: new Map([['s', { values }]]) });
    const cases = pairsOf(input).map(({ head, base }, index) => ({ head: side(head), base: side(base), index }));
    const score = { name: 's', kind: {}, cases, estimate: compare(cases, scoreValues('s'), meanDifference) };
    const parts = input.parts.map((part) => ({ scope: 'slice', cases: part.map((index) => cases[index]) }));
    return testByMeans(score, { cases }, parts, input.share)
      .filter(({ flagged }) => flagged)
      .map(({ group }) => group.cases.map(({ index }) => index));
  },
  ratio(input) {
    const estimate = typicalRatio(pairsOf(input));
    return estimate.ratio
      ? { ratio: estimate.ratio, ...bounds(estimate), enough: !estimate.hasTooFewResults, zeros: estimate.zeros }
      : null;
  },
  strict_lift({ cases }) {
    const sample = (pass, attempts) => ({ pass, fail: attempts - pass, score: pass });
    const estimate = tCases(
      strataOf(cases).map(({ a, n, c, m }) => ({ head: sample(a, n), base: sample(c, m) })),
      true,
    );
    return { lift: estimate.change, ...estimate.interval };
  },
  smallest_drop: ({ cases, alpha = 0.05 }) => smallestDrop(groupAlike(strataOf(cases)), alpha),
};

function near(expected, digits) {
  if (typeof expected === 'number') return expect.closeTo(expected, digits);
  if (Array.isArray(expected)) return expected.map((item) => near(item, digits));
  if (expected === null || typeof expected !== 'object') return expected;
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, near(value, digits)]));
}

test.each(fixtureJson('statistics/regression.json'))('$method: $name', ({ method, input, expected }) => {
  // A cell's bounds are rounded to 3 decimals before anything reads them.
  expect(METHODS[method](input)).toEqual(near(expected, method === 'strict_lift' ? 3 : 6));
});

test('cases are of one kind only if all four counts are the same, however large', () => {
  const sizes = [1, 2, 127, 128, 129, 16_384];
  const sides = sizes.flatMap((n) => [0, ...sizes].filter((passes) => passes <= n).map((passes) => [passes, n]));
  const distinct = sides.flatMap(([a, n]) => sides.map(([c, m]) => ({ a, n, c, m })));
  expect(groupAlike([...distinct, ...distinct])).toEqual(distinct.map((counts) => ({ ...counts, copies: 2 })));
});
