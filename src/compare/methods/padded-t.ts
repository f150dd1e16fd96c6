// A t interval for a difference of means, padded as if two more results had differed by one step.

import { SLACK } from '../../model/gate.js';
import { FEWEST_ATTEMPTS, FEWEST_CASES } from '../../model/report.js';
import { ALPHA, tAtMost, tQuantile } from '../../stats/distributions.js';
import { POWER } from '../../stats/power.js';
import { ascending, mean, NEGLIGIBLE, squaresAround, sum, total } from '../../stats/summary.js';
import type { Estimate, Pair } from '../estimate.js';

export interface MeanEstimate extends Estimate {
  /** The chance of a change this far below 0, if nothing changed. Absent where there is no spread to judge it by. */
  readonly p?: number;
  /** Every value on both sides is the same. */
  readonly identical: boolean;
  /** The change that a one-sided test at this limit would catch 4 times in 5. */
  visibleAt?(limit: number): number;
}

interface Noise {
  variance: number;
  degrees: number;
  underFloor: boolean;
}

/** The widest gap between neighbouring values. It is 0 only if all are the same. */
function stepOf(pairs: Pair<number[]>[]): number {
  const values = ascending([...new Set(pairs.flatMap(({ ours, theirs }) => [...ours, ...theirs]))]);
  return values.reduce((widest, value, at) => Math.max(widest, value - (values[at - 1] ?? value)), 0);
}

/** `padding` is one step in a case's mean. */
function noiseOfCases(means: Pair<number[]>, padding: number): Noise | undefined {
  const differences = means.ours.map((value, index) => value - (means.theirs[index] ?? 0));
  const { length } = differences;
  if (length < 2) return undefined;
  const squares = squaresAround(differences, mean(differences)) + 2 * padding ** 2;
  return { variance: squares / (length * (length - 1)), degrees: length - 1, underFloor: length < FEWEST_CASES };
}

/** Welch's, for the attempts at one case. */
function noiseOfAttempts({ ours, theirs }: Pair<number[]>, step: number): Noise | undefined {
  const fewest = Math.min(ours.length, theirs.length);
  if (fewest < 2) return undefined;
  const error = (side: number[]) => (squaresAround(side, mean(side)) + step ** 2) / (side.length * (side.length - 1));
  const variance = error(ours) + error(theirs);
  const degrees = variance ** 2 / sum([ours, theirs], (side) => error(side) ** 2 / (side.length - 1));
  return { variance, degrees, underFloor: fewest < FEWEST_ATTEMPTS };
}

/** `means` are the cases'. */
function estimateOf(means: Pair<number[]>, noise: Noise | undefined, identical: boolean): MeanEstimate {
  const [ours, theirs] = [mean(means.ours), mean(means.theirs)];
  const change = ours - theirs;
  if (identical || !noise) return { ours, theirs, change, identical, underFloor: true };
  const known = { ours, theirs, change, identical, underFloor: noise.underFloor };
  const error = Math.sqrt(noise.variance);
  if (error < NEGLIGIBLE) return { ...known, interval: { lo: change, hi: change } };
  const reach = tQuantile(1 - ALPHA / 2, noise.degrees) * error;
  return {
    ...known,
    interval: { lo: change - reach, hi: change + reach },
    p: tAtMost(change / error, noise.degrees),
    visibleAt: (limit) => error * (tQuantile(1 - limit, noise.degrees) + tQuantile(POWER, noise.degrees)),
  };
}

function meansOf(pairs: Pair<number[]>[]): Pair<number[]> {
  return { ours: pairs.map(({ ours }) => mean(ours)), theirs: pairs.map(({ theirs }) => mean(theirs)) };
}

export function meanDifference(pairs: Pair<number[]>[], family = pairs.length > 1): MeanEstimate {
  const means = meansOf(pairs);
  const step = stepOf(pairs);
  const repeats = sum(pairs, ({ ours, theirs }) => ours.length + theirs.length) / (2 * pairs.length);
  const only = family ? undefined : pairs[0];
  return estimateOf(means, only ? noiseOfAttempts(only, step) : noiseOfCases(means, step / repeats), step === 0);
}

export interface RatioEstimate extends Estimate {
  /** The typical ratio, which is not that of the totals. It is what `interval` is around. */
  readonly ratio?: number;
  readonly totals: Pair<number>;
  readonly attempts: Pair<number>;
  /** Values left out of the ratio, since they have no logarithm. */
  readonly zeros: number;
}

const logsOf = (values: number[]) => values.filter((value) => value > 0).map(Math.log);

/** Effort: the same on the logarithms, unpadded. `ours` and `theirs` are the totals per attempt. */
export function typicalRatio(pairs: Pair<number[]>[]): RatioEstimate {
  const bySide = (of: (values: number[]) => number) => ({
    ours: sum(pairs, (pair) => of(pair.ours)),
    theirs: sum(pairs, (pair) => of(pair.theirs)),
  });
  const [totals, attempts] = [bySide(total), bySide(({ length }) => length)];
  const allLogs = pairs.map(({ ours, theirs }) => ({ ours: logsOf(ours), theirs: logsOf(theirs) }));
  const logs = allLogs.filter(({ ours, theirs }) => ours.length > 0 && theirs.length > 0);
  const [first] = logs;
  const means = meansOf(logs);
  const found =
    first && estimateOf(means, pairs.length === 1 ? noiseOfAttempts(first, 0) : noiseOfCases(means, 0), false);
  const [ours, theirs] = [totals.ours / attempts.ours, totals.theirs / attempts.theirs];
  return {
    ours,
    theirs,
    change: ours - theirs,
    ratio: found && Math.exp(found.change),
    interval: found?.interval && { lo: Math.exp(found.interval.lo), hi: Math.exp(found.interval.hi) },
    underFloor: found?.underFloor ?? true,
    totals,
    attempts,
    zeros: attempts.ours + attempts.theirs - sum(allLogs, (pair) => pair.ours.length + pair.theirs.length),
  };
}

/** Whether the total per attempt rose by more than `share`, and by more than noise. */
export function roseBeyond({ ours, theirs, interval }: RatioEstimate, share: number): boolean {
  return ours > theirs * (1 + share + SLACK) && interval !== undefined && interval.lo > 1;
}
