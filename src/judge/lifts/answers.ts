// A cell's comparison has two estimates: its own lift, and the scan's. This decides which of them is the answer.

import { compare, type Measure, type Pair, passRate, scoreValues, valuesOf } from '../../compare/estimate.js';
import { differenceOf, liftOf, withAdvice } from '../../compare/lift.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import { meanDifference } from '../../compare/methods/padded-t.js';
import { stratifiedOver } from '../../compare/methods/stratified.js';
import type { Versus } from '../../compare/versus.js';
import { scoreWithoutThreshold } from '../../model/cells.js';
import type { FindingCode } from '../../model/finding-codes.js';
import type { Against, CaseTally, Sample } from '../../model/run.js';
import type { Answer, Lift } from '../../report/types/report.js';
import { mayBeUpsideDown, scanAnswer, scoreComparison, withoutDoubtfulGain } from '../../scan/answers.js';
import { isHeldToRegressions } from '../../scan/drop.js';
import { onTwoScales } from '../../scan/scales.js';

/** What the rules and the scan made of one comparison of a cell. */
export interface Ruled {
  /** The kinds of rule that it broke. */
  broken: FindingCode[];
  /** One from each rule that read the cell's own lift. */
  marks: Partial<Lift>[];
  regressed(score?: string): ReadonlySet<CaseTally>;
  /** The other side cannot be trusted to show a gain. */
  isUnsound: boolean;
}

/** Under `fail-on-regression`. A rule on the cell's own lift takes over, unless it is the scan alone that blocks. */
function scanDecides(cell: MeasuredCell, { broken, marks }: Ruled): boolean {
  if (!isHeldToRegressions(cell)) return false;
  return (
    marks.length === 0 || (broken.includes('regression') && !broken.includes('min-lift') && !broken.includes('worse'))
  );
}

/** Gives a lift, whether of the pass rate or of a check, the answer that decides. */
export function answerer(cell: MeasuredCell, ruled: Ruled) {
  return (lift: Lift, cases: Pair<CaseTally>[], measure: Measure<Sample>): Lift => {
    const scanned = scanDecides(cell, ruled) && stratifiedOver(valuesOf(cases, measure));
    const answer = scanned ? scanAnswer(differenceOf(scanned, scanned.effect), cases, ruled.regressed()) : lift.answer;
    return withoutDoubtfulGain({ ...lift, answer }, cases, ruled.isUnsound);
  };
}

/** Where only a score grades the attempts and no rule reads the lift in pass rate, the score is the answer. */
function scoreAnswer(measured: MeasuredCell, { cases, other }: Versus, ruled: Ruled): Answer | undefined {
  const name = ruled.marks.length === 0 ? scoreWithoutThreshold(measured.cell, other) : undefined;
  const means = name === undefined ? undefined : compare(cases, scoreValues(name), meanDifference);
  if (name === undefined || !means) return undefined;
  const kind = measured.cell.scores.get(name) ?? {};
  const compared = scoreComparison({ name, kind }, means, cases, ruled.regressed(name));
  const isRescaled = other === measured.versus.base?.other && onTwoScales(name, cases) !== undefined;
  const isDoubted = ruled.isUnsound || isRescaled || mayBeUpsideDown(name, [{ cell: measured }]);
  return withoutDoubtfulGain(compared, cases, isDoubted).answer;
}

/** One of a cell's comparisons, with what the rules added to it and its answer. */
export function reportedLift(measured: MeasuredCell, against: Against, ruled: Ruled): Lift | undefined {
  const compared = measured.versus[against];
  if (!compared?.estimate) return undefined;
  const { estimate, decisive = estimate, other, size, cases } = compared;
  // A lift that more attempts have settled takes its word from its interval, however few its cases.
  const isSettled = decisive.level && ruled.marks.some(({ state }) => state === 'proven' || state === 'short');
  const plain = liftOf(estimate, other.key, size, isSettled ? { ...decisive, hasTooFewResults: false } : decisive);
  const marked: Lift = Object.assign(plain, ...ruled.marks);
  const lift = answerer(measured, ruled)(withAdvice(marked, estimate), cases, passRate);
  return { ...lift, answer: scoreAnswer(measured, compared, ruled) ?? lift.answer };
}
