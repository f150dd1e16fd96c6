// The strategy for `fail-on-regression`: flagged groups, single cases, protected cases, a borderline group, and a second whole run.

import type { Policy } from '../../config/policy.js';
import { groupsOf } from '../../model/collections.js';
import type { Recheck, Retest, RetestedCase, RetestedGroup } from '../../model/recheck.js';
import type { NamedRun } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { type Drop, isBlockingDrop, isOfOneCase } from '../../scan/drop.js';
import { exceedsTolerance } from '../../scan/rates.js';
import { caseTestId, type Scan, scanRun } from '../../scan/scan.js';
import { allowsTrades, areTradable, payingFor, tradeKey, withTrades } from '../../scan/trades.js';
import { isAtMost } from '../../stats/exact-test.js';
import { isDismissed, type Rechecked, recheckedIn, settled } from '../results/rechecked-scan.js';
import { retestProtected } from './protected.js';
import { BROKEN_BASE, retestCases } from './retest-cases.js';
import { casesThatFell, retestGroup } from './retest-group.js';
import type { BatchAttempts, Ledger, Planning, Strategy } from './rounds.js';
import { mayRunAgain, risersIn, steadyCases, suspectsIn } from './suspects.js';
import { runWhole, testInWholeRun } from './whole-run.js';

/** The highest p at which a group that the scan did not flag is still retested. */
const BORDERLINE_P = 0.15;

/** The strongest first, up to the first that is confirmed. */
function* retestDrops({ suite }: Scan, drops: Drop[], ledger: Ledger): Planning<RetestedGroup[]> {
  const results: RetestedGroup[] = [];
  const bought: BatchAttempts[] = [];
  for (const drop of drops.toSorted((a, b) => a.p - b.p)) {
    if (results.some(({ state }) => state === 'confirmed')) break;
    results.push(yield* retestGroup(suite, drop, ledger, { bought }));
  }
  return results;
}

/** The cases that fell and, if a trade could excuse those that broke, the ones that rose. */
function* retestSingleCases(scan: Scan, history: NamedRun[], ledger: Ledger): Planning<RetestedCase[]> {
  const suspects = suspectsIn(scan, history);
  let results = yield* retestCases(scan.suite, suspects, ledger, { steady: steadyCases(scan, suspects) });
  const brokenIds = new Set(results.filter(({ state }) => state === 'broke').map((result) => result.testId));
  const broken = suspects.filter(({ test, member }) => brokenIds.has(caseTestId(test, member)));
  const members = broken.map(({ member }) => member);
  if (!members.every(allowsTrades) || !areTradable(members, scan)) return results;
  for (const ofMeasure of groupsOf(broken, tradeKey)) {
    const risers = payingFor(ofMeasure, risersIn(scan, ofMeasure[0]), scan);
    if (risers.length < ofMeasure.length) break;
    results = results.concat(yield* retestCases(scan.suite, risers, ledger, { fixes: ofMeasure.length }));
  }
  return results;
}

function* retestBorderline({ suite, rates }: Scan, ledger: Ledger): Planning<RetestedGroup[]> {
  const [closest] = rates.groups
    .filter((rated) => !isOfOneCase(rated) && isAtMost(rated.p, BORDERLINE_P) && exceedsTolerance(rated))
    .filter(({ group, test }) => group.cases.some((member) => mayRunAgain(member) && test.dropOf(member) > 0))
    .sort((a, b) => a.p - b.p);
  return closest && !ledger.isClosed ? [yield* retestGroup(suite, closest, ledger, { isBorderline: true })] : [];
}

/** Clearing a drop takes every case that fell, and one whose grading changed cannot be run again. */
function hasRegradedFall({ test, group }: Drop): boolean {
  return casesThatFell(test, group.cases).some(({ base }) => base.regraded);
}

type Results = Pick<Recheck, 'groups' | 'cases'>;
type Amendment = Pick<Retest, 'wholeRun' | 'sharedName'> & { state?: 'open' };

