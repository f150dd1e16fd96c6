import * as v from 'valibot';
import type { GradingFact } from '../../../../model/grading.js';
import { refusePast } from '../../../../model/limits.js';
import { type Message, say, startOf } from '../../../../model/message.js';
import type { Attempt, CaseDetails, Reading, Score } from '../../../../model/reading.js';
import { caseIn, cellIn, evalIn, newReading } from '../../../../model/reading.js';
import { type CellName, UNNAMED } from '../../../../model/run.js';
import { type ReadOptions, shortOf } from '../../../reader.js';
import { isInexact, type JsonDocument } from '../../../syntax/json.js';
import { check, has, isObject, listAt, optional } from '../../../syntax/validate.js';
import { asText, fact, gradingText, secondsToMs, sumOfKnown, tagsOf, transcriptOf } from '../../../values.js';
import { FIX, Header, LoggedSample, type SampleWithTexts } from './schema.js';

/** The settings of a generation that change what the model does, unlike a seed or a timeout. */
const BEHAVIOUR_SETTING = /^(temperature|top_p|max_tokens|system_message|reasoning_(effort|tokens))$/;

type Setting = [name: string, value: unknown];

function sortedTexts(settings: Setting[]): [string, string][] {
  return settings.map(([key, value]): [string, string] => [key, asText(value)]).sort();
}

/** A log names no arm, so its arguments do. Where two logs have the same ones, their solvers may still differ. */
function cellName({ eval: task, plan }: Header): CellName {
  const traits = sortedTexts(
    Object.entries({ ...task.task_args, ...task.solver_args, ...(task.solver && { solver: task.solver }) }),
  );
  const steps = plan?.steps ?? [];
  const finer = sortedTexts([
    ...(steps.length > 0 ? [['plan', steps.map(({ solver }) => solver).join('+')] as Setting] : []),
    ...steps.flatMap(({ solver, params }) =>
      Object.entries(params ?? {}).map(([key, value]): Setting => [`${solver}.${key}`, value]),
    ),
    ...Object.entries(plan?.config ?? {}).filter(([key]) => BEHAVIOUR_SETTING.test(key)),
  ]);
  const arm = [...traits, ...finer].map((trait) => trait.join('=')).join(',') || UNNAMED;
  const settings = { traits: Object.fromEntries(traits), finerTraits: Object.fromEntries(finer) };
  return { arm, harness: task.model, agent: 'inspect', ...settings };
}

const WORD_SCORES = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, true: 1, no: 0, false: 0 }));

/** Null where the sample is unscored; undefined for a value that is no number in any spelling. */
function numberOf(value: unknown): number | null | undefined {
  if (value === null || value === undefined) return null;
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (typeof value !== 'string' || value.trim() === '') return undefined;
  const word = value.trim().toLowerCase();
  if (word === 'nan') return null;
  return WORD_SCORES.get(word) ?? (Number.isFinite(Number(word)) ? Number(word) : undefined);
}

/** A scorer whose value is an object gives one score a key, named `scorer.key`. */
function valuesOf({ scores }: LoggedSample): Map<string, unknown> {
  const values = new Map<string, unknown>();
  for (const [scorer, score] of Object.entries(scores ?? {})) {
    if (!isObject(score?.value)) values.set(scorer, score?.value);
    else for (const [key, value] of Object.entries(score.value)) values.set(`${scorer}.${key}`, value);
  }
  return values;
}

/** In the task's own order, so that a sample which lacks one cannot change which comes first. */
function scorerNames(header: Header, samples: LoggedSample[]): string[] {
  const declared = header.eval.scorers.map(({ name }) => name);
  const position = (name: string) => {
    const index = declared.findIndex((scorer) => name === scorer || name.startsWith(`${scorer}.`));
    return index < 0 ? declared.length : index;
  };
  const names = new Set(samples.flatMap((sample) => [...valuesOf(sample).keys()]));
  return [...names].sort((a, b) => position(a) - position(b));
}

/** Why a sample has no score, where that is a fault. A scorer may also just decline to give one. */
function faultIn({ error, scores }: LoggedSample): string | undefined {
  if (error) return (isObject(error) ? error.message : error) ?? 'error';
  return Object.values(scores ?? {})
    .filter((grade) => numberOf(grade?.value) === null)
    .map((grade) => (isObject(grade?.metadata) && grade.metadata.unscored_reason) || grade?.reason)
    .find((reason): reason is string => typeof reason === 'string' && /fail|error|timeout|pars/i.test(reason));
}

/** Summaries cut a long input short, so only its start can be compared. */
const KEPT_INPUT = 300;

