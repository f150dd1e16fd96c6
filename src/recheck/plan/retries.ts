// An attempt that errored says nothing of a case, so it is made again.

import type { Pair } from '../../compare/estimate.js';
import { countOf, type Message, say } from '../../model/message.js';
import type { CaseTally } from '../../model/run.js';
import { onlyErrored } from '../../model/tally.js';
import type { Batch, BatchAttempts, CellCase, Ledger, Planning, Sides } from './rounds.js';

export const MOST_RETRIES = 2;

const SIDES = ['head', 'base'] as const;

/** Gives `attemptsAt` with one side's errors replaced by new attempts, as far as the budget pays for them. */
function* retried(
  side: keyof Pair<unknown>,
  batch: Batch,
  attemptsAt: BatchAttempts,
  ledger: Ledger,
): Planning<BatchAttempts> {
  const errorsAt = (member: CellCase) => attemptsAt(member)[side].filter(onlyErrored);
  const errored = batch.cases.filter((member) => errorsAt(member).length > 0);
  const most = errored.reduce((highest, member) => Math.max(highest, errorsAt(member).length), 0);
  const sides: Sides = (cell) => ({ [side]: batch.sides(cell)[side] });
  const retry = { sides, cases: errored, repeat: Math.min(most, batch.repeat) };
  const cases = errored.slice(0, ledger.affordableCount(retry));
  if (cases.length === 0) return attemptsAt;
  const againAt = yield* ledger.buy(say`${countOf(new Set(cases).size, 'case')} that errored`, { ...retry, cases });
  return (member) => {
    const [attempts, again] = [attemptsAt(member), [...(againAt?.(member)[side] ?? [])]];
    const replaced = (attempt: CaseTally) => (onlyErrored(attempt) && again.shift()) || attempt;
    return { ...attempts, [side]: attempts[side].map(replaced) };
  };
}

export function* withRetries(ledger: Ledger, batch: Batch, first: BatchAttempts): Planning<BatchAttempts> {
  let attemptsAt = first;
  for (let retry = 0; retry < MOST_RETRIES; retry++)
    for (const side of SIDES) attemptsAt = yield* retried(side, batch, attemptsAt, ledger);
  return attemptsAt;
}

/** Undefined if the round was not finished. */
export function* buyWithRetries(ledger: Ledger, purpose: Message, batch: Batch): Planning<BatchAttempts | undefined> {
  const attemptsAt = yield* ledger.buy(purpose, batch);
  return attemptsAt && (yield* withRetries(ledger, batch, attemptsAt));
}
