import type { Finding } from '../../model/finding.js';
import type { Message } from '../../model/message.js';
import type { QuarantinedCase } from '../../model/prepared.js';
import type { AttemptTexts } from '../../model/run.js';
import type { Passes } from '../../model/tally.js';
import type { CaseRef } from './report.js';
import type { Overall, RateChange, ScoreChange, SuiteReport } from './suite.js';

export interface RunLevel extends Passes {
  name: string;
  /** Null where nothing was counted, or only a score grades the attempts. */
  rate: number | null;
  lo: number | null;
  hi: number | null;
  scores: Overall['scores'];
  /** In US dollars, for the whole run. */
  cost?: number;
  /** Why the run is partial. A partial run is shown, but not analysed. */
  partial?: 'unfinished' | 'mostly errors' | 'few cases';
}

/** What a case has been since it last changed. On several models or arms, it has the first that any of them gives it. */
export const CASE_STATES = [
  'broken',
  'flaky',
  'always failing',
  'fixed',
  'too few runs to tell',
  'steady',
  'removed',
] as const;

export type CaseState = (typeof CASE_STATES)[number];

/** One cell's results at one case, run by run. */
export interface CaseHistory extends CaseRef, Passes {
  cell: string;
  /** Its display name, with its eval and model where there are several. */
  label: string;
  /** Its pass rate in each run, or null. */
  runs: (number | null)[];
  /** The latest reason for which it failed. */
  reason?: string;
  /** In this cell. */
  state: CaseState;
  /** In all its cells together. This is the one that is counted. */
  caseState: CaseState;
  /** The name of the first run after its last change. */
  since?: string;
  /** Its attempts from then on, or in all runs but outages if it never changed. */
  record: Passes;
  /** Its attempts in the stretch before that change. */
  recordBefore?: Passes;
  /** The share of `record` that passed or, where a score decides, scored well. */
  passRate: number;
  /** Where a score decides: its name, its mean in each run, and its means before the change and since. */
  score?: { name: string; runs: (number | null)[]; before?: number; mean: number };
}

/** Whether a case has this state both in this cell and in all its cells together. */
export function hasState(past: CaseHistory | undefined, wanted: CaseState): boolean {
  return past?.state === wanted && past.caseState === wanted;
}

/** A measure in the whole suite, a slice or a model. */
interface SeriesName {
  scope: 'suite' | 'slice' | 'harness';
  name: string;
  kind: 'rate' | 'score' | 'cost';
  /** `pass rate`, `cost`, or a score's name. */
  measure: string;
}

export interface MeasureLine extends SeriesName {
  /** By run. A cost is the whole run's, in US dollars. */
  values: (number | null)[];
}

/** A slide has no `run`, and its `after` leaves out any steps. A step's figures are over the cases that were run on both sides of it. */
export interface Change extends SeriesName {
  /** The first run after a step. */
  run?: string;
  before: number;
  after: number;
  isWorse: boolean;
  /** Set for a slide whose measure also has a step. */
  besideSteps?: boolean;
}

/** The newest third of the runs against the oldest third. */
export interface Drift extends RateChange {
  runs: number;
  passRateTested: boolean;
  /** Whether both thirds have the same cases. Only those that they share are compared. */
  allCases: boolean;
  scores: ScoreChange[];
  effort: SuiteReport['effort'];
}

/** What a report knows of the runs before its own. */
export interface History {
  runs: RunLevel[];
  drift: Drift | null;
  /** The one whose next result is least certain comes first. */
  flaky: CaseHistory[];
  broken: CaseHistory[];
  fixed: CaseHistory[];
  /** The steps, and the slides that they do not explain, each with the largest first. */
  changes: Change[];
  slides: Change[];
  lines: MeasureLine[];
  /** How much neighbouring runs vary, over what independent attempts would give. Null with too few runs. */
  dispersion: number | null;
}

export interface Trend extends History {
  kind: 'liftgate-trend';
  version: 1;
  replay: {
    comparisons: number;
    reds: number;
    errors: number;
    red: { run: string; why: Message }[];
    errored: { run: string; why: Message }[];
  };
  cases: CaseHistory[];
  quarantined: QuarantinedCase[];
  /** Computed only for the HTML page. */
  details(): CaseDetail[];
  findings: Finding[];
}

// A case as the HTML page shows it. None of this is in the JSON report.

/** One side of a case. */
export interface SideTexts {
  /** How many attempts it had, of which `kept` are a few. */
  attempts: number;
  kept: AttemptTexts[];
}

export interface TextPair {
  /** Absent for the attempts of the run itself, beside the side that the row names. */
  kind?: 'recheck' | 'control';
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
  /** What the verdict blames it for, or what a recheck made of its fall. */
  finding?: 'broke' | 'falls short' | 'open' | 'cleared as noise';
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
