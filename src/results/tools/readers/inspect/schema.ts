import * as v from 'valibot';
import { Id, lenient, Name, optional, rewriteWith } from '../../../syntax/validate.js';

export const FIX = rewriteWith('Inspect');

const Arguments = optional.record(v.unknown());

export const Header = v.object({
  status: optional.text,
  eval: v.object({
    eval_id: optional.text,
    created: optional.text,
    task: Name,
    task_file: optional.text,
    task_args: Arguments,
    solver: optional.text,
    solver_args: Arguments,
    model: Name,
    revision: optional.object({ commit: optional.text }),
    scorers: optional.objects({ name: v.string(), options: optional.anything }),
    model_roles: lenient(Arguments),
  }),
  plan: lenient(
    optional.object({ steps: optional.objects({ solver: v.string(), params: Arguments }), config: Arguments }),
  ),
  results: optional.object({
    total_samples: optional.number,
    completed_samples: optional.number,
    early_stopping: optional.object({ early_stops: optional.list(v.unknown()) }),
  }),
});
export type Header = v.InferOutput<typeof Header>;

const Grade = v.object({
  value: optional.anything,
  answer: optional.anything,
  explanation: optional.anything,
  reason: optional.anything,
  metadata: optional.anything,
});

export const LoggedSample = v.object({
  id: Id,
  input: optional.anything,
  target: optional.anything,
  output: optional.anything,
  epoch: optional.number,
  metadata: optional.anything,
  scores: optional.record(v.nullable(Grade)),
  error: v.nullish(v.union([v.string(), v.object({ message: optional.text })])),
  total_time: optional.number,
  working_time: optional.number,
  model_usage: optional.record(v.object({ total_tokens: optional.number, total_cost: optional.number })),
  events: v.nullish(v.array(v.object({ event: optional.text }))),
});
export type LoggedSample = v.InferOutput<typeof LoggedSample>;

/** `whole` is the sample that a summary stands for. */
export type SampleWithTexts = LoggedSample & { whole?: LoggedSample };
