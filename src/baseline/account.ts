// What became of each case of a comparison. Coverage, the report's `base` section, `protect` and `fail-on-eval-change` read it.

import { changedParts } from '../model/provenance.js';
import type { Case, CaseTally, Cell } from '../model/run.js';
import { counted, ran } from '../model/tally.js';

export type Fate =
  /** Both sides counted an attempt. */
  | 'paired'
  /** Both sides counted an attempt, and this run grades it differently. It is still compared. */
  | 'regraded'
  /** Only this side has it. */
  | 'new'
  /** Only the base has it. */
  | 'gone'
  /** The eval's own sources changed, so it is exempt from the comparison. */
  | 'edited'
  /** One side had nothing but errors. Where neither side counted an attempt, the head decides between these two. */
  | 'errored'
  /** One side ran no attempt. */
  | 'skipped';

/** One case of one cell. Between arms, the variant is the head and its control is the base. */
export interface AccountEntry {
  fate: Fate;
  /** As the base names it, unless it is new. */
  case: Case;
  head?: CaseTally;
  base?: CaseTally;
}

export type Account = AccountEntry[];

function fateOf(head: CaseTally | undefined, base: CaseTally, edited: boolean): Fate {
  if (!head) return 'gone';
  if (edited) return 'edited';
  const uncounted = [head, base].find((side) => counted(side) === 0);
  if (uncounted) return uncounted.error > 0 ? 'errored' : 'skipped';
  return base.regraded ? 'regraded' : 'paired';
}

/** The base's cases in their order, and then the new ones. `edited` holds case keys. */
export function accountOf(head: Cell | undefined, base: Cell | undefined, edited?: ReadonlySet<string>): Account {
  const account: Account = [];
  for (const [key, before] of base?.cases ?? []) {
    const now = head?.cases.get(key);
    account.push({ fate: fateOf(now, before, edited?.has(key) ?? false), case: before.case, head: now, base: before });
  }
  for (const [key, now] of head?.cases ?? []) {
    if (!base?.cases.has(key)) account.push({ fate: 'new', case: now.case, head: now });
  }
  return account;
}

export function countedOnBase({ base }: AccountEntry): boolean {
  return base !== undefined && counted(base) > 0;
}

/** Exactly one side counted an attempt. */
export function isOneSided(entry: AccountEntry): boolean {
  return countedOnBase(entry) !== (entry.head !== undefined && counted(entry.head) > 0);
}

/** It should have been compared: the base counted it, and it is not exempt. */
export function isExpected(entry: AccountEntry): boolean {
  return countedOnBase(entry) && entry.fate !== 'edited';
}

/** It should have been compared, and is now gone, skipped or errored. */
export function isLost(entry: AccountEntry): boolean {
  return isExpected(entry) && entry.fate !== 'paired' && entry.fate !== 'regraded';
}

/** The base counted it, and it is now deleted or skipped. An edit can skip a case too. */
export function isRemoved(entry: AccountEntry): boolean {
  return countedOnBase(entry) && (!entry.head || ran(entry.head) === 0);
}

/** It passed on the base, and is in this run only to be skipped. The skip may be the very edit that exempts it. */
export function isNewlySkipped(entry: AccountEntry): boolean {
  return isRemoved(entry) && Boolean(entry.head?.skipped && entry.base?.pass);
}

export function isEdited(head: CaseTally | undefined, base: CaseTally): boolean {
  return changedParts(base.case.fingerprint, head?.case.fingerprint).includes('sources');
}

/** The keys of the edited cases of a cell whose sources changed. If no one case shows the edit, all are edited. */
export function editedCases(head: Cell, base: Cell): Set<string> {
  const edited = [...base.cases].filter(([key, tally]) => isEdited(head.cases.get(key), tally));
  return new Set(edited.length > 0 ? edited.map(([key]) => key) : base.cases.keys());
}
