import { compare, scoreValues, valuesOf } from '../compare/estimate.js';
import { type MeanEstimate, meanDifference } from '../compare/methods/padded-t.js';
import { pooledValues, usualValues } from '../compare/methods/score-values.js';
import { uniqueBy } from '../model/collections.js';
import { SLACK } from '../model/run.js';
import { FEWEST_CASES } from '../report/types/report.js';
import { testWithinBudget } from '../stats/budget.js';
import { ALPHA } from '../stats/distributions.js';
import { exactTest, groupAlike, isAtMost } from '../stats/exact-test.js';
import { mean, median, rangeOf } from '../stats/summary.js';
import { dropsOf, type TestedGroup } from './drop.js';
import { armsOf, type Group, singleCase, wholeSuite } from './groups.js';
import { type Measures, pWorse, type ScoreMeasure, scoreStrata, scoreTest } from './measures.js';
import type { Suite, SuiteCase } from './suites.js';

export interface ScoredSuite extends ScoreMeasure {
  estimate: MeanEstimate;
}

/** Whether any permutation of these values would be flagged. If none would, the score takes no share of the budget. */
function isTestable(score: ScoreMeasure, { hasTooFewResults }: MeanEstimate): boolean {
  return (
    !hasTooFewResults || isAtMost(exactTest(groupAlike(scoreStrata(score.cases, score))).cumulative[0] ?? 1, ALPHA)
  );
}

export function estimateScores({ scores }: Measures): ScoredSuite[] {
  return scores.flatMap((score) => {
    const estimate = compare(score.cases, scoreValues(score.name), meanDifference);
    return estimate ? [{ ...score, estimate, tested: score.tested && isTestable(score, estimate) }] : [];
  });
}

/** Each part's cases that have this score. Parts with the same cases are tested once. */
function partsWith({ cases }: ScoreMeasure, parts: Group[]): Group[] {
  const hasScore = new Set(cases);
  const narrowed = parts.map((part) => ({ ...part, cases: part.cases.filter((member) => hasScore.has(member)) }));
  // Large cells are left out, unless they are arms: t tests share the budget equally, and there are too many cells.
  const kept = narrowed.filter((part) => part.scope !== 'cell' || part.cases.length < FEWEST_CASES);
  const proper = [...kept, ...armsOf(cases)].filter(({ cases: own }) => own.length > 0 && own.length !== cases.length);
  return uniqueBy(proper, (part) => part.cases.map(({ index }) => index).join());
}

/** The cases whose values, both sides together, spread far enough that one may have broken. */
function wideCases({ name, cases }: ScoreMeasure): SuiteCase[] {
  const pairs = valuesOf(cases, scoreValues(name));
  const ranges = pairs.map((pair) => rangeOf(pooledValues(pair)));
  const least = Math.max(2 * median(ranges), rangeOf(usualValues(pairs)) / 3);
  return cases.filter((_, at) => (ranges[at] ?? 0) >= least - SLACK);
}

/** Exact tests of the small groups and single cases. They get a third of the score's budget, or all of it in a small suite. */
function testExactly(score: ScoreMeasure, suite: Suite, whole: Group, small: Group[], share: number) {
  const strataOf = (cases: SuiteCase[]) =>
    cases.flatMap((member) => scoreStrata([member], score).map((counts) => ({ ...counts, index: member.index })));
  const isSmall = whole.cases.length < FEWEST_CASES;
  const groups = [isSmall ? whole : { ...whole, cases: [] }, ...small];
  const wide = wideCases(score);
  const results = testWithinBudget(
    groups.map(({ cases }) => strataOf(cases)),
    isSmall ? share : share / 3,
    strataOf(wide),
  );
  const tested = [
    ...groups.map((group, at) => ({ group, result: results.groups[at] })),
    ...wide.map((member) => ({ group: singleCase(member, suite), result: strataOf([member]).map(results.single)[0] })),
  ];
  return { results: tested.flatMap(({ group, result }) => (result ? { ...result, group } : [])), spent: results.spent };
}

/** The t tests. Half of their budget goes to the suite, and the large parts share the other half equally. */
export function testByMeans(score: ScoredSuite, whole: Group, parts: Group[], share: number) {
  const large = parts.filter(({ cases }) => cases.length >= FEWEST_CASES);
  const pOf = ({ cases }: Group) => pWorse(compare(cases, scoreValues(score.name), meanDifference), score.kind);
  return [
    { group: whole, p: pWorse(score.estimate, score.kind), limit: large.length > 0 ? share / 2 : share },
    ...large.map((group) => ({ group, p: pOf(group), limit: share / 2 / large.length })),
  ].map((result) => ({ ...result, flagged: isAtMost(result.p, result.limit) }));
}

/** Tests one score in the suite, its parts and its single cases, within `share` of the false-alarm budget. */
export function scanScore(score: ScoredSuite, suite: Suite, parts: Group[], share: number) {
  const test = scoreTest(score);
  const whole = { ...wholeSuite(suite), cases: score.cases };
  const own = partsWith(score, parts);
  const small = own.filter(({ cases }) => cases.length < FEWEST_CASES);
  const exact = testExactly(score, suite, whole, small, share);
  const exceedsTolerance = ({ cases }: Group) => {
    const drop = mean(cases.map(test.dropOf));
    return drop > 0 && drop >= score.tolerance - SLACK;
  };
  const results = [...exact.results, ...testByMeans(score, whole, own, share - exact.spent)].map(
    (result): TestedGroup => ({ ...result, test, flagged: result.flagged && exceedsTolerance(result.group) }),
  );
  const flagged = results.filter((result) => result.flagged);
  return { results, drops: dropsOf(suite, test, flagged) };
}
