import * as v from 'valibot';
import { say } from '../../../model/message.js';
import { type CellName, type Outcome, type Run, UNNAMED } from '../../../model/run.js';
import { addAttempt, addChecks, cellOf, evalOf, isCounted, newRun } from '../../../model/tally.js';
import { passOrFail, type Reader, type ReadOptions, reaches, scoringFor, secondsToMs } from '../../reader.js';
import { chooseScorer } from '../../scorers.js';
import type { ZipEntry } from '../../syntax/zip.js';
import {
  check,
  faultAt,
  has,
  Id,
  isObject,
  listOrNone,
  Name,
  OptionalNumber,
  OptionalText,
  rewriteWith,
} from '../../validate/schema.js';
import { headerIn, jsonOf, summariesIn } from './archive.js';

const FIX = rewriteWith('Inspect');

const Arguments = v.nullish(v.record(v.string(), v.unknown()));

const Header = v.object({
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
    scorers: listOrNone(v.object({ name: v.string() })),
  }),
  results: v.nullish(v.object({ completed_samples: OptionalNumber })),
});
type Header = v.InferOutput<typeof Header>;

const Sample = v.object({
  id: Id,
  epoch: OptionalNumber,
  scores: v.nullish(v.record(v.string(), v.nullable(v.object({ value: v.optional(v.unknown()) })))),
  error: v.nullish(v.union([v.string(), v.object({ message: OptionalText })])),
  total_time: OptionalNumber,
  working_time: OptionalNumber,
  model_usage: v.nullish(v.record(v.string(), v.object({ total_tokens: OptionalNumber }))),
  events: v.nullish(v.array(v.object({ event: OptionalText }))),
});
type Sample = v.InferOutput<typeof Sample>;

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
function scoresOf({ scores }: Sample): Map<string, unknown> {
  return new Map(
    Object.entries(scores ?? {}).flatMap(([scorer, score]): [string, unknown][] =>
      isObject(score?.value)
        ? Object.entries(score.value).map(([key, value]) => [`${scorer}.${key}`, value])
        : [[scorer, score?.value]],
    ),
  );
}

/** In the task's own order, so that a sample which lacks one cannot change which comes first. */
function scorerNames(header: Header, samples: Sample[]): string[] {
  const declared = header.eval.scorers.map(({ name }) => name);
  const position = (name: string) => {
    const index = declared.findIndex((scorer) => name === scorer || name.startsWith(`${scorer}.`));
    return index < 0 ? declared.length : index;
  };
  const names = new Set(samples.flatMap((sample) => [...scoresOf(sample).keys()]));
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

function effortOf(sample: Sample) {
  const usage = Object.values(sample.model_usage ?? {});
  return {
    tools: sample.events?.filter(({ event }) => event === 'tool').length,
    time: secondsToMs(sample.working_time ?? sample.total_time),
    tokens: usage.length > 0 ? usage.reduce((sum, model) => sum + (model.total_tokens ?? 0), 0) : undefined,
  };
}

function readLog(file: string, header: Header, logged: Sample[], options: ReadOptions): Run {
  const { eval_id: id, task, task_file, created, revision } = header.eval;
  const run: Run = {
    ...newRun(),
    id: id ?? undefined,
    commit: revision?.commit ?? undefined,
    startedAt: created ?? undefined,
  };
  // A requeued sample is logged twice, and the later entry counts.
  const samples = [...new Map(logged.map((sample) => [`${sample.epoch}:${sample.id}`, sample])).values()];
  const evaluation = Object.assign(evalOf(run, task), { file: task_file ?? undefined });
  const cell = cellOf(evaluation, cellName(header));
  const { scorer: wanted, passScore } = scoringFor(options, task);
  const scorer = chooseScorer(file, run, scorerNames(header, samples), wanted) ?? '';
  let differsFromHeadline = false;

  for (const sample of samples) {
    const scores = scoresOf(sample);
    const score = numberOf(scores.get(scorer));
    if (score === undefined) {
      throw faultAt(
        { file },
        say`the ${scorer} score of sample ${sample.id} is not a number, a boolean or one of C, P, I and N. Set \`scorer\` to another score.`,
      );
    }
    const unscored: Outcome = sample.error ? 'error' : 'skipped';
    const outcome = score === null ? unscored : passOrFail(reaches(score, passScore));
    const error = isObject(sample.error) ? sample.error.message : sample.error;
    addAttempt(cell, sample.id, {
      outcome,
      ...effortOf(sample),
      message: error ?? `${scorer} scored ${scores.get(scorer)} on sample ${sample.id}`,
    });
    if (!isCounted(outcome)) continue;
    differsFromHeadline ||= score !== Number(outcome === 'pass');
    const checks = [...scores].flatMap(([label, value]) => {
      const checkScore = numberOf(value);
      return typeof checkScore === 'number' ? [{ label, passed: reaches(checkScore, passScore) }] : [];
    });
    if (scores.size > 1) addChecks(cell, sample.id, checks);
  }

  // Two logs that were read by different scorers are not repeats of each other.
  for (const tally of scorer ? cell.cases.values() : []) tally.fingerprint = { parts: { scorer } };
  if (differsFromHeadline) {
    run.notes.push(
      say`Inspect's accuracy gives partial credit. Here a sample passes from a score of ${passScore ?? 1}; \`pass-score\` changes that.`,
    );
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

async function readArchive(file: string, entries: ZipEntry[], options: ReadOptions): Promise<Run[] | undefined> {
  const headerEntry = headerIn(entries);
  if (!headerEntry) return undefined;
  const summaries = summariesIn(file, entries);
  const read = async <Schema extends v.GenericSchema>(entry: ZipEntry, schema: Schema) => {
    const name = `${file}/${entry.path}`;
    return check(schema, await jsonOf(name, entry), { file: name }, FIX);
  };
  const header = await read(headerEntry, Header);
  const batches: Sample[][] = [];
  for (const entry of summaries) batches.push(await read(entry, v.array(Sample)));
  return [readLog(file, header, batches.flat(), options)];
}

export const inspect: Reader = {
  format: 'Inspect AI',
  async read(source, options) {
    const { file } = source;
    if (source.syntax === 'zip') return readArchive(file, source.entries, options);
    if (source.syntax !== 'json' || !has(source.value, 'eval') || !isObject(source.value.eval)) return undefined;
    if (!has(source.value.eval, 'task') && !has(source.value, 'plan')) return undefined;
    const log = check(v.object({ ...Header.entries, samples: listOrNone(Sample) }), source.value, { file }, FIX);
    return [readLog(file, log, log.samples, options)];
  },
};
