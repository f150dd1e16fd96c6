// The one rule for when an attempt that met an error is a fail all the same. Every format goes through it.

import type { Attempt, CheckResult } from '../../../model/reading.js';
import type { Threshold } from './threshold.js';

/** Rival scorers are checks too, but only a 0 is a fail whatever the threshold. */
function failedChecks({ checks = [], scores = [] }: Attempt, { scoring, kindOf }: Threshold): CheckResult[] {
  if (!scoring.rivals) return checks.filter(({ passed }) => !passed);
  return scores
    .filter(({ name, value }) => value === 0 && kindOf(name).better !== 'lower')
    .map(({ name, reason }) => ({ label: name, passed: false, reason }));
}

/**
 * The attempt as a fail, if something that was really graded failed. A reader leaves out what was not:
 * a check that had an error of its own, and a tool's `success: false` beside its own error.
 */
export function failDespiteError(attempt: Attempt, threshold: Threshold): Attempt | undefined {
  if (attempt.outcome === 'fail') return attempt;
  const { scorer, kindOf } = threshold;
  const failed = failedChecks(attempt, threshold).find(({ label }) =>
    scorer === undefined ? !kindOf(label).aside : label === scorer,
  );
  return failed && { ...attempt, outcome: 'fail', reason: failed.reason ?? failed.label };
}
