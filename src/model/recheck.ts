// What running cases again showed. To the judge it is evidence like any other.

import type { Passes } from '../report/types/report.js';
import type { MeasureKind, Scope } from '../report/types/suite.js';
import type { Message } from './message.js';
import type { CaseTally } from './run.js';

export type Side = 'head' | 'base';

export type RecheckStatus = 'done' | 'budget' | 'timeout' | 'failed';

interface Measured {
  kind: MeasureKind;
  measure: string;
  /** The fresh attempts that it rests on, by the place of each case. */
  fresh: Map<string, Record<Side, CaseTally>>;
  /** The chance of evidence this strong if nothing changed, and the limit that it was held to. */
  p: number;
  limit: number;
  /** It would be cleared, but only because the base no longer does what its stored run did. */
  baseFails: boolean;
}

/** One cell's case that fell, or rose, in one measure. */
export interface PursuedCase extends Measured, Record<Side, Passes> {
  place: string;
  rose: boolean;
  state: 'broke' | 'fixed' | 'noise' | 'open';
  /** How many times likelier the fresh attempts are if it moved than if it did not. */
  evidence: number;
}

export interface RetestedGroup extends Measured {
  scope: Scope;
  name: string;
  state: 'confirmed' | 'cleared' | 'open';
  /** The first run did not flag it. */
  isLead: boolean;
}

export interface Recheck {
  status: RecheckStatus;
  /** Why it ended early, and what to do about that. */
  ending?: Message;
  attempts: number;
  /** In US dollars, where the results say. */
  cost?: number;
  baseCommit?: string;
  /** The attempts at cases that had only errored, by place. They join the first run. */
  filled: Map<string, CaseTally[]>;
  groups: RetestedGroup[];
  cases: PursuedCase[];
  /** A shell command that runs the worst of what broke. */
  reproduce?: string;
}
