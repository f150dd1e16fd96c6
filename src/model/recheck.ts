// What running cases again showed. To the judge it is evidence like any other.

import type { Message } from './message.js';
import type { Against, CaseTally } from './run.js';
import type { Passes } from './tally.js';

/** Where the command runs: in the user's own checkout, or in the copy of the base commit. `LIFTGATE_SIDE` holds it. */
export type Checkout = 'head' | 'base';

export type RecheckStatus = 'done' | 'budget' | 'timeout' | 'failed';

/** One of the scan's tests, made again on fresh attempts. */
export interface Retest {
  testId: string;
  fresh: FreshPairs;
  /** The chance of evidence this strong if nothing changed, and the limit that it was held to. */
  p: number;
  limit: number;
  /** The drop has gone, but only because the base now fails cases that its stored run passed. */
  baseFails: boolean;
  /** Set where a drop that blocked did not hold side by side, and this commit was then run whole. */
  wholeRun?: WholeRun;
  /** The label of a case that fell, which several questions share. Another's passes may have stood in for it. */
  sharedName?: string;
}

/** A drop of the first run, as a second whole run of this commit shows it against the stored base. */
export interface WholeRun {
  /** `on both` where the base's fresh attempts fell too, and `unsure` where chance could explain it. */
  drop: 'gone' | 'unsure' | 'here' | 'on both';
  fresh: FreshPairs;
}

/** One cell's case that fell, or rose, in one measure. */
export interface RetestedCase extends Retest {
  cellCase: string;
  rose: boolean;
  state: 'broke' | 'fixed' | 'noise' | 'open';
  /** How many times likelier the fresh attempts are if it moved than if it did not. */
  evidence: number;
  /** It passed in the stored base, and passes on neither side now. */
  failsOnBoth: boolean;
  head: Passes;
  base: Passes;
}

export interface RetestedGroup extends Retest {
  state: 'confirmed' | 'cleared' | 'open';
  /** The first run came close to flagging it, but did not. */
  isBorderline: boolean;
}

/** Fresh attempts on the two sides of a comparison, by each case's `cellCaseId`. */
export type FreshPairs = Map<string, { head: CaseTally; base: CaseTally }>;

/** Why liftgate stopped buying attempts before every lift was proven. */
export type LiftStop =
  /** The run fails for another reason, so nothing was bought. */
  | 'blocked'
  | 'short'
  | 'budget'
  /** Even the whole budget would hardly prove it. */
  | 'hope'
  /** The cases differ, so more attempts at them no longer narrow the interval. */
  | 'cases'
  /** The attempts did not come back, or only errored. */
  | 'missing'
  /** The command failed or timed out. */
  | 'ended';

/** A lift as the first run left it, and then after each round. */
export interface LiftRounds {
  name: Message;
  bar: number;
  looks: { before: Passes; after: Passes; change: number; lo: number; hi: number; level?: number; state: LiftState }[];
}

export type LiftState = 'proven' | 'short' | 'open';

/** What was bought to settle `minLift`. */
export interface LiftAttempts {
  fresh: Record<Against, FreshPairs>;
  /** All the new attempts in this checkout, by `cellCaseId`. */
  added: Map<string, CaseTally[]>;
  rounds: LiftRounds[];
  stop?: LiftStop;
  attempts: number;
  cost: number;
}

export interface Recheck {
  status: RecheckStatus;
  /** Why it ended early, and what to do about that. */
  ending?: Message;
  attempts: number;
  /** In US dollars, where the results say. */
  cost?: number;
  /** False under `recheck-base: none`. */
  canRunBase: boolean;
  baseCommit?: string;
  /** The new attempts at cases that had only errored, by each case's `cellCaseId`. They join the first run. */
  filled: Map<string, CaseTally[]>;
  groups: RetestedGroup[];
  cases: RetestedCase[];
  /** Every attempt that was bought, by checkout and by `cellCaseId`. */
  fresh?: Record<Checkout, Map<string, CaseTally[]>>;
  /** Absent where no cell has a `minLift`. */
  lifts?: LiftAttempts;
  /** A shell command that runs the worst of what broke. */
  reproduce?: string;
}
