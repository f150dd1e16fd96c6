import * as v from 'valibot';
import { Id, listOrNone, Name, OptionalNumber, OptionalText, rewriteWith } from '../../../syntax/validate.js';

export const FIX = rewriteWith('Inspect');

const Arguments = v.nullish(v.record(v.string(), v.unknown()));

export const Header = v.object({
  status: OptionalText,
  eval: v.object({
    eval_id: OptionalText,
    created: OptionalText,
    task: Name,
    task_file: OptionalText,
    task_args: Arguments,
    solver: OptionalText,
    solver_args: Arguments,
    model: Name,
    revision: v.nullish(v.object({ commit: OptionalText })),
    scorers: listOrNone(v.object({ name: v.string(), options: v.optional(v.unknown()) })),
    model_roles: v.fallback(Arguments, undefined),
  }),
  plan: v.fallback(
    v.nullish(v.object({ steps: listOrNone(v.object({ solver: v.string(), params: Arguments })), config: Arguments })),
    undefined,
  ),
  results: v.nullish(
    v.object({
      total_samples: OptionalNumber,
      completed_samples: OptionalNumber,
      early_stopping: v.nullish(v.object({ early_stops: listOrNone(v.unknown()) })),
    }),
  ),
});
export type Header = v.InferOutput<typeof Header>;

const Grade = v.object({
  value: v.optional(v.unknown()),
  answer: v.optional(v.unknown()),
  explanation: v.optional(v.unknown()),
  reason: v.optional(v.unknown()),
  metadata: v.optional(v.unknown()),
});

export const LoggedSample = v.object({
  id: Id,
  input: v.optional(v.unknown()),
  target: v.optional(v.unknown()),
  output: v.optional(v.unknown()),
  epoch: OptionalNumber,
  metadata: v.optional(v.unknown()),
  scores: v.nullish(v.record(v.string(), v.nullable(Grade))),
  error: v.nullish(v.union([v.string(), v.object({ message: OptionalText })])),
  total_time: OptionalNumber,
  working_time: OptionalNumber,
  model_usage: v.nullish(v.record(v.string(), v.object({ total_tokens: OptionalNumber, total_cost: OptionalNumber }))),
  events: v.nullish(v.array(v.object({ event: OptionalText }))),
});
export type LoggedSample = v.InferOutput<typeof LoggedSample>;

/** `whole` is the sample that a summary stands for. */
export type SampleWithTexts = LoggedSample & { whole?: LoggedSample };
