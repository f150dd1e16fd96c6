// A pool is one arm's cells in every eval on one harness, taken as one family of cases.

import { effortsOf } from '../compare/effort.js';
import { compare, passRate } from '../compare/estimate.js';
import { liftMethod } from '../compare/lift.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { countedCases, rateOf, type Versus } from '../compare/versus.js';
import { identityOf, scoreWithoutThreshold, talliesOf } from '../model/cells.js';
import { groupBy, type NonEmpty } from '../model/collections.js';
import { type Message, say } from '../model/message.js';
import { AGAINST, type Against, type Cell } from '../model/run.js';
import { counted, totalOf } from '../model/tally.js';
import { cellNamer } from '../report/text/subjects.js';
import { mainAgainst } from '../report/types/report.js';
import { sum } from '../stats/summary.js';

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
  const [first, ...rest] = members.flatMap((member) =>
    member.versus[against]?.estimate ? [member.versus[against]] : [],
  );
  if (!first) return undefined;
  const all = [first, ...rest];
  const cases = all.flatMap((compared) => compared.cases);
  return {
    cases,
    size: sum(all, ({ size }) => size),
    byCase: true,
    other: joinedCell([first.other, ...rest.map(({ other }) => other)]),
    estimate: compare(cases, passRate, liftMethod(true, strict)),
  };
}

function poolOf(members: NonEmpty<MeasuredCell>, nameOf: (cell: Cell) => Message): Pool {
  const [first, ...rest] = members;
  const cell = joinedCell([first.cell, ...rest.map((member) => member.cell)]);
  const strict = members.some((member) => member.strict);
  const [control, base] = AGAINST.map((against) => joinedComparison(members, against, strict));
  const beside = { control, base }[mainAgainst(cell)];
  const own = nameOf(cell);
  return {
    ...first,
    members,
    cell,
    name: say`${own.text ? own : say`this run`} over ${members.length} evals`,
    family: true,
    strict,
    counts: totalOf(members.map(({ counts }) => counts)),
    rate: rateOf(countedCases(cell.cases), true),
    versus: { control, base },
    beside,
    effort: () => effortsOf(cell.cases, beside, true),
  };
}

/** An arm's gating cells, where it has any. Scores cannot be pooled with pass rates, so evals that a score decides are kept apart. */
export function poolsOf(cells: MeasuredCell[]): Pool[] {
  const arms = groupBy(cells, ({ cell }) => `${identityOf(cell)}\0${cell.role}\0${scoreWithoutThreshold(cell)}`);
  const nameOf = cellNamer({ title: '', cells: [...arms.values()].map(([{ cell }]) => cell) }).full;
  return [...arms.values()].flatMap((all) => {
    const gating = all.filter(({ heldTo }) => heldTo);
    const [first, ...rest] = (gating.length > 0 ? gating : all).filter(({ counts }) => counted(counts) > 0);
    return first && rest.length > 0 ? [poolOf([first, ...rest], nameOf)] : [];
  });
}
