import { adviceFor } from '../compare/advice.js';
import { checksOf } from '../compare/checks.js';
import { liftOf } from '../compare/lift.js';
import { rateOf } from '../compare/rates.js';
import { type CellReport, COMPARISONS } from '../model/report.js';
import type { MeasuredCell } from './measure.js';
import { reliabilityOf } from './reliability.js';
import { isUntested, type Lifts, verdictOf } from './verdict.js';

export function reportCell(measured: MeasuredCell, family: boolean, comparisons: number, flaky: boolean): CellReport {
  const { cell, counts, sourced, effort } = measured;
  const lifts: Lifts = {};
  for (const against of COMPARISONS) {
    const { estimate, other, size = 0 } = measured[against] ?? {};
    if (estimate && other) lifts[against] = liftOf(estimate, other.key, size);
  }
  const { outcome, reasons } = verdictOf(measured, lifts, comparisons);

  for (const against of COMPARISONS) {
    const [lift, estimate] = [lifts[against], measured[against]?.estimate];
    if (lift && estimate) Object.assign(lift, adviceFor(lift, estimate, effort));
  }

  return {
    key: cell.key,
    arm: cell.arm,
    harness: cell.harness,
    sandbox: cell.sandbox,
    role: cell.role,
    gating: sourced !== undefined,
    outcome,
    ...counts,
    cases: cell.cases.size,
    ...rateOf(cell.cases, family),
    rule: sourced?.rule,
    reasons,
    untested: outcome === 'pass' && isUntested(sourced?.rule, lifts),
    ...lifts,
    effort,
    flaky,
    reliability: sourced?.rule.gate === 'all' ? reliabilityOf(cell) : undefined,
    checks: checksOf(cell, measured.beside),
    byCase: family
      ? [...cell.cases.values()].map(({ case: { label }, pass, fail, error, skipped }) => ({
          name: label,
          pass,
          fail,
          error,
          skipped,
        }))
      : undefined,
    firstFailure: cell.failure,
    firstError: cell.error,
  };
}
