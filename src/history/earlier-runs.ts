import { changedBetween } from '../compare/fingerprints.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import type { Cell, NamedRun, Run, Sample } from '../model/run.js';
import { counted, emptyCell, poolInto } from '../model/tally.js';

const FEWEST_FOR_FLAKY = 6;

export function earlierCell(run: Run, evalId: string, identity: string): Cell | undefined {
  return run.evals.get(evalId)?.cells.get(identity);
}

/** A cell as an earlier run has it, if that run tested exactly the same thing. */
export function comparableIn(run: Run, evalId: string, { identity, cell }: MeasuredCell): Cell | undefined {
  const earlier = earlierCell(run, evalId, identity);
  return earlier && changedBetween(cell, earlier).length === 0 ? earlier : undefined;
}

export function pooled(cell: Cell, others: Cell[]): Cell {
  if (others.length === 0) return cell;
  return [cell, ...others].reduce(poolInto, emptyCell(cell));
}

export function isFlaky(history: NamedRun[], measured: MeasuredCell): boolean {
  const { cases } = pooled(
    measured.cell,
    history.flatMap(({ run }) => comparableIn(run, measured.subject.eval, measured) ?? []),
  );
  for (const tally of cases.values()) if (isFlakySample(tally)) return true;
  return false;
}

function isFlakySample(sample: Sample): boolean {
  return sample.pass > 0 && sample.fail > 0 && counted(sample) >= FEWEST_FOR_FLAKY;
}
