import type { EvalChange } from '../report/types/eval-change.js';
import type { QuarantinedCase } from '../report/types/suite.js';
import type { Finding } from './finding.js';
import type { Evidence } from './run.js';

/** The share of a measure's cases that may lack it. */
export const MOST_LACKING = 0.2;

/** A check or score that too many of the base's cases now lack. */
export interface LostMeasure {
  name: string;
  kind: 'check' | 'score';
  /** How many lack it, and whether that is all that had it. */
  cases: number;
  isEverywhere: boolean;
}

/** How the head's way of measuring differs from the base's. */
export interface MeasuringChanges {
  grading: EvalChange[];
  lost: LostMeasure[];
  /** A check on one side, and a score on the other. */
  retyped: string[];
  added: string[];
}

export const NO_CHANGES: MeasuringChanges = { grading: [], lost: [], retyped: [], added: [] };

/** How this run fares under the base's policy file. */
interface UnderBasePolicy {
  differences: EvalChange[];
  blocks: boolean;
  /** The labels of the cases that fell, and that only the new policy quarantines. */
  hiddenFalls: string[];
  failOnEvalChange: boolean;
}

/** Evidence whose base and history go by the head's names, and whose runs all lack the quarantined cases. */
export interface PreparedEvidence extends Evidence {
  quarantine: { cases: QuarantinedCase[]; findings: Finding[] };
  measuring: MeasuringChanges;
  underBasePolicy?: UnderBasePolicy;
}
