// Finds the checks and scores that were regraded, lost, retyped or added since the base, and makes the rest comparable.

import { cellsOf, withPairedCells } from '../model/cells.js';
import { entryOf, groupBy, mapValues } from '../model/collections.js';
import { FILE_TAG, fold, type Tag } from '../model/names.js';
import { type LostMeasure, type MeasureChanges, MOST_LACKING } from '../model/prepared.js';
import type { CaseTally, Cell, Run } from '../model/run.js';
import { counted, hasMeasure, measureNames } from '../model/tally.js';
import { isEdited } from './account.js';
import { measuresIn } from './match/align.js';
import { type Regrading, regradingRows, regradingsOf } from './regrading.js';

/** A measure that a cell lacks entirely is lost if this many of its cases had it, however large the rest of the run. */
const WHOLE_CELL = 5;

/** The head keeps each tag that it dropped, so that a slice cannot be hidden by removing its tag. */
function withBaseTags(head: Cell, base: Cell): Cell {
  const cases = mapValues(head.cases, (tally, key) => {
    const { tags = [] } = tally.case;
    const isDropped = ([name]: Tag) => name !== FILE_TAG && !tags.some(([own]) => fold(own) === fold(name));
    const dropped = base.cases.get(key)?.case.tags?.filter(isDropped);
    return dropped?.length ? { ...tally, case: { ...tally.case, tags: [...tags, ...dropped] } } : tally;
  });
  return { ...head, cases };
}

/** The names that are only a check in `cell`, and only a score in `other`. */
function retypedChecks(cell: Cell, other: Cell): string[] {
  return [...cell.checks.keys()].filter(
    (name) => !cell.scores.has(name) && other.scores.has(name) && !other.checks.has(name),
  );
}

/** A pass becomes the best value on the other side's scale, and a fail the worst. */
function withChecksAsScores(tally: CaseTally, names: string[], other: Cell): CaseTally {
  const scores = new Map(tally.scores);
  for (const name of names) {
    const check = tally.checks?.get(name);
    if (!check) continue;
    const { better, top = 1 } = other.scores.get(name) ?? {};
    const [best, worst] = better === 'lower' ? [0, top] : [top, 0];
    scores.set(name, { values: [...Array<number>(check.pass).fill(best), ...Array<number>(check.fail).fill(worst)] });
  }
  return { ...tally, scores };
}

/** Takes a score's direction from the other side where this one has none, and turns retyped checks into scores. */
function withScoresOf(cell: Cell, other: Cell): Cell {
  const scores = mapValues(cell.scores, (kind, name) => ({
    ...kind,
    better: kind.better ?? other.scores.get(name)?.better,
  }));
  const retyped = retypedChecks(cell, other);
  if (retyped.length === 0) return { ...cell, scores };
  for (const name of retyped) scores.set(name, { better: undefined, ...other.scores.get(name) });
  return { ...cell, scores, cases: mapValues(cell.cases, (tally) => withChecksAsScores(tally, retyped, other)) };
}

/** One of the base's checks or scores, over all the cells that had it. */
interface MeasureCount {
  kind: LostMeasure['kind'];
  had: number;
  /** The id of each case that now lacks it, once for each cell. */
  lacking: string[];
  leftACell?: boolean;
}

/** Marks the base's cases with what the head changed, and totals those changes over the run. */
class ChangeCollector {
  readonly regradings: Regrading[] = [];
  private readonly counts = new Map<string, MeasureCount>();

  constructor(private readonly stopsAtFailure: boolean) {}

  mark(base: Cell, head: Cell): Cell {
    const cases = mapValues(base.cases, (before, key): CaseTally => {
      const after = head.cases.get(key);
      if (!after || counted(after) === 0 || counted(before) === 0) return before;
      const regradings = regradingsOf(before, after);
      for (const regrading of regradings) this.regradings.push(regrading);
      const [regraded, lost] = [regradings.length > 0, this.lostIn(before, after, base)];
      return regraded || lost.length > 0 ? { ...before, regraded, lost } : before;
    });
    const losses = [...cases.values()].flatMap(({ lost = [] }) => lost);
    for (const [name, { length }] of groupBy(losses, (name) => name)) {
      const count = this.counts.get(name);
      if (count && length >= WHOLE_CELL && !hasMeasure(head, name)) count.leftACell = true;
    }
    return { ...base, cases };
  }

  private lostIn(before: CaseTally, after: CaseTally, base: Cell): string[] {
    // In a tool that stops at the first failed check, a failing case never reached the later ones.
    if (isEdited(after, before) || (this.stopsAtFailure && after.pass === 0)) return [];
    return measureNames(before).filter((name) => {
      const { average, graded } = base.scores.get(name) ?? {};
      if (average) return false;
      const kind = graded && before.scores?.has(name) ? 'score' : 'check';
      const lacks = kind === 'score' ? !after.scores?.has(name) : !hasMeasure(after, name);
      const count = entryOf(this.counts, name, (): MeasureCount => ({ kind, had: 0, lacking: [] }));
      count.had++;
      if (lacks) count.lacking.push(after.case.id);
      return lacks;
    });
  }

  lostMeasures(): LostMeasure[] {
    return [...this.counts].flatMap(([name, { kind, had, lacking, leftACell }]) =>
      leftACell || lacking.length > MOST_LACKING * had
        ? { name, kind, cases: new Set(lacking).size, isEverywhere: lacking.length === had }
        : [],
    );
  }
}

/** Returns both runs made comparable, and what changed. The base must already be aligned with the head. */
export function compareMeasures(head: Run, base: Run): { head: Run; base: Run; changes: MeasureChanges } {
  const retyped = new Set<string>();
  const comparableHead = withPairedCells(head, base, (cell, other) => {
    for (const name of [...retypedChecks(cell, other), ...retypedChecks(other, cell)]) retyped.add(name);
    return withScoresOf(withBaseTags(cell, other), other);
  });
  const comparableBase = withPairedCells(base, head, withScoresOf);
  const collector = new ChangeCollector(head.stopsAtFailure ?? false);
  const markedBase = withPairedCells(comparableBase, comparableHead, (cell, other) => collector.mark(cell, other));
  const known = new Set(cellsOf(base).flatMap(measuresIn));
  const changes = {
    grading: regradingRows(collector.regradings),
    lost: collector.lostMeasures(),
    retyped: [...retyped],
    added: [...new Set(cellsOf(head).flatMap(measuresIn))].filter((name) => !known.has(name)),
  };
  return { head: comparableHead, base: markedBase, changes };
}
