// A real improvement breaks a few cases. Under `allow-trades` those do not block, if it fixes as many.

import { isUnderProtect } from '../config/case-choice.js';
import { type Policy, settingIn } from '../config/policy.js';
import { entryOf, groupsOf, uniqueBy } from '../model/collections.js';
import type { RetestedCase } from '../model/recheck.js';
import { isBlockingDrop, isOfOneCase, type ScanTest } from './drop.js';
import type { Group } from './groups.js';
import { fallOf, type MeasureTest } from './measures.js';
import { type Scan, scanSuite } from './scan.js';
import { cellCaseIdOf, distinctCases, type SuiteCase, swapped, withAttempts } from './suites.js';

/** One case that fell or rose in one measure. */
export interface MovedCase {
  test: MeasureTest;
  member: SuiteCase;
}

/** Evals that are each a single case have no other case to trade with, so on one model and arm they count as one cell. */
function placeOf({ cell, head }: SuiteCase): string {
  return `${head.case.key === '' ? '' : cell.subject.eval}\0${cell.identity}`;
}

/** A break can be traded only for a fix in the same cell and the same measure. */
export function tradeKey({ test, member }: MovedCase): string {
  return `${placeOf(member)}\0${test.kind}\0${test.name}`;
}

export function allowsTrades({ cell }: SuiteCase): boolean {
  return settingIn(cell.layers, 'allowTrades')?.value === true;
}

export function isProtected(member: SuiteCase): boolean {
  return isUnderProtect(member.cell.layers, member);
}

/** Whether it fell in a check that never failed on the base. */
function failsCleanCheck(member: SuiteCase, { measures }: Scan): boolean {
  return measures.checks.some(
    ({ test, cases }) => fallOf(test, member) > 0 && cases.every(({ base }) => !test.sampleOf?.(base)?.fail),
  );
}

/** Several breaks that make over a third of one slice or eval are a regression in it, which no fix elsewhere excuses. */
function areConcentrated(broken: SuiteCase[], { parts }: Scan): boolean {
  const isBroken = new Set(broken);
  const hasMany = ({ cases }: Group) =>
    distinctCases(cases.filter((member) => isBroken.has(member))) > Math.max(1, distinctCases(cases) / 3);
  return parts.filter(({ scope }) => scope === 'slice' || scope === 'eval').some(hasMany);
}

/** Whether enough fixes would excuse these cases. */
export function areTradable(broken: SuiteCase[], scan: Scan): boolean {
  return (
    !broken.some((member) => isProtected(member) || failsCleanCheck(member, scan)) && !areConcentrated(broken, scan)
  );
}

/** The checks that account for at least half of a move in the pass rate. */
function checksBehind({ test, member }: MovedCase, { measures }: Scan): MovedCase[] {
  if (test.kind !== 'rate') return [];
  return measures.checks
    .filter((check) => fallOf(check.test, member) / fallOf(test, member) >= 0.5)
    .map((check) => ({ test: check.test, member }));
}

/** The distinct cases that moved, by `tradeKey`. A move in the pass rate is also one in the checks behind it. */
function byMeasure(moved: MovedCase[], scan: Scan): Map<string, Set<number>> {
  const indexes = new Map<string, Set<number>>();
  for (const each of moved.flatMap((own) => [own, ...checksBehind(own, scan)]))
    entryOf(indexes, tradeKey(each), () => new Set()).add(each.member.index);
  return indexes;
}

const hasNewInput = ({ head, base }: SuiteCase) => head.question !== base.question;

/** The cases whose question changed. An input may hold the whole prompt, so it counts only if most others are the same. */
function askedAnew({ suite }: Scan): Set<number> {
  const withInputs = suite.cases.filter(({ head, base }) => head.question !== undefined && base.question !== undefined);
  const changed = groupsOf(withInputs, placeOf).flatMap((cases) => {
    const own = cases.filter(hasNewInput);
    return cases.length - own.length > (cases.length - 1) / 2 ? own : [];
  });
  return new Set(changed.map(({ index }) => index));
}

/** Those of the cases that rose which could pay for one of these breaks. An easier question or grading is no fix. */
export function payingFor<Risen extends MovedCase>(broken: MovedCase[], risen: Risen[], scan: Scan): Risen[] {
  const reworded = askedAnew(scan);
  const measuresBehind = (moved: MovedCase) => {
    const checks = checksBehind(moved, scan);
    return checks.length > 0 ? checks : [moved];
  };
  const wanted = new Set(broken.flatMap(measuresBehind).map(tradeKey));
  return risen
    .filter(({ member: { index, base } }) => !reworded.has(index) && !base.regraded && !base.lost?.length)
    .filter((each) => [each, ...checksBehind(each, scan)].some((moved) => wanted.has(tradeKey(moved))));
}

/** The single cases that the scan flags with the sides swapped. */
function fixedInFirstRun({ suite, alpha }: Scan, policy: Policy): MovedCase[] {
  const mirror = { ...suite, cases: suite.cases.map(swapped), partlyScored: suite.partlyScored.map(swapped) };
  const flagged = scanSuite(mirror, policy, alpha).results.filter((result) => result.flagged);
  // A case that is a whole eval, or a whole slice, is flagged as that too.
  const moved = movedIn(flagged.filter(isOfOneCase));
  const once = uniqueBy(moved, ({ test, member }) => `${test.kind} ${member.index} ${test.name}`);
  return once.map(({ test, member }) => ({ test, member: swapped(member) }));
}

export function movedIn(groups: ScanTest[]): MovedCase[] {
  return groups.flatMap(({ test, group }) => group.cases.map((member) => ({ test, member })));
}

type Retested = ScanTest & { result: RetestedCase };

/** With their fresh attempts, which show better than the first run's which checks rose. */
function fixedInRecheck(retested: Retested[]): MovedCase[] {
  const fixed = retested.filter(({ result }) => result.state === 'fixed');
  return fixed.flatMap(({ test, group, result: { fresh } }) =>
    group.cases.map((member) => ({ test, member: withAttempts(member, fresh.get(cellCaseIdOf(member)) ?? member) })),
  );
}

const onceEach = (members: SuiteCase[]) => uniqueBy(members, ({ index }) => index);

/** `rechecked.cases` are the single cases that a recheck ran again. */
export function withTrades(scan: Scan, policy: Policy, rechecked?: { cases: Retested[] }): Scan {
  // Under a recheck, only what it proved can be traded: a regression that it left open blocks.
  const singles = scan.drops.filter(
    (drop) => isOfOneCase(drop) && isBlockingDrop(drop) && (!rechecked || drop.rechecked),
  );
  const broken = singles.flatMap(({ test, shownBy }) => shownBy.map((member) => ({ test, member })));
  const members = movedIn(singles).map(({ member }) => member);
  if (broken.length === 0 || !areTradable(members, scan)) return scan;
  if (broken.some(({ member }) => failsCleanCheck(member, scan))) return scan;
  const allowed = members.every(allowsTrades);
  const risen = rechecked && allowed ? fixedInRecheck(rechecked.cases) : fixedInFirstRun(scan, policy);
  const fixed = payingFor(broken, risen, scan);

  const fixes = byMeasure(fixed, scan);
  if ([...byMeasure(broken, scan)].some(([key, { size }]) => (fixes.get(key)?.size ?? 0) < size)) return scan;
  const traded = new Set(allowed ? singles : []);
  return {
    ...scan,
    trade: { broken: onceEach(members), fixed: onceEach(fixed.map(({ member }) => member)), allowed },
    drops: scan.drops.map((drop) => (traded.has(drop) ? { ...drop, traded: true } : drop)),
  };
}
