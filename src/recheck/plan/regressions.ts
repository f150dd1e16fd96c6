// The strategy for `fail-on-regression`: flagged groups, then single cases, then a borderline group.

import { groupBy } from '../../model/collections.js';
import type { RetestedCase, RetestedGroup } from '../../model/recheck.js';
import type { NamedRun } from '../../model/run.js';
import { type Drop, isBlockingDrop, isOfOneCase } from '../../scan/drop.js';
import { exceedsTolerance } from '../../scan/rates.js';
import { type Scan, scanRun } from '../../scan/scan.js';
import { allowsTrades, areTradable, payingFor, tradeKey } from '../../scan/trades.js';
import { isAtMost } from '../../stats/exact-test.js';
import { BROKEN_BASE, retestCases } from './retest-cases.js';
import { casesThatFell, retestGroup } from './retest-group.js';
import type { BatchAttempts, Ledger, Planning, Strategy } from './rounds.js';
import { mayRunAgain, risersIn, steadyCases, suspectsIn } from './suspects.js';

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
  const broken = suspects.filter((_, index) => results[index]?.state === 'broke');
  const members = broken.map(({ member }) => member);
  if (!members.every(allowsTrades) || !areTradable(members, scan)) return results;
  for (const ofMeasure of groupBy(broken, tradeKey).values()) {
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

export const settleRegressions: Strategy = function* ({ cells, history, policy }, ledger) {
  if (!ledger.canRunBase) return {};
  const [scan] = scanRun(cells, policy, 'base');
  if (!scan) return {};
  const flagged = scan.drops.filter((drop) => !isOfOneCase(drop) && isBlockingDrop(drop) && !hasRegradedFall(drop));
  const groups = yield* retestDrops(scan, flagged, ledger);
  if (groups.some(({ state, baseFails }) => state === 'confirmed' || baseFails)) return { groups };
  const cases = yield* retestSingleCases(scan, history, ledger);
  // A broken copy of the base fails like the head, so the drops that it seemed to clear are open again.
  if (ledger.ending === BROKEN_BASE) return { groups: groups.map((group) => ({ ...group, state: 'open' })), cases };
  const foundNothing = flagged.length === 0 && cases.every(({ state }) => state !== 'broke');
  return { groups: foundNothing ? yield* retestBorderline(scan, ledger) : groups, cases };
};
