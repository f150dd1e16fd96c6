import { entryOf } from './collections.js';
import { bothGradings } from './grading.js';
import {
  type AttemptTexts,
  type Case,
  type CaseTally,
  type Cell,
  type CellHead,
  type CheckTally,
  type Counts,
  METRICS,
  type Outcome,
  type Sample,
  type ScoreKind,
  type ScoreTally,
} from './run.js';

export function isCounted(outcome: Outcome | undefined): boolean {
  return outcome === 'pass' || outcome === 'fail';
}

export function counted({ pass, fail }: Pick<Sample, 'pass' | 'fail'>): number {
  return pass + fail;
}

export interface Passes {
  pass: number;
  counted: number;
}

export function passesOf(sample: Pick<Sample, 'pass' | 'fail'>): Passes {
  return { pass: sample.pass, counted: counted(sample) };
}

/** The attempts that were paid for. */
export function ran(counts: Counts): number {
  return counted(counts) + counts.error;
}

export function onlyErrored(counts: Counts): boolean {
  return counts.error > 0 && counted(counts) === 0;
}

/** Partial credit counts, since it moves the rate. */
export function earnedNothing({ pass, score }: Sample): boolean {
  return pass === 0 && score === 0;
}

export function totalOf(tallies: Iterable<Counts>): Counts {
  const total = { pass: 0, fail: 0, error: 0, skipped: 0 };
  for (const { pass, fail, error, skipped } of tallies) {
    total.pass += pass;
    total.fail += fail;
    total.error += error;
    total.skipped += skipped;
  }
  return total;
}

export function emptySample(): Sample {
  return { pass: 0, fail: 0, score: 0 };
}

export function addSample(into: Sample, { pass, fail, score }: Sample): Sample {
  into.pass += pass;
  into.fail += fail;
  into.score += score;
  return into;
}

export function sumOf(samples: Iterable<Sample>): Sample {
  const sum = emptySample();
  for (const sample of samples) addSample(sum, sample);
  return sum;
}

export function worstOf(outcomes: Outcome[]): Outcome {
  return (['fail', 'error', 'pass'] as const).find((outcome) => outcomes.includes(outcome)) ?? 'skipped';
}

export function emptyCell(head: CellHead): Cell {
  const tallies = { cases: new Map(), checks: new Map(), scores: new Map() };
  return { ...head, ...tallies, decidedBy: undefined, failure: undefined, error: undefined };
}

/** Shared by all empty tallies, to save memory. `appended` never changes it. */
const NO_VALUES: number[] = [];

const FEW_VALUES = 8;

/** A short list is copied, since `push` reserves room for 17 values, and a million cases would then not fit in memory. */
export function appended(values: number[], value: number): number[] {
  if (values.length < FEW_VALUES) return values.toSpliced(values.length, 0, value);
  values.push(value);
  return values;
}

export function emptyTally(ofCase: Case): CaseTally {
  return {
    case: ofCase,
    pass: 0,
    fail: 0,
    error: 0,
    skipped: 0,
    unscored: 0,
    score: 0,
    tools: NO_VALUES,
    time: NO_VALUES,
    tokens: NO_VALUES,
    cost: NO_VALUES,
  };
}

export function tallyIn({ cases }: Cell, ofCase: Case): CaseTally {
  return entryOf(cases, ofCase.key, () => emptyTally(ofCase));
}

export function checkIn(tally: CaseTally, label: string): CheckTally {
  tally.checks ??= new Map();
  return entryOf(tally.checks, label, emptySample);
}

export function scoreIn(tally: CaseTally, name: string): ScoreTally {
  tally.scores ??= new Map();
  return entryOf(tally.scores, name, () => ({ values: NO_VALUES }));
}

/** Multiply a score by this, and higher is better. */
export function signOf(kind: ScoreKind | undefined): 1 | -1 {
  return kind?.better === 'lower' ? -1 : 1;
}

export function hasMeasure({ checks, scores }: Pick<CaseTally | Cell, 'checks' | 'scores'>, name: string): boolean {
  return Boolean(checks?.has(name) || scores?.has(name));
}

/** The names of a case's checks and scores, each once. */
export function measureNames({ checks, scores }: CaseTally): string[] {
  return [...(checks?.keys() ?? []), ...(scores?.keys() ?? [])].filter(
    (name, at) => at < (checks?.size ?? 0) || !checks?.has(name),
  );
}

const KEPT_AT_EACH_END = 2;
/** Room for the ends, an error and 30 checks. Checks may be named anew in each attempt. */
const MOST_KEPT = 36;

