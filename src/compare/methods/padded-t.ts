// A t interval for a difference of means, padded as if two more results had differed by one step.

import { SLACK } from '../../model/run.js';
import { FEWEST_ATTEMPTS, FEWEST_CASES } from '../../report/types/report.js';
import { ALPHA, tAtMost, tQuantile } from '../../stats/distributions.js';
import { POWER } from '../../stats/power.js';
import { mean, NEGLIGIBLE, squaresAround, sum, total } from '../../stats/summary.js';
import type { Estimate, Pair } from '../estimate.js';
import { chanceIfUnequal, usualValues, widestGap } from './score-values.js';

export interface MeanEstimate extends Estimate {
  /** The chance of a change this low, and this high, if nothing changed. Absent where there is no spread to judge it by. */
  readonly p?: number;
  readonly pUp?: number;
  /** Every value on both sides is the same. */
  readonly identical: boolean;
  /** The change that a one-sided test at this limit would catch 4 times in 5. */
  visibleAt?(limit: number): number;
}

interface Noise {
  variance: number;
  degrees: number;
  hasTooFewResults: boolean;
}

/** `padding` is one step in a case's mean. */
function noiseOfCases(means: Pair<number[]>, padding: number): Noise | undefined {
  const differences = means.head.map((value, index) => value - (means.base[index] ?? 0));
  const { length } = differences;
  if (length < 2) return undefined;
  const squares = squaresAround(differences, mean(differences)) + 2 * padding ** 2;
  return { variance: squares / (length * (length - 1)), degrees: length - 1, hasTooFewResults: length < FEWEST_CASES };
}

/** Welch's, for the attempts at one case. */
function noiseOfAttempts({ head, base }: Pair<number[]>, step: number): Noise | undefined {
  const fewest = Math.min(head.length, base.length);
  if (fewest < 2) return undefined;
  const error = (side: number[]) => (squaresAround(side, mean(side)) + step ** 2) / (side.length * (side.length - 1));
  const variance = error(head) + error(base);
  const degrees = variance ** 2 / sum([head, base], (side) => error(side) ** 2 / (side.length - 1));
  return { variance, degrees, hasTooFewResults: fewest < FEWEST_ATTEMPTS };
}

/** `means` are the cases'. */
function estimateOf(means: Pair<number[]>, noise: Noise | undefined, identical: boolean): MeanEstimate {
  const [head, base] = [mean(means.head), mean(means.base)];
  const change = head - base;
  if (identical || !noise) return { head, base, change, identical, hasTooFewResults: true };
  const known = { head, base, change, identical, hasTooFewResults: noise.hasTooFewResults };
  const error = Math.sqrt(noise.variance);
  if (error < NEGLIGIBLE) return { ...known, interval: { lo: change, hi: change } };
  const reach = tQuantile(1 - ALPHA / 2, noise.degrees) * error;
  return {
    ...known,
    interval: { lo: change - reach, hi: change + reach },
    p: tAtMost(change / error, noise.degrees),
    pUp: tAtMost(-change / error, noise.degrees),
    visibleAt: (limit) => error * (tQuantile(1 - limit, noise.degrees) + tQuantile(POWER, noise.degrees)),
  };
}

function meansOf(pairs: Pair<number[]>[]): Pair<number[]> {
  return { head: pairs.map(({ head }) => mean(head)), base: pairs.map(({ base }) => mean(base)) };
}

export function meanDifference(pairs: Pair<number[]>[], family = pairs.length > 1): MeanEstimate {
  const means = meansOf(pairs);
  const step = widestGap(usualValues(pairs)).gap;
  const repeats = sum(pairs, ({ head, base }) => head.length + base.length) / (2 * pairs.length);
  const only = family ? undefined : pairs[0];
  const noise = only ? noiseOfAttempts(only, step) : noiseOfCases(means, step / repeats);
  const estimate = estimateOf(means, noise, step === 0);
  const [{ p, pUp }, dealt] = [estimate, chanceIfUnequal(pairs)];
  if (dealt === undefined || p === undefined || pUp === undefined) return estimate;
  return { ...estimate, p: Math.max(p, dealt), pUp: Math.max(pUp, 1 - dealt) };
}

export interface RatioEstimate extends Estimate {
  /** The typical ratio, which is not that of the totals. It is what `interval` is around. */
  readonly ratio?: number;
  /** The chance of so high a ratio, if nothing changed. */
  readonly pUp: number;
  readonly totals: Pair<number>;
  readonly attempts: Pair<number>;
  /** Values left out of the ratio, since they have no logarithm. */
  readonly zeros: number;
}

const logsOf = (values: number[]) => values.filter((value) => value > 0).map(Math.log);

/** Effort: the same on the logarithms, unpadded. `head` and `base` are the totals per attempt. */
export function typicalRatio(pairs: Pair<number[]>[]): RatioEstimate {
  const bySide = (of: (values: number[]) => number) => ({
    head: sum(pairs, (pair) => of(pair.head)),
    base: sum(pairs, (pair) => of(pair.base)),
  });
  const [totals, attempts] = [bySide(total), bySide(({ length }) => length)];
  const allLogs = pairs.map(({ head, base }) => ({ head: logsOf(head), base: logsOf(base) }));
  const logs = allLogs.filter(({ head, base }) => head.length > 0 && base.length > 0);
  const [first] = logs;
  const means = meansOf(logs);
  const found =
    first && estimateOf(means, pairs.length === 1 ? noiseOfAttempts(first, 0) : noiseOfCases(means, 0), false);
  const [head, base] = [totals.head / attempts.head, totals.base / attempts.base];
  return {
    head,
    base,
    change: head - base,
    ratio: found && Math.exp(found.change),
    pUp: found?.pUp ?? (found?.interval && found.change > NEGLIGIBLE ? 0 : 1),
    interval: found?.interval && { lo: Math.exp(found.interval.lo), hi: Math.exp(found.interval.hi) },
    hasTooFewResults: found?.hasTooFewResults ?? true,
    totals,
    attempts,
    zeros: attempts.head + attempts.base - sum(allLogs, (pair) => pair.head.length + pair.base.length),
  };
}

/** Whether the total per attempt rose by more than `share`. */
export function isOverBudget({ head, base }: RatioEstimate, share: number): boolean {
  return head > base * (1 + share + SLACK);
}

/** The same, and by more than noise. By default that is the ratio's 95% interval lying above 1. */
export function roseBeyond(estimate: RatioEstimate, share: number, limit = ALPHA / 2): boolean {
  return isOverBudget(estimate, share) && estimate.pUp < limit;
}
