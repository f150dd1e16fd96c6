import type { Finding, Subject } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import type { Message } from '../../model/message.js';
import type { EvalChange, QuarantinedCase } from '../../model/prepared.js';
import type { LiftState } from '../../model/recheck.js';
import type { Against, Cause, Counts, Failure, Gate, Match, Metric, Outcome, Role } from '../../model/run.js';
import type { Passes } from '../../model/tally.js';
import type { CaseDetail, History } from './history.js';
import type { BrokenCase, Choice, Overall, RecheckReport, Regression, SuiteReport } from './suite.js';

export type Verdict = 'pass' | 'fail' | 'error';

export type Effect = 'helped' | 'made it worse' | "can't tell yet";

/** Attempts a side below which there is no effect word. */
export const FEWEST_ATTEMPTS = 4;
/** Paired cases, or discordant ones at one attempt a side, below which a family gets no effect word. */
export const FEWEST_CASES = 6;

type Caveat = 'small-sample' | 'zero-width' | 'these-cases-only';

export interface Advice {
  runsNeeded?: number | null;
  runsLikely?: number | null;
  casesNeeded?: number | null;
}

/** How a measure differs between two sides. */
export interface Difference {
  before: number;
  after: number;
  change: number;
  /** The interval, where the method gives one. */
  lo: number | null;
  hi: number | null;
  effect: Effect | null;
}

/** The one estimate of a comparison that is shown, wherever it is shown. */
export interface Answer extends Difference {
  /** Whose estimate decides: the cell's own lift, or the scan for regressions. */
  by: 'cell' | 'scan';
  /** Of its interval, where that is not 95%. */
  level?: number;
  /** Set where the figures are a score's means, and not pass rates. */
  score?: { name: string; better: 'higher' | 'lower' };
}

/** Some cases against their control or the base run: both sides' counts, their own estimate, and the answer that decides. */
export interface Comparison {
  before: Passes;
  after: Passes;
  estimate: Difference;
  answer: Answer;
}

/** A cell's comparison. Its `estimate` is rounded to 3 decimals, as the rules read it. */
export interface Lift extends Comparison, Advice {
  estimate: Difference & { lo: number; hi: number };
  /** The key of the other side's cell. */
  vs: string;
  method: 'newcombe-wilson' | 'newcombe-paired' | 't-cases' | 't-cases-strict';
  pairs?: number;
  unpaired?: number;
  discordant?: { variantOnly: number; controlOnly: number };
  p?: number | null;
  minLift?: number;
  missedMinLift?: boolean;
  /** Set where a recheck could buy attempts for its `minLift`. */
  state?: LiftState;
  /** The upper bound once widened for `failOnWorse`. */
  widenedHi?: number;
  caveats: Caveat[];
}

export type EffortVerdict = 'fewer' | 'more' | 'noise' | 'insufficient';

export interface Effort {
  median: number;
  q1: number;
  q3: number;
  controlMedian?: number;
  pairs?: number;
  p?: number | null;
  verdict?: EffortVerdict;
  separated?: boolean;
}

export type Efforts = Partial<Record<Metric, Effort>>;

export interface CheckReport extends Passes {
  control?: Passes;
  label: string;
  lift?: Lift;
  failure?: Failure;
}

/** What a cell was held to. Any other setting that holds it is here too, by its name. */
export interface HeldTo {
  gate: Gate;
  minLift?: number;
  failOnWorse: boolean;
  failOnRegression?: boolean;
}

/** Why a gating cell did not pass, and where the rule it broke was set. */
export interface Reason {
  kind: FindingCode;
  found: Finding;
  origin?: Message;
  against?: Against;
}

/** The chances that at least one of `k` attempts at a case passes (pass@k), and that all of them do (pass^k). */
export interface Consistency {
  k: number;
  passAtK: number;
  passAllK: number;
}

export interface ScoreMean {
  name: string;
  mean: number;
  count: number;
}

export interface CaseReport extends Counts, Cause {
  caseId: string;
  name: string;
  /** In the base run or, for a variant, its control. */
  before?: Passes;
  /** In the history, since the case last changed. */
  record?: Passes;
}

/** A cell's name in parts. A part is empty where it would tell no two cells of the eval apart. */
interface CellNames extends Record<'eval' | 'arm' | 'harness', Message> {
  inEval: Message;
  inRun: Message;
}

/** What a row of figures shows: a cell, or a pool of one arm's cells. */
export interface CellFigures extends Counts {
  /** Absent for a pool. */
  evalId?: string;
  /** For a pool, how many evals it holds. */
  pooled?: number;
  /** It is one of a pool's cells. */
  inPool?: boolean;
  /** A recheck bought attempts in this run, so a comparison may not hold all of the cell's. */
  hasAddedAttempts?: boolean;
  key: string;
  names: CellNames;
  arm: string;
  harness: string;
  sandbox?: string;
  role: Role;
  gating: boolean;
  outcome: Outcome;
  cases: number;
  rate: number | null;
  rateLo: number;
  rateHi: number;
  rule?: HeldTo;
  reasons: Reason[];
  /** It passed only because its gate is `lift-only` and no rule had a lift to judge. */
  untested: boolean;
  versus: Partial<Record<Against, Lift>>;
  effort: Efforts;
  scores: ScoreMean[];
  /** With several attempts at every case. */
  consistency?: Consistency;
  /** How many of its cases were flaky before this run. */
  flakyCases?: number;
}

