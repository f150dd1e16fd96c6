// What one side knows and the other lacks: a case's tags, a score's direction, and a check's results as a score.

import { mapValues } from '../../model/collections.js';
import { fold } from '../../model/names.js';
import type { CaseTally, Cell, ScoreTally } from '../../model/run.js';
import { FILE_TAG } from '../../model/tags.js';

/** A slice cannot be hidden by dropping its tag. */
export function withBaseTags(head: Cell, base: Cell): Cell {
  const cases = mapValues(head.cases, (tally, key) => {
    const { tags = [] } = tally.case;
    const dropped = base.cases
      .get(key)
      ?.case.tags?.filter(
        ([name]) => name !== FILE_TAG && !tags.some(([own]) => own === name || fold(own) === fold(name)),
      );
    return dropped?.length ? { ...tally, case: { ...tally.case, tags: [...tags, ...dropped] } } : tally;
  });
  return { ...head, cases };
}

/** Those that are only a check in one cell, and only a score in the other. */
export function checksScoredIn(cell: Cell, other: Cell): string[] {
  return [...cell.checks.keys()].filter(
    (name) => !cell.scores.has(name) && other.scores.has(name) && !other.checks.has(name),
  );
}

function withChecksAsScores(tally: CaseTally, names: string[], other: Cell): CaseTally {
  const scores = names.flatMap((name): [string, ScoreTally][] => {
    const check = tally.checks?.get(name);
    if (!check) return [];
    const { better, top = 1 } = other.scores.get(name) ?? {};
    const [good, bad] = better === 'lower' ? [0, top] : [top, 0];
    return [[name, { values: [...Array<number>(check.pass).fill(good), ...Array<number>(check.fail).fill(bad)] }]];
  });
  return { ...tally, scores: new Map([...(tally.scores ?? []), ...scores]) };
}

export function withScoresOf(cell: Cell, other: Cell): Cell {
  const scores = mapValues(cell.scores, (kind, name) => ({
    ...kind,
    better: kind.better ?? other.scores.get(name)?.better,
  }));
  const retyped = checksScoredIn(cell, other);
  if (retyped.length === 0) return { ...cell, scores };
  for (const name of retyped) scores.set(name, { better: undefined, ...other.scores.get(name) });
  return { ...cell, scores, cases: mapValues(cell.cases, (tally) => withChecksAsScores(tally, retyped, other)) };
}
