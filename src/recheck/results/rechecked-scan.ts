// Joins a recheck's results to the tests of the first run's scan.

import { valuesOf } from '../../compare/estimate.js';
import type { Recheck, Retest, RetestedCase, RetestedGroup } from '../../model/recheck.js';
import { passesOf, sumOf } from '../../model/tally.js';
import type { CaseRecheck, GroupRecheck, RecheckReport } from '../../report/types/suite.js';
import { asDrop, type Drop, isOfOneCase, type ScanTest } from '../../scan/drop.js';
import { caseTestId, type Scan, testId, testsById } from '../../scan/scan.js';
import { cellCaseIdOf, distinctCases, type SuiteCase, withAttempts } from '../../scan/suites.js';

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
  /** The groups, and then the cases. */
  all: Rechecked[];
}

/** Those of a group's cases that have fresh attempts, with those instead of the first run's. */
export function freshCases(cases: SuiteCase[], fresh: Retest['fresh']): SuiteCase[] {
  return cases.flatMap((member) => {
    const pair = fresh.get(cellCaseIdOf(member));
    return pair ? [withAttempts(member, pair)] : [];
  });
}

/** A drop of one case is retested as that case, even if the scan named it as an eval or a slice. */
function retestIdsOf(drop: Drop): string[] {
  const alone = isOfOneCase(drop) ? drop.group.cases : [];
  return [testId(drop), ...alone.map((member) => caseTestId(drop.test, member))];
}

/** The scan may lack a test if it was made under the base's policy. Otherwise `recheckFindings` reports the lack. */
export function recheckedIn(scan: Scan, recheck: Pick<Recheck, 'groups' | 'cases'>): RecheckedScan {
  const tests = testsById(scan);
  const drops = new Map(scan.drops.flatMap((drop) => retestIdsOf(drop).map((id) => [id, drop])));
  const withTest = <Found extends Result>(result: Found): Rechecked<Found>[] => {
    const found = tests.get(result.testId);
    return found ? [{ ...found, result, flagged: drops.get(result.testId) }] : [];
  };
  const [groups, cases] = [recheck.groups.flatMap(withTest), recheck.cases.flatMap(withTest)];
  return { groups, cases, all: [...groups, ...cases] };
}

export function isDismissed({ result: { state, baseFails } }: Rechecked): boolean {
  return (state === 'cleared' || state === 'noise') && !baseFails;
}

/** Such a drop is an `error`, and no regression. */
const isInBaseToo = ({ result }: Rechecked) => result.baseFails || result.wholeRun?.drop === 'on both';

const isProven = ({ result: { state } }: Rechecked) => state === 'confirmed' || state === 'broke';

/** Replaces the drops that the recheck settled with those that it proved. A drop that it left open stands. */
export function settled(scan: Scan, { all }: RecheckedScan): Scan {
  const closed = new Set(
    all.flatMap((each) => (isProven(each) || isDismissed(each) || isInBaseToo(each) ? [each.flagged] : [])),
  );
  const proven = all
    .filter(isProven)
    .flatMap(({ result, test, group }) =>
      asDrop(scan.suite, test, { ...result, group }, freshCases(group.cases, result.fresh)),
    )
    .map((drop): Drop => ({ ...drop, rechecked: true }));
  return { ...scan, drops: [...proven, ...scan.drops.filter((drop) => !closed.has(drop))] };
}

function groupReport({ result, test, group }: Rechecked<RetestedGroup>): GroupRecheck {
  const cases = freshCases(group.cases, result.fresh);
  const estimate = test.estimateOf(cases);
  const samples = test.sampleOf && valuesOf(cases, test.sampleOf);
  return {
    scope: group.scope,
    name: group.name,
    kind: test.kind,
    measure: test.name,
    state: result.state,
    cases: distinctCases(cases),
    before: estimate?.base,
    after: estimate?.head,
    base: samples && passesOf(sumOf(samples.map(({ base }) => base))),
    head: samples && passesOf(sumOf(samples.map(({ head }) => head))),
  };
}

function caseReport({ result: { state, base, head }, test, group }: Rechecked<RetestedCase>): CaseRecheck[] {
  return group.cases.map(({ cell, head: { case: own } }) => ({
    caseId: own.id,
    ...cell.subject,
    case: own.label,
    kind: test.kind,
    measure: test.name,
    state,
    base,
    head,
  }));
}

export function recheckReport(recheck: Recheck, rechecked: RecheckedScan | undefined): RecheckReport {
  const { status, attempts, cost, baseCommit, reproduce } = recheck;
  const [cases, groups] = [rechecked?.cases.flatMap(caseReport) ?? [], rechecked?.groups.map(groupReport) ?? []];
  return { status, attempts, cost, baseCommit, cases, groups, lifts: recheck.lifts?.rounds ?? [], reproduce };
}
