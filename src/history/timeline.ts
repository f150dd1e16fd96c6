// The runs of a history as a table of cases by runs, which all that is said of it is drawn from.

import { type MeasuredCell, measureRun } from '../compare/measured-cell.js';
import { countedCases } from '../compare/rates.js';
import type { Policy } from '../config/policy.js';
import { placeOf } from '../model/case-id.js';
import { scoreWithoutThreshold } from '../model/cells.js';
import type { CaseTally, NamedRun } from '../model/run.js';
import { counted, totalOf } from '../model/tally.js';
import type { RunLevel } from '../report/types/trend.js';
import { judgedAmong } from '../scan/suites.js';
import { median, sum } from '../stats/summary.js';
import { type Moments, momentsOf, type Row } from './series/levels.js';

export interface MeasuredRun extends NamedRun, Pick<RunLevel, 'partial'> {
  /** Those that would gate. */
  cells: MeasuredCell[];
}

/** One cell's attempts at one case, in every run. */
export interface CaseSeries {
  /** From the newest run that has it, which has the last word on names. */
  cell: MeasuredCell;
  head: CaseTally;
  tallies: (CaseTally | undefined)[];
  /** The score that decides it. Passing by a threshold that nobody chose says nothing of a case. */
  score?: string;
}

export interface Timeline {
  runs: MeasuredRun[];
  /** The places of the runs that are not partial. */
  whole: number[];
  cases: CaseSeries[];
}

/** A run is short with under this share of the cases of the runs around it. A suite grows, so distant runs are no guide. */
const SHORT = { share: 2 / 3, neighbours: 5 };

function measured(runs: NamedRun[], policy: Policy): MeasuredRun[] {
  const all = runs.map((named) => ({
    ...named,
    cells: judgedAmong(measureRun(named, policy).flatMap(({ cells }) => cells)),
  }));
  const sizes = all.map(({ cells }) => sum(cells, ({ cell }) => countedCases(cell.cases).length));
  return all.map((each, at) => {
    const counts = totalOf(each.cells.map((cell) => cell.counts));
    const usual = median(sizes.slice(Math.max(0, at - SHORT.neighbours), at + SHORT.neighbours + 1));
    if (each.run.incomplete.length > 0) return { ...each, partial: 'unfinished' };
    if (counts.error > counted(counts)) return { ...each, partial: 'mostly errors' };
    return counted(counts) === 0 || (sizes[at] ?? 0) < SHORT.share * usual ? { ...each, partial: 'few cases' } : each;
  });
}

/** `given` are prepared, and oldest first. */
export function timelineOf(given: NamedRun[], policy: Policy): Timeline {
  const runs = measured(given, policy);
  const found = new Map<string, CaseSeries>();
  for (const [at, { cells }] of runs.entries()) {
    for (const cell of cells) {
      for (const head of countedCases(cell.cell.cases)) {
        const place = placeOf(cell.identity, head.case);
        const { tallies = runs.map(() => undefined), score }: Partial<CaseSeries> = found.get(place) ?? {};
        tallies[at] = head;
        // A run in which every score happened to be 0 or 1 does not make it a verdict.
        found.set(place, {
          cell,
          head,
          tallies,
          score: scoreWithoutThreshold(cell.cell) ?? (cell.cell.decidedBy && score),
        });
      }
    }
  }
  return { runs, whole: runs.flatMap(({ partial }, at) => (partial ? [] : [at])), cases: [...found.values()] };
}

export type Reader = (tally: CaseTally) => Moments | undefined;

export const readPasses: Reader = (tally) => ({ n: counted(tally), sum: tally.pass, squares: tally.pass });

export function readValues(valuesIn: (tally: CaseTally) => number[] | undefined): Reader {
  return (tally) => {
    const values = valuesIn(tally);
    return values && momentsOf(values);
  };
}

export const rowOf = ({ tallies }: CaseSeries, read: Reader): Row => tallies.map((tally) => tally && read(tally));
