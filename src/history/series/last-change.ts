// When each of many cases last changed, from its passes run by run.

import { memoize } from '../../stats/memoize.js';
import { ascending, sum } from '../../stats/summary.js';

export interface Tries {
  pass: number;
  n: number;
}

/** The places of a case's last change, and of the one before it or else 0. */
export interface LastChange {
  from: number;
  at: number;
}

/** The chance that a history in which no case changed shows one that did. */
const FALSE_CHANGE = 0.04;
/** No smaller ratio is ever significant, and a larger one than the second always is. Both save time. */
const RATIOS = { hopeless: 2.5, certain: 30 };

const totalOf = (runs: Tries[]): Tries => ({ pass: sum(runs, ({ pass }) => pass), n: sum(runs, ({ n }) => n) });

const entropyTerm = (count: number, n: number) => (count > 0 ? count * Math.log(count / n) : 0);
const likelihood = (pass: number, n: number) => entropyTerm(pass, n) + entropyTerm(n - pass, n);

/** The log of how much likelier two rates are than one, with `pass` of the first `n` attempts passing. */
function ratioOf(pass: number, n: number, all: Tries): number {
  return likelihood(pass, n) + likelihood(all.pass - pass, all.n - n) - likelihood(all.pass, all.n);
}

const logFactorials = memoize((n: number) => {
  const logs = [0];
  for (let k = 1; k <= n; k++) logs.push((logs[k - 1] ?? 0) + Math.log(k));
  return logs;
});

/** The exact chance of so high a ratio after `n` attempts, if the passes were dealt at random. */
function chanceOf(ratio: number, n: number, all: Tries): number {
  const logs = logFactorials(all.n);
  const logChoose = (of: number, k: number) => (logs[of] ?? 0) - (logs[k] ?? 0) - (logs[of - k] ?? 0);
  let chance = 0;
  for (let pass = Math.max(0, n - all.n + all.pass); pass <= Math.min(n, all.pass); pass++) {
    if (ratioOf(pass, n, all) >= ratio - 1e-9)
      chance += Math.exp(logChoose(all.pass, pass) + logChoose(all.n - all.pass, n - pass) - logChoose(all.n, n));
  }
  return chance;
}

/** The likeliest place for a change. Its p adds up the chances at every place, so it allows for the number of runs. */
function bestSplit(runs: Tries[]): { at: number; p(): number } {
  const all = totalOf(runs);
  let [pass, n] = [0, 0];
  const splits = runs.slice(0, -1).map((run, at) => {
    pass += run.pass;
    n += run.n;
    return { at: at + 1, n, ratio: ratioOf(pass, n, all) };
  });
  const { at, ratio } = splits.reduce((best, split) => (split.ratio > best.ratio ? split : best), { at: 0, ratio: 0 });
  const p = () =>
    ratio < RATIOS.hopeless ? 1 : ratio > RATIOS.certain ? 0 : sum(splits, (split) => chanceOf(ratio, split.n, all));
  return { at, p };
}

/** Whether a run's attempts at a case tend to go the same way, so that they are worth only one. */
function goTogether(cases: Tries[][]): boolean {
  let [scatter, degrees] = [0, 0];
  for (const runs of cases) {
    const { at } = bestSplit(runs);
    for (const part of [runs.slice(0, at), runs.slice(at)]) {
      const all = totalOf(part);
      const rate = all.pass / all.n;
      if (!(rate > 0 && rate < 1)) continue;
      scatter += sum(part, ({ pass, n }) => (pass - n * rate) ** 2 / (n * rate * (1 - rate)));
      degrees += part.length - 1;
    }
  }
  return degrees >= 20 && scatter > 1.5 * degrees;
}

const isMixed = ({ pass, n }: Tries) => pass > 0 && pass < n;

export function lastChanges(given: Tries[][]): (LastChange | undefined)[] {
  const asOne = goTogether(given.filter((runs) => isMixed(totalOf(runs))));
  const cases = asOne ? given.map((runs) => runs.map(({ pass, n }) => ({ pass: Number(2 * pass > n), n: 1 }))) : given;
  const firstSplits = cases
    .map((runs) => (isMixed(totalOf(runs)) ? bestSplit(runs) : undefined))
    .map((split) => split && { at: split.at, p: split.p() });

  // Benjamini and Hochberg's limit: cases that changed together make each other easier to believe.
  const chances = ascending(firstSplits.flatMap((split) => split?.p ?? []));
  const limitAt = (rank: number) => (FALSE_CHANGE * (rank + 1)) / chances.length;
  const limit = limitAt(
    Math.max(
      0,
      chances.findLastIndex((p, rank) => p <= limitAt(rank)),
    ),
  );

  return cases.map((runs, index) => {
    const first = firstSplits[index];
    if (!first || first.p > limit) return undefined;
    let change = { from: 0, at: first.at };
    for (let next = bestSplit(runs.slice(change.at)); next.p() <= limit; next = bestSplit(runs.slice(change.at)))
      change = { from: change.at, at: change.at + next.at };
    return change;
  });
}
