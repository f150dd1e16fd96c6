import { entryOf, mapValues } from '../model/collections.js';
import { type CheckReport, FEWEST_ATTEMPTS, type ScoreMean } from '../model/report.js';
import type { CaseTally, Cell, ScoreKind, ScoreTally } from '../model/run.js';
import { counted, sumOf } from '../model/tally.js';
import { total } from '../stats/summary.js';
import { valuesIn, valuesOf } from './estimate.js';
import { fewestCounted, liftMethod, liftOf, passesOf } from './lift.js';
import { checkRate } from './measures.js';
import { pairsWith } from './pairing.js';

/** The value at which a score of only 0 and 1 passes. */
export function passingValue(kind: ScoreKind | undefined): number {
  return kind?.better === 'lower' ? 0 : 1;
}

/** A cell's own checks, and the scores beside its verdict that are only ever 0 or 1, here and in `other`. */
export function checkLabels(cell: Cell, other?: Cell): string[] {
  const binary = [...cell.scores].filter(
    ([name, { graded, average, aside }]) =>
      !graded && !average && !aside && name !== cell.cut?.score && !other?.scores.get(name)?.graded,
  );
  return [...new Set([...cell.checks.keys(), ...binary.map(([name]) => name)])];
}

const FEW_CHECKS = 10;

/** Finds the cases that may have a check. Where each case has checks of its own, that takes an index. */
function holderFinder({ cases, checks, scores }: Cell): (label: string) => CaseTally[] {
  if (checks.size + scores.size <= FEW_CHECKS) {
    const all = [...cases.values()];
    return () => all;
  }
  const holders = new Map<string, CaseTally[]>();
  const none = (): CaseTally[] => [];
  for (const tally of cases.values()) {
    const add = (_: unknown, name: string) => {
      const own = entryOf(holders, name, none);
      if (own.at(-1) !== tally) own.push(tally);
    };
    tally.checks?.forEach(add);
    tally.scores?.forEach(add);
  }
  return (label) => holders.get(label) ?? [];
}

/** Each check's pass count, beside the control's. One that several cases share is paired by case. */
export function checksOf(cell: Cell, control: Cell | undefined, strict: boolean): CheckReport[] {
  const labels = checkLabels(cell, control);
  if (labels.length === 0) return [];
  const own = holderFinder(cell);
  const others = control && holderFinder(control);
  return labels.map((label) => {
    const measure = checkRate(label, passingValue(cell.scores.get(label)));
    const ours = valuesIn(own(label), measure);
    const theirs = others ? valuesIn(others(label), measure) : [];
    const total = sumOf(ours);
    const report: CheckReport = { label, pass: total.pass, counted: counted(total), failure: cell.checks.get(label) };
    if (!control || ours.length === 0 || theirs.length === 0) return report;

    const pairs = valuesOf(pairsWith(own(label), control.cases), measure);
    const size = ours.length + theirs.length - pairs.length;
    const estimate = pairs.length > 0 ? liftMethod(size > 1, strict)(pairs) : undefined;
    const lift =
      estimate && fewestCounted(estimate) >= FEWEST_ATTEMPTS ? liftOf(estimate, control.key, size) : undefined;
    report.control = passesOf(sumOf(theirs));
    report.lift = lift;
    return report;
  });
}

/** Each score's mean, over the attempts that have it. */
export function scoreMeans({ cases, scores }: Cell): ScoreMean[] {
  if (scores.size === 0) return [];
  const totals = mapValues(scores, () => ({ sum: 0, count: 0 }));
  const add = ({ values }: ScoreTally, name: string) => {
    const running = totals.get(name);
    if (!running) return;
    running.sum += total(values);
    running.count += values.length;
  };
  for (const tally of cases.values()) tally.scores?.forEach(add);
  return [...totals].flatMap(([name, { sum, count }]) => (count > 0 ? [{ name, mean: sum / count, count }] : []));
}
