// The cases behind a verdict, and why each of them broke.

import { passingValue } from '../compare/checks.js';
import type { Pair } from '../compare/estimate.js';
import { valuesIn } from '../compare/estimate.js';
import { passesOf } from '../compare/lift.js';
import { checkRate, passRate, scoreValues } from '../compare/measures.js';
import { groupBy } from '../model/collections.js';
import type { Comparison } from '../model/report.js';
import type { CaseTally, Cause, Sample } from '../model/run.js';
import type { BrokenCase } from '../model/suite.js';
import { counted, sumOf } from '../model/tally.js';
import { mean, NEGLIGIBLE, sum } from '../stats/summary.js';
import type { MeasuredCell } from './measure.js';
import type { Drop } from './scan/drop.js';
import { tidy } from './scan/drop.js';

export interface Culprit {
  cell: MeasuredCell;
  ours: CaseTally;
  theirs?: CaseTally;
  against?: Comparison;
  /** The check or the score that is at fault. With neither, it is the pass rate. */
  check?: string;
  score?: string;
}

/** A cell's cases, beside what they were where there is a base run. */
export function culpritsIn(
  cell: MeasuredCell,
  cases: CaseTally[],
  measure: Pick<Culprit, 'check' | 'score'> = {},
): Culprit[] {
  return cases.map((ours) => ({
    cell,
    ours,
    theirs: cell.sinceBase?.other.cases.get(ours.case.key),
    against: 'sinceBase',
    ...measure,
  }));
}

/** The cases that do worse than on the other side. */
export function casesThatFell(cell: MeasuredCell, against: Comparison): Culprit[] {
  const fell = ({ ours, theirs }: Pair<CaseTally>) => ours.score / counted(ours) < theirs.score / counted(theirs);
  return (cell[against]?.cases ?? []).filter(fell).map((pair) => ({ ...pair, cell, against }));
}

/** A case that fell in one model and rose as much in another is no culprit. */
export function culpritsOfDrop({ group, suite, kind, measure, dropOf }: Drop): Culprit[] {
  const atFault = { rate: {}, check: { check: measure }, score: { score: measure } }[kind];
  return [...groupBy(group.cases, caseIdentity).values()]
    .filter((same) => sum(same, dropOf) > NEGLIGIBLE)
    .flatMap((same) =>
      same.map(({ cell, ours, theirs }) => ({ cell, ours, theirs, against: suite.comparison, ...atFault })),
    );
}

function caseIdentity({ cell, ours }: Pick<Culprit, 'cell' | 'ours'>): string {
  return `${cell.subject.eval}\0${ours.case.key}`;
}

const failRate = (sample: Sample | undefined) => (sample ? sample.fail / counted(sample) : 0);

/** A check that failed before as well is not what broke. */
function causeOf({ cell, ours, theirs, check, score }: Culprit): Cause {
  if (score !== undefined) return { check: score, reason: ours.scores?.get(score)?.worst?.reason };
  if (check !== undefined) {
    return { check, reason: ours.checks?.get(check)?.reason ?? ours.scores?.get(check)?.worst?.reason };
  }
  if (!theirs || !ours.checks || cell.cell.cut) return ours.cause ?? {};
  const rise = ([label, sample]: [string, Sample]) => failRate(sample) - failRate(theirs.checks?.get(label));
  const [worst] = [...ours.checks].filter((entry) => rise(entry) > 0).sort((a, b) => rise(b) - rise(a));
  return worst && worst[0] !== ours.cause?.check ? { check: worst[0], reason: worst[1].reason } : (ours.cause ?? {});
}

function brokenCase(first: Culprit, same: Culprit[]): { report: BrokenCase; harm: number[] } {
  const { cell, check, score, against } = first;
  const [ours, theirs] = [same.map((each) => each.ours), same.flatMap((each) => each.theirs ?? [])];
  const measure = check === undefined ? passRate : checkRate(check, passingValue(cell.cell.scores.get(check)));
  const [after, before] = [sumOf(valuesIn(ours, measure)), sumOf(valuesIn(theirs, measure))];
  const meanOf = (side: CaseTally[]) => {
    const values = score === undefined ? [] : valuesIn(side, scoreValues(score)).flat();
    return values.length > 0 ? tidy(mean(values)) : undefined;
  };
  const [now, then] = [meanOf(ours), meanOf(theirs)];
  const sign = cell.cell.scores.get(score ?? '')?.better === 'lower' ? -1 : 1;
  const causes = same.filter((each) => score !== undefined || failRate(measure(each.ours)) > 0).map(causeOf);
  const hasBefore = counted(before) > 0;
  return {
    report: {
      eval: cell.subject.eval,
      case: first.ours.case.label,
      cells: same.map((each) => each.cell.cell.key),
      against: hasBefore ? (against === 'lift' ? 'control' : 'base') : undefined,
      before: hasBefore ? passesOf(before) : undefined,
      after: passesOf(after),
      means: now === undefined ? undefined : { before: then, after: now },
      ...(causes.find(({ reason }) => reason) ?? causes[0]),
    },
    harm:
      now === undefined
        ? [1, failRate(after) - (hasBefore ? failRate(before) : 0), after.fail + before.pass]
        : [0, sign * ((then ?? 0) - now), 0],
  };
}

/** Each case once, under the first fault that it was blamed for, and the worst first. */
export function whatBroke(culprits: Culprit[]): BrokenCase[] {
  const cases = [...groupBy(culprits, caseIdentity).values()].flatMap((blamed) => {
    const [first] = blamed;
    const alike = blamed.filter(
      ({ check, score, against }) => check === first?.check && score === first?.score && against === first?.against,
    );
    return first ? [brokenCase(first, [...new Map(alike.map((each) => [each.cell, each])).values()])] : [];
  });
  const worse = (a: number[], b: number[]) => a.reduce((order, value, index) => order || (b[index] ?? 0) - value, 0);
  return cases.sort((a, b) => worse(a.harm, b.harm)).map(({ report }) => report);
}
