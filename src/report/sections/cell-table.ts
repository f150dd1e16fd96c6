import { countOf, distinct, say } from '../../model/message.js';
import { counted } from '../../model/tally.js';
import { type Block, type Column, column, type Line, lineOf, separated, table } from '../blocks.js';
import type { FindingsOn } from '../findings.js';
import { interval, passes, percent, points } from '../text/figures.js';
import { cellNamer, evalName } from '../text/subjects.js';
import {
  type CellReport,
  type Effect,
  type EvalReport,
  FEWEST_ATTEMPTS,
  FEWEST_CASES,
  type Lift,
  leadingLift,
} from '../types/report.js';
import { isUnderFloor, spanOf } from './change-rows.js';

export function isBlocking({ reasons }: CellReport): boolean {
  return reasons.length > 0;
}

function floorOf({ method, answer }: Lift): string {
  if (method === 'newcombe-wilson' || answer.by === 'scan') return `needs ${FEWEST_ATTEMPTS} runs of each`;
  return `needs ${FEWEST_CASES} cases${method === 'newcombe-paired' ? ' that differ' : ''}`;
}

export function effectWords(lift: Lift): Line {
  const { answer, missedMinLift, minLift = 0 } = lift;
  return [
    ...separated(
      [effectWord(answer.effect), missedMinLift ? [`not by minLift ${Math.round(100 * minLift)}`] : []],
      ', ',
    ),
    ...(isUnderFloor(answer) ? [{ aside: floorOf(lift) }] : []),
  ];
}

export function passCount(cell: CellReport): Line {
  const attempts = counted(cell);
  // Partial credit and unevenly sized cases both make the rate differ from the plain share of passes.
  const rateDiffers = cell.rate !== null && Math.abs(cell.rate - cell.pass / attempts) >= 0.005;
  const aside = [
    rateDiffers ? `mean ${percent(cell.rate ?? 0)}` : '',
    cell.error > 0 ? countOf(cell.error, 'error').text : '',
    cell.skipped > 0 ? say`${cell.skipped} skipped`.text : '',
  ]
    .filter(Boolean)
    .join(', ');
  if (attempts === 0) return [aside || 'no attempts'];
  return [passes({ pass: cell.pass, counted: attempts }), ...(aside ? [{ aside }] : [])];
}

export function flakiness({ cases, flakyCases }: CellReport): Line {
  if (flakyCases === 0) return [];
  return [cases === 1 ? 'flaky' : countOf(flakyCases, 'flaky case').text];
}

export function hasComparison({ cells }: EvalReport): boolean {
  return cells.some(({ lift, sinceBase }) => lift ?? sinceBase);
}

/** Taken alone it may earn no word, and a cross needs one. */
function inRegression({ reasons }: CellReport): boolean {
  return reasons.length > 0 && reasons.every(({ kind }) => kind === 'regression');
}

function status(cell: CellReport): Line {
  if (cell.role === 'control') return [cell.gating ? 'control' : 'control, reports only'];
  return separated(
    [cell.role === 'variant' && !cell.lift ? ['no lift'] : [], cell.gating ? [] : ['reports only']],
    ', ',
  );
}

function liftColumns(lift: Lift | undefined, plots: boolean): Line[] {
  const span = lift && spanOf(lift.answer);
  return span ? [[points(span.change)], [interval(span)], plots ? [{ span }] : []] : [[], [], []];
}

/** At most `most` cells, keeping those that block and the order of the file. */
function mostTelling(cells: CellReport[], most: number): CellReport[] {
  const urgency = (cell: CellReport) => Number(isBlocking(cell));
  const kept = new Set(cells.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, most));
  const harnesses = [...new Set(cells.map(({ harness }) => harness))];
  const position = (cell: CellReport) => 2 * harnesses.indexOf(cell.harness) + Number(cell.role !== 'control');
  return cells.filter((cell) => kept.has(cell)).sort((a, b) => position(a) - position(b));
}

export interface TableStyle {
  rows: number;
  plots: boolean;
  /** Names each eval and says why each cell failed, for a table that stands without a title or prose. */
  compact: boolean;
  /** The run has one eval, which needs no name. */
  isAlone: boolean;
  findingsOn: FindingsOn;
}

function rowsOf(evaluation: EvalReport, { rows: most, plots, compact, isAlone, findingsOn }: TableStyle): Line[][] {
  const names = cellNamer(evaluation);
  const rows = mostTelling(evaluation.cells, most).flatMap((cell, index) => {
    const lift = leadingLift(cell);
    const base = cell.role === 'plain' && lift ? [passes(lift.control)] : [];
    const own: Line[] = [
      cell.gating ? [{ mark: cell.untested ? 'info' : cell.outcome }] : [],
      compact && !isAlone && index === 0 ? evalName(evaluation).parts : [],
      names.harness(cell).parts,
      names.arm(cell).parts,
      base,
      passCount(cell),
      separated(
        [
          flakiness(cell),
          status(cell),
          ...(compact
            ? distinct(findingsOn('breach', evaluation, cell).flatMap(({ brief }) => brief ?? [])).map(lineOf)
            : []),
          inRegression(cell) ? ['part of a regression'] : lift ? effectWords(lift) : [],
        ],
        ', ',
      ),
      ...liftColumns(lift, plots),
    ];
    const since = cell.role === 'plain' ? undefined : cell.sinceBase;
    if (!since) return [own];
    return [
      own,
      [
        [],
        [],
        [],
        ['↳ since base'],
        [],
        [`was ${passes(since.control)}`],
        effectWords(since),
        ...liftColumns(since, plots),
      ],
    ];
  });
  const hidden = evaluation.cells.length - most;
  return hidden > 0 ? [...rows, [[], [], [], [], [], countOf(hidden, 'more row').parts]] : rows;
}

/** One row a cell. The word comes before the figures, so that a narrow screen shows it without scrolling. */
export function cellTable(evals: EvalReport[], style: TableStyle): Block[] {
  const columns: Column[] = [
    column(''),
    column('eval'),
    column('model'),
    column('arm'),
    column('base', true),
    column('pass', true),
    evals.some(hasComparison) ? { ...column('effect'), least: 12 } : column(''),
    column('lift', true),
    column('95% interval', true),
    { title: [{ axis: 'span' }] },
  ];
  return table(
    columns,
    evals.flatMap((evaluation) => rowsOf(evaluation, style)),
  );
}

function effectWord(effect: Effect | null): Line {
  return effect === null ? [] : [effect === "can't tell yet" ? effect : { strong: [effect] }];
}
