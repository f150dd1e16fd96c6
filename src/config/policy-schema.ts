import * as v from 'valibot';
import { COMPARE_GATE, FLAG, GATE, LIFT, SCORE, SHARE, type ValueKind } from './values.js';

const NAME = { schema: v.pipe(v.string(), v.nonEmpty()), expects: 'a name, in quotes if it looks like a number' };

function setting<Value>({ schema }: ValueKind<Value>, description: string) {
  return v.optional(v.pipe(schema, v.description(description)));
}

const control = setting(NAME, "The control arm's name, or a harness's to compare harnesses.");

const Compare = v.strictObject({
  gate: setting(COMPARE_GATE, 'Which cells of a comparison can fail the run.'),
  minLift: setting(LIFT, "Fail a variant whose lift's lower bound is below this."),
  control,
});

const rules = {
  gate: setting(GATE, 'When a gating cell passes.'),
  compare: v.optional(Compare),
  failOnWorse: setting(FLAG, 'Fail a cell that is confidently worse than its control or the base run.'),
  maxErrorRate: setting(SHARE, 'The largest share of infrastructure errors that a gating cell may have.'),
  reportOnly: setting(FLAG, 'Show the numbers, but let no cell fail the run.'),
  control,
  scorer: setting(NAME, 'Which score to read, where a format has several.'),
  passScore: setting(SCORE, 'The score from which an attempt passes.'),
};

const Entry = v.strictObject({
  match: v.pipe(NAME.schema, v.description("Matched against an eval's whole id; * stands for any text.")),
  required: setting(FLAG, 'The run is an error unless an eval that matches ran.'),
  ...rules,
});

/** The policy file. The published JSON Schema is generated from this. */
export const PolicyFile = v.strictObject({
  $schema: v.optional(v.string()),
  ...rules,
  evals: v.optional(v.array(Entry)),
});

/** What each key takes, for error messages. */
export const KINDS: Record<string, ValueKind<unknown> | undefined> = {
  gate: GATE,
  'gate.passRate': SHARE,
  compare: { schema: Compare, expects: 'the keys `gate`, `minLift` and `control`' },
  'compare.gate': COMPARE_GATE,
  'compare.minLift': LIFT,
  'compare.control': NAME,
  failOnWorse: FLAG,
  maxErrorRate: SHARE,
  reportOnly: FLAG,
  required: FLAG,
  control: NAME,
  scorer: NAME,
  match: NAME,
  passScore: SCORE,
  evals: { schema: v.array(Entry), expects: 'a list of entries, each with a `match`' },
};
