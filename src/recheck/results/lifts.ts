// Adds the attempts that were bought for lifts to the cells of the first run.

import { type Pair, passRate } from '../../compare/estimate.js';
import { liftMethod } from '../../compare/lift.js';
import { type MeasuredCell, type MeasuredEval, measureRun } from '../../compare/measured-cell.js';
import { estimatesOf, type Versus } from '../../compare/versus.js';
import type { Policy } from '../../config/policy.js';
import { cellCaseId, withTallies } from '../../model/cells.js';
import type { PreparedEvidence } from '../../model/prepared.js';
import type { FreshPairs, Recheck } from '../../model/recheck.js';
import { AGAINST, type Against, type CaseTally } from '../../model/run.js';
import { pooledTally } from '../../model/tally.js';
import { mainAgainst } from '../../report/types/report.js';

/** A case's two sides with their fresh attempts. Against the base run, those replace the first run's. */
export function withFresh(
  first: Pair<CaseTally>,
  fresh: Pair<CaseTally> | undefined,
  against: Against,
): Pair<CaseTally> {
  if (!fresh) return first;
  const sideOf = (side: 'head' | 'base') =>
    pooledTally(first[side].case, against === 'control' ? [first[side], fresh[side]] : [fresh[side]]);
  return { head: sideOf('head'), base: { ...sideOf('base'), regraded: first.base.regraded, lost: first.base.lost } };
}

/** A lift that nothing was bought for keeps its first run's attempts, even if its control has gained some. */
function versusWith(now: MeasuredCell, first: MeasuredCell, against: Against, fresh: FreshPairs): Versus | undefined {
  const [before, other] = [first.versus[against], now.versus[against]?.other];
  if (!before || !other) return before;
  const freshAt = ({ head }: Pair<CaseTally>) => fresh.get(cellCaseId(now.identity, head.case));
  if (!before.cases.some(freshAt)) return { ...before, other };
  const cases = before.cases.map((pair) => withFresh(pair, freshAt(pair), against));
  return { ...before, other, cases, ...estimatesOf(cases, passRate, liftMethod(before.byCase, now.strict), true) };
}

/** Measures each cell with all its attempts. One that gained any keeps its `firstRun`, for the rules that read only that. */
export function measureWithLifts(evidence: PreparedEvidence, policy: Policy): MeasuredEval[] {
  const firstEvals = measureRun(evidence, policy);
  const { added, fresh } = evidence.recheck?.lifts ?? {};
  if (!added?.size || !fresh) return firstEvals;
  const run = withTallies(evidence.run, (tally, cell) => {
    const more = added.get(cellCaseId(cell, tally.case));
    return more ? pooledTally(tally.case, [tally, ...more]) : tally;
  });
  return measureRun({ ...evidence, run }, policy).map((evaluation, evalIndex) => ({
    ...evaluation,
    cells: evaluation.cells.map((now, index): MeasuredCell => {
      const firstRun = firstEvals[evalIndex]?.cells[index] ?? now;
      const [control, base] = AGAINST.map((against) => versusWith(now, firstRun, against, fresh[against]));
      const main = { control, base }[mainAgainst(now.cell)];
      return { ...now, firstRun, versus: { control, base }, beside: main?.estimate && main };
    }),
  }));
}

/** A lift since the base run can be settled only where the base commit can be run. */
export function canSettle(against: Against, { canRunBase }: Pick<Recheck, 'canRunBase'>): boolean {
  return against === 'control' || canRunBase;
}
