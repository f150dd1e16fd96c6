// The recheck's method, as a pure generator: it yields each round that it wants, and is given the attempts.

import { prepare } from '../../baseline/prepare.js';
import { type MeasuredCell, measureRun } from '../../compare/measured-cell.js';
import type { Policy } from '../../config/policy.js';
import { entryOf } from '../../model/collections.js';
import { countOf, say } from '../../model/message.js';
import type { Recheck } from '../../model/recheck.js';
import type { CaseTally, Evidence } from '../../model/run.js';
import { onlyErrored, totalOf } from '../../model/tally.js';
import { isHeldToRegressions } from '../../scan/drop.js';
import { cellCaseIdOf } from '../../scan/suites.js';
import { settleLifts } from './lifts.js';
import { settleRegressions } from './regressions.js';
import { MOST_RETRIES } from './retries.js';
import { type FirstRun, type Ledger, type Planning, type Strategy, THIS_COMMIT_ONLY } from './rounds.js';

/** They spend in this order. */
const STRATEGIES: Strategy[] = [settleRegressions, settleLifts];

/** More attempts, on this commit, at each case that only errored, until one gives a result. */
function* retryErrors(cells: MeasuredCell[], ledger: Ledger): Planning<Recheck['filled']> {
  const filled: Recheck['filled'] = new Map();
  let errored = cells
    .filter(isHeldToRegressions)
    .flatMap((cell) =>
      [...cell.cell.cases.values()]
        .filter((head) => onlyErrored(head) && !cell.base?.edited.has(head.case.key))
        .map((head) => ({ cell, head })),
    );
  for (let retry = 0; retry < MOST_RETRIES; retry++) {
    const batch = { sides: THIS_COMMIT_ONLY, cases: errored, repeat: 1 };
    const cases = errored.slice(0, ledger.affordableCount(batch));
    if (cases.length < errored.length) ledger.noteShortfall();
    if (cases.length === 0) break;
    const attemptsAt = yield* ledger.buy(say`${countOf(cases.length, 'case')} that only errored`, { ...batch, cases });
    if (!attemptsAt) break;
    for (const member of cases)
      entryOf(filled, cellCaseIdOf(member), (): CaseTally[] => []).push(...attemptsAt(member).head);
    errored = cases.filter((member) => onlyErrored(totalOf(attemptsAt(member).head)));
  }
  return filled;
}

function firstRunOf(evidence: Evidence, policy: Policy): FirstRun {
  const prepared = prepare(evidence, policy);
  const cells = measureRun(prepared, policy).flatMap((evaluation) => evaluation.cells);
  return { evidence, cells, history: prepared.history, policy };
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
    fresh: ledger.bought,
    groups: [],
    cases: [],
  };
  const first = filled.size > 0 ? firstRunOf({ ...evidence, recheck }, policy) : asRead;
  for (const strategy of strategies)
    recheck = { ...recheck, ...(yield* strategy({ ...first, evidence: { ...evidence, recheck } }, ledger)) };
  const { ending, attempts, cost } = ledger;
  return { ...recheck, status: ending?.status ?? 'done', ending: ending?.why, attempts, cost: cost || undefined };
}