function* retestSideBySide(scan: Scan, history: NamedRun[], ledger: Ledger): Planning<Results> {
  const flagged = scan.drops.filter((drop) => !isOfOneCase(drop) && isBlockingDrop(drop) && !hasRegradedFall(drop));
  const groups = yield* retestDrops(scan, flagged, ledger);
  if (groups.some(({ state, baseFails }) => state === 'confirmed' || baseFails)) return { groups, cases: [] };
  const fallen = yield* retestSingleCases(scan, history, ledger);
  const guarded = yield* retestProtected(scan, fallen, ledger);
  // A protected case's longer test replaces its first.
  const cases = [...new Map([...fallen, ...guarded].map((result) => [result.testId, result])).values()];
  // A broken copy of the base fails like the head, so the drops that it seemed to clear are open again.
  if (ledger.ending === BROKEN_BASE) return { groups: groups.map((group) => ({ ...group, state: 'open' })), cases };
  const foundNothing = flagged.length === 0 && cases.every(({ state }) => state !== 'broke');
  return { groups: foundNothing ? yield* retestBorderline(scan, ledger) : groups, cases };
}

/** Gives the results with a change to each of some. */
function amended(results: Results, some: Rechecked[], changeOf: (each: Rechecked) => Amendment): Results {
  const changes = new Map(some.map((each) => [each.result.testId, changeOf(each)]));
  return {
    groups: results.groups.map((result) => ({ ...result, ...changes.get(result.testId) })),
    cases: results.cases.map((result) => ({ ...result, ...changes.get(result.testId) })),
  };
}

/** Reopens what was cleared by a name that several questions share. Those have more attempts than the other cases. */
function withoutSharedNames(scan: Scan, results: Results, usualRepeat: number): Results {
  const { groups, cases } = recheckedIn(scan, results);
  const dismissed = [...groups.filter(({ flagged }) => flagged), ...cases.filter(({ result }) => !result.rose)];
  return amended(results, dismissed.filter(isDismissed), ({ test, group }) => {
    const shared = casesThatFell(test, group.cases).find(
      ({ head }) => head.hasOtherQuestions && counted(head) > usualRepeat,
    );
    return shared ? { state: 'open', sharedName: shared.head.case.label } : {};
  });
}

/** Holds each drop that seems to be cleared to a second whole run. That is not bought for a run that is red anyway. */
function* withWholeRun(scan: Scan, results: Results, policy: Policy, ledger: Ledger): Planning<Results> {
  const rechecked = recheckedIn(scan, results);
  const blocked = rechecked.all.filter(({ flagged }) => flagged && isBlockingDrop(flagged));
  const dismissed = blocked.filter(isDismissed);
  if (dismissed.length === 0 || blocked.some(({ result }) => result.baseFails)) return results;
  if (withTrades(settled(scan, rechecked), policy, rechecked).drops.some(isBlockingDrop)) return results;

  const attemptsAt = yield* runWhole(dismissed, ledger);
  return amended(results, dismissed, (drop) => {
    const wholeRun = attemptsAt && testInWholeRun(drop, drop.result.fresh, attemptsAt);
    return wholeRun?.drop === 'gone' || wholeRun?.drop === 'unsure' ? { wholeRun } : { wholeRun, state: 'open' };
  });
}

export const settleRegressions: Strategy = function* ({ cells, history, policy }, ledger) {
  if (!ledger.canRunBase) return {};
  const [scan] = scanRun(cells, policy, 'base');
  if (!scan) return {};
  const { price, repeat } = ledger.wholeRun;
  if (scan.drops.some(isBlockingDrop) && price <= ledger.left) ledger.setAside = price;
  const results = yield* retestSideBySide(scan, history, ledger);
  ledger.setAside = 0;
  return yield* withWholeRun(scan, withoutSharedNames(scan, results, repeat), policy, ledger);
};
