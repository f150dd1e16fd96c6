import { valuesOf } from '../../compare/estimate.js';
import type { Recheck, RetestedGroup, Side } from '../../model/recheck.js';
import { passesOf, sumOf } from '../../model/tally.js';
import type { GroupRecheck, RecheckReport } from '../../report/types/recheck.js';
import { distinctCases } from '../../scan/suites.js';
import { freshCases, type Rechecked, type RecheckedScan } from './subjects.js';

function groupReport({ result, test, group }: Rechecked<RetestedGroup>): GroupRecheck {
  const { scope, name, kind, measure, state, isLead } = result;
  const cases = freshCases(group.cases, result.fresh);
  const estimate = test.estimateOf(cases);
  const samples = test.sampleOf && valuesOf(cases, test.sampleOf);
  const passesOn = (side: Side) => samples && passesOf(sumOf(samples.map((pair) => pair[side])));
  const figures = { before: estimate?.base, after: estimate?.head, base: passesOn('base'), head: passesOn('head') };
  return { scope, name, kind, measure, state, isLead, cases: distinctCases(cases), ...figures };
}

export function recheckReport(
  { status, attempts, cost, baseCommit, reproduce }: Recheck,
  rechecked: RecheckedScan | undefined,
): RecheckReport {
  const cases = (rechecked?.cases ?? []).flatMap(
    ({ result: { kind, measure, state, rose, evidence, base, head }, group }) =>
      group.cases.map(({ cell: { subject }, head: { case: ofCase } }) => ({
        caseId: ofCase.id,
        ...subject,
        case: ofCase.label,
        kind,
        measure,
        state,
        rose,
        evidence,
        base,
        head,
      })),
  );
  return { status, attempts, cost, baseCommit, cases, groups: rechecked?.groups.map(groupReport) ?? [], reproduce };
}
