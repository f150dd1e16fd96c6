// The cases behind a verdict, and why each of them broke.

import { passingValue } from '../compare/checks.js';
import { checkRate, noErrorRate, type Pair, passRate } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { groupBy, type NonEmpty } from '../model/collections.js';
import type { Culprit } from '../model/finding.js';
import type { Against, CaseTally, Cause, Sample } from '../model/run.js';
import { addSample, counted, emptySample, passesOf, signOf } from '../model/tally.js';
import type { BrokenCase } from '../report/types/suite.js';
import type { Drop } from '../scan/drop.js';
import { measureAtFault } from '../scan/measures.js';
import { mean, NEGLIGIBLE, sum, tidy } from '../stats/summary.js';

/** A cell's cases, beside what they were where there is a base run. */
export function culpritsIn(
  cell: MeasuredCell,
  cases: CaseTally[],
  measure: Pick<Culprit, 'check' | 'score'> = {},
): Culprit[] {
  const baseOf = (head: CaseTally) => cell.versus.base?.other.cases.get(head.case.key);
  return cases.map((head) => ({ cell, head, base: baseOf(head), against: 'base', byItself: true, ...measure }));
}

/** The cases that do worse than on the other side. */
export function fallenCases(cell: MeasuredCell, against: Against): Culprit[] {
  const fell = ({ head, base }: Pair<CaseTally>) => head.score / counted(head) < base.score / counted(base);
  return (cell.versus[against]?.cases ?? []).filter(fell).map((pair) => ({ ...pair, cell, against }));
}

/** A case that fell in one model and rose as much in another is no culprit. */
export function culpritsOfDrop({ shownBy, suite, test, rechecked }: Drop): Culprit[] {
  const atFault = measureAtFault(test);
  return byCase(shownBy)
    .filter((same) => sum(same, test.dropOf) > NEGLIGIBLE)
    .flatMap((same) =>
      same.map(({ cell, head, base }) => ({ cell, head, base, against: suite.against, rechecked, ...atFault })),
    );
}

function byCase<Member extends Pick<Culprit, 'head'>>(members: Member[]): NonEmpty<Member>[] {
  return [...groupBy(members, ({ head }) => head.case.id).values()];
}

const failRate = (sample: Sample | undefined) => (sample ? sample.fail / counted(sample) : 0);

/** A check that failed before as well is not what broke. */
function causeOf({ cell, head, base, check, score, errors }: Culprit): Cause {
  if (errors) return { reason: head.errorReason ?? 'an error' };
  if (score !== undefined) return { check: score, reason: head.scores?.get(score)?.worst?.reason };
  if (check !== undefined) {
    return { check, reason: head.checks?.get(check)?.reason ?? head.scores?.get(check)?.worst?.reason };
  }
  if (!base || !head.checks || cell.cell.decidedBy) return head.cause ?? {};
  const rise = ([label, sample]: [string, Sample]) => failRate(sample) - failRate(base.checks?.get(label));
  const [worst] = [...head.checks].filter((entry) => rise(entry) > 0).sort((a, b) => rise(b) - rise(a));
  return worst && worst[0] !== head.cause?.check ? { check: worst[0], reason: worst[1].reason } : (head.cause ?? {});
}

function meansOf(same: Culprit[], score: string): BrokenCase['means'] {
  const meanOn = (side: 'head' | 'base') => {
    const values = same.flatMap((culprit) => culprit[side]?.scores?.get(score)?.values ?? []);
    return values.length > 0 ? mean(values) : undefined;
  };
  const after = meanOn('head');
  return after === undefined ? undefined : { before: meanOn('base'), after };
}

/** `harm` is how far it fell, and `weight` how many attempts say so. */
function brokenCase(
  first: Culprit,
  same: Culprit[],
): { report: BrokenCase; isScore: boolean; harm: number; weight: number } {
  const { cell, check, score, errors, against, rechecked } = first;
  const measure = errors
    ? noErrorRate
    : check === undefined
      ? passRate
      : checkRate(check, passingValue(cell.cell.scores.get(check)));
  const after = emptySample();
  const before = emptySample();
  let cause: Cause | undefined;
  for (const culprit of same) {
    const own = measure(culprit.head);
    const other = culprit.base && measure(culprit.base);
    if (own) addSample(after, own);
    if (other) addSample(before, other);
    if (cause?.reason || (score === undefined && !own?.fail)) continue;
    const found = causeOf(culprit);
    if (!cause || found.reason) cause = found;
  }
  const means = score === undefined ? undefined : meansOf(same, score);
  const hasBefore = counted(before) > 0;
  const report: BrokenCase = {
    caseId: first.head.case.id,
    eval: cell.subject.eval,
    case: first.head.case.label,
    cells: same.map((each) => each.cell.cell.key),
    against: hasBefore ? against : undefined,
    before: hasBefore ? passesOf(before) : undefined,
    after: passesOf(after),
    rechecked,
    means,
    check: cause?.check,
    reason: cause?.reason,
    at: cause?.at,
  };
  if (!means)
    return {
      report,
      isScore: false,
      harm: failRate(after) - (hasBefore ? failRate(before) : 0),
      weight: after.fail + before.pass,
    };
  const sign = signOf(cell.cell.scores.get(score ?? ''));
  return { report, isScore: true, harm: sign * (tidy(means.before ?? 0) - tidy(means.after)), weight: 0 };
}

const FAULT = ['check', 'score', 'errors', 'against', 'rechecked'] as const;

/** Those that are blamed for the same fault as `first`, each cell once. */
function withSameFault(first: Culprit, blamed: Culprit[]): Culprit[] {
  const alike = blamed.filter((culprit) => FAULT.every((part) => culprit[part] === first[part]));
  return [...groupBy(alike, ({ cell }) => cell).values()].map(([once]) => once);
}

/** Each case once, under the first fault that it was blamed for, and the worst first. */
export function whatBroke(culprits: Culprit[]): BrokenCase[] {
  return byCase(culprits)
    .map((blamed) => brokenCase(blamed[0], withSameFault(blamed[0], blamed)))
    .sort((a, b) => Number(a.isScore) - Number(b.isScore) || b.harm - a.harm || b.weight - a.weight)
    .map(({ report }) => report);
}
