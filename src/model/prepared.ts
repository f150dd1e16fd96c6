import type { Finding } from './finding.js';
import type { Message } from './message.js';
import type { Counts, Evidence } from './run.js';

/** Something that was removed or altered in the evals themselves. */
export interface EvalChange {
  what: string;
  /** The first case's values, where they differ from case to case. */
  before: string;
  after: string;
  /** Absent for a setting of the policy. */
  cases?: number;
  /** The three texts above, marked up for the comment's table. */
  shown: Record<'what' | 'before' | 'after', Message>;
}

export function evalChange(what: Message, before: Message, after: Message, cases?: number): EvalChange {
  const plain = ({ parts }: Message) => parts.map((part) => (typeof part === 'string' ? part : part.code)).join('');
  return { what: plain(what), before: plain(before), after: plain(after), cases, shown: { what, before, after } };
}

export interface QuarantinedCase extends Counts {
  eval: string;
  case: string;
  until?: string;
  reason?: string;
}

/** A check or score is lost once more than this share of the cases that had it lack it. */
export const MOST_LACKING = 0.2;

/** A check or score that too many of the base's cases now lack. */
export interface LostMeasure {
  name: string;
  kind: 'check' | 'score';
  /** How many cases lack it. */
  cases: number;
  /** Every case that had it lacks it. */
  isEverywhere: boolean;
}

/** How the head's checks and scores differ from the base's. */
export interface MeasureChanges {
  grading: EvalChange[];
  lost: LostMeasure[];
  /** A check on one side, and a score on the other. */
  retyped: string[];
  added: string[];
}

export const NO_CHANGES: MeasureChanges = { grading: [], lost: [], retyped: [], added: [] };

/** How this run fares under the base's policy file. */
interface UnderBasePolicy {
  differences: EvalChange[];
  blocks: boolean;
  /** The labels of the cases that fell, and that only the new policy quarantines. */
  hiddenFalls: string[];
  failOnEvalChange: boolean;
}

/** The base and the history use the head's names, and no run holds a quarantined case. */
export interface PreparedEvidence extends Evidence {
  quarantine: { cases: QuarantinedCase[]; findings: Finding[] };
  measureChanges: MeasureChanges;
  underBasePolicy?: UnderBasePolicy;
}