export interface CellReport extends CellFigures {
  /** By reeval's rule, which pools this run with its history. Only the JSON shows it. */
  flaky: boolean;
  checks: CheckReport[];
  byCase: CaseReport[];
  firstFailure?: Failure;
}

export interface QuestionReport {
  question: string;
  error?: string;
  results: { a: string; b: string; on: string; winsA: number; winsB: number; ties: number; splits: number }[];
}

export interface EvalReport {
  id: string;
  title: string;
  file?: string;
  family: boolean;
  outcome: Outcome;
  cells: CellReport[];
  questions: QuestionReport[];
}

export interface FactorEffect {
  /** Null for an effect across evals. */
  eval: string | null;
  factor: string;
  tier: 'controlled' | 'pooled' | 'paired' | 'observed' | 'not_measured';
  cell?: string;
  vs?: string;
  /** How many runs, evals or cases it draws on. */
  strata?: number;
  points: number | null;
  lo: number | null;
  hi: number | null;
  passVerdict: 'effect' | 'lift' | 'drop' | 'noise' | 'insufficient' | 'not_comparable' | null;
  effortVerdict: EffortVerdict | null;
  /** Pooling runs reached a verdict that this run alone could not. */
  beyondThisRun?: boolean;
}

export type CellRef = Required<Subject>;

export interface CaseRef {
  caseId: string;
  eval: string;
  /** Empty where the eval is its own one case. */
  case: string;
}

export interface CaseChange extends CaseRef {
  cell: string;
  before: Passes;
  after: Passes;
}

export interface BaseReport {
  commit?: string;
  ageMs?: number;
  behind?: number;
  /** What was paired, but not by its name. */
  matched: Match[];
  newCases: { eval: string; case: string }[];
  newEvals: string[];
  removedEvals: string[];
  newCells: CellRef[];
  removedCells: CellRef[];
  removedCases: { eval: string; case: string }[];
  notComparable: { eval: string; why: 'sources' | 'no-shared-cases' }[];
  /** Cases that are exempt by their sources, in evals that were otherwise compared. */
  editedCases: { eval: string; case: string }[];
  changed: (CellRef & { parts: string[] })[];
  regressed: CaseChange[];
  fixed: CaseChange[];
  loosened: (CellRef & { before: HeldTo; after: HeldTo | null })[];
}

export interface Totals {
  gating: number;
  passed: number;
  /** Those of `passed` that no rule tested. */
  untested: number;
  failed: number;
  errored: number;
  skipped: number;
  helped: number;
  worse: number;
  unsure: number;
  alike: number;
}

/** The one value that every output is drawn from. `writers/json.ts` gives its public form. */
export interface Report {
  outcome: Verdict;
  /** Whether the step fails: not on `pass`, once accepted, nor under `report-only` unless the input was bad. */
  blocking: boolean;
  reportOnly: boolean;
  badInput: boolean;
  /** Only broken rules or low coverage stand in the way, which a maintainer may accept. */
  acceptable: boolean;
  accepted?: { by: string; reason: string; commit: string };
  commit?: string;
  totals: Totals;
  /** Everything that the report has to say. */
  findings: Finding[];
  /** The rules of the gating cells and where they were set, those of blocked cells first. */
  rulesInForce: Message[];
  historyRuns: number;
  history?: History;
  base?: BaseReport;
  suites: SuiteReport[];
  /** Only where there is no suite. */
  overall?: Overall;
  regressions: Regression[];
  recheck?: RecheckReport;
  /** Absent without a base run or a base policy. */
  evalChanges?: EvalChange[];
  /** Worst first. */
  broke: BrokenCase[];
  quarantined: QuarantinedCase[];
  evals: EvalReport[];
  /** Each arm over all its evals on one harness, where it has several. */
  pools: CellFigures[];
  effects: FactorEffect[];
  /** With three or more arms or models, each of them over all evals. */
  choices?: Choice[];
  /** For the HTML page alone. Being a function, it never reaches the JSON. */
  details?(): CaseDetail[];
}

export interface Plan {
  kind: 'liftgate-plan';
  version: 1;
  controlRate: number;
  variantRate: number;
  rule: HeldTo;
  rows: { runs: number; chance: number; chanceIfUnchanged: number; chanceOfHelped: number }[];
  /** The fewest runs a side that pass, and that earn `helped`, 80% of the time. */
  runsNeeded: number | null;
  runsForHelped: number | null;
}

/** The comparison that stands for a cell: in a plain eval, the base cell is the control. */
export function mainAgainst({ role }: { role: Role }): Against {
  return role === 'plain' ? 'base' : 'control';
}

export function mainLift(cell: CellFigures): Lift | undefined {
  return cell.versus[mainAgainst(cell)];
}

export function hasLiftRule({ rule }: CellFigures): boolean {
  return rule?.minLift !== undefined || rule?.failOnWorse === true;
}

export function cellsIn({ evals }: Pick<Report, 'evals'>): CellReport[] {
  return evals.flatMap(({ cells }) => cells);
}

/** Each arm once: its pool, or else its cells. */
export function topRows(report: Report): CellFigures[] {
  return [...report.pools, ...cellsIn(report).filter(({ inPool }) => !inPool)];
}
