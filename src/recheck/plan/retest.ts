// Runs a group of cases again, to see whether its drop is there a second time.

import { SLACK } from '../../model/gate.js';
import { say } from '../../model/message.js';
import type { RetestedGroup, Side } from '../../model/recheck.js';
import { counted, pooledTally } from '../../model/tally.js';
import { type Drop, subjectOf } from '../../scan/drop.js';
import { fallOf, type MeasureTest } from '../../scan/measure-test.js';
import { placeOfMember, type SuiteCase } from '../../scan/suites.js';
import { isAtMost } from '../../stats/exact-test.js';
import { sum } from '../../stats/summary.js';
import { freshCases } from '../results/subjects.js';
import { baseFailsNow, casesThatFell } from './base-guard.js';
import type { Budget, Fresh, Planning } from './rounds.js';
import { mayRunAgain } from './suspects.js';

const MOST_PASSES = 3;
/** A pass has at least this many attempts a side, but runs no case more than `MOST_REPEATS` times. */
const FEWEST_ATTEMPTS = 30;
const MOST_REPEATS = 8;
/** Kept back for single cases. */
const RESERVE = 200;

/** The p at which a drop is confirmed. A lead, which the first run did not flag, needs more proof. */
const LIMITS = { early: 0.02, last: 0.15, lead: 0.01 };
const LEAD_GIVEN_UP = 0.25;

function isWorthRunning({ sampleOf }: MeasureTest, member: SuiteCase): boolean {
  return mayRunAgain(member) && (!sampleOf || [member.head, member.base].some((side) => sampleOf(side)?.pass));
}

/** All the passes' attempts, for each case that has the measure on both sides. */
function pooledPasses(test: MeasureTest, cases: SuiteCase[], passes: Fresh[]): RetestedGroup['fresh'] {
  const entries = cases.map((member) => {
    const place = placeOfMember(member);
    const on = (side: Side) =>
      pooledTally(
        member[side].case,
        passes.flatMap((pass) => pass[side].get(place) ?? []),
      );
    return [place, { head: on('head'), base: on('base') }] as const;
  });
  return new Map(
    entries.filter(([, { head, base }]) => test.levelOf(head) !== undefined && test.levelOf(base) !== undefined),
  );
}

function covers(pass: Fresh, cases: SuiteCase[], repeat: number): boolean {
  const places = cases.map(placeOfMember);
  return [pass.head, pass.base].every((side) => places.every((place) => (side.get(place)?.length ?? 0) >= repeat));
}

/** `bought` holds the passes of earlier retests, and gains this one's. The same cases often fall in a score and a rate at once. */
export function* retest(
  { test, group }: Pick<Drop, 'test' | 'group'>,
  budget: Budget,
  bought: Fresh[],
  isLead = false,
): Planning<RetestedGroup> {
  const cases = group.cases.filter((member) => isWorthRunning(test, member));
  const usual = Math.round(sum(cases, ({ head }) => counted(head)) / cases.length);
  const repeat = Math.min(MOST_REPEATS, Math.max(Math.ceil(FEWEST_ATTEMPTS / cases.length), usual));
  const available = budget.left - (isLead ? 0 : Math.min(RESERVE, budget.total / 2));
  const reusable = bought.filter((pass) => covers(pass, cases, repeat));
  const affordable = Math.max(0, Math.floor(available / budget.costOf(cases, 2 * repeat)));
  const mostPasses = Math.min(MOST_PASSES, reusable.length + affordable);
  if (mostPasses < 1) budget.fellShort();

  const fallIn = (some: SuiteCase[]) => sum(some, (member) => fallOf(test, member));
  const result: RetestedGroup = {
    scope: group.scope,
    name: group.name,
    kind: test.kind,
    measure: test.name,
    isLead,
    state: 'open',
    baseFails: false,
    fresh: new Map(),
    p: 1,
    limit: 0,
  };
  const passes: Fresh[] = [];
  while (passes.length < mostPasses) {
    const pass =
      reusable[passes.length] ?? (yield* budget.buy(say`retesting ${subjectOf(test, group)}`, cases, repeat));
    if (!pass) break;
    if (!bought.includes(pass)) bought.push(pass);
    const isLast = passes.push(pass) === mostPasses;
    result.fresh = pooledPasses(test, cases, passes);
    const again = freshCases(cases, result.fresh);
    result.p = test.pOf(again);
    result.limit = isLead ? LIMITS.lead : isLast ? LIMITS.last : LIMITS.early;
    // The cases that were left out count as unchanged, as they did in the scan.
    const fall = fallIn(again) / (again.length + group.cases.length - cases.length);
    if (isAtMost(result.p, result.limit) && fall >= test.toleranceOf(cases) - SLACK)
      return { ...result, state: 'confirmed' };

    const hasFaded = isLead
      ? result.p > LEAD_GIVEN_UP
      : fallIn(again) <= (passes.length === 1 ? 0 : fallIn(cases) / 4) + SLACK;
    if (!hasFaded && !isLast) continue;
    // A case that never came back shows no drop, and so cannot clear one.
    if (casesThatFell(test, cases).some((member) => !result.fresh.has(placeOfMember(member)))) break;
    const baseFails = !isLead && baseFailsNow(test, cases, result.fresh);
    return { ...result, baseFails, state: baseFails ? 'open' : 'cleared' };
  }
  return result;
}
