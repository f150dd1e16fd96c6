// What the scan's estimate of some cases may be said to show.

import { type Pair, scoreValues, valuesOf } from '../compare/estimate.js';
import { differenceOf } from '../compare/lift.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import type { MeanEstimate } from '../compare/methods/padded-t.js';
import { pooledValues } from '../compare/methods/score-values.js';
import type { CaseTally } from '../model/run.js';
import type { Answer, Comparison, Difference } from '../report/types/report.js';
import { clamped } from '../stats/intervals.js';
import type { Drop } from './drop.js';
import { type ScoreMeasure, scoreEffect } from './measures.js';

/** The head's cases that lie within a regression: of this score or, with none, of the pass rate or a check. */
export function casesInRegressions(drops: Drop[], score?: string): Set<CaseTally> {
  const ofMeasure = drops.filter(({ test }) => (test.kind === 'score' ? test.name : undefined) === score);
  return new Set(ofMeasure.flatMap(({ group }) => group.cases.map(({ head }) => head)));
}

const LOWER_SOUNDS_BETTER =
  /hallucinat|toxic|violation|latenc|perplexit|(error|failure|refusal).?rate|(^|[^a-z])(loss|[wc]er|ppl|r?mse|ma[ep]e?|nll|brier|ece|bias|errors?|distance|tokens|token.?(count|usage)|cost|duration|ttft|retries|harm(ful(ness)?)?|leak(s|age)?)($|[^a-z])/i;
/** As in `tokens_per_second` and `cost_efficiency`. */
const TURNED_ROUND = /per.?sec|(efficiency|accuracy|recall|precision|f1|saved|savings|handling|recovery)$/i;
const NEGATED = /(^|[^a-z])(no|non|not|anti|without|free)($|[^a-z])|^no[nt]?(?=hallucinat|toxic)|free$/i;

/** A score whose name suggests that lower is better, where nothing says. A direction is never guessed. */
export function mayBeUpsideDown(name: string, cases: readonly { cell: MeasuredCell }[]): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  if (!LOWER_SOUNDS_BETTER.test(words) || NEGATED.test(words) || TURNED_ROUND.test(words)) return false;
  // A check of the same name says which way it passes.
  return cases.some(
    ({ cell: { cell } }) => cell.scores.has(name) && !cell.scores.get(name)?.better && !cell.checks.has(name),
  );
}

/** A gain is not called `helped` where the grading changed, a measure was lost, or the caller has a doubt of its own. */
export function withoutDoubtfulGain<Figures extends Pick<Comparison, 'estimate' | 'answer'>>(
  figures: Figures,
  cases: Pair<CaseTally>[],
  isDoubted = false,
): Figures {
  if (!isDoubted && !cases.some(({ base }) => base.regraded || base.lost?.length)) return figures;
  const { estimate, answer } = figures;
  return {
    ...figures,
    estimate: estimate.effect === 'helped' ? { ...estimate, effect: "can't tell yet" } : estimate,
    answer: answer.effect === 'helped' ? { ...answer, effect: null } : answer,
  };
}

/** A drop that is no regression must not read as one, and a regression must not read as noise. */
export function scanAnswer(estimate: Difference, cases: Pair<CaseTally>[], regressed: ReadonlySet<CaseTally>): Answer {
  const { effect } = estimate;
  const within = cases.filter(({ head }) => regressed.has(head)).length;
  const misleads = effect === 'made it worse' ? within === 0 : effect === "can't tell yet" && within === cases.length;
  return { ...estimate, by: 'scan', effect: misleads ? null : effect };
}

/** A score's estimate and answer. A mean of values from 0 to 1 cannot move by more than 1, so its interval stops there. */
export function scoreComparison(
  { name, kind }: Pick<ScoreMeasure, 'name' | 'kind'>,
  means: MeanEstimate,
  cases: Pair<CaseTally>[],
  regressed: ReadonlySet<CaseTally>,
): Pick<Comparison, 'estimate' | 'answer'> {
  const estimate = differenceOf(means, scoreEffect(means, kind));
  const isShare = valuesOf(cases, scoreValues(name)).every((pair) =>
    pooledValues(pair).every((value) => value >= 0 && value <= 1),
  );
  const bounds = isShare && means.interval ? clamped(means.interval.lo, means.interval.hi, -1) : {};
  const score = { name, better: kind.better ?? 'higher' };
  return { estimate, answer: { ...scanAnswer(estimate, cases, regressed), ...bounds, score } };
}
