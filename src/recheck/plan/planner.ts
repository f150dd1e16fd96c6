// The recheck's method, as a pure generator: it yields each round that it wants, and is given the attempts.

import { prepare } from '../../baseline/prepare.js';
import { type MeasuredCell, measureRun } from '../../compare/measured-cell.js';
import type { Policy } from '../../config/policy.js';
import { groupBy } from '../../model/collections.js';
import { countOf, say } from '../../model/message.js';
import type { PursuedCase, Recheck, RetestedGroup } from '../../model/recheck.js';
import type { Evidence, NamedRun } from '../../model/run.js';
import { onlyErrored } from '../../model/tally.js';
import { type Drop, isBlockingDrop, isHeldToRegressions, isOfOneCase } from '../../scan/drop.js';
import { exceedsTolerance } from '../../scan/rates.js';
import { type Scan, scanRun } from '../../scan/scan.js';
import { placeOfMember } from '../../scan/suites.js';
import { allowsTrades, areTradable } from '../../scan/trades.js';
import { isAtMost } from '../../stats/exact-test.js';
import { casesThatFell } from './base-guard.js';
import { BROKEN_BASE, pursue } from './pursue.js';
import { retest } from './retest.js';
import { Budget, type Fresh, type Planning } from './rounds.js';
import { mayRunAgain, risersIn, steadyCases, suspectsIn } from './suspects.js';

/** The highest p of a group that is worth following, although the scan did not flag it. */
const LEAD = 0.15;

function* fillGaps(cells: MeasuredCell[], budget: Budget): Planning<Recheck['filled']> {
  const gaps = cells
    .filter(isHeldToRegressions)
    .flatMap((cell) =>
      [...cell.cell.cases.values()]
        .filter((head) => onlyErrored(head) && !cell.base?.edited.has(head.case.key))
        .map((head) => ({ cell, head })),
    );
  const affordable = gaps.slice(0, budget.affords(gaps, 1));
  if (affordable.length < gaps.length) budget.fellShort();
  if (affordable.length === 0) return new Map();
  const fresh = yield* budget.buy(say`${countOf(affordable.length, 'case')} that only errored`, affordable, 1, [
    'head',
  ]);
  return new Map(affordable.map(placeOfMember).map((place) => [place, fresh?.head.get(place) ?? []]));
}

/** The strongest first, up to the first that holds. */
function* retestGroups(flagged: Drop[], budget: Budget): Planning<RetestedGroup[]> {
  const results: RetestedGroup[] = [];
  const bought: Fresh[] = [];
  for (const drop of flagged.toSorted((a, b) => a.p - b.p)) {
    if (results.some(({ state }) => state === 'confirmed')) break;
    results.push(yield* retest(drop, budget, bought));
  }
  return results;
}

function decides({ state, baseFails }: RetestedGroup): boolean {
  return state === 'confirmed' || baseFails;
}

/** The cases that fell and, if a trade could excuse those that broke, the ones that rose. */
function* pursueCases(scan: Scan, history: NamedRun[], budget: Budget): Planning<PursuedCase[]> {
  const suspects = suspectsIn(scan, history);
  const results = yield* pursue(suspects, budget, { steady: steadyCases(scan, suspects) });
  const broken = suspects.filter((_, index) => results[index]?.state === 'broke');
  const members = broken.map(({ member }) => member);
  if (!members.every(allowsTrades) || !areTradable(members, scan)) return results;
  for (const own of groupBy(broken, ({ test }) => `${test.kind}\0${test.name}`).values()) {
    const risers = risersIn(scan, own[0].test);
    if (risers.length < own.length) break;
    for (const result of yield* pursue(risers, budget, { fixes: own.length })) results.push(result);
  }
  return results;
}

function* followLead({ rates }: Scan, budget: Budget): Planning<RetestedGroup[]> {
  const [lead] = rates.groups
    .filter((rated) => !isOfOneCase(rated) && isAtMost(rated.p, LEAD) && exceedsTolerance(rated))
    .filter(({ group, test }) => group.cases.some((member) => mayRunAgain(member) && test.dropOf(member) > 0))
    .sort((a, b) => a.p - b.p);
  return lead && !budget.isOver ? [yield* retest(lead, budget, [], true)] : [];
}

/** A drop is cleared only if every case of it that fell is run again. */
function isRegraded({ test, group }: Drop): boolean {
  return casesThatFell(test, group.cases).some(({ base }) => base.regraded);
}

function* settle(scan: Scan, history: NamedRun[], budget: Budget): Planning<Pick<Recheck, 'groups' | 'cases'>> {
  const flagged = scan.drops.filter((drop) => !isOfOneCase(drop) && isBlockingDrop(drop) && !isRegraded(drop));
  const groups = yield* retestGroups(flagged, budget);
  if (groups.some(decides)) return { groups, cases: [] };
  const cases = yield* pursueCases(scan, history, budget);
  // What a broken copy of the base seemed to clear is open again.
  if (budget.ending === BROKEN_BASE) return { groups: groups.map((group) => ({ ...group, state: 'open' })), cases };
  const hasNothing = flagged.length === 0 && cases.every(({ state }) => state !== 'broke');
  return { groups: hasNothing ? yield* followLead(scan, budget) : groups, cases };
}

/** `total` is the most attempts that it may buy. */
export function* planRecheck(evidence: Evidence, policy: Policy, total: number): Planning<Recheck> {
  const measured = (recheck?: Recheck) => {
    const prepared = prepare({ ...evidence, recheck }, policy);
    return { history: prepared.history, cells: measureRun(prepared, policy).flatMap(({ cells }) => cells) };
  };
  const budget = new Budget(total, evidence.run);
  const first = measured();
  const filled = yield* fillGaps(first.cells, budget);
  const soFar: Recheck = { status: 'done', attempts: budget.spent, filled, groups: [], cases: [] };

  const { cells, history } = filled.size > 0 ? measured(soFar) : first;
  const scan = scanRun(cells, policy).find(({ suite }) => suite.against === 'base');
  const settled = scan && (yield* settle(scan, history, budget));
  return {
    ...soFar,
    ...settled,
    status: budget.ending?.status ?? 'done',
    ending: budget.ending?.why,
    attempts: budget.spent,
  };
}
