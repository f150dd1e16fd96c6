import { hasDetails } from './sections/details.js';
import type { SizeLimits } from './size/limits.js';
import type { EvalReport, Report } from './types/report.js';

/** More evals in error than this tend to share one cause, which a table shows better than a section each. */
const MOST_ERRORS_EXPLAINED = 2;

export interface Triage {
  /** Those that broke a rule of their own. A regression is told once, and not for each eval within it. */
  failing: EvalReport[];
  /** How many of `failing`, from the first, deserve a section of their own. */
  explainable: number;
  rest: EvalReport[];
  detailed: EvalReport[];
}

/** A report's evals in the order of a reviewer's interest. */
export function triage({ evals }: Report): Triage {
  const withOutcome = (outcome: string) => evals.filter((evaluation) => evaluation.outcome === outcome);
  const hasOwnFault = ({ cells }: EvalReport) =>
    cells.some(({ reasons }) => reasons.some(({ kind }) => kind !== 'regression'));
  const [failed, errored] = [withOutcome('fail').filter(hasOwnFault), withOutcome('error')];
  const failing = [...failed, ...errored];
  const rest = [
    ...withOutcome('fail').filter((evaluation) => !hasOwnFault(evaluation)),
    ...withOutcome('pass'),
    ...withOutcome('skipped'),
  ];
  const explainable = errored.length > MOST_ERRORS_EXPLAINED ? failed.length : failing.length;
  return { failing, explainable, rest, detailed: [...failing, ...rest].filter(hasDetails) };
}

/** How many failing evals get a section of their own within these limits. */
export function explainedIn({ explainable }: Triage, limits: SizeLimits): number {
  return Math.min(explainable, limits.explained);
}
