import * as v from 'valibot';
import type { GradingFact } from '../../../model/grading.js';
import type { Attempt, ReadCell, Reading } from '../../../model/reading.js';
import { caseIn, cellIn, evalIn, newReading, oncePerLabel, passOrFail, scoresAmong } from '../../../model/reading.js';
import { UNNAMED } from '../../../model/run.js';
import type { ReadOptions } from '../../reader.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, Id, isObject, lenient, listAt, Name, optional, rewriteWith } from '../../syntax/validate.js';
import { fact, secondsToMs, sumOfKnown, textOfParts } from '../../values.js';

const [PASSED, FAILED, NOT_EVALUATED, ONLY_MEASURED] = [1, 2, 3, 4];

const Metric = v.object({
  metric_name: Name,
  score: optional.score,
  threshold: optional.number,
  criterion: lenient(optional.record(v.unknown())),
  eval_status: v.number(),
  details: optional.object({ rubric_scores: optional.objects({ score: optional.number, rationale: optional.text }) }),
});

type Metric = v.InferOutput<typeof Metric>;

const Event = v.object({
  model_version: optional.text,
  timestamp: optional.number,
  usage_metadata: optional.object({ total_token_count: optional.number }),
  content: optional.object({ parts: optional.objects({ function_call: optional.anything }) }),
});

/** Without its ids and times, which differ in every run. */
const Expected = v.object({
  final_response: optional.object({ parts: optional.objects({ text: optional.text }) }),
  intermediate_data: optional.object({ tool_uses: optional.objects({ name: optional.text, args: optional.anything }) }),
  rubrics: optional.anything,
});

const Invocation = v.object({
  eval_metric_results: optional.list(Metric),
  actual_invocation: optional.anything,
  expected_invocation: lenient(v.nullish(Expected)),
});

const CaseResult = v.object({
  eval_set_id: optional.name,
  eval_id: Id,
  final_eval_status: v.picklist([PASSED, FAILED, NOT_EVALUATED]),
  overall_eval_metric_results: optional.list(Metric),
  eval_metric_result_per_invocation: optional.list(Invocation),
  session_details: optional.object({ events: optional.list(Event) }),
});
type CaseResult = v.InferOutput<typeof CaseResult>;

const SetResult = v.object({
  eval_set_result_id: v.string(),
  eval_set_id: Name,
  creation_timestamp: optional.number,
  eval_case_results: v.array(CaseResult),
});

function rubricsOf(result: CaseResult, name: string) {
  return result.eval_metric_result_per_invocation
    .flatMap(({ eval_metric_results }) => eval_metric_results)
    .flatMap((metric) => (metric.metric_name === name && metric.details?.rubric_scores) || []);
}

function saidIn(result: CaseResult, message: 'user_content' | 'final_response'): string {
  const invocations = result.eval_metric_result_per_invocation.map(({ actual_invocation }) => actual_invocation);
  return textOfParts(invocations.filter(isObject).flatMap((invocation) => listAt(invocation[message], 'parts')));
}

function reasonFor(result: CaseResult, { metric_name, score, threshold }: Metric): string {
  const rubrics = rubricsOf(result, metric_name);
  const missed = rubrics.find((rubric) => (rubric.score ?? 0) < 1)?.rationale;
  const needs = typeof threshold === 'number' ? `, and needs ${threshold}` : '';
  return missed ?? `scored ${Number(score?.toPrecision(3) ?? 0)}${needs}`;
}

function effortOf({ session_details, overall_eval_metric_results: metrics }: CaseResult) {
  const events = session_details?.events ?? [];
  const measured = (name: string) => metrics.find(({ metric_name }) => metric_name === name)?.score ?? undefined;
  const [start, end] = [events[0]?.timestamp, events.at(-1)?.timestamp];
  const calls = events.flatMap(({ content }) => content?.parts ?? []).filter((part) => part.function_call);
  const tokens = sumOfKnown(events.map(({ usage_metadata }) => usage_metadata?.total_token_count));
  return {
    tokens: tokens ?? measured('token_usage_v1'),
    tools: events.length > 0 ? calls.length : measured('tool_call_count_v1'),
    time: secondsToMs(start && end ? end - start : undefined),
  };
}

