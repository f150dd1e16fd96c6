// Rows: liftgate's own table, whose fields have fixed names. It is read a line at a time.

import * as v from 'valibot';
import type { UnreadRows } from '../../model/columns.js';
import { InputError, say } from '../../model/message.js';
import { type Attempt, caseIn, newReading, passOrFail, type Reading, type Scoring } from '../../model/reading.js';
import { type Case, OUTCOMES, type Outcome } from '../../model/run.js';
import type { ReadOptions, TableSource } from '../reader.js';
import { documentOf, firstRecord, isInexact, type JsonDocument } from '../syntax/json.js';
import type { FilePosition } from '../syntax/validate.js';
import { asNumber, check, Fields, faultAt, isObject, optional, within, withLowerCaseKeys } from '../syntax/validate.js';
import { fact, tagsOf } from '../values.js';
import { tableOfJson } from './from-json.js';
import { ROW_FIELDS } from './is-rows.js';
import { needsColumns } from './proposal.js';
import { cellFinder, nameOf, SideColumns } from './side-columns.js';

const FIX = say`A row looks like \`{"case": "Ada", "arm": "control", "outcome": "pass"}\`.`;

const MOST_FIELDS = 1000;
const NAME_FIELDS = ['eval', 'case', 'arm', 'harness'] as const;
const RowName = v.nullish(v.union([v.string(), v.number()]));

const Flag = v.pipe(
  v.unknown(),
  v.transform((value) => (value === 0 || value === 1 ? value === 1 : value)),
  v.boolean(),
);

const Row = v.object({
  eval: RowName,
  case: RowName,
  arm: RowName,
  harness: RowName,
  outcome: optional.text,
  passed: v.nullish(Flag),
  score: optional.score,
  checks: v.nullish(Fields),
  tools: optional.number,
  ms: optional.number,
  tokens: optional.number,
  message: optional.text,
  // Scripts use these field names for other things too, so any value is accepted.
  scores: optional.anything,
  tags: optional.anything,
  cost: optional.anything,
  grading: optional.anything,
  input: optional.anything,
  output: optional.anything,
});
type Row = v.InferOutput<typeof Row>;

function fieldsOf(record: unknown, place: FilePosition): Fields {
  if (!isObject(record)) throw faultAt(place, say`this is no object. ${FIX}`);
  const isMiscased = (key: string) => !ROW_FIELDS.has(key) && ROW_FIELDS.has(key.toLowerCase());
  return Object.keys(record).some(isMiscased) ? withLowerCaseKeys(record) : record;
}

function outcomeOf({ outcome, passed, score, scores }: Row, place: FilePosition): Outcome | undefined {
  if (typeof outcome === 'string') {
    const known = OUTCOMES.find((word) => word === outcome.trim().toLowerCase());
    if (known) return known;
    const fix = say`Write \`pass\`, \`fail\`, \`error\` or \`skipped\`.`;
    throw faultAt(within(place, 'outcome'), say`found ${outcome}. ${fix} ${FIX}`);
  }
  if (typeof passed === 'boolean') return passOrFail(passed);
  if (score === null) return 'error';
  if (score !== undefined || isObject(scores)) return undefined;
  throw faultAt(place, say`this row has no \`outcome\`, \`passed\` or \`score\`. ${FIX}`);
}

type ScoreField = [name: string, value: unknown];

/** A null score is kept, since the order of the names says which comes first. */
function scoreFields({ scores }: Row): ScoreField[] {
  return Object.entries(isObject(scores) ? scores : {}).filter(
    ([, value]) => value === null || typeof value === 'boolean' || typeof asNumber(value) === 'number',
  );
}

