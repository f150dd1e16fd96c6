// What a results file says, before any policy is applied to it.

import { caseId, identityOf, keyOf } from './cells.js';
import { entryOf, groupsOf } from './collections.js';
import type { GradingFact } from './grading.js';
import type { Message } from './message.js';
import type { Case, CellHead, CellName, Eval, Metric, Outcome, Run, ScoreKind } from './run.js';
import { newRun } from './run.js';

export interface CheckResult {
  label: string;
  passed: boolean;
  reason?: string | null;
}

export interface Score {
  name: string;
  value: number;
  reason?: string | null;
}

export interface Attempt extends Partial<Record<Metric, number | null>> {
  case: Case;
  /** The tool's own verdict. Absent where it only scores. */
  outcome?: Outcome;
  /** Its outcome if it has no value for the deciding score. The default is `skipped`. */
  ifUnscored?: 'error';
  /** The tool's one overall score, where it has one beside its named ones. */
  score?: number | null;
  scores?: Score[];
  /** Those that were really graded, even in an attempt that errored. A label may occur once. */
  checks?: CheckResult[];
  grading?: GradingFact[];
  /** What the model was given, and what it answered, as the file has them. */
  input?: unknown;
  output?: unknown;
  /** What a judge wrote, by check or score. Unlike a `reason` it may quote model output, so comments never show it. */
  explanations?: Map<string, unknown>;
  /** Why it failed or errored. */
  reason?: string | null;
  /** An error that the tool recorded, whatever its verdict. */
  error?: string | null;
  /** It was skipped by design, as a todo is. */
  isSpared?: boolean;
  /** How many more repeats of its test the file declares than it holds. One attempt of each test says so. */
  missing?: number;
  /** The error that stopped the agent before it did anything, although the tool went on to grade the attempt. */
  startError?: string | null;
  /** `file:line` of the failure. */
  at?: string | null;
}

/** What a format's scores mean. */
export interface Scoring {
  /** The name of the overall score, if it is not `score`. */
  overall?: string;
  /** The scores that `scorer` may name. Absent where the format offers no choice. */
  choices?: string[];
  /** Decides an attempt that has neither a verdict nor an overall score. */
  main?: string;
  /** Nothing says which of `choices` grades an attempt, so `scorer` must. */
  needsScorer?: boolean;
  /** The order of the scores is arbitrary, so the score that decided an earlier file is preferred to `main`. */
  unordered?: boolean;
  /** What is particular to a score, by its name. */
  kinds?: Map<string, ScoreKind>;
  /** Scores whose values are no numbers, with the complaint for a user who picks one. */
  unreadable?: Map<string, Message>;
  /** The tool's verdicts come from a threshold on its overall score, so `pass-score` may move them. */
  verdictsFollowScore?: boolean;
  /** A rate averages the overall score, and does not count passes. */
  partialCredit?: boolean;
  /** The scores are alternative gradings of one answer. Each is also a check, and runs decided by different ones are not repeats. */
  rivals?: boolean;
  /** Why the tool's own total differs from a pass rate, if it does. `graded` means a score other than 0 or 1. */
  explainThreshold?(threshold: { passScore?: number; graded: boolean }): Message | undefined;
}

export interface ReadCell extends CellHead {
  evalId: string;
  cases: Map<string, Case>;
  /** In the order of the file. */
  attempts: Attempt[];
}

export interface Reading extends Run<ReadCell> {
  scoring: Scoring;
  /**
   * Hands over attempts as they are parsed, for a format with too many to hold in its cells.
   * `evals` and `scoring` fill up as it goes. It may be called again.
   */
  stream?(visit: (attempt: Attempt, cell: ReadCell) => void): void;
}

/** What a file says of its run. It may write null for what it does not know. */
type Header = Partial<Record<'id' | 'commit' | 'startedAt' | 'shard', string | null>>;

export function newReading(scoring: Scoring = {}, header: Header = {}): Reading {
  const known = Object.entries(header).filter(([, value]) => typeof value === 'string');
  return { ...newRun(), ...Object.fromEntries(known), scoring };
}

export function evalIn(reading: Reading, id: string): Eval<ReadCell> {
  return entryOf(reading.evals, id, () => ({
    id,
    title: id,
    declaredCases: 0,
    nonBlocking: false,
    swapped: false,
    cells: new Map(),
    questions: [],
  }));
}

export function cellIn(evaluation: Eval<ReadCell>, name: CellName): ReadCell {
  return entryOf(evaluation.cells, identityOf(name), () => ({
    ...name,
    key: name.key ?? keyOf(name),
    evalId: evaluation.id,
    role: 'plain',
    cases: new Map(),
    attempts: [],
  }));
}

export type CaseDetails = Partial<Omit<Case, 'id' | 'evalName' | 'key'>>;

/** A cell's case of this key. `details` are used only when it is new. */
export function caseIn(cell: ReadCell, key: string, details?: CaseDetails): Case {
  return entryOf(cell.cases, key, () => ({
    id: caseId(cell.evalId, key),
    evalName: cell.evalId,
    key,
    label: key,
    ...details,
  }));
}

export function passOrFail(passed: boolean): 'pass' | 'fail' {
  return passed ? 'pass' : 'fail';
}

/** A check met twice in one attempt is still one trial, which passes only if it always did. */
export function oncePerLabel<Result extends CheckResult>(results: Result[]): Result[] {
  const byLabel = new Map<string, Result>();
  for (const result of results) if (byLabel.get(result.label)?.passed !== false) byLabel.set(result.label, result);
  return [...byLabel.values()];
}

/** A score met twice in one attempt is their mean, with the reason of the lowest. */
export function oncePerName(scores: Score[]): Score[] {
  if (scores.length < 2) return scores;
  return groupsOf(scores, ({ name }) => name).map((same) => ({
    ...same.reduce((lowest, score) => (score.value < lowest.value ? score : lowest)),
    value: same.reduce((sum, { value }) => sum + value, 0) / same.length,
  }));
}

/** The scores of the results that have a number, each name once. */
export function scoresAmong(results: { name: string; score?: unknown; reason?: string | null }[]): Score[] {
  return oncePerName(
    results.flatMap(({ name, score, reason }) => (typeof score === 'number' ? [{ name, value: score, reason }] : [])),
  );
}
