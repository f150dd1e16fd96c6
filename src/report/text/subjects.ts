import { listOf, type Message, say, trusted } from '../../model/message.js';
import { lastStep } from '../../model/names.js';
import { type Against, type CaseTally, type Cell, type CellHead, type Failure, UNNAMED } from '../../model/run.js';
import { masked } from '../../model/secrets.js';
import type { EvalReport } from '../types/report.js';
import { points } from './figures.js';

/** reeval's name for running with no environment. */
const NO_ENVIRONMENT = '-';

type NamedCell = Pick<CellHead, 'arm' | 'harness' | 'sandbox' | 'role'>;

export function evalName({ title }: { title: string }): Message {
  return title === UNNAMED ? say`Results` : say`${title}`;
}

function differ(cells: NamedCell[], part: 'arm' | 'harness' | 'sandbox'): boolean {
  return cells.some((cell) => cell[part] !== cells[0]?.[part]);
}

const shownParts = new WeakMap<NamedCell[], { showArm: boolean; showSandbox: boolean; showHarness: boolean }>();

/** Remembered, since it looks at every cell and may be asked for each. */
function partsToShow(cells: NamedCell[]) {
  const parts = shownParts.get(cells) ?? {
    showArm: differ(cells, 'arm') || cells.some(({ role }) => role !== 'plain'),
    showSandbox: differ(cells, 'sandbox'),
    showHarness: differ(cells, 'sandbox') || differ(cells, 'harness'),
  };
  shownParts.set(cells, parts);
  return parts;
}

/** Names an eval's cells by no more than it takes to tell them apart. */
export function cellNamer({ title, cells }: { title: string; cells: NamedCell[] }) {
  const { showArm, showSandbox, showHarness } = partsToShow(cells);
  const arm = (cell: NamedCell) => {
    if (!showArm) return say``;
    return cell.arm === NO_ENVIRONMENT ? say`no environment` : say`${cell.arm}`;
  };
  const harness = (cell: NamedCell) =>
    showHarness ? say`${showSandbox ? `${cell.harness}/${cell.sandbox}` : cell.harness}` : say``;
  const full = (cell: NamedCell) =>
    showArm && showHarness ? say`${arm(cell)} on ${harness(cell)}` : say`${arm(cell)}${harness(cell)}`;
  /** Among the cells of every eval. */
  const inEval = (cell: NamedCell) => {
    const name = full(cell);
    if (title === UNNAMED) return name.text ? name : say`this run`;
    return name.text ? say`${name} in ${title}` : say`${title}`;
  };
  return { arm, harness, full, inEval };
}

/** Names a report's cases, with their evals where there are several. */
export function caseNamer(evals: EvalReport[]): (found: { eval: string; case: string }) => Message {
  const byId = new Map(evals.map((evaluation) => [evaluation.id, evaluation]));
  return (found) => {
    const { title = found.eval, file } = byId.get(found.eval) ?? {};
    const ofEval = evalName({ title: found.case && title === file ? lastStep(title) : title });
    if (!found.case) return ofEval;
    return evals.length > 1 ? say`${found.case} in ${ofEval}` : say`${found.case}`;
  };
}

export const OTHER_SIDE: Record<Against, Message> = { control: say`its control`, base: say`the base run` };

export function casesWhere({ cases }: Cell, holds: (tally: CaseTally) => boolean): Message {
  const names = [...cases.values()].filter(holds).map((tally) => tally.case.label);
  return say`${trusted(names.length === 1 ? 'case' : 'cases')} ${listOf(names, 3)}`;
}

/** A sentence to append, if there is a failure to quote. */
export function quoting(lead: Message, failure?: Failure): Message {
  return failure ? say` ${lead} ${failure.message}${failure.at ? say` at ${failure.at}` : say``}.` : say``;
}

export function dropIn(name: Message, lift: number, against: Against): Message {
  return say`${name} (${trusted(points(lift))} points${trusted(against === 'base' ? ' since base' : '')})`;
}

const LONGEST = 80;
const LEAD_IN = 20;

/** Two texts, each short enough for a table, cut so that both keep the place where they part. */
export function whereTheyDiffer(one: string, other: string): [string, string] {
  const [first, second] = [masked(one), masked(other)];
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  const start = Math.max(first.length, second.length) > LONGEST && same > LONGEST - LEAD_IN ? same - LEAD_IN : 0;
  const cut = (text: string) =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + LONGEST)}${text.length > start + LONGEST ? '…' : ''}`;
  return [cut(first), cut(second)];
}

/** Text that a shell reads as one word, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
