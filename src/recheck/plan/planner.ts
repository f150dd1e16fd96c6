// The recheck's method, as a pure generator: it yields each round that it wants, and is given the attempts.

import { prepare } from '../../baseline/prepare.js';
import { type MeasuredCell, measureRun } from '../../compare/measured-cell.js';
import type { Policy } from '../../config/policy.js';
import { countOf, say } from '../../model/message.js';
import type { Recheck } from '../../model/recheck.js';
import type { Evidence } from '../../model/run.js';
import { onlyErrored } from '../../model/tally.js';
import { isHeldToRegressions } from '../../scan/drop.js';
import { cellCaseIdOf } from '../../scan/suites.js';
import { settleLifts } from './lifts.js';
import { settleRegressions } from './regressions.js';
import { type FirstRun, type Ledger, type Planning, type Strategy, THIS_COMMIT_ONLY } from './rounds.js';

/** They spend in this order. */
const STRATEGIES: Strategy[] = [settleRegressions, settleLifts];

/** One more attempt, on this commit, at each case that only errored. */
function* retryErrors(cells: MeasuredCell[], ledger: Ledger): Planning<Recheck['filled']> {
  const errored = cells
    .filter(isHeldToRegressions)
    .flatMap((cell) =>
      [...cell.cell.cases.values()]
        .filter((head) => onlyErrored(head) && !cell.base?.edited.has(head.case.key))
        .map((head) => ({ cell, head })),
    );
  const batch = { sides: THIS_COMMIT_ONLY, cases: errored, repeat: 1 };
  const cases = errored.slice(0, ledger.affordableCount(batch));
  if (cases.length < errored.length) ledger.noteShortfall();
  if (cases.length === 0) return new Map();
  const attemptsAt = yield* ledger.buy(say`${countOf(cases.length, 'case')} that only errored`, { ...batch, cases });
  return new Map(cases.map((member) => [cellCaseIdOf(member), attemptsAt?.(member).head ?? []]));
}

function firstRunOf(evidence: Evidence, policy: Policy): FirstRun {
  const prepared = prepare(evidence, policy);
  return {
    evidence,
    cells: measureRun(prepared, policy).flatMap(({ cells }) => cells),
    history: prepared.history,
    policy,
  };
}

export function* planRecheck(
  evidence: Evidence,
  policy: Policy,
  ledger: Ledger,
  strategies = STRATEGIES,
): Planning<Recheck> {
  const asRead = firstRunOf(evidence, policy);
  const filled = yield* retryErrors(asRead.cells, ledger);
  let recheck: Recheck = {
    status: 'done',
    attempts: ledger.attempts,
    canRunBase: ledger.canRunBase,
    filled,
    groups: [],
    cases: [],
  };
  const first = filled.size > 0 ? firstRunOf({ ...evidence, recheck }, policy) : asRead;
  for (const strategy of strategies)
    recheck = { ...recheck, ...(yield* strategy({ ...first, evidence: { ...evidence, recheck } }, ledger)) };
  const { ending, attempts, cost } = ledger;
  return { ...recheck, status: ending?.status ?? 'done', ending: ending?.why, attempts, cost: cost || undefined };
}
