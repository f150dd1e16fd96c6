import type { Pair } from '../compare/estimate.js';
import { type CaseTally, SLACK } from '../model/run.js';
import { highestOf, lowestOf, median } from '../stats/summary.js';

/** An amount has no scale, and may well grow tenfold. */
export const AMOUNT =
  /latenc|duration|time|seconds|(^|[^a-z])(ms|n|num)($|[^a-z])|cost|tokens|count|length|steps|perplex|loss/i;

/** The top of the least of the usual scales that holds a value. Marks out of 5 cannot be told from low ones out of 10. */
export const scaleOf = (value: number) => [1, 10, 100].find((top) => value <= top + SLACK) ?? Infinity;

/** Most of one side's values lie above the whole scale of the other's. One value throughout shows no scale. */
function isOnSmallerScale(small: number[], large: number[]): boolean {
  const [top, otherTop] = [highestOf(small), highestOf(large)];
  if (top <= 0 || otherTop < 3 * top || otherTop > 100 || lowestOf(small) === top) return false;
  return scaleOf(median(large)) > scaleOf(top);
}

/** A score's values on each side, if they are plainly on two scales. */
export function onTwoScales(name: string, cases: readonly Pair<CaseTally>[]): Pair<number[]> | undefined {
  if (AMOUNT.test(name)) return undefined;
  const valuesIn = (side: 'head' | 'base') => cases.flatMap((pair) => pair[side].scores?.get(name)?.values ?? []);
  const [head, base] = [valuesIn('head'), valuesIn('base')];
  return isOnSmallerScale(head, base) || isOnSmallerScale(base, head) ? { head, base } : undefined;
}
