// A cell's comparison has two estimates: its own lift, and the scan's. This decides which of them is the answer.

import { type Estimate, type Measure, type Pair, valuesOf } from '../compare/estimate.js';
import { answerOf } from '../compare/lift.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { stratifiedOver } from '../compare/methods/stratified.js';
import type { CaseTally, Sample } from '../model/run.js';
import type { Answer, Comparison, Effect, Lift, Reason } from '../report/types/report.js';
import { type Drop, isHeldToRegressions } from '../scan/drop.js';
import type { LiftMark } from './rule.js';

/** What the rules and the scan made of one cell. */
export interface CellRulings {
  reasons: Reason[];
  marks: LiftMark[];
  /** The head's cases that lie within a regression of a pass rate or a check. */
  regressed: Record<Comparison, ReadonlySet<CaseTally>>;
}

export function casesInRegressions(drops: Drop[]): Set<CaseTally> {
  return new Set(drops.flatMap(({ group }) => group.cases.map(({ head }) => head)));
}

const LOWER_SOUNDS_BETTER = /hallucinat|toxic|error.?rate|(^|[^a-z])(loss|wer|perplexity)($|[^a-z])/i;
const NEGATED = /(^|[^a-z])(no|non|not|anti|without|free)($|[^a-z])|^no[nt]?(?=hallucinat|toxic)|free$/i;

/** A score whose name suggests that lower is better, where nothing says. A direction is never guessed. */
export function mayBeUpsideDown(name: string, cases: readonly { cell: MeasuredCell }[]): boolean {
  if (!LOWER_SOUNDS_BETTER.test(name) || NEGATED.test(name)) return false;
  // A check of the same name says which way it passes.
  return cases.some(
    ({ cell: { cell } }) => cell.scores.has(name) && !cell.scores.get(name)?.better && !cell.checks.has(name),
  );
}

/** A gain is not the change's own where a case is graded otherwise, or has lost a measure that could have failed it. */
export function isMeasuredOtherwise(cases: Pair<CaseTally>[]): boolean {
  return cases.some(({ base }) => base.regraded || base.lost?.length);
}

/** A figure whose gain is not to be called one. */
export function withoutCredit<Figure extends { effect: Effect | null; answer: Answer }>(figure: Figure): Figure {
  return {
    ...figure,
    effect: figure.effect === 'helped' ? "can't tell yet" : figure.effect,
    answer: { ...figure.answer, effect: figure.answer.effect === 'helped' ? null : figure.answer.effect },
  };
}

/** A drop that is no regression must not read as one, and a regression must not read as noise. */
export function scanAnswer(
  estimate: Estimate,
  effect: Effect | null,
  cases: Pair<CaseTally>[],
  regressed: ReadonlySet<CaseTally>,
): Answer {
  const within = cases.filter(({ head }) => regressed.has(head)).length;
  const misleads = effect === 'made it worse' ? within === 0 : effect === "can't tell yet" && within === cases.length;
  return answerOf('scan', estimate, misleads ? null : effect);
}

/** Under `fail-on-regression`. A rule on the cell's own lift takes over, unless it is the scan alone that blocks. */
function scanDecides(cell: MeasuredCell, against: Comparison, { reasons, marks }: CellRulings): boolean {
  if (!isHeldToRegressions(cell)) return false;
  if (marks.every((mark) => mark.against !== against)) return true;
  const broken = reasons.flatMap((reason) => (reason.against === against ? [reason.kind] : []));
  return broken.includes('regression') && !broken.includes('min-lift') && !broken.includes('worse');
}

/** Gives a lift of this comparison, whether of the pass rate or of a check, the answer that decides. */
export function answerer(cell: MeasuredCell, against: Comparison, rulings: CellRulings) {
  return (lift: Lift, cases: Pair<CaseTally>[], measure: Measure<Sample>): Lift => {
    const estimate = scanDecides(cell, against, rulings) && stratifiedOver(valuesOf(cases, measure));
    const answered = estimate
      ? { ...lift, answer: scanAnswer(estimate, estimate.effect, cases, rulings.regressed[against]) }
      : lift;
    return isMeasuredOtherwise(cases) ? withoutCredit(answered) : answered;
  };
}
