import * as v from 'valibot';
import type { Outcome } from '../../../../model/run.js';
import { lenient, Name, oneOf, optional, rewriteWith } from '../../../syntax/validate.js';

export const FIX = rewriteWith('reeval');

export const Share = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const MinLift = v.nullish(v.pipe(v.number(), v.minValue(-1), v.maxValue(1)));

const OUTCOME_WORDS: ReadonlyMap<string, Outcome> = new Map([
  ['pass', 'pass'],
  ['fail', 'fail'],
  ['infra_error', 'error'],
  ['skipped', 'skipped'],
]);

/** A stored outcome decides nothing, so one that cannot be read is only left out of the cross-check. */
const StoredOutcome = v.optional(
  v.pipe(
    v.unknown(),
    v.transform((word) => (typeof word === 'string' ? OUTCOME_WORDS.get(word.toLowerCase()) : undefined)),
  ),
);

const Fingerprinted = {
  key: Name,
  fingerprint: optional.text,
  fingerprintParts: optional.record(v.unknown()),
};

const Cell = v.object({
  ...Fingerprinted,
  harness: Name,
  environment: Name,
  sandbox: Name,
  harnessKind: optional.text,
  role: oneOf('control', 'baseline', 'variant'),
  gate: v.union([oneOf('all', 'any', 'none'), v.object({ passRate: Share })]),
  bestOf: optional.number,
  outcome: StoredOutcome,
  lift: optional.object({ minLift: MinLift }),
});

const Answers = optional.objects({
  question: v.string(),
  error: optional.text,
  votes: optional.objects({
    harness: optional.text,
    arm: optional.text,
    environment: optional.text,
    run: optional.number,
    a: v.string(),
    b: v.string(),
    winner: v.string(),
  }),
});

const Grade = v.object({
  grader: v.string(),
  score: optional.number,
  weight: optional.anything,
  required: optional.anything,
  fingerprint: lenient(optional.object({ digest: optional.text })),
});
const Assertion = v.object({ status: v.string(), label: Name, message: optional.text, at: optional.text });
const Judgement = v.object({
  verdict: optional.text,
  label: optional.text,
  key: optional.text,
  question: optional.text,
  model: optional.anything,
  threshold: optional.anything,
  score: optional.anything,
});

export const StoredAttempt = v.object({
  cell: v.string(),
  case: optional.name,
  outcome: oneOf('pass', 'fail', 'infra_error', 'skipped'),
  bestOf: optional.anything,
  score: optional.anything,
  error: optional.object({ kind: optional.anything, message: optional.text }),
  assertions: optional.list(Assertion),
  judgements: optional.list(Judgement),
  grades: optional.list(Grade),
  // Shell commands.
  checks: v.fallback(optional.list(v.unknown()), []),
  turns: optional.anything,
  cost: lenient(optional.object({ usd: optional.number })),
  reportedCostUsd: lenient(optional.number),
  activity: optional.object({ tools: optional.number }),
  timings: optional.object({ agentMs: optional.number }),
  usage: optional.object({
    input: optional.number,
    cacheRead: optional.number,
    cacheWrite: optional.number,
    output: optional.number,
  }),
});

const PooledLifts = optional.objects({ variant: Name, minLift: MinLift, outcome: StoredOutcome });

export const StoredEval = v.object({
  id: Name,
  todo: optional.anything,
  file: optional.text,
  group: optional.list(Name),
  name: optional.name,
  family: optional.object({ id: Name, name: optional.name, case: optional.number, cases: optional.number }),
  target: optional.object({
    kind: v.pipe(v.string(), v.toLowerCase()),
    threshold: optional.number,
    blocking: optional.flag,
  }),
  caseCount: optional.number,
  cases: optional.objects({ key: Name, cells: optional.objects(Fingerprinted), answers: Answers }),
  cells: v.array(Cell),
  lifts: PooledLifts,
  answers: Answers,
  // Version 3 renamed attempts to trials.
  attempts: v.optional(v.array(v.unknown())),
  trials: v.optional(v.array(v.unknown())),
});

export const Version = v.object({ schemaVersion: v.pipe(v.number(), v.integer(), v.minValue(1)) });

// A malformed profile or summary is ignored, since the attempts can be judged without them.
const Profile = lenient(
  optional.object({
    name: Name,
    limit: optional.object({ runs: optional.number, trials: optional.number, compare: optional.flag }),
  }),
);
export type Profile = v.InferOutput<typeof Profile>;
const Summary = lenient(optional.object({ attempts: optional.number, trials: optional.number }));

export const RunRecord = v.object({
  runId: optional.text,
  profile: Profile,
  summary: Summary,
  status: oneOf('complete', 'interrupted', 'budget'),
  startedAt: optional.text,
  errors: optional.list(v.string()),
  git: optional.object({ sha: optional.text }),
  // Checked one at a time, so that a large record is never copied whole.
  evals: v.array(v.unknown()),
  families: optional.objects({
    id: Name,
    rates: optional.objects({ cell: Name, outcome: StoredOutcome }),
    lifts: PooledLifts,
  }),
});

export type RecordedEval = v.InferOutput<typeof StoredEval>;
export type RecordedAttempt = v.InferOutput<typeof StoredAttempt>;
export type RecordedCell = v.InferOutput<typeof Cell>;
export type RecordedAnswer = v.InferOutput<typeof Answers>[number];
export type RecordedFamily = v.InferOutput<typeof RunRecord>['families'][number];
