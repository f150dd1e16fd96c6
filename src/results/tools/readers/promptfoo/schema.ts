import * as v from 'valibot';
import { Label, lenient, optional, rewriteWith } from '../../../syntax/validate.js';

export const FIX = rewriteWith('promptfoo');

const Vars = optional.record(v.unknown());

const Component = v.object({
  pass: v.boolean(),
  score: optional.score,
  reason: optional.text,
  assertion: optional.object({ type: optional.text, metric: optional.text }),
  metadata: optional.object({ graderError: optional.anything }),
});

const BareProvider = v.pipe(
  Label,
  v.transform((id) => ({ id, label: id })),
);

export const Row = v.object({
  promptIdx: optional.number,
  testIdx: optional.number,
  repeatGroupId: optional.text,
  success: v.boolean(),
  failureReason: optional.number,
  error: optional.text,
  score: optional.score,
  namedScores: optional.record(optional.score),
  latencyMs: optional.number,
  cost: optional.number,
  // Version 2 calls the label `display`, and can leave the provider out.
  prompt: v.object({ label: v.nullish(Label), display: v.nullish(Label), raw: optional.text }),
  provider: v.nullish(v.union([v.object({ id: optional.text, label: v.nullish(Label) }), BareProvider])),
  testCase: optional.object({
    description: optional.name,
    vars: Vars,
    metadata: optional.anything,
    options: optional.anything,
    assert: optional.anything,
    threshold: optional.anything,
    assertScoringFunction: optional.anything,
  }),
  vars: Vars,
  response: optional.object({
    output: optional.anything,
    cached: optional.flag,
    tokenUsage: optional.object({ total: optional.number }),
  }),
  gradingResult: optional.object({ reason: optional.anything, componentResults: optional.list(Component) }),
});
export type Row = v.InferOutput<typeof Row>;

export const Output = v.object({
  evalId: optional.text,
  config: optional.object({ description: optional.name, tests: optional.anything }),
  runtimeOptions: lenient(optional.object({ repeat: optional.number })),
  results: v.object({
    timestamp: optional.text,
    stats: lenient(optional.object({ successes: optional.number, failures: optional.number, errors: optional.number })),
    prompts: optional.objects({ raw: optional.text }),
    table: lenient(optional.object({ head: v.object({ prompts: v.array(Row.entries.prompt) }) })),
    results: v.array(Row),
  }),
});
export type Output = v.InferOutput<typeof Output>;

/** The `failureReason` of an error. */
export const ERRORED = 2;
