import type { Driver } from './driver.js';
import type { Finding } from './finding.js';
import type { Gate } from './gate.js';
import type { Grading } from './grading.js';
import type { Message } from './message.js';
import type { Recheck } from './recheck.js';
import type { Tag } from './tags.js';

export const OUTCOMES = ['pass', 'fail', 'error', 'skipped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export type Role = 'control' | 'variant' | 'plain';

/** Kinds of effort: tool calls, milliseconds, tokens and US dollars. */
export const METRICS = ['tools', 'time', 'tokens', 'cost'] as const;
export type Metric = (typeof METRICS)[number];

/** The name of an eval, arm or harness that a file leaves unnamed. */
export const UNNAMED = 'default';

export type Counts = Record<Outcome, number>;

/** Counted attempts. `score` sums their scores, which is `pass` unless the format has partial credit. */
export interface Sample {
  pass: number;
  fail: number;
  score: number;
}

/** What was under test, part by part. Two results are repeats of each other only if it is the same. */
export interface Fingerprint {
  hash?: string;
  parts: Record<string, unknown>;
}

/** How a tool names a case when it is told to run it. */
export interface Selector {
  /** A test's titles, the outermost first. Other cases have one name. */
  path: string[];
  /** A JUnit test's class. */
  within?: string;
}

export interface Case {
  /** The same in every cell of the run and, once they are prepared, in the base and the history. Joins use this. */
  readonly id: string;
  /** Its eval, as its own run's results name it. */
  readonly evalName: string;
  /** Unique in its eval. */
  readonly key: string;
  /** As a reader knows it. */
  label: string;
  /** These three find it in another run, where its key has changed. An id that the user gave it comes first. */
  givenId?: string;
  inputs?: string;
  /** Its key, unless this says otherwise. Empty for a case that has only a position. */
  name?: string;
  /** How its tool finds it to run it again. Absent where the tool cannot, or liftgate does not drive the tool. */
  selector?: Selector;
  tags?: readonly Tag[];
  fingerprint?: Fingerprint;
}

export interface Failure {
  message: string;
  /** `file:line`, where the results have it. */
  at?: string;
}

/** Why a case failed: the check or score at fault, and its reason, as far as the results say. */
export interface Cause {
  check?: string;
  reason?: string;
  at?: string;
}

export interface CheckTally extends Sample {
  reason?: string;
}

export interface ScoreTally {
  values: number[];
  /** The reason given with the worst of them. */
  worst?: { badness: number; reason: string };
}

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

/** One cell's attempts at one case. Only tallies outlive the reading of a file. */
export interface CaseTally extends Counts, Sample, Record<Metric, number[]> {
  case: Case;
  /** Those of `skipped` that ran, and lack the score that would decide them. */
  unscored: number;
  /** Some attempt lacked the score that decides, and had others. */
  partlyScored?: boolean;
  checks?: Map<string, CheckTally>;
  scores?: Map<string, ScoreTally>;
  cause?: Cause;
  errorReason?: string;
  grading?: Grading;
  /** On a prepared base: the head grades this case in another way. */
  regraded?: boolean;
  /** On a prepared base: its checks and scores that the head's case lacks. */
  lost?: string[];
  /** The worst attempts and the best, under `html-outputs`. */
  texts?: AttemptTexts[];
  /** Each attempt as a tally of its own, in order. Only a recheck's are kept. */
  attempts?: CaseTally[];
}

export interface ScoreKind {
  better?: 'higher' | 'lower';
  /** The tool's own average of its other scores and checks. */
  average?: boolean;
  /** A number beside the results, which does not grade them. */
  aside?: boolean;
  /** Some value is neither 0 nor 1. */
  graded?: boolean;
  /** The top of its scale, where the format says. */
  top?: number;
}

/** The policy and verdict that a run record stores for a cell. */
export interface Recorded {
  gate: Gate | 'none';
  minLift?: number;
  /** The gate counts passes even where attempts have scores. */
  bestOf?: boolean;
  outcome?: Outcome;
}

/** A step that names a cell anew makes a new cell, and keeps it under the same identity. */
export interface CellName {
  readonly arm: string;
  readonly harness: string;
  readonly sandbox?: string;
  /** Defaults to `harness/arm`. */
  readonly key?: string;
  /** The agent that runs the model: harnesses that share one differ in their model alone. */
  agent?: string;
  /** Settings that name the arm, for formats that have no arms. Only those that differ end up in its name. */
  traits?: Record<string, string>;
  /** Further settings, which name the arm only where `traits` are alike. */
  finerTraits?: Record<string, string>;
  /** Other names by which `control` may pick this arm. */
  aliases?: string[];
  /** Finds this cell in the base run when its name changes with its content. */
  slot?: string;
  /** Its file does not say, as after a crash. It joins the eval's other cell, if there is just one. */
  harnessUnknown?: boolean;
  /** The text of a prompt that has no label, which finds it before its name or slot does. */
  content?: string;
}

/** What is known of a cell apart from its attempts. */
export interface CellHead extends CellName {
  readonly key: string;
  role: Role;
  recorded?: Recorded;
  fingerprint?: Fingerprint;
}

export interface Cell extends CellHead {
  cases: Map<string, CaseTally>;
  /** Every check's label, with its first failure. */
  checks: Map<string, Failure | undefined>;
  scores: Map<string, ScoreKind>;
  /** Set where a score, and never the tool's verdict, decided its attempts. */
  decidedBy?: { score: string; byDefault: boolean };
  failure?: Failure;
  error?: Failure;
}

/** The votes on one pair of attempts, in both orders. */
export interface JudgedPair {
  a: string;
  b: string;
  /** The harness or arm that both sides share. */
  on: string;
  winners: string[];
}

export interface Question {
  question: string;
  pairs: JudgedPair[];
  error?: string;
}

export interface Eval<Held extends CellHead = Cell> {
  id: string;
  title: string;
  file?: string;
  /** Can exceed the cases that ran. */
  declaredCases: number;
  /** Its recorded target does not block a merge. */
  nonBlocking: boolean;
  /** Its arms are the file's harnesses, because `control` named a harness. */
  swapped: boolean;
  /** Its only arm is named as a control. */
  loneControl?: boolean;
  /** By identity. */
  cells: Map<string, Held>;
  questions: Question[];
}

/** How many repeats of a test its file declares, and how many of those it holds. */
export interface Repeats {
  name: string;
  declared: number;
  held: number;
}

export interface Run<Held extends CellHead = Cell> {
  /** Runs with the same id are one run. */
  id?: string;
  /** Stands in for the run of the same id, and gives way if that is read too. */
  standIn?: boolean;
  /** Names the job that wrote it, where one job writes many files. */
  shard?: string;
  commit?: string;
  startedAt?: string;
  /** When a test runner started. Unlike `startedAt` it orders nothing, and only tells a fresh run from a copy. */
  stamp?: string;
  /** How to run its cases again, if liftgate knows its tool's flags. */
  driver?: Driver;
  evals: Map<string, Eval<Held>>;
  /** Why these are not all the results there should be. */
  incomplete: Message[];
  /** How the file was read, where a reader had to choose. */
  notes: Message[];
  /** The same, where a reviewer must see it. */
  cautions: Message[];
  replays: number;
  /** For a tool that drops a repeat without a trace. */
  repeats?: Repeats[];
  /** Two files held the same case of the same cell, and so were read as repeats. */
  pooledRepeats?: boolean;
  /** How the tool's own settings held the run back, and what to change. */
  restriction?: Message;
  /** An attempt ends at its first failed check, so a failure says nothing of the later ones. */
  stopsAtFailure?: boolean;
  /** It was read from a table, whose columns may be mapped wrongly. */
  isTable?: boolean;
  /** A score was picked by the name that `scorer` gave. */
  namedScores?: boolean;
}

/** Something that was paired with the base's, but not by its name. */
export interface Match {
  kind: 'folder' | 'eval' | 'harness' | 'arm' | 'case';
  before: string;
  after: string;
}

export interface BaseRun {
  run: Run;
  /** The ids and paths of its runs. */
  identities?: ReadonlySet<string>;
  commit?: string;
  ageMs?: number;
  /** How many commits lie between it and what this change was merged with. */
  behind?: number;
  /** Known once it is prepared. */
  matches?: Match[];
  /** Why it is not the run that one would expect. */
  remarks?: Finding[];
}

export interface MissingBase {
  missing: Message;
  /** False when the search itself failed: then nobody knows whether a base exists. */
  excusable: boolean;
  expired?: boolean;
  /** It is not listed, and yet may once have been there. */
  vanished?: boolean;
  /** A recheck would have made one, and had no call to run. */
  waived?: boolean;
  /** A recheck tried to make one, and failed. */
  unmade?: boolean;
}

export interface NamedRun {
  name: string;
  run: Run;
}

/** Everything that one verdict is drawn from. */
export interface Evidence {
  run: Run;
  /** Result files that hold no attempt. */
  emptyFiles: string[];
  base?: BaseRun | MissingBase;
  /** Oldest first. */
  history: NamedRun[];
  /** As `2026-12-25`, in UTC. */
  today: string;
  recheck?: Recheck;
  /** What came up while it was gathered. */
  findings: Finding[];
}

export function newRun<Held extends CellHead = Cell>(): Run<Held> {
  return { evals: new Map(), incomplete: [], notes: [], cautions: [], replays: 0 };
}
