import { type Message, say } from '../model/message.js';
import type { CellReport, EvalReport } from '../model/report.js';
import { UNNAMED } from '../model/run.js';

/** reeval's name for running with no environment. */
const NO_ENVIRONMENT = '-';

export function evalName({ title }: EvalReport): Message {
  return title === UNNAMED ? say`Results` : say`${title}`;
}

function differ(cells: CellReport[], part: 'arm' | 'harness' | 'sandbox'): boolean {
  return cells.some((cell) => cell[part] !== cells[0]?.[part]);
}

/** Names an eval's cells by no more than it takes to tell them apart. */
export function cellNamer({ cells }: EvalReport) {
  const showArm = differ(cells, 'arm') || cells.some(({ role }) => role !== 'plain');
  const showSandbox = differ(cells, 'sandbox');
  const showHarness = showSandbox || differ(cells, 'harness');
  const arm = (cell: CellReport) => {
    if (!showArm) return say``;
    return cell.arm === NO_ENVIRONMENT ? say`no environment` : say`${cell.arm}`;
  };
  const harness = (cell: CellReport) =>
    showHarness ? say`${showSandbox ? `${cell.harness}/${cell.sandbox}` : cell.harness}` : say``;
  const full = (cell: CellReport) =>
    showArm && showHarness ? say`${arm(cell)} on ${harness(cell)}` : say`${arm(cell)}${harness(cell)}`;
  return { arm, harness, full };
}

/** A cell named among those of every eval. */
export function cellInEval(evaluation: EvalReport, cell: CellReport): Message {
  const name = cellNamer(evaluation).full(cell);
  if (evaluation.title === UNNAMED) return name.text ? name : say`this run`;
  return name.text ? say`${name} in ${evaluation.title}` : say`${evaluation.title}`;
}
