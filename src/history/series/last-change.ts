// When each of many cases last changed, from its passes run by run.

import { ascending, memoize, sum } from '../../stats/summary.js';

/** Passes out of `n` attempts. */
export interface Tries {
  pass: number;
  n: number;
}

export interface LastChange {
  /** The index of the first run after the change. */
  index: number;
  /** The same for the change before that, or 0. */
  previous: number;
}

/** The chance that a history in which no case changed shows one that did. */
const FALSE_CHANGE = 0.04;
/** Outside these log-likelihood ratios the answer is plain, so the exact p-value is not computed. */
const RATIOS = { hopeless: 2.5, certain: 30 };

const totalOf = (runs: Tries[]): Tries => ({ pass: sum(runs, ({ pass }) => pass), n: sum(runs, ({ n }) => n) });

const entropyTerm = (count: number, n: number) => (count > 0 ? count * Math.log(count / n) : 0);
const logLikelihood = (pass: number, n: number) => entropyTerm(pass, n) + entropyTerm(n - pass, n);

/** The log-likelihood ratio of two rates against one, where `pass` of the first `n` attempts passed. */
function logRatio(pass: number, n: number, all: Tries): number {
  return logLikelihood(pass, n) + logLikelihood(all.pass - pass, all.n - n) - logLikelihood(all.pass, all.n);
}

const logFactorials = memoize((n: number) => {
  const logs = [0];
  for (let k = 1; k <= n; k++) logs.push((logs[k - 1] ?? 0) + Math.log(k));
  return logs;
});

/** The exact (hypergeometric) p-value of `ratio`, for a split after `n` attempts. */
function pValue(ratio: number, n: number, all: Tries): number {
  const logs = logFactorials(all.n);
  const logChoose = (of: number, k: number) => (logs[of] ?? 0) - (logs[k] ?? 0) - (logs[of - k] ?? 0);
  let chance = 0;
  for (let pass = Math.max(0, n - all.n + all.pass); pass <= Math.min(n, all.pass); pass++) {
    if (logRatio(pass, n, all) >= ratio - 1e-9)
      chance += Math.exp(logChoose(all.pass, pass) + logChoose(all.n - all.pass, n - pass) - logChoose(all.n, n));
  }
  return chance;
}

/** The likeliest change point. Its p-value is summed over every possible split, which corrects for the number of runs. */
function bestSplit(runs: Tries[]): { at: number; p(): number } {
  const all = totalOf(runs);
  let [pass, n] = [0, 0];
  const splits = runs.slice(0, -1).map((run, at) => {
    pass += run.pass;
    n += run.n;
    return { at: at + 1, n, ratio: logRatio(pass, n, all) };
  });
  const { at, ratio } = splits.reduce((best, split) => (split.ratio > best.ratio ? split : best), { at: 0, ratio: 0 });
  const p = () =>
    ratio < RATIOS.hopeless ? 1 : ratio > RATIOS.certain ? 0 : sum(splits, (split) => pValue(ratio, split.n, all));
  return { at, p };
}

/** Whether attempts within a run are correlated, by Pearson's chi-square. If so, they count as one attempt. */
function areOverdispersed(cases: Tries[][]): boolean {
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
  const asOne = areOverdispersed(given.filter((runs) => isMixed(totalOf(runs))));
  const cases = asOne ? given.map((runs) => runs.map(({ pass, n }) => ({ pass: Number(2 * pass > n), n: 1 }))) : given;
  const firstSplits = cases
    .map((runs) => (isMixed(totalOf(runs)) ? bestSplit(runs) : undefined))
    .map((split) => split && { at: split.at, p: split.p() });

  // The Benjamini-Hochberg limit, which is looser when many cases changed.
  const pValues = ascending(firstSplits.flatMap((split) => split?.p ?? []));
  const limitAt = (rank: number) => (FALSE_CHANGE * (rank + 1)) / pValues.length;
  const limit = limitAt(
    Math.max(
      0,
      pValues.findLastIndex((p, rank) => p <= limitAt(rank)),
    ),
  );

  return cases.map((runs, index) => {
    const first = firstSplits[index];
    if (!first || first.p > limit) return undefined;
    let change = { previous: 0, index: first.at };
    for (let next = bestSplit(runs.slice(change.index)); next.p() <= limit; next = bestSplit(runs.slice(change.index)))
      change = { previous: change.index, index: change.index + next.at };
    return change;
  });
}
