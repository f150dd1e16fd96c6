import type { EvalReport, Report } from '../model/report.js';
import { hasDetails } from './sections/details.js';
import type { Room } from './size/room.js';

/** More evals in error than this tend to share one cause, which a table shows better than a section each. */
const MOST_ERRORS_EXPLAINED = 2;

export interface Triage {
  failing: EvalReport[];
  /** How many of `failing`, from the first, deserve a section of their own. */
  explainable: number;
  passing: EvalReport[];
  detailed: EvalReport[];
}

/** A report's evals in the order of a reviewer's interest. */
export function triage({ evals }: Report): Triage {
  const withOutcome = (outcome: string) => evals.filter((evaluation) => evaluation.outcome === outcome);
  const [failed, errored] = [withOutcome('fail'), withOutcome('error')];
  const failing = [...failed, ...errored];
  const passing = [...withOutcome('pass'), ...withOutcome('skipped')];
  const explainable = errored.length > MOST_ERRORS_EXPLAINED ? failed.length : failing.length;
  return { failing, explainable, passing, detailed: [...failing, ...passing].filter(hasDetails) };
}

/** How many failing evals get a section of their own in this room. */
export function explainedIn({ explainable }: Triage, room: Room): number {
  return Math.min(explainable, room.explained);
}
