// What the vitest-evals library records in a test's `meta`.

import * as v from 'valibot';
import { groupBy, groupsOf, isPresent, mapValues } from '../../../../model/collections.js';
import type { GradingFact } from '../../../../model/grading.js';
import { scoresAmong } from '../../../../model/reading.js';
import type { Outcome } from '../../../../model/run.js';
import type { Fields, FilePosition } from '../../../syntax/validate.js';
import { check, has, isObject, listAt, optional, rewriteWith, within } from '../../../syntax/validate.js';
import { fact, reasonIn, textOfParts, transcriptOf } from '../../../values.js';
import type { TestResult } from './test-names.js';

const Usage = v.object({
  model: optional.text,
  totalTokens: optional.number,
  toolCalls: optional.number,
  costUsd: optional.number,
  estimatedCost: optional.number,
  metadata: optional.anything,
});
const Harness = v.object({
  name: optional.name,
  run: v.object({
    usage: v.nullish(Usage),
    errors: optional.list(v.unknown()),
    output: optional.anything,
    session: optional.anything,
  }),
});
const Judged = v.object({
  scores: v.array(v.object({ name: optional.name, score: optional.score, metadata: optional.anything })),
  avgScore: optional.anything,
  thresholdFailed: optional.anything,
});

export function hasEvalMeta(meta: Fields): boolean {
  return has(meta.eval, 'scores') || has(meta.harness, 'run');
}

/** The threshold is only in a failure's text. A pass shows how high it can be at most. */
function gradingOf({ scores, avgScore, thresholdFailed }: v.InferOutput<typeof Judged>, failure = ''): GradingFact[] {
  const stated = /below threshold:? ([\d.]*\d)/i.exec(failure)?.[1];
  const atMost = thresholdFailed === false && typeof avgScore === 'number' ? avgScore : undefined;
  return [
    ...fact('threshold', stated && Number(stated), { incidental: true }),
    ...fact('threshold', atMost === undefined ? undefined : `at most ${Number(atMost.toFixed(2))}`, {
      incidental: true,
      atMost,
    }),
    ...scores.flatMap(({ name, metadata }) => {
      const { expected, model, judgeModel, rubric, criteria } = isObject(metadata) ? metadata : {};
      const more = { measure: name || 'score', incidental: true };
      return [
        ...fact('expected value', expected, more),
        ...fact('judge', judgeModel ?? model, more),
        ...fact('rubric', rubric ?? criteria, more),
      ];
    }),
  ];
}

export function recordedByVitestEvals(
  meta: Fields,
  outcome: Outcome,
  place: FilePosition,
  failure?: string,
): Partial<TestResult> {
  const fix = rewriteWith('vitest-evals');
  const harness = has(meta.harness, 'run') ? check(Harness, meta.harness, within(place, 'harness'), fix) : undefined;
  const judged = has(meta.eval, 'scores') ? check(Judged, meta.eval, within(place, 'eval'), fix) : undefined;
  const usage = harness?.run.usage;
  const messages = ['events', 'messages'].flatMap((key) => listAt(harness?.run.session, key));
  const scores = (judged?.scores ?? []).map(({ name, score, metadata }) => ({
    name: name || 'score',
    score,
    reason: reasonIn(metadata),
  }));
  const extraCost = isObject(usage?.metadata) ? usage.metadata.costUsd : undefined;
  // A judge that throws looks just like a failed assertion, so only the harness's own errors are told apart.
  const errors = harness?.run.errors ?? [];
  const hasErrored = outcome === 'fail' && !judged && errors.length > 0;
  return {
    outcome: hasErrored ? 'error' : outcome,
    error: errors.length > 0 ? textOfParts(errors, 'message') || 'the harness recorded an error' : undefined,
    scores: scoresAmong(scores),
    grading: judged && gradingOf(judged, failure),
    input: transcriptOf(messages.filter((message) => has(message, 'role') && message.role === 'user')),
    output: harness?.run.output,
    tokens: usage?.totalTokens,
    tools: usage?.toolCalls,
    cost: usage?.costUsd ?? usage?.estimatedCost ?? (typeof extraCost === 'number' ? extraCost : undefined),
    library: { model: usage?.model ?? undefined, harness: harness?.name ?? undefined },
  };
}

function sole(values: (string | undefined)[]): string | undefined {
  const known = new Set(values.filter(isPresent));
  return known.size === 1 ? [...known][0] : undefined;
}

/**
 * A test that was skipped or crashed names no model, so each takes its suite's, or its file's.
 * The harnesses of one file are its arms where several of them ran the same tests.
 */
export function withModelsAndArms(tests: TestResult[]): TestResult[] {
  const titleOf = ({ name }: TestResult) => name.split(' > ').slice(1).join(' > ') || name;
  const suiteOf = ({ name }: TestResult) => name.split(' > ', 1)[0];
  const suites = groupBy(tests, suiteOf);
  const harnesses = mapValues(suites, (own) => sole(own.map(({ library }) => library?.harness)));
  const models = mapValues(suites, (own) => sole(own.map(({ library }) => library?.model)));
  const fileModel = sole(tests.map(({ library }) => library?.model));
  const hasArms = groupsOf(tests, titleOf).some(
    (same) => new Set(same.flatMap((test) => harnesses.get(suiteOf(test)) ?? [])).size > 1,
  );
  return tests.map((test) => {
    const arm = hasArms ? harnesses.get(suiteOf(test)) : undefined;
    return {
      ...test,
      harness: test.harness ?? models.get(suiteOf(test)) ?? fileModel,
      ...(arm && !test.arm && { arm, name: titleOf(test) }),
    };
  });
}
