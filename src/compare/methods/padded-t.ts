// A t interval for a difference of means, padded as if two more results had differed by one step.

import { SLACK } from '../../model/gate.js';
import { FEWEST_ATTEMPTS, FEWEST_CASES } from '../../model/report.js';
import { ALPHA, tAtMost, tQuantile } from '../../stats/distributions.js';
import { POWER } from '../../stats/power.js';
import { ascending, mean, NEGLIGIBLE, squaresAround, sum } from '../../stats/summary.js';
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
  const values = new Set<number>();
  for (const { ours, theirs } of pairs) {
    for (const value of ours) values.add(value);
    for (const value of theirs) values.add(value);
  }
  return Array.from(ascending([...values])).reduce(
    (widest, value, at, sorted) => Math.max(widest, value - (sorted[at - 1] ?? value)),
    0,
  );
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

/** Surer than `meanDifference` ever is of several cases, and much quicker. It serves only to rule a change out. */
export function unpaddedDifference(pairs: Pair<number[]>[]): MeanEstimate {
  const means = meansOf(pairs);
  return estimateOf(means, noiseOfCases(means, 0), false);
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

/** One side's effort, added up case by case. */
class Spending {
  total = 0;
  attempts = 0;
  zeros = 0;

  /** Gives the case's mean logarithm, or NaN if it has none. */
  add(values: number[]): number {
    let logs = 0;
    let positive = 0;
    let spent = 0;
    for (let index = 0; index < values.length; index++) {
      const value = values[index] ?? 0;
      if (value <= 0) continue;
      positive++;
      spent += value;
      logs += Math.log(value);
    }
    this.total += spent;
    this.attempts += values.length;
    this.zeros += values.length - positive;
    return logs / positive;
  }
}

function noiseOfLogs(pairs: Pair<number[]>[], means: Pair<number[]>): Noise | undefined {
  const only = pairs.length === 1 ? pairs[0] : undefined;
  const logsOf = (values: number[]) => values.filter((value) => value > 0).map(Math.log);
  return only ? noiseOfAttempts({ ours: logsOf(only.ours), theirs: logsOf(only.theirs) }, 0) : noiseOfCases(means, 0);
}

/** Effort: the same on the logarithms, unpadded. `ours` and `theirs` are the totals per attempt. */
export function typicalRatio(pairs: Pair<number[]>[]): RatioEstimate {
  const [own, other] = [new Spending(), new Spending()];
  const means: Pair<number[]> = { ours: [], theirs: [] };
  for (const pair of pairs) {
    const ours = own.add(pair.ours);
    const theirs = other.add(pair.theirs);
    if (Number.isNaN(ours + theirs)) continue;
    means.ours.push(ours);
    means.theirs.push(theirs);
  }
  const found = means.ours.length > 0 ? estimateOf(means, noiseOfLogs(pairs, means), false) : undefined;
  const [ours, theirs] = [own.total / own.attempts, other.total / other.attempts];
  return {
    ours,
    theirs,
    change: ours - theirs,
    ratio: found && Math.exp(found.change),
    interval: found?.interval && { lo: Math.exp(found.interval.lo), hi: Math.exp(found.interval.hi) },
    underFloor: found?.underFloor ?? true,
    totals: { ours: own.total, theirs: other.total },
    attempts: { ours: own.attempts, theirs: other.attempts },
    zeros: own.zeros + other.zeros,
  };
}

/** Whether the total per attempt rose by more than `share`, and by more than noise. */
export function roseBeyond({ ours, theirs, interval }: RatioEstimate, share: number): boolean {
  return ours > theirs * (1 + share + SLACK) && interval !== undefined && interval.lo > 1;
}
