// A case as the HTML page shows it. None of this is in the JSON report.

import type { Outcome } from '../../model/run.js';
import type { Passes } from './report.js';
import type { CaseHistory } from './trend.js';

/** An attempt's texts, each within a limit. They are kept only under `html-outputs`. */
export interface AttemptTexts {
  outcome: Outcome;
  /** Orders attempts from the worst to the best. */
  merit: number;
  input?: string;
  output?: string;
  reason?: string;
  grades: { name: string; passed?: boolean; value?: number; explanation?: string }[];
}

/** One side of a case. */
export interface SideTexts {
  /** How many attempts it had, of which `kept` are a few. */
  attempts: number;
  kept: AttemptTexts[];
}

export interface TextPair {
  /** Whether these are a recheck's fresh attempts. */
  isRecheck?: boolean;
  before?: SideTexts;
  after: SideTexts;
}

/** Passes, or a score's mean. */
export type CaseFigure = Passes | { mean: number };

export interface CaseDetail {
  caseId: string;
  /** Empty where the eval is its own one case. */
  name: string;
  evalTitle: string;
  harness: string;
  arm: string;
  slices: string[];
  /** Whether it is one of the cases that the verdict blames. */
  broke?: boolean;
  /** The check or score that its figures measure. Absent for the pass rate. */
  measure?: string;
  /** Its figures are a recheck's. */
  rechecked?: boolean;
  /** The control's arm, where `before` is not from the base run. */
  control?: string;
  before?: CaseFigure;
  /** Absent where nothing counted. */
  after?: CaseFigure;
  /** Positive where it did better. */
  gain?: number;
  errors: number;
  check?: string;
  reason?: string;
  past?: CaseHistory;
  /** False for a case that this change broke, whatever its past. */
  isFlaky: boolean;
  texts: TextPair[];
}