/** `--sample-id` reads these as a list, a task's name or a pattern, and trims each id. */
const NOT_SELECTABLE = /[,:*?[\p{Cc}]|^\s|\s$|^$/u;

function caseDetails({ id, input, metadata }: LoggedSample): CaseDetails {
  return {
    tags: tagsOf(metadata),
    inputs: typeof input === 'string' ? startOf(input, KEPT_INPUT) : undefined,
    selector: NOT_SELECTABLE.test(id) ? undefined : { path: [id] },
  };
}

function whyUnfinished(file: string, { status, results }: Header, held: number): Message | undefined {
  if (status?.toLowerCase() !== 'success')
    return say`The run in ${file} did not finish (status ${status ?? 'started'}). Run it again, and pass only the finished log.`;
  if (held < (results?.completed_samples ?? 0))
    return say`${file} holds fewer samples than its totals count. Run it again without \`--no-log-samples\`.`;
  const declared = (results?.total_samples ?? 0) - (results?.early_stopping?.early_stops.length ?? 0);
  return held < declared ? shortOf(file, held, declared, 'samples') : undefined;
}

function effortOf(sample: LoggedSample) {
  const usage = Object.values(sample.model_usage ?? {});
  return {
    tools: sample.events?.filter(({ event }) => event === 'tool').length,
    time: secondsToMs(sample.working_time ?? sample.total_time),
    tokens: sumOfKnown(usage.map(({ total_tokens }) => total_tokens ?? 0)),
    cost: sumOfKnown(usage.map(({ total_cost }) => total_cost)),
  };
}

/** A judge's own words. The plain scorers put the model's answer there, which stays out of comments. */
function reasonFor({ scores }: LoggedSample, name: string): string | undefined {
  const explanation = scores?.[name]?.explanation;
  return /grade|judge/i.test(name) && typeof explanation === 'string' && explanation.trim() ? explanation : undefined;
}

function scoresOf(file: string, sample: LoggedSample, unreadable: Map<string, Message>): Score[] {
  return [...valuesOf(sample)].flatMap(([name, written]) => {
    const value = numberOf(written);
    if (value === undefined && !unreadable.has(name)) {
      unreadable.set(
        name,
        say`${file}: the ${name} score of sample ${sample.id} is not a number, a boolean or one of C, P, I and N. Set \`scorer\` to another score.`,
      );
    }
    return typeof value === 'number'
      ? [{ name, value, reason: reasonFor(sample, name) ?? `${name} scored ${written} on sample ${sample.id}` }]
      : [];
  });
}

function explainThreshold({ passScore = 1, graded }: { passScore?: number; graded: boolean }): Message | undefined {
  return graded
    ? say`Inspect's accuracy gives partial credit. Here a sample passes from a score of ${passScore}; \`pass-score\` changes that.`
    : undefined;
}

/** The same for every sample of a log. */
function scorersOf({ eval: { scorers, model_roles: roles } }: Header): GradingFact[] {
  return scorers.flatMap(({ name: measure, options }) => {
    const { model, ...settings } = isObject(options) ? options : {};
    const judge = model ?? roles?.grader ?? (/grade|judge/i.test(measure) ? 'the model under test' : undefined);
    return [...fact('settings', settings, { measure }), ...fact('judge', judge, { measure })];
  });
}

function textsOf({ input, output, scores }: LoggedSample): Pick<Attempt, 'input' | 'output' | 'explanations'> {
  const grades = Object.entries(scores ?? {});
  const messages = listAt(output, 'choices').flatMap((choice) => (has(choice, 'message') ? [choice.message] : []));
  const answer = (has(output, 'completion') && output.completion) || transcriptOf(messages) || grades[0]?.[1]?.answer;
  return {
    input: transcriptOf(input),
    // Never empty: answers are read only under `html-outputs`, which must not bring a doubt of its own.
    output: String(answer ?? '').trim() ? answer : undefined,
    explanations: new Map(grades.map(([name, grade]) => [name, grade?.explanation])),
  };
}

export function readLog(file: string, header: Header, logged: SampleWithTexts[], withTexts = false): Reading {
  const { eval_id: id, task, task_file, created, revision } = header.eval;
  // A requeued sample is logged twice, and the later entry counts.
  const samples = [...new Map(logged.map((sample) => [`${sample.epoch}:${sample.id}`, sample])).values()];
  const choices = scorerNames(header, samples);
  const unreadable = new Map<string, Message>();
  const scoring = { choices, main: choices[0], unreadable, rivals: true, explainThreshold };
  const run = newReading(scoring, { id, commit: revision?.commit, startedAt: created });
  const evaluation = Object.assign(evalIn(run, task), { file: task_file ?? undefined });
  const cell = cellIn(evaluation, cellName(header));
  const scorers = scorersOf(header);
  for (const sample of samples) {
    const target = [sample.target].flat().map((each) => startOf(gradingText(each ?? ''), KEPT_INPUT));
    const fault = faultIn(sample);
    const effort = effortOf(sample);
    cell.attempts.push({
      case: caseIn(cell, sample.id, caseDetails(sample)),
      ifUnscored: fault === undefined ? undefined : 'error',
      scores: scoresOf(file, sample, unreadable),
      grading: [...scorers, ...fact('expected value', target.join(', '))],
      reason: fault,
      ...(withTexts && textsOf(sample.whole ?? sample)),
      error: sample.error ? fault : undefined,
      startError: sample.error && !effort.tokens ? fault : undefined,
      ...effort,
    });
  }

  const unfinished = whyUnfinished(file, header, samples.length);
  if (unfinished) run.incomplete.push(unfinished);
  return run;
}

export function hasLongIds(samples: unknown): boolean {
  return Array.isArray(samples) && samples.some((sample) => isObject(sample) && isInexact(sample.id));
}

export function read({ file, value, exactRecords }: JsonDocument, { withTexts }: ReadOptions): Reading {
  refusePast('samples', file, listAt(value, 'samples').length);
  const content = isObject(value) && hasLongIds(value.samples) ? exactRecords()[0] : value;
  const log = check(v.object({ ...Header.entries, samples: optional.list(LoggedSample) }), content, { file }, FIX);
  return readLog(file, log, log.samples, withTexts);
}
