// An e-value for "this case broke". If it did not, the value is at most 1 on average, whenever the attempts stop.

import { mean } from '../../stats/summary.js';

/** The alternatives that are averaged over: the base's pass rate, and the head's. */
const BREAKS = [
  [0.98, 0.02],
  [0.9, 0.15],
  [0.98, 0.5],
] as const;

/** One over the false-alarm rate. */
export const ODDS = 50;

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

/** The e-value from which a suspect counts as broken, given those of all suspects: the e-BH threshold. */
export function evidenceNeeded(evidence: number[]): number {
  const barFor = (count: number) => (ODDS * evidence.length) / count;
  const proven = evidence.toSorted((a, b) => b - a).findLastIndex((each, rank) => each >= barFor(rank + 1)) + 1;
  return barFor(Math.max(1, proven));
}
