// Finds, in a scan of the first run, what a recheck's results are about.

import type { PursuedCase, Recheck, RetestedGroup } from '../../model/recheck.js';
import { asDrop, type Drop, isOfOneCase } from '../../scan/drop.js';
import { type Group, singleCase } from '../../scan/groups.js';
import { ERRORS, type MeasureTest } from '../../scan/measure-test.js';
import { type TestedMeasure, testedAmong } from '../../scan/measures.js';
import type { Scan } from '../../scan/scan.js';
import { casesLostToErrors, placeOfMember, type SuiteCase, withAttempts } from '../../scan/suites.js';

type Result = PursuedCase | RetestedGroup;

export interface Rechecked<Found extends Result = Result> {
  result: Found;
  test: MeasureTest;
  /** As the first run has it. */
  group: Group;
  /** The scan's regression that it settles, if there was one. */
  flagged?: Drop;
}

export interface RecheckedScan {
  groups: Rechecked<RetestedGroup>[];
  cases: Rechecked<PursuedCase>[];
}

/** Every measure in which a single case can be pursued. */
export function pursuableIn({ suite, measures }: Scan): TestedMeasure[] {
  const tested = testedAmong(measures);
  const errors = { test: ERRORS, cases: casesLostToErrors(suite) };
  return [
    ...tested.filter(({ test }) => test.kind !== 'score'),
    errors,
    ...tested.filter(({ test }) => test.kind === 'score'),
  ];
}

/** Those of a group's cases that have fresh attempts, with those in place of the first run's. */
export function freshCases(cases: SuiteCase[], fresh: Result['fresh']): SuiteCase[] {
  return cases.flatMap((member) => {
    const pair = fresh.get(placeOfMember(member));
    return pair ? [withAttempts(member, pair)] : [];
  });
}

export function freshDrop({ suite }: Scan, { result, test, group }: Rechecked): Drop[] {
  return asDrop(suite, test, { ...result, group }, freshCases(group.cases, result.fresh)).map((drop) => ({
    ...drop,
    rechecked: true,
  }));
}

export function recheckedIn(scan: Scan, recheck: Recheck): RecheckedScan {
  const keyOf = (...parts: string[]) => parts.join('\0');
  const ofGroup = ({ test, group }: Pick<Drop, 'test' | 'group'>) =>
    keyOf(test.kind, test.name, group.scope, group.name);
  const groups = new Map([...scan.rates.groups, ...scan.drops].map((found) => [ofGroup(found), found]));
  const flaggedGroups = new Map(scan.drops.map((drop) => [ofGroup(drop), drop]));

  const ofCase = ({ kind, name }: MeasureTest, member: SuiteCase) => keyOf(kind, name, placeOfMember(member));
  const members = new Map(
    pursuableIn(scan).flatMap(({ test, cases }) => cases.map((member) => [ofCase(test, member), { test, member }])),
  );
  const flaggedCases = new Map(
    scan.drops.flatMap((drop) =>
      isOfOneCase(drop) ? drop.group.cases.map((member) => [ofCase(drop.test, member), drop] as const) : [],
    ),
  );
  return {
    groups: recheck.groups.flatMap((result) => {
      const key = keyOf(result.kind, result.measure, result.scope, result.name);
      const found = groups.get(key);
      return found ? [{ result, test: found.test, group: found.group, flagged: flaggedGroups.get(key) }] : [];
    }),
    cases: recheck.cases.flatMap((result) => {
      const key = keyOf(result.kind, result.measure, result.place);
      const found = members.get(key);
      return found
        ? [{ result, test: found.test, group: singleCase(found.member, scan.suite), flagged: flaggedCases.get(key) }]
        : [];
    }),
  };
}
