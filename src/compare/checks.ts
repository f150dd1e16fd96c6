import { entryOf } from '../model/collections.js';
import type { CaseTally, Cell, Sample, ScoreKind } from '../model/run.js';
import { counted, measureNames, passesOf, sumOf } from '../model/tally.js';
import { type CheckReport, FEWEST_ATTEMPTS, type Lift, type ScoreMean } from '../report/types/report.js';
import { sum, total } from '../stats/summary.js';
import { checkRate, type Measure, type Pair, scoreValues, valuesIn, valuesOf } from './estimate.js';
import { fewestCounted, liftMethod, liftOf } from './lift.js';
import { estimatesOf, pairsWith } from './versus.js';

/** The value at which a score of only 0 and 1 passes. */
export function passingValue(kind: ScoreKind | undefined): number {
  return kind?.better === 'lower' ? 0 : 1;
}

/** A cell's own checks, and the scores beside its verdict that are only ever 0 or 1, here and in `other`. */
export function checkLabels(cell: Cell, other?: Cell): string[] {
  const binary = [...cell.scores].filter(
    ([name, { graded, average, aside }]) =>
      !graded && !average && !aside && name !== cell.decidedBy?.score && !other?.scores.get(name)?.graded,
  );
  return [...new Set([...cell.checks.keys(), ...binary.map(([name]) => name)])];
}

/** Finds the cases that have a check. Each case may have checks of its own, so that takes an index. */
function holderFinder({ cases }: Cell): (label: string) => CaseTally[] {
  const holders = new Map<string, CaseTally[]>();
  for (const tally of cases.values())
    for (const name of measureNames(tally)) entryOf(holders, name, (): CaseTally[] => []).push(tally);
  return (label) => holders.get(label) ?? [];
}

/** Each check's pass count, beside the control's. One that several cases share is paired by case. */
export function checksOf(
  cell: Cell,
  control: Cell | undefined,
  strict: boolean,
  answered: (lift: Lift, cases: Pair<CaseTally>[], measure: Measure<Sample>) => Lift,
): CheckReport[] {
  const own = holderFinder(cell);
  const others = control && holderFinder(control);
  return checkLabels(cell, control).map((label) => {
    const measure = checkRate(label, passingValue(cell.scores.get(label)));
    const head = valuesIn(own(label), measure);
    const base = others ? valuesIn(others(label), measure) : [];
    const total = sumOf(head);
    const report: CheckReport = { label, pass: total.pass, counted: counted(total), failure: cell.checks.get(label) };
    if (!control || head.length === 0 || base.length === 0) return report;

    const cases = pairsWith(own(label), control.cases);
    const pairs = valuesOf(cases, measure);
    const size = head.length + base.length - pairs.length;
    const { estimate, decisive } = estimatesOf(cases, measure, liftMethod(size > 1, strict));
    const lift =
      estimate && fewestCounted(estimate) >= FEWEST_ATTEMPTS
        ? answered(liftOf(estimate, control.key, size, decisive), cases, measure)
        : undefined;
    return { ...report, control: passesOf(sumOf(base)), lift };
  });
}

/** Each score's mean, over the attempts that have it. */
export function scoreMeans(cell: Cell): ScoreMean[] {
  const holdersOf = holderFinder(cell);
  return [...cell.scores.keys()].flatMap((name) => {
    const byCase = valuesIn(holdersOf(name), scoreValues(name));
    const count = sum(byCase, ({ length }) => length);
    return count > 0 ? [{ name, mean: sum(byCase, total) / count, count }] : [];
  });
}
