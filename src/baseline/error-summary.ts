// How much of a cell or a suite was lost to infrastructure errors, and how much is too much.

import { talliesOf } from '../model/cells.js';
import type { Cell } from '../model/run.js';
import { SLACK } from '../model/run.js';
import { onlyErrored, ran, totalOf } from '../model/tally.js';

export interface Share {
  count: number;
  of: number;
}

export interface ErrorSummary {
  /** Of the attempts that ran. */
  erroredAttempts: Share;
  /** Those with nothing but errors, of the cases that ran. */
  erroredCases: Share;
}

/** The largest share that is tolerated. docs/rules.md states these. */
export const ERROR_LIMITS = {
  /** Errored cases in a cell, unless `max-error-rate` is set. More is an error. The gates `all` and `any` allow none. */
  casesInCell: 1 / 2,
  /** Errored cases in all the gating cells. With more, a blocked run cannot be accepted. */
  casesToAccept: 1 / 5,
  /** This run's counted cases that only errored on the base. More is a doubt. */
  casesErroredOnBase: 1 / 5,
};

/** A slice of at least this many cases, which all counted on the base and now only error, is an error. */
export const SMALLEST_ERRORED_SLICE = 3;

export function exceeds({ count, of }: Share, limit: number): boolean {
  return count / of > limit + SLACK;
}

export function errorsIn(cells: Cell[]): ErrorSummary {
  const cases = talliesOf(cells);
  const total = totalOf(cases);
  return {
    erroredAttempts: { count: total.error, of: ran(total) },
    erroredCases: { count: cases.filter(onlyErrored).length, of: cases.filter((tally) => ran(tally) > 0).length },
  };
}
