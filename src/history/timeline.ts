// The runs of a history, lined up by cell and by case. Flaky cells, drift and factor effects are all derived from it.

import { type MeasuredCell, measureRun } from '../compare/measured-cell.js';
import { countedCases } from '../compare/versus.js';
import type { Policy } from '../config/policy.js';
import { cellCaseId, scoreWithoutThreshold } from '../model/cells.js';
import { say } from '../model/message.js';
import { changedBetween } from '../model/provenance.js';
import type { CaseTally, Cell, NamedRun } from '../model/run.js';
import { counted, emptyCell, poolInto, totalOf } from '../model/tally.js';
import type { RunLevel } from '../report/types/history.js';
import { judgedAmong } from '../scan/suites.js';
import { median, sum } from '../stats/summary.js';

export interface MeasuredRun extends NamedRun, Pick<RunLevel, 'partial'> {
  /** The cells that `fail-on-regression` would gate. */
  cells: MeasuredCell[];
}

/** One cell's attempts at one case, in every run. */
export interface CaseSeries {
  /** `cell` and `head` are from the newest run that has the case, so its names are the current ones. */
  cell: MeasuredCell;
  head: CaseTally;
  /** Indexed by run. */
  tallies: (CaseTally | undefined)[];
  /** Set where a score with no threshold decides the case, so that its pass counts mean nothing. */
  score?: string;
}

export interface Timeline {
  /** Oldest first. */
  runs: MeasuredRun[];
  /** The indexes of the runs that are not partial. */
  fullRuns: number[];
  cases: CaseSeries[];
}

/** A run is partial with under this share of its neighbours' cases. A suite grows, so distant runs are no guide. */
const FEW_CASES = { share: 2 / 3, neighbours: 5 };

/** A history covers the cells that `fail-on-regression` would gate, whatever rules the policy has. */
export function withRegressionRule(policy: Policy): Policy {
  return { ...policy, layers: [{ settings: { failOnRegression: true }, origin: say`the replay` }, ...policy.layers] };
}

function measureRuns(runs: NamedRun[], policy: Policy): MeasuredRun[] {
  const all = runs.map((named) => ({
    ...named,
    cells: judgedAmong(measureRun(named, policy).flatMap(({ cells }) => cells)),
  }));
  const sizes = all.map(({ cells }) => sum(cells, ({ cell }) => countedCases(cell.cases).length));
  return all.map((each, index) => {
    const counts = totalOf(each.cells.map((cell) => cell.counts));
    const usual = median(sizes.slice(Math.max(0, index - FEW_CASES.neighbours), index + FEW_CASES.neighbours + 1));
    if (each.run.incomplete.length > 0) return { ...each, partial: 'unfinished' };
    if (counts.error > counted(counts)) return { ...each, partial: 'mostly errors' };
    const hasFew = counted(counts) === 0 || (sizes[index] ?? 0) < FEW_CASES.share * usual;
    return hasFew ? { ...each, partial: 'few cases' } : each;
  });
}

/** `prepared` are oldest first, and already go by the newest run's names. */
export function timelineOf(prepared: NamedRun[], policy: Policy): Timeline {
  const runs = measureRuns(prepared, withRegressionRule(policy));
  const cases = new Map<string, CaseSeries>();
  for (const [index, { cells }] of runs.entries()) {
    for (const cell of cells) {
      for (const head of countedCases(cell.cell.cases)) {
        const key = cellCaseId(cell.identity, head.case);
        const known = cases.get(key);
        const tallies = known?.tallies ?? runs.map(() => undefined);
        tallies[index] = head;
        // A score still decides in a run where all its values happened to be 0 or 1.
        const score = scoreWithoutThreshold(cell.cell) ?? (cell.cell.decidedBy && known?.score);
        cases.set(key, { cell, head, tallies, score });
      }
    }
  }
  return { runs, fullRuns: runs.flatMap(({ partial }, index) => (partial ? [] : [index])), cases: [...cases.values()] };
}

/** A cell as each run has it, indexed by run. Unlike `cases`, this covers controls and cells that only report. */
export function cellByRun({ runs }: Timeline, { subject, identity }: MeasuredCell): (Cell | undefined)[] {
  return runs.map(({ run }) => run.evals.get(subject.eval)?.cells.get(identity));
}

/** The same, with a gap wherever a run's fingerprint differs from the cell's. */
export function comparableByRun(timeline: Timeline, measured: MeasuredCell): (Cell | undefined)[] {
  return cellByRun(timeline, measured).map((earlier) =>
    earlier && changedBetween(measured.cell, earlier).length === 0 ? earlier : undefined,
  );
}

export function pooledCell(cell: Cell, others: Cell[]): Cell {
  return others.length === 0 ? cell : [cell, ...others].reduce(poolInto, emptyCell(cell));
}
