import type { Finding } from '../finding.js';
import type { Message } from '../message.js';
import type { Passes } from './report.js';
import type { Overall, RateChange, ScoreChange, SuiteReport } from './suite.js';

export interface RunLevel extends Passes {
  name: string;
  startedAt?: string;
  commit?: string;
  /** Null where nothing was counted, or only a score grades the attempts. */
  rate: number | null;
  lo: number | null;
  hi: number | null;
  scores: Overall['scores'];
  /** In US dollars, for the whole run. */
  cost?: number;
  /** An unfinished run is shown, and left out of the drift and the replay. */
  unfinished: boolean;
}

/** One cell's results at one case, run by run. */
export interface CaseHistory extends Passes {
  caseId: string;
  eval: string;
  case: string;
  cell: string;
  /** As a reader knows it, with its eval and model where there are several. */
  label: string;
  /** Its pass rate in each run, or null. */
  runs: (number | null)[];
  /** The latest reason for which it failed. */
  reason?: string;
}

interface BrokenSince extends CaseHistory {
  /** A run's name. */
  since: string;
}

/** The newest third of the runs against the oldest third. */
export interface Drift extends RateChange {
  runs: number;
  passRateTested: boolean;
  scores: ScoreChange[];
  effort: SuiteReport['effort'];
}

/** What a report knows of the runs before its own. */
export interface History {
  runs: RunLevel[];
  drift: Drift | null;
  /** The least steady first. */
  flaky: CaseHistory[];
  broken: BrokenSince[];
}

export interface Trend extends History {
  kind: 'liftgate-trend';
  version: 1;
  replay: { comparisons: number; reds: number; red: { run: string; why: Message }[] };
  cases: CaseHistory[];
  findings: Finding[];
}
