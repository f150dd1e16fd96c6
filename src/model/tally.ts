import { ByName } from './by-name.js';
import {
  type Case,
  type CaseTally,
  type Cell,
  type CellHead,
  type CheckTally,
  type Counts,
  METRICS,
  type Outcome,
  type Sample,
  type ScoreTally,
} from './run.js';

export function isCounted(outcome: Outcome | undefined): boolean {
  return outcome === 'pass' || outcome === 'fail';
}

export function counted({ pass, fail }: Pick<Sample, 'pass' | 'fail'>): number {
  return pass + fail;
}

export function onlyErrored(counts: Counts): boolean {
  return counts.error > 0 && counted(counts) === 0;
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

/** Its fields are spelled out so that all cells have one shape, which every attempt that is added relies on for speed. */
export function emptyCell(head: CellHead): Cell {
  const {
    key,
    arm,
    harness,
    sandbox,
    agent,
    traits,
    finerTraits,
    aliases,
    slot,
    content,
    harnessUnknown,
    role,
    recorded,
    fingerprint,
  } = head;
  return {
    key,
    arm,
    harness,
    sandbox,
    agent,
    traits,
    finerTraits,
    aliases,
    slot,
    content,
    harnessUnknown,
    role,
    recorded,
    fingerprint,
    cases: new Map(),
    checks: new Map(),
    scores: new Map(),
    cut: undefined,
    failure: undefined,
    error: undefined,
  } satisfies Record<keyof Cell, unknown>;
}

/** Every list of a tally starts as this one, which `appended` never changes. */
const NO_VALUES: number[] = [];

const FEW_VALUES = 8;

/** A short list is copied: `push` would reserve room for 17 values, in each of very many cases. */
export function appended(values: number[], value: number): number[] {
  if (values.length < FEW_VALUES) return values.toSpliced(values.length, 0, value);
  values.push(value);
  return values;
}

function emptyTally(ofCase: Case): CaseTally {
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
    checks: undefined,
    scores: undefined,
    cause: undefined,
    errorReason: undefined,
  };
}

export function tallyIn({ cases }: Cell, ofCase: Case): CaseTally {
  let tally = cases.get(ofCase.key);
  if (!tally) {
    tally = emptyTally(ofCase);
    cases.set(ofCase.key, tally);
  }
  return tally;
}

export function checkIn(tally: CaseTally, label: string): CheckTally {
  const known = tally.checks?.get(label);
  if (known) return known;
  const check = { pass: 0, fail: 0, score: 0, reason: undefined };
  tally.checks = tally.checks?.add(label, check) ?? new ByName<CheckTally>(label, check);
  return check;
}

export function scoreIn(tally: CaseTally, name: string): ScoreTally {
  const known = tally.scores?.get(name);
  if (known) return known;
  const score = { values: NO_VALUES, worst: undefined };
  tally.scores = tally.scores?.add(name, score) ?? new ByName<ScoreTally>(name, score);
  return score;
}

function poolCase(into: CaseTally, from: CaseTally): void {
  addSample(into, from);
  into.error += from.error;
  into.skipped += from.skipped;
  into.unscored += from.unscored;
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

/** Adds one cell's attempts to another's. */
export function poolInto(into: Cell, from: Cell): Cell {
  const hasVerdicts = (cell: Cell) => !cell.cut && counted(totalOf(cell.cases.values())) > 0;
  if (into.cut || from.cut) into.cut = hasVerdicts(into) || hasVerdicts(from) ? undefined : (into.cut ?? from.cut);
  for (const tally of from.cases.values()) poolCase(tallyIn(into, tally.case), tally);
  for (const [label, failure] of from.checks) into.checks.set(label, into.checks.get(label) ?? failure);
  for (const [name, kind] of from.scores)
    into.scores.set(name, { ...kind, graded: kind.graded || into.scores.get(name)?.graded });
  into.failure ??= from.failure;
  into.error ??= from.error;
  return into;
}
