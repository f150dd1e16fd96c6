// Both commits also do alike on a few cases if they call one server, or if the failure needs a whole run.
// So a drop that blocked is cleared only once a second whole run of this commit lacks it too.

import { valuesOf } from '../../compare/estimate.js';
import { say } from '../../model/message.js';
import type { Retest, WholeRun } from '../../model/recheck.js';
import { SLACK } from '../../model/run.js';
import { pooledTally } from '../../model/tally.js';
import type { ScanTest } from '../../scan/drop.js';
import { fallOf, totalFall } from '../../scan/measures.js';
import { cellCaseIdOf, type SuiteCase, withAttempts } from '../../scan/suites.js';
import { ALPHA } from '../../stats/distributions.js';
import { isAtMost } from '../../stats/exact-test.js';
import { sum } from '../../stats/summary.js';
import { freshCases } from '../results/rechecked-scan.js';
import { casesThatFell } from './retest-group.js';
import { buyWithRetries } from './retries.js';
import { type BatchAttempts, type Ledger, type Planning, THIS_COMMIT_ONLY } from './rounds.js';

/** Runs every case, and keeps the attempts at these. */
export function* runWhole(cases: SuiteCase[], ledger: Ledger): Planning<BatchAttempts | undefined> {
  const { repeat, price } = ledger.wholeRun;
  const batch = { sides: THIS_COMMIT_ONLY, cases, repeat, isWhole: true };
  if (price <= ledger.left) return yield* buyWithRetries(ledger, say`a second whole run`, batch);
  ledger.noteShortfall();
  return undefined;
}

/** Tests a drop again, with the second run against the stored base. Undefined if that run lacks a case that fell. */
export function testInWholeRun(
  { test, group: { cases } }: ScanTest,
  sideBySide: Retest['fresh'],
  attemptsAt: BatchAttempts,
): WholeRun | undefined {
  const inSecondRun = (member: SuiteCase) =>
    withAttempts(member, { head: pooledTally(member.head.case, attemptsAt(member).head), base: member.base });
  const isMeasured = (member: SuiteCase) => valuesOf([member], test.levelOf).length > 0;
  if (!casesThatFell(test, cases).map(inSecondRun).every(isMeasured)) return undefined;

  const half = totalFall(test, cases) / 2 - SLACK;
  const again = cases.map(inSecondRun).filter(isMeasured);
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
