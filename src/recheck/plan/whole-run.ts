// Both commits also do alike on a few cases if they call one server, or if the failure needs a whole run.
// So a drop that blocked is cleared only once a second whole run of this commit lacks it too.

import { FEWEST_LOST, newHollowPasses } from '../../baseline/losses.js';
import { valuesOf } from '../../compare/estimate.js';
import { say } from '../../model/message.js';
import type { Retest, WholeRun } from '../../model/recheck.js';
import { SLACK } from '../../model/run.js';
import { pooledTally, ran } from '../../model/tally.js';
import type { ScanTest } from '../../scan/drop.js';
import { fallOf, totalFall } from '../../scan/measures.js';
import { cellCaseIdOf, type SuiteCase, withAttempts } from '../../scan/suites.js';
import { ALPHA } from '../../stats/distributions.js';
import { isAtMost } from '../../stats/exact-test.js';
import { sum } from '../../stats/summary.js';
import { freshCases } from '../results/rechecked-scan.js';
import { casesThatFell } from './retest-group.js';
import { withRetries } from './retries.js';
import { type BatchAttempts, type Ledger, type Planning, THIS_COMMIT_ONLY } from './rounds.js';

function inSecondRun(member: SuiteCase, attemptsAt: BatchAttempts): SuiteCase {
  return withAttempts(member, { head: pooledTally(member.head.case, attemptsAt(member).head), base: member.base });
}

/**
 * The cases that fell now mostly error, or pass with an error or an empty answer.
 * A retry runs only a few cases, so it would clear a failure under load that came back as timeouts.
 */
function isMostlyLost({ test, group }: ScanTest, attemptsAt: BatchAttempts): boolean {
  const fallen = casesThatFell(test, group.cases).map((member) => inSecondRun(member, attemptsAt));
  const lost = sum(fallen, ({ head }) => head.error) + newHollowPasses(fallen);
  return lost >= Math.max(FEWEST_LOST, sum(fallen, ({ head }) => ran(head)) / 2);
}

/** Runs every case, and keeps the attempts at those of these drops. Undefined if that run can clear nothing. */
export function* runWhole(drops: ScanTest[], ledger: Ledger): Planning<BatchAttempts | undefined> {
  const { repeat, price } = ledger.wholeRun;
  if (price > ledger.left) {
    ledger.noteShortfall();
    return undefined;
  }
  const batch = { sides: THIS_COMMIT_ONLY, cases: drops.flatMap(({ group }) => group.cases), repeat, isWhole: true };
  const attemptsAt = yield* ledger.buy(say`a second whole run`, batch);
  if (!attemptsAt || drops.some((drop) => isMostlyLost(drop, attemptsAt))) return undefined;
  return yield* withRetries(ledger, batch, attemptsAt);
}

/** Tests a drop again, with the second run against the stored base. Undefined if that run lacks a case that fell. */
export function testInWholeRun(
  { test, group: { cases } }: ScanTest,
  sideBySide: Retest['fresh'],
  attemptsAt: BatchAttempts,
): WholeRun | undefined {
  const rerun = (member: SuiteCase) => inSecondRun(member, attemptsAt);
  const isMeasured = (member: SuiteCase) => valuesOf([member], test.levelOf).length > 0;
  if (!casesThatFell(test, cases).map(rerun).every(isMeasured)) return undefined;

  const half = totalFall(test, cases) / 2 - SLACK;
  const again = cases.map(rerun).filter(isMeasured);
  const fresh = new Map(again.map((member) => [cellCaseIdOf(member), { head: member.head, base: member.base }]));
  const fall = totalFall(test, again);
  const isTolerated = fall / again.length < test.toleranceOf(cases) - SLACK;
  if (fall < half || isTolerated) return { drop: 'gone', fresh };
  if (!isAtMost(test.pOf(again), ALPHA)) return { drop: 'unsure', fresh };

  const baseFall = sum(cases, (stored) =>
    sum(freshCases([stored], sideBySide), ({ base }) => fallOf(test, { head: base, base: stored.base })),
  );
  return { drop: baseFall >= half ? 'on both' : 'here', fresh };
}
