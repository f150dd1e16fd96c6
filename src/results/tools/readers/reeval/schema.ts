import * as v from 'valibot';
import type { Outcome } from '../../../../model/run.js';
import {
  listOrNone,
  Name,
  OptionalFlag,
  OptionalNumber,
  OptionalText,
  oneOf,
  rewriteWith,
} from '../../../syntax/validate.js';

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
  fingerprint: OptionalText,
  fingerprintParts: v.nullish(v.record(v.string(), v.unknown())),
};

const Cell = v.object({
  ...Fingerprinted,
  harness: Name,
  environment: Name,
  sandbox: Name,
  harnessKind: OptionalText,
  role: oneOf('control', 'baseline', 'variant'),
  gate: v.union([oneOf('all', 'any', 'none'), v.object({ passRate: Share })]),
  bestOf: OptionalNumber,
  outcome: StoredOutcome,
  lift: v.nullish(v.object({ minLift: MinLift })),
});

const Answers = listOrNone(
  v.object({
    question: v.string(),
    error: OptionalText,
    votes: listOrNone(
      v.object({
        harness: OptionalText,
        arm: OptionalText,
        environment: OptionalText,
        run: OptionalNumber,
        a: v.string(),
        b: v.string(),
        winner: v.string(),
      }),
    ),
  }),
);

const Grade = v.object({
  grader: v.string(),
  score: OptionalNumber,
  weight: v.optional(v.unknown()),
  required: v.optional(v.unknown()),
  fingerprint: v.fallback(v.nullish(v.object({ digest: OptionalText })), undefined),
});
const Assertion = v.object({ status: v.string(), label: Name, message: OptionalText, at: OptionalText });
const Judgement = v.object({
  verdict: OptionalText,
  label: OptionalText,
  key: OptionalText,
  question: OptionalText,
  model: v.optional(v.unknown()),
  threshold: v.optional(v.unknown()),
  score: v.optional(v.unknown()),
});

export const StoredAttempt = v.object({
  cell: v.string(),
  case: v.nullish(Name),
  outcome: oneOf('pass', 'fail', 'infra_error', 'skipped'),
  bestOf: v.optional(v.unknown()),
  score: v.optional(v.unknown()),
  error: v.nullish(v.object({ kind: v.optional(v.unknown()), message: OptionalText })),
  assertions: listOrNone(Assertion),
  judgements: listOrNone(Judgement),
  grades: listOrNone(Grade),
  // Shell commands.
  checks: v.fallback(listOrNone(v.unknown()), []),
  turns: v.optional(v.unknown()),
  cost: v.fallback(v.nullish(v.object({ usd: OptionalNumber })), undefined),
  reportedCostUsd: v.fallback(OptionalNumber, undefined),
  activity: v.nullish(v.object({ tools: OptionalNumber })),
  timings: v.nullish(v.object({ agentMs: OptionalNumber })),
  usage: v.nullish(
    v.object({ input: OptionalNumber, cacheRead: OptionalNumber, cacheWrite: OptionalNumber, output: OptionalNumber }),
  ),
});

const PooledLifts = listOrNone(v.object({ variant: Name, minLift: MinLift, outcome: StoredOutcome }));

export const StoredEval = v.object({
  id: Name,
  todo: v.optional(v.unknown()),
  file: OptionalText,
  group: listOrNone(Name),
  name: v.nullish(Name),
  family: v.nullish(v.object({ id: Name, name: v.nullish(Name), case: OptionalNumber, cases: OptionalNumber })),
  target: v.nullish(
    v.object({ kind: v.pipe(v.string(), v.toLowerCase()), threshold: OptionalNumber, blocking: OptionalFlag }),
  ),
  caseCount: OptionalNumber,
  cases: listOrNone(v.object({ key: Name, cells: listOrNone(v.object(Fingerprinted)), answers: Answers })),
  cells: v.array(Cell),
  lifts: PooledLifts,
  answers: Answers,
  // Version 3 renamed attempts to trials.
  attempts: v.optional(v.array(v.unknown())),
  trials: v.optional(v.array(v.unknown())),
});

export const Version = v.object({ schemaVersion: v.pipe(v.number(), v.integer(), v.minValue(1)) });

// A malformed profile or summary is ignored, since the attempts can be judged without them.
const Profile = v.fallback(
  v.nullish(
    v.object({
      name: Name,
      limit: v.nullish(v.object({ runs: OptionalNumber, trials: OptionalNumber, compare: OptionalFlag })),
    }),
  ),
  undefined,
);
export type Profile = v.InferOutput<typeof Profile>;
const Summary = v.fallback(v.nullish(v.object({ attempts: OptionalNumber, trials: OptionalNumber })), undefined);

export const RunRecord = v.object({
  runId: OptionalText,
  profile: Profile,
  summary: Summary,
  status: oneOf('complete', 'interrupted', 'budget'),
  startedAt: OptionalText,
  errors: listOrNone(v.string()),
  git: v.nullish(v.object({ sha: OptionalText })),
  // Checked one at a time, so that a large record is never copied whole.
  evals: v.array(v.unknown()),
  families: listOrNone(
    v.object({ id: Name, rates: listOrNone(v.object({ cell: Name, outcome: StoredOutcome })), lifts: PooledLifts }),
  ),
});

export type RecordedEval = v.InferOutput<typeof StoredEval>;
export type RecordedAttempt = v.InferOutput<typeof StoredAttempt>;
export type RecordedCell = v.InferOutput<typeof Cell>;
export type RecordedAnswer = v.InferOutput<typeof Answers>[number];
export type RecordedFamily = v.InferOutput<typeof RunRecord>['families'][number];
