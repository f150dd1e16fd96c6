import { passRate, valuesOf } from '../compare/estimate.js';
import { type StratifiedEstimate, stratified, stratumOf } from '../compare/methods/stratified.js';
import { groupBy } from '../model/collections.js';
import { say } from '../model/message.js';
import { SLACK } from '../model/run.js';
import { type IndexedStratum, type Tested, testWithinBudget } from '../stats/budget.js';
import { excessOf, groupAlike } from '../stats/exact-test.js';
import { type Drop, dropsOf, type TestedGroup } from './drop.js';
import { armsOf, type Group, harnessesAndEvals, singleCase, wholeSuite } from './groups.js';
import { type Measures, type MeasureTest, PASS_RATE, showsDrop } from './measures.js';
import type { Suite, SuiteCase } from './suites.js';

export interface RatedGroup extends TestedGroup {
  strata: IndexedStratum[];
  tested: Tested;
}

export interface RateScan {
  /** The suite, its parts and its checks. Single cases are left out. */
  groups: RatedGroup[];
  /** The single cases that fell beyond their limit. */
  singles: RatedGroup[];
  drops: Drop[];
}

function strataOf(cases: SuiteCase[], { sampleOf = passRate }: MeasureTest): IndexedStratum[] {
  if (sampleOf === passRate) return cases;
  return cases.flatMap((member) =>
    valuesOf([member], sampleOf).map((pair) => ({ ...stratumOf(pair), index: member.index })),
  );
}

export function estimateOfGroup({ strata, tested }: Omit<RatedGroup, 'flagged'>): StratifiedEstimate | undefined {
  return strata.length > 0 ? stratified(groupAlike(strata), tested) : undefined;
}

export function exceedsTolerance(rated: Omit<RatedGroup, 'flagged'>): boolean {
  const drop = -(estimateOfGroup(rated)?.change ?? 0);
  return drop > 0 && drop >= rated.test.toleranceOf(rated.group.cases) - SLACK;
}

function dropsAmong(suite: Suite, flagged: RatedGroup[]): Drop[] {
  const ofRate = flagged.filter(({ test }) => test === PASS_RATE);
  const named = dropsOf(suite, PASS_RATE, ofRate);
  // A check that fails only where the pass rate is known to have fallen is the same drop.
  const fell = new Set(named.flatMap(({ group }) => group.cases.filter((member) => PASS_RATE.dropOf(member) > 0)));
  const checks = flagged.filter(({ group, test }) => {
    if (test === PASS_RATE) return false;
    const rest = group.cases.filter((member) => !fell.has(member));
    return rest.length === group.cases.length || showsDrop(test, rest);
  });
  return [...named, ...[...groupBy(checks, ({ test }) => test)].flatMap(([test, own]) => dropsOf(suite, test, own))];
}

/** Tests the pass rate in every group, and each check in the suite and in each harness, eval and arm, within one budget. */
export function scanRates(suite: Suite, parts: Group[], { rated, checks }: Measures, alpha: number): RateScan {
  const isRated = new Set(rated);
  const ofRate = [wholeSuite(suite), ...parts].map((group) => ({
    group: { ...group, cases: group.cases.filter((member) => isRated.has(member)) },
    test: PASS_RATE,
  }));
  const ofChecks = checks.flatMap(({ test, cases }) => {
    const whole: Group = { scope: 'check', name: test.name, said: () => say``, cases };
    const own = [...harnessesAndEvals(cases), ...armsOf(cases)].filter((part) => part.cases.length < cases.length);
    return [whole, ...own].map((group) => ({ group, test }));
  });
  const listed = [...ofRate, ...ofChecks].map((each) => ({ ...each, strata: strataOf(each.group.cases, each.test) }));
  const allStrata = listed.map(({ strata }) => strata);
  const results = testWithinBudget(allStrata, alpha);
  const withResult = (each: (typeof listed)[number], tested: Tested | undefined): RatedGroup[] => {
    if (!tested) return [];
    const result = { ...each, tested, p: tested.p, limit: tested.limit };
    return [{ ...result, flagged: tested.flagged && exceedsTolerance(result) }];
  };

  const groups = listed.flatMap((each, index) => withResult(each, results.groups[index]));
  const singles = rated
    .filter((member) => excessOf(member) < 0 && results.single(member).flagged)
    .flatMap((member) =>
      withResult({ group: singleCase(member, suite), test: PASS_RATE, strata: [member] }, results.single(member)),
    );
  const flagged = [...groups, ...singles].filter((result) => result.flagged);
  return { groups, singles, drops: dropsAmong(suite, flagged) };
}
