import * as v from 'valibot';
import { type Message, say } from '../../../model/message.js';
import { caseIn, cellIn, evalIn, newReading, type Reading, type Score } from '../../../model/reading.js';
import { type CellName, UNNAMED } from '../../../model/run.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, isObject, listOrNone } from '../../validate/schema.js';
import { secondsToMs, sumOfKnown, tagsOf } from '../../values.js';
import { FIX, Header, LoggedSample } from './schema.js';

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
  return new Map(
    Object.entries(scores ?? {}).flatMap(([scorer, score]): [string, unknown][] =>
      isObject(score?.value)
        ? Object.entries(score.value).map(([key, value]) => [`${scorer}.${key}`, value])
        : [[scorer, score?.value]],
    ),
  );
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

function cellName({ eval: task }: Header): CellName {
  const settings = Object.entries({
    ...task.task_args,
    ...task.solver_args,
    ...(task.solver && { solver: task.solver }),
  });
  const traits = settings
    .map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)])
    .sort();
  const arm = traits.map((trait) => trait.join('=')).join(',') || UNNAMED;
  return { arm, harness: task.model, agent: 'inspect', traits: Object.fromEntries(traits) };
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
      ? [{ name, value, reason: `${name} scored ${written} on sample ${sample.id}` }]
      : [];
  });
}

function explainCut({ passScore = 1, graded }: { passScore?: number; graded: boolean }): Message | undefined {
  return graded
    ? say`Inspect's accuracy gives partial credit. Here a sample passes from a score of ${passScore}; \`pass-score\` changes that.`
    : undefined;
}

export function readLog(file: string, header: Header, logged: LoggedSample[]): Reading {
  const { eval_id: id, task, task_file, created, revision } = header.eval;
  // A requeued sample is logged twice, and the later entry counts.
  const samples = [...new Map(logged.map((sample) => [`${sample.epoch}:${sample.id}`, sample])).values()];
  const choices = scorerNames(header, samples);
  const unreadable = new Map<string, Message>();
  const run: Reading = {
    ...newReading({ choices, main: choices[0], unreadable, rivals: true, explainCut }),
    id: id ?? undefined,
    commit: revision?.commit ?? undefined,
    startedAt: created ?? undefined,
  };
  const evaluation = Object.assign(evalIn(run, task), { file: task_file ?? undefined });
  const cell = cellIn(evaluation, cellName(header));
  for (const sample of samples) {
    cell.attempts.push({
      case: caseIn(cell, sample.id, { tags: tagsOf(sample.metadata) }),
      ifUnscored: sample.error ? 'error' : undefined,
      scores: scoresOf(file, sample, unreadable),
      reason: (isObject(sample.error) ? sample.error.message : sample.error) ?? undefined,
      ...effortOf(sample),
    });
  }

  if (header.status?.toLowerCase() !== 'success') {
    run.incomplete.push(
      say`The run in ${file} did not finish (status ${header.status ?? 'started'}). Run it again, and pass only the finished log.`,
    );
  } else if (samples.length < (header.results?.completed_samples ?? 0)) {
    run.incomplete.push(
      say`${file} holds fewer samples than its totals count. Run it again without \`--no-log-samples\`.`,
    );
  }
  return run;
}

export function read({ file, value }: JsonDocument): Reading {
  const log = check(v.object({ ...Header.entries, samples: listOrNone(LoggedSample) }), value, { file }, FIX);
  return readLog(file, log, log.samples);
}
