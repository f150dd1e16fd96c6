// The cases behind a verdict, and why each of them broke.

import { passingValue } from '../compare/checks.js';
import { checkRate, noErrorRate, type Pair, passRate } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { groupsOf, type NonEmpty, uniqueBy } from '../model/collections.js';
import type { Culprit } from '../model/finding.js';
import type { Against, CaseTally, Cause, Sample } from '../model/run.js';
import { addSample, counted, emptySample, passesOf, signOf } from '../model/tally.js';
import type { BrokenCase } from '../report/types/suite.js';
import type { Drop } from '../scan/drop.js';
import { measureAtFault } from '../scan/measures.js';
import { mean, NEGLIGIBLE, sum, tidy } from '../stats/summary.js';

/** A cell's cases, beside what they were in the base run or, failing that, in the control. */
export function culpritsIn(
  cell: MeasuredCell,
  cases: CaseTally[],
  measure: Pick<Culprit, 'check' | 'score'> = {},
): Culprit[] {
  const against = cell.versus.control && !cell.versus.base ? 'control' : 'base';
  const baseOf = (head: CaseTally) => cell.versus[against]?.other.cases.get(head.case.key);
  return cases.map((head) => ({ cell, head, base: baseOf(head), against, byItself: true, ...measure }));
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
  return groupsOf(members, ({ head }) => head.case.id);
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

/** `harm` is how far it fell or, if it did not, how badly it does. `weight` is how many attempts say so. */
function brokenCase(first: Culprit, same: Culprit[]): { report: BrokenCase; harm: number; weight: number } {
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
  const sign = signOf(cell.cell.scores.get(score ?? ''));
  const badness = means ? -sign * tidy(means.after) : failRate(after);
  const badnessBefore = means ? -sign * tidy(means.before ?? 0) : hasBefore ? failRate(before) : 0;
  const isNoWorse = (means ? means.before !== undefined : hasBefore) && badness <= badnessBefore;
  const fallsShort = Boolean(first.isFlaky || (first.byItself && isNoWorse));
  const report: BrokenCase = {
    caseId: first.head.case.id,
    eval: cell.subject.eval,
    case: first.head.case.label,
    cells: same.map((each) => each.cell.cell.key),
    against: hasBefore ? against : undefined,
    before: hasBefore ? passesOf(before) : undefined,
    after: passesOf(after),
    rechecked,
    fallsShort,
    means,
    check: cause?.check,
    reason: cause?.reason,
    at: cause?.at,
  };
  return { report, harm: fallsShort ? badness : badness - badnessBefore, weight: means ? 0 : after.fail + before.pass };
}

const FAULT = ['check', 'score', 'errors', 'against', 'rechecked'] as const;

/** Those that are blamed for the same fault as `first`, each cell once. */
function withSameFault(first: Culprit, blamed: Culprit[]): Culprit[] {
  const alike = blamed.filter((culprit) => FAULT.every((part) => culprit[part] === first[part]));
  return uniqueBy(alike, ({ cell }) => cell);
}

/** Of a case's faults, the first that shows it broken, or else the first that it falls short in. */
export function mainFault(blamed: NonEmpty<Culprit>): Culprit {
  return blamed.find((culprit) => !brokenCase(culprit, [culprit]).report.fallsShort) ?? blamed[0];
}

/** Each case once, under its main fault, and the worst first. */
export function whatBroke(culprits: Culprit[]): BrokenCase[] {
  const rank = ({ fallsShort, means }: BrokenCase) => 2 * Number(fallsShort) + Number(means !== undefined);
  return byCase(culprits)
    .map((blamed) => {
      const first = mainFault(blamed);
      const found = brokenCase(first, withSameFault(first, blamed));
      // A gain in one model does not undo a break in another.
      found.report.fallsShort = brokenCase(first, [first]).report.fallsShort;
      return found;
    })
    .sort((a, b) => rank(a.report) - rank(b.report) || b.harm - a.harm || b.weight - a.weight)
    .map(({ report }) => report);
}
