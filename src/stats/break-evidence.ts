// Whether one case broke, from attempts that may stop at any time. Where it did not, the evidence is at most 1 on average.

import { mean } from './summary.js';

/** The base's pass rate and the head's, in each way that a case is taken to break. */
const BREAKS = [
  [0.98, 0.02],
  [0.9, 0.15],
  [0.98, 0.5],
] as const;

/** Some case is wrongly called broken at most 1 time in this many. */
const ODDS = 50;

function logLikelihood(rate: number, passes: number, attempts: number): number {
  return passes * Math.log(rate) + (attempts - passes) * Math.log(1 - rate);
}

/** How much `before` and `after` passes, in `attempts` a side, favour "it broke" over "it did not". */
export function evidenceOfBreak(before: number, after: number, attempts: number): number {
  const logRatios = BREAKS.map(
    ([was, is]) =>
      logLikelihood(was, before, attempts) +
      logLikelihood(is, after, attempts) -
      logLikelihood((was + is) / 2, before + after, 2 * attempts),
  );
  // Capped, so that very many attempts still give a number.
  return mean(logRatios.map((ratio) => Math.exp(Math.min(ratio, 100))));
}

/** The evidence from which a suspect is taken as broken, given all the suspects'. The more that reach it, the lower it is. */
export function evidenceNeeded(evidence: number[]): number {
  const barFor = (count: number) => (ODDS * evidence.length) / count;
  const proven = evidence.toSorted((a, b) => b - a).findLastIndex((each, rank) => each >= barFor(rank + 1)) + 1;
  return barFor(Math.max(1, proven));
}
