import type { Pair } from '../../compare/estimate.js';
import { stratumOf } from '../../compare/methods/stratified.js';
import { groupBy } from '../../model/collections.js';
import { fold } from '../../model/names.js';
import type { Comparison } from '../../model/report/report.js';
import type { SuiteName } from '../../model/report/suite.js';
import type { CaseTally } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import type { PlacedStratum } from '../../stats/budget.js';
import { sum } from '../../stats/summary.js';
import type { MeasuredCell } from '../measure.js';

/** One cell's attempts at one case, on both sides. Its counts are those of the pass rate. */
export interface SuiteCase extends Pair<CaseTally>, PlacedStratum {
  cell: MeasuredCell;
}

/** Comparisons that use no attempt twice. */
export interface Suite extends SuiteName {
  comparison: Comparison;
  cells: MeasuredCell[];
  cases: SuiteCase[];
  /** Those that counted, in its cases. */
  attempts: Pair<number>;
}

export function suiteOf(name: SuiteName, candidates: MeasuredCell[]): Suite[] {
  const comparison = name.against === 'base' ? 'sinceBase' : 'lift';
  const cells = candidates.filter((cell) => cell[comparison]?.estimate);
  const cases = cells
    .flatMap((cell) => (cell[comparison]?.cases ?? []).map((pair) => ({ ...pair, cell })))
    .filter(({ head, base }) => counted(head) > 0 && counted(base) > 0)
    .map(({ head, base, cell }, index) => ({ head, base, cell, index, ...stratumOf({ head, base }) }));
  const attempts = { head: sum(cases, ({ n }) => n), base: sum(cases, ({ m }) => m) };
  return cases.length > 0 ? [{ ...name, comparison, cells, cases, attempts }] : [];
}

/** The gating cells. Where nothing gates there are still figures to show. */
export function judgedAmong(all: MeasuredCell[]): MeasuredCell[] {
  const gating = all.filter(({ terms }) => terms);
  return gating.length > 0 ? gating : all.filter(({ cell }) => cell.role !== 'control');
}

/** The gating cells against the base run, and each variant arm against its controls. */
export function suitesOf(all: MeasuredCell[]): Suite[] {
  const cells = judgedAmong(all);
  const arms = groupBy(
    cells.filter(({ lift }) => lift),
    ({ cell }) => fold(cell.arm),
  );
  return [
    ...suiteOf({ against: 'base' }, cells),
    ...[...arms.values()].flatMap((ofArm) => suiteOf({ against: 'control', arm: ofArm[0]?.cell.arm }, ofArm)),
  ];
}

/** A case that several models ran is still one case to a reader. */
export function distinctCases(cases: readonly SuiteCase[]): number {
  return new Set(cases.map(({ head }) => head.case.id)).size;
}
