import type { CaseTally, Eval } from '../model/run.js';
import type { Pair } from './estimate.js';

/** A cell's cases, or some of them, by key. */
export type Side = ReadonlyMap<string, CaseTally>;

export interface Pairing {
  /** The cases that both sides have. */
  cases: Pair<CaseTally>[];
  /** The number of distinct cases on either side. */
  size: number;
  /** The unit of comparison is the case and not the attempt, because attempts at one case are correlated. */
  byCase: boolean;
}

/** Those of the head's cases that the base has too. */
export function pairsWith(head: Iterable<CaseTally>, base: Side): Pair<CaseTally>[] {
  const cases: Pair<CaseTally>[] = [];
  for (const tally of head) {
    const other = base.get(tally.case.key);
    if (other) cases.push({ head: tally, base: other });
  }
  return cases;
}

export function pairUp(head: Side, base: Side, family: boolean): Pairing {
  const cases = pairsWith(head.values(), base);
  const size = head.size + base.size - cases.length;
  return { cases, size, byCase: family || size > 1 };
}

/** A family is an eval with several cases. */
export function isFamily({ declaredCases, cells }: Eval): boolean {
  const keys = new Set([...cells.values()].flatMap(({ cases }) => [...cases.keys()]));
  return keys.size > 1 || declaredCases > 1;
}
