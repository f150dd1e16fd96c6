import * as v from 'valibot';
import {
  Label,
  listOrNone,
  Name,
  OptionalFlag,
  OptionalNumber,
  OptionalScore,
  OptionalText,
  rewriteWith,
} from '../../../syntax/validate.js';

export const FIX = rewriteWith('promptfoo');

const Vars = v.nullish(v.record(v.string(), v.unknown()));

const Component = v.object({
  pass: v.boolean(),
  score: OptionalScore,
  reason: OptionalText,
  assertion: v.nullish(v.object({ type: OptionalText, metric: OptionalText })),
  metadata: v.nullish(v.object({ graderError: v.optional(v.unknown()) })),
});

export const Row = v.object({
  promptIdx: OptionalNumber,
  testIdx: OptionalNumber,
  repeatGroupId: OptionalText,
  success: v.boolean(),
  failureReason: OptionalNumber,
  error: OptionalText,
  score: OptionalScore,
  namedScores: v.nullish(v.record(v.string(), OptionalScore)),
  latencyMs: OptionalNumber,
  cost: OptionalNumber,
  // Version 2 calls the label `display`, and can leave the provider out.
  prompt: v.object({ label: v.nullish(Label), display: v.nullish(Label), raw: OptionalText }),
  provider: v.nullish(
    v.union([
      v.object({ id: OptionalText, label: v.nullish(Label) }),
      v.pipe(
        Label,
        v.transform((id) => ({ id, label: id })),
      ),
    ]),
  ),
  testCase: v.nullish(
    v.object({
      description: v.nullish(Name),
      vars: Vars,
      metadata: v.optional(v.unknown()),
      options: v.optional(v.unknown()),
      assert: v.optional(v.unknown()),
      threshold: v.optional(v.unknown()),
      assertScoringFunction: v.optional(v.unknown()),
    }),
  ),
  vars: Vars,
  response: v.nullish(
    v.object({
      output: v.optional(v.unknown()),
      cached: OptionalFlag,
      tokenUsage: v.nullish(v.object({ total: OptionalNumber })),
    }),
  ),
  gradingResult: v.nullish(v.object({ reason: v.optional(v.unknown()), componentResults: listOrNone(Component) })),
});
export type Row = v.InferOutput<typeof Row>;

export const Output = v.object({
  evalId: OptionalText,
  config: v.nullish(v.object({ description: v.nullish(Name), tests: v.optional(v.unknown()) })),
  runtimeOptions: v.fallback(v.nullish(v.object({ repeat: OptionalNumber })), undefined),
  results: v.object({
    timestamp: OptionalText,
    stats: v.fallback(
      v.nullish(v.object({ successes: OptionalNumber, failures: OptionalNumber, errors: OptionalNumber })),
      undefined,
    ),
    prompts: listOrNone(v.object({ raw: OptionalText })),
    table: v.fallback(v.nullish(v.object({ head: v.object({ prompts: v.array(Row.entries.prompt) }) })), undefined),
    results: v.array(Row),
  }),
});
export type Output = v.InferOutput<typeof Output>;

/** The `failureReason` of an error. */
export const ERRORED = 2;
