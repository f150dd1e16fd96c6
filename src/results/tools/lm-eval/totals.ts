// The `results_<time>.json` that stands beside a run's sample files.
import * as v from 'valibot';
import { refuseLargeFile } from '../../../model/limits.js';
import { listOf, say } from '../../../model/message.js';
import { lastStep } from '../../../model/names.js';
import { newReading, type Reading } from '../../../model/reading.js';
import { NotResults, type ReadOptions } from '../../format.js';
import { type JsonDocument, parseJson } from '../../syntax/json.js';
import { decode } from '../../syntax/text.js';
import { check, Name, OptionalFlag, OptionalNumber, rewriteWith } from '../../syntax/validate.js';

export const FIX = rewriteWith('lm-evaluation-harness');

const Totals = v.object({
  model_name: v.nullish(Name),
  higher_is_better: v.nullish(v.record(v.string(), v.nullish(v.record(v.string(), OptionalFlag)))),
  'n-samples': v.nullish(v.record(v.string(), v.object({ effective: OptionalNumber }))),
});
type Totals = v.InferOutput<typeof Totals>;

export async function totalsBeside(file: string, time: string, { beside }: ReadOptions): Promise<Totals | undefined> {
  const found = beside?.(`results_${time}.json`);
  if (!found) return undefined;
  const name = file.replace(/[^/\\]*$/, `results_${time}.json`);
  refuseLargeFile(name, found.size);
  const bytes = await found.read();
  return check(Totals, parseJson(name, decode(name, bytes)), { file: name }, FIX);
}

/** It holds no attempts. All that it can show is that a task's samples are missing. */
export function read({ file, value }: JsonDocument, { beside }: ReadOptions): Reading {
  const tasks = Object.keys(check(Totals, value, { file }, FIX)['n-samples'] ?? {});
  const time = /^results_(.+)\.json$/.exec(lastStep(file))?.[1];
  const missing = tasks.filter((task) => !beside?.(`samples_${task}_${time}.jsonl`));
  if (missing.length === 0 || missing.length === tasks.length) {
    throw new NotResults(
      say`${file} holds only lm-evaluation-harness's totals. Run it with \`--log_samples\`, and name the folder that holds the \`samples_\` files.`,
    );
  }
  const why = say`The run in ${file} did not finish: it has no samples for ${listOf(missing)}. Run the evals again, to the end.`;
  return { ...newReading(), incomplete: [why] };
}
