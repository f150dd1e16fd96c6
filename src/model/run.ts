import type { UnreadRows } from './columns.js';
import type { Driver } from './driver.js';
import type { Finding } from './finding.js';
import type { Grading } from './grading.js';
import type { Message } from './message.js';
import type { Tag } from './names.js';
import type { Recheck } from './recheck.js';

export const OUTCOMES = ['pass', 'fail', 'error', 'skipped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The two sources of a comparison's other side: a control arm in this run, or the same cell in the base run. */
export const AGAINST = ['control', 'base'] as const;
export type Against = (typeof AGAINST)[number];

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

/** What was under test, such as the prompt and the image. Results count as repeats only if their fingerprints match. */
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
  /** The key for joins. It is the same in every cell of the run and, after matching, in the base and the history. */
  readonly id: string;
  /** Its eval, as its own run's results name it. */
  readonly evalName: string;
  /** Unique in its eval. */
  readonly key: string;
  /** As reports show it. */
  label: string;
  /** `givenId`, `inputs` and `name` match it with another run's case when its key has changed. The user's own id wins. */
  givenId?: string;
  inputs?: string;
  /** Defaults to `key`. Empty for a case that has only a position. */
  name?: string;
  /** Absent if its tool cannot select it, or has no driver. */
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
  /** A grade's `merit` orders attempts by that grade alone. */
  grades: { name: string; merit: number; passed?: boolean; value?: number; explanation?: string }[];
}

/** One cell's attempts at one case. Only tallies outlive the reading of a file. */
export interface CaseTally extends Counts, Sample, Record<Metric, number[]> {
  case: Case;
  /** How many of `skipped` did run, but have no value for the deciding score. */
  unscored: number;
  /** How many of `skipped` were never meant to run. */
  spared?: number;
  /** Repeats that the file declares, and does not hold. */
  missing?: number;
  /** How many of `pass` carry an error or an empty answer, and the first such error. */
  hollow?: number;
  hollowError?: string;
  /** Some attempt had other scores, but not the deciding one. */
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
  /** A checksum of its first attempt's input. */
  question?: number;
  /** A later attempt had another input. */
  hasOtherQuestions?: boolean;
  /** A checksum of each long answer. They are kept only for a recheck. */
  answers?: number[];
  /** The worst attempts and the best, under `html-outputs`. */
  texts?: AttemptTexts[];
  /** Those of its fails that never got as far as the task. `errorReason` says why. */
  unstarted?: CaseTally;
  /** Each attempt as a tally of its own, in order. Only a recheck's are kept. */
  attempts?: CaseTally[];
}

export interface ScoreKind {
  better?: 'higher' | 'lower';
  /** The tool's own average of its other scores and checks. */
  average?: boolean;
  /** It is only reported, and never decides an attempt. */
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

/** Renaming a cell makes a copy, which its eval keeps under the old identity. */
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
  /** Its file names no harness, as after a crash. It joins the eval's other cell, if there is just one. */
  harnessUnknown?: boolean;
  /** Its harness is from a table's `model` column. False if the table has one, and these rows leave it empty. */
  byModelColumn?: boolean;
  /** The text of an unlabelled prompt. It is matched with the base by this first, and then by name or slot. */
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
  /** No attempt holds an assertion, a grade or anything else that could fail it. Absent where the format cannot say. */
  unchecked?: boolean;
  /** By identity. */
  cells: Map<string, Held>;
  questions: Question[];
}

/** Shell lines for advice to quote. */
export interface ToolCommands {
  /** Runs the evals, such as `npx reeval run`. */
  command?: string;
  /** Runs the evals with this many attempts at each case. */
  repeatCommand?(runs: number): string;
}

export interface Run<Held extends CellHead = Cell> extends ToolCommands {
  /** Runs with the same id are one run. */
  id?: string;
  /** A summary of the run with the same id. It is dropped if that run is read too. */
  standIn?: boolean;
  /** Names the job that wrote it, where one job writes many files. */
  shard?: string;
  commit?: string;
  startedAt?: string;
  /** When a test runner started. Unlike `startedAt` it does not sort runs, and only tells a fresh run from a stale one. */
  stamp?: string;
  /** Two of its files that were started over a day apart. */
  daysApart?: { oldest: string; newest: string };
  /** How to run its cases again, if liftgate knows its tool's flags. */
  driver?: Driver;
  evals: Map<string, Eval<Held>>;
  /** Why these are not all the results there should be. */
  incomplete: Message[];
  /** How the file was read, where a reader had to choose. */
  notes: Message[];
  /** Notes that must be shown as warnings. */
  cautions: Message[];
  /** Attempts that were answered from the tool's cache. */
  replays: number;
  /** Two files held the same case of the same cell, and so were read as repeats. */
  pooledRepeats?: boolean;
  /** A setting of the tool that limited the run, and how to change it. */
  restriction?: Message;
  /** An attempt ends at its first failed check, so a failure says nothing of the later ones. */
  stopsAtFailure?: boolean;
  /** Its tool writes down each assertion, so an `unchecked` eval really has none. */
  storesChecks?: boolean;
  /** The titles of evals in which a newer record's attempts replaced an older one's fails. */
  replacedFails?: string[];
  /** It was read from a table, whose columns may be mapped wrongly. */
  isTable?: boolean;
  /** What no role reads of its tables and Rows. */
  unreadRows?: UnreadRows[];
  /** Its `model` column is a router's choice, and no harness. */
  isRouted?: boolean;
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
  /** Set by matching. */
  matches?: Match[];
  /** Why it is not the run of the commit that this change was merged with. */
  remarks?: Finding[];
}

export interface MissingBase {
  missing: Message;
  /** False where a base may once have existed: excusing that would turn the gate off, and nobody would notice. */
  excusable: boolean;
  expired?: boolean;
  /** The recheck that would have made it was skipped, so no base is needed. */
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
  /** Warnings and doubts from loading. */
  findings: Finding[];
}

/** Undefined where no base run was asked for, or none was found. */
export function baseRunOf({ base }: Pick<Evidence, 'base'>): BaseRun | undefined {
  return base && 'run' in base ? base : undefined;
}

/** This run, and then the base run if there is one. */
export function runsOf({ run, base }: Pick<Evidence, 'run' | 'base'>): Run[] {
  return base && 'run' in base ? [run, base.run] : [run];
}

export function newRun<Held extends CellHead = Cell>(): Run<Held> {
  return { evals: new Map(), incomplete: [], notes: [], cautions: [], replays: 0 };
}

export type Gate = 'all' | 'any' | 'lift-only' | { passRate: number };

/** Lets three cases at 0.7 meet a pass rate of 0.7, and a sum of weights such as 0.7 + 0.1 reach 0.8. */
export const SLACK = 1e-9;

/** Orders gates from the one that asks least to the one that asks most. */
export function strictness(gate: Gate | 'none'): number {
  return typeof gate === 'object' ? gate.passRate : { none: -1, 'lift-only': 0, any: Number.MIN_VALUE, all: 1 }[gate];
}
