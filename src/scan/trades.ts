// A real improvement breaks a few cases. Under `allow-trades` those do not block, if it fixes as many.

import { isChosen } from '../config/case-choice.js';
import { addedIn, type Policy, settingIn } from '../config/policy.js';
import { groupBy } from '../model/collections.js';
import { isBlockingDrop, isOfOneCase, type ScanTest } from './drop.js';
import type { MeasureTest } from './measures.js';
import { type Scan, scanSuite } from './scan.js';
import { distinctCases, type SuiteCase, swapped } from './suites.js';

/** One case that fell or rose in one measure. */
export interface MovedCase {
  test: MeasureTest;
  member: SuiteCase;
}

/** A break can be traded only for a fix in the same measure. */
export function tradeKey({ test }: MovedCase): string {
  return `${test.kind}\0${test.name}`;
}

export function allowsTrades({ cell }: SuiteCase): boolean {
  return settingIn(cell.layers, 'allowTrades')?.value === true;
}

/** By its name and tags on either side, so that a rename does not lift the protection. */
function isProtected({ cell, head, base }: SuiteCase): boolean {
  return addedIn(cell.layers, ({ protect }) => protect).some(
    ({ value }) => isChosen(value, head) || isChosen(value, base),
  );
}

/** Several breaks that make over a third of one slice or eval are a regression in it, which no fix elsewhere excuses. */
function areConcentrated(broken: SuiteCase[], { parts }: Scan): boolean {
  const isBroken = new Set(broken);
  return parts
    .filter(({ scope }) => scope === 'slice' || scope === 'eval')
    .some(
      ({ cases }) =>
        distinctCases(cases.filter((member) => isBroken.has(member))) > Math.max(1, distinctCases(cases) / 3),
    );
}

/** Whether enough fixes would excuse these cases. */
export function areTradable(broken: SuiteCase[], scan: Scan): boolean {
  return !broken.some(isProtected) && !areConcentrated(broken, scan);
}

/** The single cases that the scan flags with the sides swapped. */
function fixedInFirstRun({ suite, alpha }: Scan, policy: Policy): MovedCase[] {
  const mirror = { ...suite, cases: suite.cases.map(swapped), partlyScored: suite.partlyScored.map(swapped) };
  const flagged = scanSuite(mirror, policy, alpha).results.filter((result) => result.flagged);
  // A case that is a whole eval, or a whole slice, is flagged as that too.
  const once = groupBy(
    movedIn(flagged.filter(isOfOneCase)),
    ({ test, member }) => `${test.kind} ${member.index} ${test.name}`,
  );
  return [...once.values()].map(([{ test, member }]) => ({ test, member: swapped(member) }));
}

function movedIn(groups: ScanTest[]): MovedCase[] {
  return groups.flatMap(({ test, group }) => group.cases.map((member) => ({ test, member })));
}

/** `rechecked.fixed` are the single cases that a recheck showed to be fixed. */
export function withTrades(scan: Scan, policy: Policy, rechecked?: { fixed: ScanTest[] }): Scan {
  // Under a recheck, only what it proved can be traded: a regression that it left open blocks.
  const singles = scan.drops.filter(
    (drop) => isOfOneCase(drop) && isBlockingDrop(drop) && (!rechecked || drop.rechecked),
  );
  const broken = movedIn(singles);
  const members = broken.map(({ member }) => member);
  if (broken.length === 0 || !areTradable(members, scan)) return scan;
  const allowed = members.every(allowsTrades);
  const fixed = rechecked && allowed ? movedIn(rechecked.fixed) : fixedInFirstRun(scan, policy);

  const fixes = groupBy(fixed, tradeKey);
  const needs = [...groupBy(broken, tradeKey)];
  if (needs.some(([measure, own]) => (fixes.get(measure)?.length ?? 0) < own.length)) return scan;
  const traded = new Set(allowed ? singles : []);
  return {
    ...scan,
    trade: {
      broken: members,
      fixed: needs.flatMap(([measure]) => fixes.get(measure) ?? []).map(({ member }) => member),
      allowed,
    },
    drops: scan.drops.map((drop) => (traded.has(drop) ? { ...drop, traded: true } : drop)),
  };
}
