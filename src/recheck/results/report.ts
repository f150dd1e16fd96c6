import { valuesOf } from '../../compare/estimate.js';
import type { Recheck, RetestedCase, RetestedGroup } from '../../model/recheck.js';
import { passesOf, sumOf } from '../../model/tally.js';
import type { CaseRecheck, GroupRecheck, RecheckReport } from '../../report/types/recheck.js';
import { distinctCases } from '../../scan/suites.js';
import { freshCases, type Rechecked, type RecheckedScan } from './subjects.js';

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
  return { status, attempts, cost, baseCommit, cases, groups, reproduce };
}
