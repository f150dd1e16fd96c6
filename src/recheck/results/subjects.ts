// Joins a recheck's results to the tests of the first run's scan.

import type { Recheck, Retest, RetestedCase, RetestedGroup } from '../../model/recheck.js';
import { type Drop, isOfOneCase, type ScanTest } from '../../scan/drop.js';
import { type Scan, testId, testsById } from '../../scan/scan.js';
import { placeOfMember, type SuiteCase, withAttempts } from '../../scan/suites.js';

type Result = RetestedCase | RetestedGroup;

/** Its `group` holds the first run's attempts. */
export interface Rechecked<Found extends Result = Result> extends ScanTest {
  result: Found;
  /** The scan's regression that it settles, if there was one. */
  flagged?: Drop;
}

export interface RecheckedScan {
  groups: Rechecked<RetestedGroup>[];
  cases: Rechecked<RetestedCase>[];
  fixed: Rechecked<RetestedCase>[];
}

/** Those of a group's cases that have fresh attempts, with those instead of the first run's. */
export function freshCases(cases: SuiteCase[], fresh: Retest['fresh']): SuiteCase[] {
  return cases.flatMap((member) => {
    const pair = fresh.get(placeOfMember(member));
    return pair ? [withAttempts(member, pair)] : [];
  });
}

/** A drop of one case is retested as that case, even if the scan named it as an eval or a slice. */
function retestIdOf(drop: Drop): string {
  return testId(isOfOneCase(drop) ? { ...drop, group: { ...drop.group, scope: 'case' } } : drop);
}

/** The scan may lack a test if it was made under the base's policy. Otherwise `recheckFindings` reports the lack. */
export function recheckedIn(scan: Scan, recheck: Recheck): RecheckedScan {
  const tests = testsById(scan);
  const drops = new Map(scan.drops.flatMap((drop) => [testId(drop), retestIdOf(drop)].map((id) => [id, drop])));
  const withTest = <Found extends Result>(result: Found): Rechecked<Found>[] => {
    const found = tests.get(result.testId);
    return found ? [{ ...found, result, flagged: drops.get(result.testId) }] : [];
  };
  const cases = recheck.cases.flatMap(withTest);
  return {
    groups: recheck.groups.flatMap(withTest),
    cases,
    fixed: cases.filter(({ result }) => result.state === 'fixed'),
  };
}