/** The tool fails an agent that crashed, and passes a case although one of its metrics was never evaluated. */
function faultIn(status: number, metrics: Metric[]): string | undefined {
  if (metrics.length === 0) return 'the agent gave no result to evaluate';
  const missing = metrics.find(({ eval_status }) => eval_status === NOT_EVALUATED);
  return status === NOT_EVALUATED || (missing && status === PASSED)
    ? `${missing?.metric_name ?? 'the case'} was not evaluated`
    : undefined;
}

function gradingOf(result: CaseResult, metrics: Metric[]): GradingFact[] {
  const expected = result.eval_metric_result_per_invocation.flatMap(({ expected_invocation: each }) => each ?? []);
  return [
    ...expected.flatMap(({ final_response, intermediate_data, rubrics }) => [
      ...fact('expected value', final_response?.parts.map(({ text }) => text).join('')),
      ...(intermediate_data?.tool_uses ?? []).flatMap((call) => fact('expected value', call)),
      ...fact('rubric', rubrics),
    ]),
    ...metrics.flatMap(({ metric_name: measure, threshold, criterion }) => {
      const { threshold: own, judge_model_options: judge, rubrics, ...settings } = criterion ?? {};
      return [
        ...fact('threshold', threshold ?? own, { measure }),
        ...fact('judge', judge, { measure }),
        ...[rubrics].flat().flatMap((rubric) => fact('rubric', rubric, { measure })),
        ...Object.entries(settings).flatMap(([name, value]) =>
          value === null ? [] : fact('settings', { [name]: value }, { measure }),
        ),
      ];
    }),
  ];
}

function textsOf(result: CaseResult, metrics: Metric[]): Pick<Attempt, 'input' | 'output' | 'explanations'> {
  return {
    input: saidIn(result, 'user_content'),
    output: saidIn(result, 'final_response'),
    explanations: new Map(
      metrics.map(({ metric_name: name }) => [name, textOfParts(rubricsOf(result, name), 'rationale') || undefined]),
    ),
  };
}

const metricsOf = (result: CaseResult) =>
  result.overall_eval_metric_results.filter(({ eval_status }) => eval_status !== ONLY_MEASURED);

function attemptOf(result: CaseResult, cell: ReadCell, { withTexts }: ReadOptions): Attempt {
  const metrics = metricsOf(result);
  const graded = metrics
    .filter(({ score, eval_status }) => typeof score === 'number' && eval_status !== NOT_EVALUATED)
    .map((metric) => {
      const { metric_name: name, score, eval_status } = metric;
      return { name, label: name, score, passed: eval_status === PASSED, reason: reasonFor(result, metric) };
    });
  const fault = faultIn(result.final_eval_status, metrics);
  return {
    case: caseIn(cell, result.eval_id),
    outcome: fault ? 'error' : passOrFail(result.final_eval_status === PASSED),
    scores: scoresAmong(graded),
    checks: oncePerLabel(graded),
    reason: fault ?? graded.find(({ passed }) => !passed)?.reason,
    grading: gradingOf(result, metrics),
    ...(withTexts && textsOf(result, metrics)),
    ...effortOf(result),
  };
}

export function read({ file, value }: JsonDocument, options: ReadOptions): Reading {
  const stored = check(SetResult, value, { file }, rewriteWith('`adk eval`'));
  const results = stored.eval_case_results;
  const choices = [...new Set(results.flatMap(metricsOf).map(({ metric_name }) => metric_name))];
  const startedAt = new Date(secondsToMs(stored.creation_timestamp) ?? Number.NaN).toJSON();
  // Older versions write a file for each case.
  const shard = results.length === 1 ? `adk:${stored.eval_set_id}` : undefined;
  const run = newReading({ choices }, { id: stored.eval_set_result_id, startedAt, shard });
  // Each case starts with the root agent's model, whichever others it goes on to.
  const events = results.flatMap(({ session_details }) => session_details?.events ?? []);
  const model = events.find(({ model_version }) => model_version)?.model_version;
  for (const result of results) {
    const evaluation = evalIn(run, result.eval_set_id || stored.eval_set_id);
    const cell = cellIn(evaluation, { arm: UNNAMED, harness: model ?? UNNAMED, harnessUnknown: !model });
    cell.attempts.push(attemptOf(result, cell, options));
  }
  return run;
}
