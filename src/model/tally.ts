import { entryOf } from './collections.js';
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

function addSample(into: Sample, { pass, fail, score }: Sample): Sample {
  into.pass += pass;
  into.fail += fail;
  into.score += score;
  return into;
}

export function sumOf(samples: Iterable<Sample>): Sample {
  const sum = { pass: 0, fail: 0, score: 0 };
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

function emptyTally(ofCase: Case): CaseTally {
  return {
    case: ofCase,
    pass: 0,
    fail: 0,
    error: 0,
    skipped: 0,
    unscored: 0,
    score: 0,
    tools: [],
    time: [],
    tokens: [],
    cost: [],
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

const noResults = (): CheckTally => ({ pass: 0, fail: 0, score: 0, reason: undefined });
const noValues = (): ScoreTally => ({ values: [], worst: undefined });

export function checkIn(tally: CaseTally, label: string): CheckTally {
  tally.checks ??= new Map();
  return entryOf(tally.checks, label, noResults);
}

export function scoreIn(tally: CaseTally, name: string): ScoreTally {
  tally.scores ??= new Map();
  return entryOf(tally.scores, name, noValues);
}

function poolCase(into: CaseTally, from: CaseTally): void {
  addSample(into, from);
  into.error += from.error;
  into.skipped += from.skipped;
  into.unscored += from.unscored;
  into.cause ??= from.cause;
  into.errorReason ??= from.errorReason;
  if (!into.case.fingerprint && from.case.fingerprint) into.case = { ...into.case, fingerprint: from.case.fingerprint };
  for (const metric of METRICS) for (const value of from[metric]) into[metric].push(value);
  for (const [label, check] of from.checks ?? []) {
    const pooled = checkIn(into, label);
    addSample(pooled, check);
    pooled.reason ??= check.reason;
  }
  for (const [name, { values, worst }] of from.scores ?? []) {
    const pooled = scoreIn(into, name);
    for (const value of values) pooled.values.push(value);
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
