// What the scan for regressions reports.

import type { LiftRounds, Recheck, RetestedCase, RetestedGroup } from '../../model/recheck.js';
import type { Against, Cause, Metric } from '../../model/run.js';
import type { Passes } from '../../model/tally.js';
import type { Answer, CaseRef, Comparison } from './report.js';

export type Scope = 'suite' | 'harness' | 'eval' | 'cell' | 'slice' | 'case' | 'check';

/** As a measure, `errors` is the share of attempts that had none. */
export type MeasureKind = 'rate' | 'check' | 'score' | 'errors';

/** Which comparison a suite is: the gating cells against the base run, or one arm against its controls. */
export interface SuiteName {
  against: Against;
  arm?: string;
}

interface Measured {
  kind: MeasureKind;
  /** `pass rate`, or the check's or score's name. */
  measure: string;
}

interface Group {
  scope: Scope;
  name: string;
}

export interface RateChange extends Comparison {
  /** How many distinct cases it covers. */
  cases: number;
}

export type PartReport = Group & RateChange;

/** Its figures are the means of the paired cases' means. */
export interface ScoreChange extends Pick<Comparison, 'estimate' | 'answer'> {
  name: string;
  better: 'higher' | 'lower';
  identical: boolean;
  /** Whether the scan tested it, or only shows it. */
  tested: boolean;
  /** The drop in it that the scan would catch 4 times in 5. */
  smallestDrop?: number;
  /** The tool's own average of its other scores. */
  average?: boolean;
}

export interface EffortChange {
  /** Over the paired cases. */
  total: number;
  controlTotal: number;
  attempts: number;
  controlAttempts: number;
  /** How much the total per attempt rose, as a share. */
  increase: number | null;
  /** The typical ratio of an attempt, and its interval. */
  ratio: number | null;
  lo: number | null;
  hi: number | null;
  /** Values of 0, which the ratio leaves out. */
  zeros: number;
}

export interface SuiteReport extends SuiteName, RateChange {
  /** False where attempts pass only by the default threshold on a graded score, which is tested instead. */
  passRateTested: boolean;
  /** Whether there were enough attempts for any regression to be called. */
  scanned: boolean;
  /** How many cells it covers, and whether it has every case that counted in them. */
  cells: number;
  allCases: boolean;
  p: number;
  limit: number;
  coverage: number;
  smallestDrop: number | null;
  scores: ScoreChange[];
  effort: Partial<Record<Metric, EffortChange>>;
  parts: PartReport[];
}

export interface Regression extends SuiteName, Group, Measured {
  answer: Answer;
  cases: number;
  before: number;
  after: number;
  change: number;
  lo: number;
  hi: number;
  p: number;
  limit: number;
  blocking: boolean;
  /** Its figures are those of a recheck's fresh attempts. */
  rechecked?: true;
  /** It does not block, because as many cases were fixed. */
  traded?: true;
}

/** A case behind the verdict, over all the models in which it is. */
export interface BrokenCase extends CaseRef, Cause {
  /** The keys of its cells. */
  cells: string[];
  against?: Against;
  before?: Passes;
  after: Passes;
  /** Its figures are those of a recheck's fresh attempts. */
  rechecked?: true;
  /** It misses a rule, but this change did not break it: it is no worse than the other side, or it is flaky. */
  fallsShort: boolean;
  /** Set where it is a score that is at fault. */
  means?: { before?: number; after: number };
}

export interface Level {
  mean: number;
  lo: number | null;
  hi: number | null;
}

/** The totals of a run that has nothing to be compared with. */
export interface Overall extends Passes {
  cases: number;
  /** Absent where attempts pass only by the default threshold on a graded score. */
  rate?: Level;
  scores: (Level & { name: string; average?: boolean })[];
  effort: Partial<Record<Metric, number>>;
}

/** One arm on one model, for a team that is choosing among them. */
export interface Choice extends Passes {
  /** As far as it takes to tell them apart. */
  name: string;
  /** Absent where a score decides. */
  rate?: number;
  /** Against its control, in the pass rate or else the score that decides. */
  answer?: Answer;
  scores: { name: string; mean: number }[];
  /** For each attempt, in US dollars and milliseconds. */
  cost?: number;
  time?: number;
}

export interface CaseRecheck extends CaseRef, Measured, Pick<RetestedCase, 'state' | 'base' | 'head'> {
  cell: string;
}

export interface GroupRecheck extends Group, Measured {
  state: RetestedGroup['state'];
  /** How many cases came back on both sides. */
  cases: number;
  /** The fresh pass rates, or a score's fresh means. */
  before?: number;
  after?: number;
  base?: Passes;
  head?: Passes;
}

export interface RecheckReport extends Pick<Recheck, 'status' | 'attempts' | 'cost' | 'baseCommit' | 'reproduce'> {
  cases: CaseRecheck[];
  groups: GroupRecheck[];
  lifts: LiftRounds[];
}
