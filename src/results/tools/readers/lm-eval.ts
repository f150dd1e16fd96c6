import * as v from 'valibot';
import { entryOf } from '../../../model/collections.js';
import { refuseLargeFile, refusePast } from '../../../model/limits.js';
import { listOf, say } from '../../../model/message.js';
import { lastStep } from '../../../model/names.js';
import { caseIn, cellIn, evalIn, newReading, type ReadCell, type Reading, type Score } from '../../../model/reading.js';
import { type Case, type ScoreKind, UNNAMED } from '../../../model/run.js';
import { NotResults, type ReadOptions, requireAttempts } from '../../reader.js';
import { type JsonDocument, parseJson } from '../../syntax/json.js';
import { decode } from '../../syntax/text.js';
import { check, faultAt, Id, isObject, listAt, Name, optional, rewriteWith } from '../../syntax/validate.js';
import { labelOf, namesOf, tagsOf } from '../../values.js';

const FIX = rewriteWith('lm-evaluation-harness');

/** The `results_<time>.json` beside a run's sample files. */
const Totals = v.object({
  model_name: optional.name,
  higher_is_better: optional.record(optional.record(optional.flag)),
  'n-samples': optional.record(v.object({ effective: optional.number })),
});
type Totals = v.InferOutput<typeof Totals>;

async function totalsBeside(file: string, time: string, { beside }: ReadOptions): Promise<Totals | undefined> {
  const found = beside?.(`results_${time}.json`);
  if (!found) return undefined;
  const name = file.replace(/[^/\\]*$/, `results_${time}.json`);
  refuseLargeFile(name, found.size);
  const bytes = await found.read();
  return check(Totals, parseJson(name, decode(name, bytes)), { file: name }, FIX);
}

/** The totals hold no attempts. They only show whether a task's samples are missing. */
export function readTotals({ file, value }: JsonDocument, { beside }: ReadOptions): Reading {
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

const Line = v.looseObject({
  doc_id: Id,
  doc_hash: optional.text,
  filter: optional.name,
  metrics: v.nullish(v.array(Name)),
});
type Line = v.InferOutput<typeof Line>;

const FILE_NAME = /^samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl$/;
const LOWER_IS_BETTER = /perplexity|bits_per_byte|brier|^ter$/;
/** The fields of a document that make useful tags. The rest are its question and answer. */
const TAG_FIELD = /subject|category|topic|type|level|difficulty|domain|discipline|language|source/i;

/** A metric that is scored over the corpus holds a list, and is left out. A missing value is NaN, so that the order of the scores stays. */
function scoresOf(line: Line): (Score & { metric: string })[] {
  const listed =
    line.metrics ??
    Object.keys(line).filter((key) => !['doc_id', 'target'].includes(key) && typeof line[key] === 'number');
  return listed.flatMap((metric) => {
    const value = line[metric] ?? Number.NaN;
    // A document's `perplexity` is a log-likelihood, which becomes one only over the corpus.
    if (typeof value === 'object' || metric === 'perplexity') return [];
    const name = line.filter ? `${metric},${line.filter}` : metric;
    return [{ metric, name, value: value === '' ? Number.NaN : Number(value) }];
  });
}

function caseOf({ doc_id, doc, doc_hash }: Line, cell: ReadCell): Case {
  const fields = Object.entries(isObject(doc) ? doc : {});
  const ownId = fields.find(([key, value]) => /^(task_)?id$/.test(key) && typeof value === 'string')?.[1];
  const tags = tagsOf(Object.fromEntries(fields.filter(([key]) => TAG_FIELD.test(key))));
  const label = ownId ? labelOf(ownId) : `doc ${doc_id}`;
  // `doc_id` is a position, so the hash finds a document that has moved.
  return caseIn(cell, doc_id, { label, givenId: doc_hash ?? undefined, tags });
}

export async function readSamples({ file, eachRecord }: JsonDocument, options: ReadOptions): Promise<Reading> {
  const [, task = lastStep(file).replace(/^samples_|\.\w+$/g, ''), time] = FILE_NAME.exec(lastStep(file)) ?? [];
  const totals = time === undefined ? undefined : await totalsBeside(file, time, options);
  const kinds = new Map<string, ScoreKind>();
  const run = newReading({ kinds }, { shard: time, startedAt: time?.replace(/T(\d\d)-(\d\d)-/, 'T$1:$2:') });
  const cell = cellIn(evalIn(run, task), { arm: UNNAMED, harness: totals?.model_name || UNNAMED });

  // A document has a line for each filter, all of which score the same response.
  const byDocument = new Map<string, Score[]>();
  let lines = 0;
  eachRecord((record, place) => {
    const line = check(Line, record, place, FIX);
    refusePast('samples', file, ++lines);
    const scores = entryOf(byDocument, line.doc_id, () => {
      const own: Score[] = [];
      const [response, another] = listAt(line, 'filtered_resps');
      const output = another === undefined ? response : line.filtered_resps;
      // Holding every document would cost as much memory as the file.
      const texts = options.withTexts && { input: line.doc, output };
      cell.attempts.push({ case: caseOf(line, cell), scores: own, ifUnscored: 'error', ...texts });
      return own;
    });
    for (const score of scoresOf(line)) {
      if (scores.some(({ name }) => name === score.name)) {
        throw faultAt(
          place,
          say`document ${line.doc_id} is scored twice, and nothing says by which filter. Use lm-evaluation-harness 0.4.7 or later.`,
        );
      }
      scores.push(score);
      const isHigher = totals?.higher_is_better?.[task]?.[score.metric] ?? !LOWER_IS_BETTER.test(score.metric);
      kinds.set(score.name, { better: isHigher ? 'higher' : 'lower' });
    }
  });

  const scored = new Set(namesOf([...byDocument.values()].flat().filter(({ value }) => !Number.isNaN(value))));
  const choices = [...kinds.keys()].filter((name) => scored.has(name));
  requireAttempts(run, file, totals?.['n-samples']?.[task]?.effective, 'documents');
  return { ...run, scoring: { kinds, choices, main: choices[0] } };
}
