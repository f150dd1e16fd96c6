// A pool is one arm's cells in every eval on one harness, taken as one family of cases.

import { type Method, passRate } from '../../compare/estimate.js';
import { liftMethod } from '../../compare/lift.js';
import { type MeasuredCell, minLiftOf } from '../../compare/measured-cell.js';
import { cautiousLift } from '../../compare/methods/cautious.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import { countedCases, estimatesOf, rateOf, type Versus } from '../../compare/versus.js';
import { type Policy, settingIn } from '../../config/policy.js';
import { identityOf, scoreWithoutThreshold, talliesOf } from '../../model/cells.js';
import { groupsOf, type NonEmpty } from '../../model/collections.js';
import { type Message, say } from '../../model/message.js';
import { AGAINST, type Against, type Cell, type Sample } from '../../model/run.js';
import { counted, totalOf } from '../../model/tally.js';
import { cellNamer } from '../../report/text/subjects.js';
import { FEWEST_CASES, mainAgainst } from '../../report/types/report.js';
import { sum } from '../../stats/summary.js';

export interface Pool extends MeasuredCell {
  members: MeasuredCell[];
}

/** Cases are keyed by their ids, which are unique across evals. */
function joinedCell([first, ...rest]: NonEmpty<Cell>): Cell {
  const cells = [first, ...rest];
  return {
    ...first,
    cases: new Map(talliesOf(cells).map((tally) => [tally.case.id, tally])),
    scores: new Map(cells.flatMap(({ scores }) => [...scores])),
  };
}

function joinedComparison(members: MeasuredCell[], against: Against, strict: boolean): Versus | undefined {
  const all = members.flatMap(({ versus }) => (versus[against]?.estimate ? [versus[against]] : []));
  const [first, ...rest] = all.map(({ other }) => other);
  if (!first) return undefined;
  const hasAddedAttempts = all.some(({ decisive }) => decisive?.level);
  const cases = all.flatMap((compared) => compared.cases);
  const method: Method<Sample, RateEstimate> = (pairs) =>
    pairs.length < FEWEST_CASES ? cautiousLift(pairs) : liftMethod(true, strict)(pairs);
  return {
    cases,
    size: sum(all, ({ size }) => size),
    byCase: true,
    other: joinedCell([first, ...rest]),
    ...estimatesOf(cases, passRate, method, hasAddedAttempts),
  };
}

function poolOf(members: NonEmpty<MeasuredCell>, nameOf: (cell: Cell) => Message): Pool {
  const [first, ...rest] = members;
  const cell = joinedCell([first.cell, ...rest.map((member) => member.cell)]);
  const strict = members.some((member) => member.strict);
  const [control, base] = AGAINST.map((against) => joinedComparison(members, against, strict));
  const beside = { control, base }[mainAgainst(cell)];
  const own = nameOf(cell);
  const barOf = (member: MeasuredCell) => minLiftOf(member)?.value ?? -Infinity;
  const strictest = members.reduce((most, member) => (barOf(member) > barOf(most) ? member : most));
  return {
    ...first,
    members,
    firstRun: first.firstRun && poolOf([first.firstRun, ...rest.map((member) => member.firstRun ?? member)], nameOf),
    heldTo: strictest.heldTo,
    cell,
    name: say`${own.text ? own : say`this run`} over ${members.length} evals`,
    family: true,
    strict,
    counts: totalOf(members.map(({ counts }) => counts)),
    rate: rateOf(countedCases(cell.cases), true),
    versus: { control, base },
    beside,
  };
}

function preferring(cells: MeasuredCell[], has: (cell: MeasuredCell) => unknown): MeasuredCell[] {
  return cells.some(has) ? cells.filter(has) : cells;
}

/** The pools that `pool-lift` holds to a `minLift`, in place of their cells. */
export function heldPoolsOf(pools: Pool[], { layers }: Policy): Pool[] {
  if (!settingIn(layers, 'poolLift')?.value) return [];
  return pools.filter((pool) => pool.beside && minLiftOf(pool));
}

/** A pool holds the cells that gate and have a comparison, where any do. Evals that a score decides are pooled apart. */
export function poolsOf(cells: MeasuredCell[]): Pool[] {
  const arms = groupsOf(cells, ({ cell }) => `${identityOf(cell)}\0${cell.role}\0${scoreWithoutThreshold(cell)}`);
  const nameOf = cellNamer({ title: '', cells: arms.map(([{ cell }]) => cell) }).full;
  return arms.flatMap((all) => {
    const counting = all.filter(({ counts }) => counted(counts) > 0);
    const gating = preferring(counting, ({ heldTo }) => heldTo);
    const [first, ...rest] = preferring(gating, ({ beside }) => beside);
    return first && rest.length > 0 ? [poolOf([first, ...rest], nameOf)] : [];
  });
}
