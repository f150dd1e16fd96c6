import { countedCases } from '../compare/rates.js';
import { type Gate, SLACK } from '../model/gate.js';
import { COMPARISONS, type Comparison, type Lift, leadingComparison, type Reason, type Rule } from '../model/report.js';
import { type Cell, type Counts, OUTCOMES, type Outcome } from '../model/run.js';
import { counted, onlyErrored, totalOf, worstOf } from '../model/tally.js';
import { mean } from '../stats/summary.js';
import type { MeasuredCell } from './measure.js';
import { hasLiftRule, type SourcedRule } from './terms.js';
import { isConfidentlyWorse } from './worse.js';

export type Lifts = Partial<Record<Comparison, Lift>>;

export interface CellVerdict {
  outcome: Outcome;
  reasons: Reason[];
}

function meetsGate({ cases, recorded }: Cell, gate: Gate): boolean {
  if (gate === 'lift-only') return true;
  if (gate === 'all') return countedCases(cases).every(({ fail }) => fail === 0);
  if (gate === 'any') return countedCases(cases).every(({ pass }) => pass > 0);
  return (
    mean(countedCases(cases).map((sample) => sample[recorded?.bestOf ? 'pass' : 'score'] / counted(sample))) >=
    gate.passRate - SLACK
  );
}

function failures(measured: MeasuredCell, { rule, origins }: SourcedRule, lifts: Lifts, comparisons: number): Reason[] {
  const reasons: Reason[] = [];
  if (!meetsGate(measured.cell, rule.gate)) reasons.push({ kind: 'gate', origin: origins.gate });

  const leading = leadingComparison(measured.cell);
  const gated = lifts[leading];
  if (gated && rule.minLift !== undefined) {
    gated.minLift = rule.minLift;
    gated.missedMinLift = gated.lo < rule.minLift;
    if (gated.missedMinLift) reasons.push({ kind: 'min-lift', origin: origins.minLift, against: leading });
  }

  for (const against of rule.failOnWorse ? COMPARISONS : []) {
    const [lift, estimate] = [lifts[against], measured[against]?.estimate];
    if (lift && estimate && isConfidentlyWorse(lift, estimate, comparisons)) {
      reasons.push({ kind: 'worse', origin: origins.failOnWorse, against });
    }
  }
  return reasons;
}

/** What keeps an otherwise passing cell from being trusted. */
function doubts(measured: MeasuredCell, { rule, origins }: SourcedRule): Reason[] {
  const { cell, counts } = measured;
  const reasons: Reason[] = [];
  if ((rule.gate === 'all' || rule.gate === 'any') && [...cell.cases.values()].some(onlyErrored)) {
    reasons.push({ kind: 'case-errored' });
  }

  const against = leadingComparison(measured.cell);
  const control = against === 'lift' || hasLiftRule(rule) ? measured[against]?.other : undefined;
  if (control && onlyErrored(totalOf(control.cases.values()))) reasons.push({ kind: 'control-errored', against });
  else if (cell.role === 'variant' && rule.minLift !== undefined && !measured.lift?.estimate) {
    reasons.push({ kind: 'no-lift', origin: origins.minLift });
  }

  const errorRate = counts.error / (counts.error + counted(counts));
  if (errorRate > (rule.maxErrorRate ?? 1) + SLACK) reasons.push({ kind: 'error-rate', origin: origins.maxErrorRate });
  return reasons;
}

export function isUntested(rule: Rule | undefined, { lift, sinceBase }: Lifts): boolean {
  const judged = [lift, sinceBase].some((found) => found && (rule?.failOnWorse || found.minLift !== undefined));
  return rule?.gate === 'lift-only' && !judged;
}

function worstAttempt(counts: Counts): Outcome {
  return worstOf(OUTCOMES.filter((outcome) => counts[outcome] > 0));
}

/** Decides a cell, and marks on its lifts the rules that they were held to. */
export function verdictOf(measured: MeasuredCell, lifts: Lifts, comparisons: number): CellVerdict {
  const { counts, sourced } = measured;
  if (!sourced) return { outcome: worstAttempt(counts), reasons: [] };
  if (counted(counts) === 0) {
    return counts.error > 0
      ? { outcome: 'error', reasons: [{ kind: 'nothing-counted' }] }
      : { outcome: 'skipped', reasons: [] };
  }
  const failed = failures(measured, sourced, lifts, comparisons);
  if (failed.length > 0) return { outcome: 'fail', reasons: failed };
  const doubted = doubts(measured, sourced);
  return { outcome: doubted.length > 0 ? 'error' : 'pass', reasons: doubted };
}
