// The runs before this one, without it: a case that this change broke must not look flaky.

import type { MeasuredCell } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import { placeOf } from '../model/case-id.js';
import type { Case, CaseTally, NamedRun } from '../model/run.js';
import type { CaseHistory, History } from '../report/types/trend.js';
import { historyOf } from './history.js';
import { timelineOf } from './timeline.js';

/** Enough for any reader, and a report stays small. */
const MOST_KEPT = 1000;

export interface Earlier {
  history?: History;
  ofCase(cell: MeasuredCell, ofCase: Case): CaseHistory | undefined;
  isFlaky(cell: MeasuredCell, tally: CaseTally): boolean;
}

export function earlierRuns(runs: NamedRun[], policy: Policy): Earlier {
  if (runs.length === 0) return { ofCase: () => undefined, isFlaky: () => false };
  const timeline = timelineOf(runs, policy);
  const { history, cases } = historyOf(timeline, policy);
  const byPlace = new Map(timeline.cases.map(({ cell, head }, at) => [placeOf(cell.identity, head.case), cases[at]]));
  const some = (list: CaseHistory[]) => list.slice(0, MOST_KEPT);
  return {
    history: { ...history, flaky: some(history.flaky), broken: some(history.broken), fixed: some(history.fixed) },
    ofCase: (cell, ofCase) => byPlace.get(placeOf(cell.identity, ofCase)),
    isFlaky: (cell, tally) => byPlace.get(placeOf(cell.identity, tally.case))?.state === 'flaky',
  };
}
