// Which tables of figures a report has, and which cells stand in sight in each.

import { groupBy, groupsOf } from '../../model/collections.js';
import { AGAINST, type Against } from '../../model/run.js';
import { effortChanges } from '../text/figures.js';
import { type CellFigures, type CellReport, cellsIn, hasLiftRule, type Report } from '../types/report.js';
import type { SuiteReport } from '../types/suite.js';
import { type CellLayout, reasonsIn } from './cell-row.js';

/** One for the controls, one for the base run, or else one with no comparison. */
export interface FigureTable extends CellLayout {
  /** Each cell's lift is the result, and not only the totals. */
  showsLifts: boolean;
  /** It sets three or more arms or models side by side. */
  offersChoice: boolean;
  pools: CellFigures[];
  inSight: CellReport[];
  /** The most urgent first. */
  folded: CellReport[];
  suites: SuiteReport[];
}

const MOST_IN_SIGHT = 12;

/** 0 for a cell that passes with nothing to say. */
function urgencyOf(cell: CellReport, against: Against | undefined): number {
  const reasons = reasonsIn(cell, against);
  const effect = against && cell.versus[against]?.answer.effect;
  if (reasons.some(({ kind }) => kind !== 'regression')) return cell.outcome === 'fail' ? 6 : 5;
  if (effect === 'made it worse') return 4;
  if (reasons.length > 0) return 3;
  if (effect === 'helped') return 2;
  return effortChanges(cell.effort).length > 0 || cell.flakyCases ? 1 : 0;
}

const OWN_FAULT = 5;

const groupOf = (cell: CellFigures) => `${cell.evalId}\0${cell.harness}\0${cell.sandbox}`;

/** Keeps each control just above its variants. */
function withControlsFirst<Cell extends CellFigures>(cells: Cell[]): Cell[] {
  const rank = ({ role }: Cell) => Number(role !== 'control');
  return groupsOf(cells, groupOf).flatMap((group) => group.toSorted((a, b) => rank(a) - rank(b)));
}

function tableOf(report: Report, members: CellReport[], against: Against | undefined): FigureTable {
  const compared = members.filter(({ versus }) => against === 'control' && versus.control);
  const variants = groupBy(compared, groupOf);
  const offersChoice = report.choices !== undefined && against !== 'base' && !isOutage(report);
  // After a recheck, each variant may have been set against another share of its control's attempts.
  const rowPerArm = [...variants.values()].some((some) => some.length > 1 && !some[0]?.hasAddedAttempts);
  const [level, otherLevel] = new Set(
    members.flatMap((cell) => (against && cell.versus[against] ? [cell.versus[against].answer.level ?? 0] : [])),
  );
  const showsLifts =
    against === 'control' ||
    (against !== undefined && members.some((cell) => cell.role === 'plain' && hasLiftRule(cell)));
  const isControlOf = (cell: CellReport) => cell.role === 'control' && variants.has(groupOf(cell));
  const cells = members.filter((cell) => !isControlOf(cell) || cell.reasons.length > 0);

  const urgency = new Map(cells.map((cell) => [cell, urgencyOf(cell, against)]));
  const sorted = cells.toSorted((a, b) => (urgency.get(b) ?? 0) - (urgency.get(a) ?? 0));
  const showsAll = showsLifts || offersChoice || report.totals.gating === 0;
  const least = !showsAll ? OWN_FAULT : Number(cells.length > MOST_IN_SIGHT);
  const chosen = sorted.slice(0, MOST_IN_SIGHT).filter((cell) => (urgency.get(cell) ?? 0) >= least);
  const groups = new Set(chosen.map(groupOf));
  const controls = members.filter((cell) => rowPerArm && isControlOf(cell) && groups.has(groupOf(cell)));
  const pools = report.pools.filter(
    (pool) => (against && pool.versus[against]) || ((rowPerArm || offersChoice) && !pool.versus.control),
  );
  return {
    against,
    rowPerArm,
    level: otherLevel === undefined ? level || undefined : undefined,
    showsLifts,
    offersChoice,
    namesEval: report.evals.length > 1,
    namesArm: against !== 'control' || new Set(compared.map(({ arm }) => arm)).size > 1,
    pools: showsLifts || offersChoice ? withControlsFirst(pools) : [],
    inSight: withControlsFirst([...new Set([...chosen, ...controls])]),
    folded: sorted.slice(chosen.length),
    suites: report.suites.filter((suite) => suite.against === against),
  };
}

/** What is left after an outage would look better than the run was, so its totals are not shown. */
export function isOutage({ outcome, totals }: Report): boolean {
  return outcome === 'error' && totals.errored > 0;
}

/** A cell that is compared with nothing goes in the first table. */
export function figureTablesOf(report: Report): FigureTable[] {
  const cells = cellsIn(report);
  const [first, second] = AGAINST.filter((against) => cells.some((cell) => cell.versus[against]));
  if (!second) return [tableOf(report, cells, first)];
  const inFirst = cells.filter((cell) => cell.role !== 'plain' || !cell.versus.base);
  const inSecond = cells.filter((cell) => cell.versus.base);
  return [tableOf(report, inFirst, first), tableOf(report, inSecond, second)];
}
