import { type Measure, valuesOf } from '../../compare/estimate.js';
import { passRate } from '../../compare/measures.js';
import { type StratifiedEstimate, stratified, stratumOf } from '../../compare/methods/stratified.js';
import { settingIn } from '../../config/policy.js';
import { SLACK } from '../../model/gate.js';
import { say } from '../../model/message.js';
import type { Sample } from '../../model/run.js';
import { type PlacedStratum, type Tested, testWithinBudget } from '../../stats/budget.js';
import { ALPHA } from '../../stats/distributions.js';
import { exactTest, isAtMost } from '../../stats/exact-test.js';
import { excessOf, kindsOf } from '../../stats/strata.js';
import { sum } from '../../stats/summary.js';
import type { Drop } from './drop.js';
import { type Group, singleCase, wholeSuite } from './groups.js';
import type { Measures } from './measures.js';
import { type DropTest, type Flagged, narrowest } from './narrowest.js';
import type { Suite, SuiteCase } from './suites.js';

export interface RatedGroup {
  group: Group;
  measure: Measure<Sample>;
  strata: PlacedStratum[];
  tested: Tested;
}

export interface RateScan {
  /** The suite, its parts and its checks. Single cases are left out. */
  groups: RatedGroup[];
  drops: Drop[];
}

function strataOf(cases: SuiteCase[], measure: Measure<Sample>): PlacedStratum[] {
  if (measure === passRate) return cases;
  return cases.flatMap((member) =>
    valuesOf([member], measure).map((pair) => ({ ...stratumOf(pair), index: member.index })),
  );
}

function rateDropTest(measure: Measure<Sample>): DropTest {
  return {
    dropOf: (member) => -sum(strataOf([member], measure), excessOf),
    showsDrop: (cases) => isAtMost(exactTest(kindsOf(strataOf(cases, measure))).p, ALPHA),
  };
}

export function estimateOfGroup({ strata, tested }: RatedGroup): StratifiedEstimate | undefined {
  return strata.length > 0 ? stratified(kindsOf(strata), tested) : undefined;
}

/** Where cells differ in their tolerance, the lowest holds. */
export function toleranceOf(cases: SuiteCase[]): number {
  const cells = [...new Set(cases.map(({ cell }) => cell))];
  return cells.reduce((lowest, { layers }) => Math.min(lowest, settingIn(layers, 'tolerance')?.value ?? 0), 1);
}

function exceedsTolerance(rated: RatedGroup): boolean {
  const drop = -(estimateOfGroup(rated)?.change ?? 0);
  return drop > 0 && drop >= toleranceOf(rated.group.cases) - SLACK;
}

function dropsAmong(suite: Suite, flagged: RatedGroup[]): Drop[] {
  const asFlagged = (rated: RatedGroup) => ({ ...rated, p: rated.tested.p, limit: rated.tested.limit });
  const asDrop = (found: Flagged, kind: Drop['kind'], name: string, measure: Measure<Sample>): Drop => {
    const estimate = stratified(kindsOf(strataOf(found.group.cases, measure)));
    return {
      ...found,
      suite,
      kind,
      measure: name,
      estimate,
      effect: estimate.effect,
      dropOf: rateDropTest(measure).dropOf,
    };
  };
  const ofRate = rateDropTest(passRate);
  const named = narrowest(flagged.filter(({ measure }) => measure === passRate).map(asFlagged), ofRate);
  // A check that fails only where the pass rate is known to have fallen is the same drop.
  const told = new Set(named.flatMap(({ group }) => group.cases.filter((member) => ofRate.dropOf(member) > 0)));
  const checks = flagged.filter(({ group, measure }) => {
    if (measure === passRate) return false;
    const rest = group.cases.filter((member) => !told.has(member));
    return rest.length === group.cases.length || rateDropTest(measure).showsDrop(rest);
  });
  return [
    ...named.map((found) => asDrop(found, 'rate', 'pass rate', passRate)),
    ...checks.map((check) => asDrop(asFlagged(check), 'check', check.group.name, check.measure)),
  ];
}

/** Tests the pass rate in every group, and each check, within one budget. */
export function scanRates(suite: Suite, parts: Group[], { rated, checks }: Measures, alpha: number): RateScan {
  const isRated = rated.length < suite.cases.length ? new Set(rated) : undefined;
  const ofRate = [wholeSuite(suite), ...parts].map((group) => ({
    group: isRated ? { ...group, cases: group.cases.filter((member) => isRated.has(member)) } : group,
    measure: passRate,
  }));
  const ofChecks = checks.map(({ label, cases, measure }) => {
    const group: Group = { scope: 'check', name: label, said: () => say``, cases };
    return { group, measure };
  });
  const listed = [...ofRate, ...ofChecks].map(({ group, measure }) => ({
    group,
    measure,
    strata: strataOf(group.cases, measure),
  }));
  const results = testWithinBudget(
    listed.map(({ strata }) => strata),
    alpha,
  );

  const groups = listed.flatMap(({ group, measure, strata }, index) => {
    const tested = results.groups[index];
    return tested ? [{ group, measure, strata, tested }] : [];
  });
  const flagged = groups.filter(({ tested }) => tested.flagged);
  for (const member of rated) {
    const tested = excessOf(member) < 0 ? results.single(member) : undefined;
    if (tested?.flagged)
      flagged.push({ group: singleCase(member, suite), measure: passRate, strata: [member], tested });
  }
  return { groups, drops: dropsAmong(suite, flagged.filter(exceedsTolerance)) };
}