/** Keeps the worst attempts and the best, an error, and the worst by each check or score, since any may be blamed. */
export function withTexts(kept: AttemptTexts[] = [], more: AttemptTexts[]): AttemptTexts[] {
  const all = [...kept, ...more].sort((a, b) => a.merit - b.merit);
  const ends = [...all.slice(0, KEPT_AT_EACH_END), ...all.slice(-KEPT_AT_EACH_END)];
  const worstBy = new Map<string, { merit: number; attempt: AttemptTexts }>();
  for (const attempt of [...ends, ...all])
    for (const { name, merit } of attempt.grades)
      if (merit < (worstBy.get(name)?.merit ?? Infinity)) worstBy.set(name, { merit, attempt });
  const error = all.find(({ outcome }) => outcome === 'error');
  const worst = [...worstBy.values()].sort((a, b) => a.merit - b.merit).map(({ attempt }) => attempt);
  const wanted = [...new Set([...ends, error, ...worst])].slice(0, MOST_KEPT);
  return all.filter((attempt) => wanted.includes(attempt));
}

export function noteQuestion(tally: CaseTally, question: number): void {
  tally.question ??= question;
  if (question !== tally.question) tally.hasOtherQuestions = true;
}

/** Most tallies have none of these, and save memory by lacking the field. */
const RARE_COUNTS = ['spared', 'missing', 'hollow'] as const;

export function addRare(tally: CaseTally, field: (typeof RARE_COUNTS)[number], count: number | undefined): void {
  if (count) tally[field] = (tally[field] ?? 0) + count;
}

function poolCase(into: CaseTally, from: CaseTally): void {
  addSample(into, from);
  into.error += from.error;
  into.skipped += from.skipped;
  into.unscored += from.unscored;
  for (const field of RARE_COUNTS) addRare(into, field, from[field]);
  if (from.hollowError) into.hollowError ??= from.hollowError;
  if (from.partlyScored) into.partlyScored = true;
  if (from.attempts) into.attempts = [...(into.attempts ?? []), ...from.attempts];
  if (from.unstarted) into.unstarted = pooledTally(into.case, [into.unstarted ?? [], from.unstarted].flat());
  if (from.texts) into.texts = withTexts(into.texts, from.texts);
  if (from.grading) into.grading = bothGradings(into.grading, from.grading);
  if (from.answers) into.answers = from.answers.reduce(appended, into.answers ?? NO_VALUES);
  if (from.question !== undefined) noteQuestion(into, from.question);
  if (from.hasOtherQuestions) into.hasOtherQuestions = true;
  into.cause ??= from.cause;
  into.errorReason ??= from.errorReason;
  if (!into.case.fingerprint && from.case.fingerprint) into.case = { ...into.case, fingerprint: from.case.fingerprint };
  for (const metric of METRICS) into[metric] = from[metric].reduce(appended, into[metric]);
  for (const [label, check] of from.checks ?? []) {
    const pooled = checkIn(into, label);
    addSample(pooled, check);
    pooled.reason ??= check.reason;
  }
  for (const [name, { values, worst }] of from.scores ?? []) {
    const pooled = scoreIn(into, name);
    pooled.values = values.reduce(appended, pooled.values);
    if (worst && worst.badness > (pooled.worst?.badness ?? -Infinity)) pooled.worst = worst;
  }
}

export function pooledTally(ofCase: Case, tallies: CaseTally[]): CaseTally {
  const pooled = emptyTally(ofCase);
  for (const tally of tallies) poolCase(pooled, tally);
  return pooled;
}

/** Adds one cell's attempts to another's. */
export function poolInto(into: Cell, from: Cell): Cell {
  const hasVerdicts = (cell: Cell) => !cell.decidedBy && counted(totalOf(cell.cases.values())) > 0;
  if (into.decidedBy || from.decidedBy)
    into.decidedBy = hasVerdicts(into) || hasVerdicts(from) ? undefined : (into.decidedBy ?? from.decidedBy);
  for (const tally of from.cases.values()) poolCase(tallyIn(into, tally.case), tally);
  for (const [label, failure] of from.checks) into.checks.set(label, into.checks.get(label) ?? failure);
  for (const [name, kind] of from.scores)
    into.scores.set(name, {
      ...kind,
      better: kind.better ?? into.scores.get(name)?.better,
      graded: kind.graded || into.scores.get(name)?.graded,
    });
  into.failure ??= from.failure;
  into.error ??= from.error;
  return into;
}
