// Compares how the head and the base measure each case that both counted.

import { cellsOf, withPairedCells } from '../../model/cells.js';
import { entryOf, mapValues } from '../../model/collections.js';
import { measureKey } from '../../model/names.js';
import { type LostMeasure, type MeasuringChanges, MOST_LACKING } from '../../model/prepared.js';
import type { CaseTally, Cell, Run } from '../../model/run.js';
import { counted, hasMeasure, measureNames } from '../../model/tally.js';
import { isEdited } from '../account.js';
import { measuresIn } from '../match/measures.js';
import { checksScoredIn, withBaseTags, withScoresOf } from './common-ground.js';
import { RegradingRows, regradingsOf } from './regrading.js';

/** In a cell of this many, a measure that every case lacks is lost, however large the rest of the run. */
const WHOLE_CELL = 5;

interface Holding {
  kind: LostMeasure['kind'];
  had: number;
  lacking: number;
  /** A case that several cells ran is one case to a reader. */
  lackingIds: Set<string>;
  leftACell?: boolean;
}

/** The tool's average of the others measures nothing of its own. */
function ownMeasures(tally: CaseTally, { scores }: Cell): string[] {
  return measureNames(tally).filter((name) => !scores.get(name)?.average);
}

class Comparer {
  private readonly regradings = new RegradingRows();
  private readonly holdings = new Map<string, Holding>();

  constructor(private readonly stopsAtFailure: boolean) {}

  /** The base's cell, with each case marked by what the head has changed. */
  marked(base: Cell, head: Cell): Cell {
    const lacking = new Map<string, number>();
    const cases = mapValues(base.cases, (before, key) => {
      const after = head.cases.get(key);
      if (!after || counted(after) === 0 || counted(before) === 0) return before;
      const [regraded, lost] = [this.isRegraded(before, after), this.lostIn(before, after, base)];
      for (const name of lost) lacking.set(name, (lacking.get(name) ?? 0) + 1);
      return regraded || lost.length > 0 ? { ...before, regraded, lost } : before;
    });
    for (const [name, count] of lacking) {
      const holding = this.holdings.get(name);
      if (holding && count >= WHOLE_CELL && !hasMeasure(head, name)) holding.leftACell = true;
    }
    return { ...base, cases };
  }

  private isRegraded({ grading }: CaseTally, after: CaseTally): boolean {
    if (!grading) return false;
    const isGone = (measure: string) => !measureNames(after).map(measureKey).includes(measureKey(measure));
    const changes = regradingsOf(grading, after.grading ?? [], isGone);
    for (const change of changes) this.regradings.add(after.case.id, change);
    return changes.length > 0;
  }

  private lostIn(before: CaseTally, after: CaseTally, base: Cell): string[] {
    if (isEdited(after, before) || (this.stopsAtFailure && after.pass === 0)) return [];
    return ownMeasures(before, base).filter((name) => {
      const isScore = Boolean(base.scores.get(name)?.graded && before.scores?.has(name));
      const lacks = isScore ? !after.scores?.has(name) : !hasMeasure(after, name);
      const kind = isScore ? 'score' : 'check';
      const holding = entryOf(
        this.holdings,
        name,
        (): Holding => ({ kind, had: 0, lacking: 0, lackingIds: new Set() }),
      );
      holding.had++;
      holding.lacking += Number(lacks);
      if (lacks) holding.lackingIds.add(after.case.id);
      return lacks;
    });
  }

  found(): Pick<MeasuringChanges, 'grading' | 'lost'> {
    const lost = [...this.holdings]
      .filter(([, { had, lacking, leftACell }]) => leftACell || lacking > MOST_LACKING * had)
      .map(([name, { kind, had, lacking, lackingIds }]) => ({
        name,
        kind,
        cases: lackingIds.size,
        isEverywhere: lacking === had,
      }));
    return { grading: this.regradings.changes(), lost };
  }
}

/** Both runs on common ground, and what differs in their measuring. The base is aligned with the head. */
export function comparedMeasuring(head: Run, base: Run): { head: Run; base: Run; changes: MeasuringChanges } {
  const retyped = new Set<string>();
  const commonHead = withPairedCells(head, base, (cell, other) => {
    for (const name of [...checksScoredIn(cell, other), ...checksScoredIn(other, cell)]) retyped.add(name);
    return withScoresOf(withBaseTags(cell, other), other);
  });
  const comparer = new Comparer(head.stopsAtFailure ?? false);
  const marked = withPairedCells(withPairedCells(base, head, withScoresOf), commonHead, (cell, other) =>
    comparer.marked(cell, other),
  );
  const known = new Set(cellsOf(base).flatMap(measuresIn));
  const added = [...new Set(cellsOf(head).flatMap(measuresIn))].filter((name) => !known.has(name));
  return { head: commonHead, base: marked, changes: { ...comparer.found(), retyped: [...retyped], added } };
}