function attemptOf(row: Row, scores: ScoreField[], ofCase: Case, place: FilePosition): Attempt {
  const { checks } = row;
  return {
    case: ofCase,
    score: row.score,
    outcome: outcomeOf(row, place),
    ifUnscored: 'error',
    scores: scores
      .filter(([, value]) => value !== null)
      .map(([name, value]) => ({ name: name.normalize(), value: Number(value) })),
    checks: Object.entries(checks ?? {})
      .filter(([, passed]) => passed !== null)
      .map(([label, passed]) => ({
        label: label.normalize(),
        passed: typeof passed === 'boolean' ? passed : check(v.boolean(), passed, within(place, 'checks', label), FIX),
      })),
    tools: row.tools,
    time: row.ms,
    tokens: row.tokens,
    cost: typeof row.cost === 'number' ? row.cost : undefined,
    grading: fact('grading', row.grading),
    input: row.input,
    output: row.output,
    reason: row.message,
  };
}

/** Named scores decide only the rows that have nothing else, and then the first one does. */
function noteScores(scores: ScoreField[], { outcome, score }: Attempt, names: Set<string>, scoring: Scoring): void {
  for (const [name] of scores) {
    if (names.has(name)) continue;
    names.add(name);
    scoring.choices?.push(name.normalize());
  }
  if (!outcome && typeof score !== 'number') scoring.main ??= scoring.choices?.[0];
}

export function readRows(document: JsonDocument, { columns, isRouted }: Partial<ReadOptions> = {}): Reading {
  const run = newReading({ choices: [] });
  const unread: UnreadRows[] = [];
  run.unreadRows = unread;
  const cellOf = cellFinder(run);
  const scoreNames = new Set<string>();
  run.stream = (visit) => {
    let index = 0;
    const side = new SideColumns([...ROW_FIELDS, ...(columns?.ignore ?? [])]);
    unread[0] = side.unread.sample;
    // Each name is looked at once, since testing every key of every row would be slow.
    const seen = new Set(ROW_FIELDS);
    document.eachRecord((record, place) => {
      const fields = fieldsOf(record, place);
      for (const field of NAME_FIELDS)
        if (isInexact(fields[field])) fields[field] = fieldsOf(document.exactRecords()[index], place)[field];
      index++;
      const row = check(Row, fields, place, FIX);
      for (const name in fields) {
        if (seen.has(name) || seen.size >= MOST_FIELDS) continue;
        seen.add(name);
        side.note(name);
      }
      const model = side.model && fields[side.model];
      const cell = cellOf(row, isRouted || fields.harness ? undefined : side.modelIn(model));
      const key = nameOf(row.case);
      const ofCase = cell.cases.get(key) ?? caseIn(cell, key, { tags: tagsOf(row.tags) });
      const scores = scoreFields(row);
      const attempt = attemptOf(row, scores, ofCase, place);
      if (!attempt.grading?.length) attempt.grading = side.judgeIn((name) => fields[name]);
      const unreadFields = () => Object.entries(fields).filter(([name]) => name !== side.model || fields.harness);
      if (seen.size > ROW_FIELDS.size) side.unread.add(cell, key, unreadFields);
      noteScores(scores, attempt, scoreNames, run.scoring);
      visit(attempt, cell);
    });
  };
  return run;
}

const SAMPLED_ROWS = 200;

function isRow(file: string, record: unknown): boolean {
  try {
    readRows(documentOf(file, [record])).stream?.(() => {});
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** A few bad rows are reported by line. If most are bad, the file is a table in another shape, and needs `columns`. */
function refuseOwnShape(source: TableSource & JsonDocument, { named }: ReadOptions): void {
  const first = firstRecord(source.value);
  if (first === undefined || isRow(source.file, first)) return;
  const sample = tableOfJson(source, undefined).rows.slice(0, SAMPLED_ROWS);
  if (sample.filter((record) => isRow(source.file, record)).length >= sample.length / 2) return;
  const refusal = needsColumns(source);
  // In a folder it is refused too, and not skipped, since it may be a shard.
  if (refusal.proposal) throw named ? refusal : new InputError(refusal.explanation);
}

export function read(source: TableSource & JsonDocument, options: ReadOptions): Reading {
  refuseOwnShape(source, options);
  return readRows(source, options);
}
