import type { Pair } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { stratumOf } from '../compare/methods/stratified.js';
import { cellCaseId } from '../model/cells.js';
import { groupsOf, type NonEmpty } from '../model/collections.js';
import { fold } from '../model/names.js';
import type { Against, CaseTally } from '../model/run.js';
import { counted, onlyErrored } from '../model/tally.js';
import type { SuiteName } from '../report/types/suite.js';
import type { IndexedStratum } from '../stats/budget.js';
import { sum } from '../stats/summary.js';

/** One cell's attempts at one case, on both sides. Its counts are those of the pass rate. */
export interface SuiteCase extends Pair<CaseTally>, IndexedStratum {
  cell: MeasuredCell;
}

/** The cells that are compared with the base run, or one arm's with their controls. No attempt is in it twice. */
export interface Suite extends SuiteName {
  cells: MeasuredCell[];
  cases: SuiteCase[];
  /** Cases that have no pass rate because the deciding score is missing. Their other scores are tested all the same. */
  partlyScored: SuiteCase[];
  /** The passes and fails in `cases`. */
  attempts: Pair<number>;
}

/** Attempts that were bought for a lift stop when it looks good, so the scan reads only the first run's. */
function firstPairs(cell: MeasuredCell, against: Against): Pair<CaseTally>[] {
  return (cell.firstRun ?? cell).versus[against]?.cases ?? [];
}

export function suiteOf(name: SuiteName, candidates: MeasuredCell[]): Suite[] {
  const { against } = name;
  const cells = candidates.filter((cell) => cell.versus[against]?.estimate);
  const pairs = cells.flatMap((cell) => firstPairs(cell, against).map(({ head, base }) => ({ head, base, cell })));
  const isRated = ({ head, base }: Pair<CaseTally>) => counted(head) > 0 && counted(base) > 0;
  const isScored = ({ head, base }: Pair<CaseTally>) =>
    [head, base].every((side) => side.partlyScored || counted(side) > 0);
  const numbered = (some: typeof pairs, from: number) =>
    some.map((pair, at) => ({ ...pair, index: from + at, ...stratumOf(pair) }));
  const cases = numbered(pairs.filter(isRated), 0);
  const unrated = pairs.filter((pair) => !isRated(pair) && isScored(pair));
  const partlyScored = numbered(unrated, cases.length);
  const attempts = { head: sum(cases, ({ n }) => n), base: sum(cases, ({ m }) => m) };
  return cases.length > 0 ? [{ ...name, cells, cases, partlyScored, attempts }] : [];
}

/** The gating cells. If none gates, all but the controls, so that there are still figures to show. */
export function judgedAmong(all: MeasuredCell[]): MeasuredCell[] {
  const gating = all.filter(({ heldTo }) => heldTo);
  return gating.length > 0 ? gating : all.filter(({ cell }) => cell.role !== 'control');
}

/** The cells that have a control, by arm. */
export function variantArms(cells: MeasuredCell[]): NonEmpty<MeasuredCell>[] {
  const variants = cells.filter(({ versus }) => versus.control);
  return groupsOf(variants, ({ cell }) => fold(cell.arm));
}

/** The gating cells against the base run, and each variant arm against its controls. */
export function suitesOf(all: MeasuredCell[]): Suite[] {
  const cells = judgedAmong(all);
  return [
    ...suiteOf({ against: 'base' }, cells),
    ...variantArms(cells).flatMap((ofArm) => suiteOf({ against: 'control', arm: ofArm[0].cell.arm }, ofArm)),
  ];
}

/** A case that several models ran is still one case to a reader. */
export function distinctCases(cases: readonly Pick<SuiteCase, 'head'>[]): number {
  return new Set(cases.map(({ head }) => head.case.id)).size;
}

export function cellCaseIdOf({ cell, head }: Pick<SuiteCase, 'cell' | 'head'>): string {
  return cellCaseId(cell.identity, head.case);
}

/** The same case with other attempts, such as a recheck's. */
export function withAttempts(member: SuiteCase, pair: Pair<CaseTally>): SuiteCase {
  return { ...member, ...pair, ...stratumOf(pair) };
}

export function swapped(member: SuiteCase): SuiteCase {
  return withAttempts(member, { head: member.base, base: member.head });
}

/** Cases that only errored on one side. They have no rate there, and so are not among a suite's cases. */
export function casesLostToErrors({ cells, against }: Suite): SuiteCase[] {
  return cells.flatMap((cell) =>
    firstPairs(cell, against)
      .filter(({ head, base }) => (onlyErrored(head) && counted(base) > 0) || (onlyErrored(base) && counted(head) > 0))
      .map((pair) => ({ ...pair, cell, index: -1, ...stratumOf(pair) })),
  );
}
