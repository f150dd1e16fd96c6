// What became of the attempts that should have been made, and how many lost ones are too many.

import { talliesOf } from '../model/cells.js';
import { type CaseTally, type Cell, SLACK } from '../model/run.js';
import { counted, onlyErrored, ran } from '../model/tally.js';
import { sum, total } from '../stats/summary.js';

interface Share {
  count: number;
  of: number;
}

/** A case of this run, and the same case on the other side if that has it. */
export interface Attempted {
  head: CaseTally;
  base?: CaseTally;
}

export const LOSS_KINDS = ['errored', 'unscored', 'skipped', 'missing', 'hollow'] as const;

/** `count` is the sum of the kinds, and `of` is the attempts that should have given a result. */
export interface Losses extends Share {
  kinds: Record<(typeof LOSS_KINDS)[number], number>;
}

/** docs/rules.md states these. */
export const FEWEST_LOST = 3;
const MOST_EXTRA = 1 / 10;
const MOST_WITHOUT_RESULT = 1 / 5;

function isNeverRun(tally: CaseTally | undefined): boolean {
  return tally !== undefined && ran(tally) + tally.unscored === 0;
}

/** A test that the other side never runs is skipped by design. */
export function lossesOf(cases: Attempted[], hollow = 0): Losses {
  const skips = ({ head, base }: Attempted) =>
    isNeverRun(base) ? 0 : head.skipped - head.unscored - (head.spared ?? 0);
  const kinds = {
    errored: sum(cases, ({ head }) => head.error),
    unscored: sum(cases, ({ head }) => head.unscored),
    skipped: sum(cases, skips),
    missing: sum(cases, ({ head }) => head.missing ?? 0),
    hollow,
  };
  const count = total(Object.values(kinds));
  return { kinds, count, of: sum(cases, ({ head }) => counted(head)) + count - hollow };
}

/** The other side's losses in the same cases. */
export function lossesBefore(cases: Attempted[]): Losses {
  return lossesOf(cases.flatMap(({ base }) => (base ? [{ head: base, base }] : [])));
}

/** The passes that carry an error or an empty answer, beyond the base's share of those. Some agents never answer in words. */
export function newHollowPasses(cases: Attempted[]): number {
  const pairs = cases.flatMap(({ head, base }) => (base && counted(base) > 0 ? [{ head, base }] : []));
  const share = sum(pairs, ({ base }) => base.hollow ?? 0) / (sum(pairs, ({ base }) => base.pass) || 1);
  return Math.max(0, Math.round(sum(pairs, ({ head }) => (head.hollow ?? 0) - share * head.pass)));
}

/** Ten points more than the other side lost, or over a tenth where there is none. */
export function hasLostMore(now: Share, before: Share): boolean {
  if (now.count < FEWEST_LOST) return false;
  if (before.of === 0) return exceeds(now, MOST_EXTRA);
  return now.count / now.of - before.count / before.of >= MOST_EXTRA - SLACK;
}

/** So many attempts were made for nothing that the rest say little, whatever the other side lost. */
export function hasLostMany({ kinds: { errored, unscored, missing, skipped }, of }: Losses): boolean {
  return exceeds({ count: errored + unscored + missing, of: of - skipped }, MOST_WITHOUT_RESULT);
}

/** The largest shares of infrastructure errors that are tolerated. docs/rules.md states these. */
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

/** The attempts that errored, and the cases with nothing but errors, each out of those that ran. */
export function errorsIn(cells: Cell[]): Record<'erroredAttempts' | 'erroredCases', Share> {
  const cases = talliesOf(cells);
  return {
    erroredAttempts: { count: sum(cases, ({ error }) => error), of: sum(cases, ran) },
    erroredCases: { count: cases.filter(onlyErrored).length, of: cases.filter((tally) => ran(tally) > 0).length },
  };
}
