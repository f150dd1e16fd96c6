// Which of many cases end on a streak of failures that is too long for their records to explain.

import { sum } from '../../stats/summary.js';
import type { Tries } from './last-change.js';

const SHORTEST_STREAK = 5;
/** The least pass rate before a streak. */
const GOOD_RECORD = 0.5;
/** The chance that a history in which no case changed has a streak that is called a break. */
const FALSE_BREAK = 0.05;

export interface Streak {
  /** The index of its first run. */
  index: number;
  isBeyondChance: boolean;
}

/** Each long streak after a good record that these attempts could end on, with the chance of one as long if they were shuffled. */
function possibleStreaks(runs: Tries[]): { index: number; chance: number }[] {
  const passes = sum(runs, ({ pass }) => pass);
  let [earlier, chance] = [sum(runs, ({ n }) => n), 1];
  const streaks = [];
  for (const [index, { n }] of [...runs.entries()].reverse()) {
    if (passes === 0 || earlier - n < passes) break;
    for (const end = earlier - n; earlier > end; earlier--) chance *= 1 - passes / earlier;
    if (runs.length - index >= SHORTEST_STREAK && passes >= GOOD_RECORD * earlier) streaks.push({ index, chance });
  }
  return streaks;
}

/**
 * Tarone's correction: the least likely streaks of all cases count, until their chances add up to the budget.
 * A case with too few failures for a streak uses none of it.
 */
export function failingStreaks(cases: Tries[][]): (Streak | undefined)[] {
  const possible = cases.map(possibleStreaks);
  const leastLikelyFirst = possible
    .flatMap((streaks) =>
      streaks.map(({ chance }, at) => ({ chance, exactly: chance - (streaks[at + 1]?.chance ?? 0) })),
    )
    .sort((a, b) => a.chance - b.chance);
  let spent = 0;
  const firstTooLikely = leastLikelyFirst.find(({ exactly }) => {
    spent += exactly;
    return spent > FALSE_BREAK;
  });
  return cases.map((runs, at) => {
    const start = runs.findLastIndex(({ pass }) => pass > 0) + 1;
    const own = possible[at]?.find(({ index }) => index === start);
    return own && { index: start, isBeyondChance: own.chance < (firstTooLikely?.chance ?? 1) };
  });
}
