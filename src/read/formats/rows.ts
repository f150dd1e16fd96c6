import { entryOf } from '../../model/collections.js';
import { say } from '../../model/message.js';
import { fold } from '../../model/policy.js';
import { type Cell, OUTCOMES, type Outcome, type Run, UNNAMED } from '../../model/run.js';
import { addAttempt, addCheck, cellOf, evalOf, isCounted, newRun } from '../../model/tally.js';
import { passOrFail, type Reader, type ReadOptions, reaches, scoringFor } from '../reader.js';
import type { JsonDocument } from '../syntax/json.js';
import {
  FieldFault,
  type Fields,
  optionalFields,
  optionalFlag,
  optionalNumber,
  optionalText,
  placed,
  refuse,
  requiredFields,
} from '../validate/hot-fields.js';
import { isObject } from '../validate/schema.js';

const FIX = say`A row looks like \`{"case": "Ada", "arm": "control", "outcome": "pass"}\`.`;
const FIELDS = new Set('eval case arm harness outcome passed score tools ms tokens checks message'.split(' '));

function withLowerCaseKeys(row: Fields): Fields {
  return { ...Object.fromEntries(Object.entries(row).map(([key, value]) => [key.toLowerCase(), value])), ...row };
}

function hasMiscasedField(row: Fields): boolean {
  for (const key in row) if (!FIELDS.has(key) && FIELDS.has(key.toLowerCase())) return true;
  return false;
}

function looksLikeRow(value: unknown): boolean {
  if (!isObject(value) || value.kind === 'liftgate-report') return false;
  const row = withLowerCaseKeys(value);
  if ('outcome' in row || typeof row.passed === 'boolean' || typeof row.score === 'number') return true;
  return 'arm' in row || ('eval' in row && 'case' in row);
}

/** A malformed first row must not get a whole shard taken for some other file, and skipped. */
function isRows({ value, eachRecord }: JsonDocument): boolean {
  if (Array.isArray(value) ? value.length === 0 || looksLikeRow(value[0]) : looksLikeRow(value)) return true;
  let found = false;
  eachRecord((record) => {
    found ||= looksLikeRow(record);
  });
  return found;
}

function outcomeOf(row: Fields, passScore: number | undefined): Outcome {
  const outcome = optionalText(row.outcome, 'outcome');
  const passed = optionalFlag(row.passed, 'passed');
  const score = optionalNumber(row.score, 'score');
  if (outcome !== undefined) {
    const word = outcome.trim().toLowerCase();
    for (const known of OUTCOMES) if (known === word) return known;
    throw new FieldFault('outcome', say`found ${outcome}. Write \`pass\`, \`fail\`, \`error\` or \`skipped\`.`);
  }
  if (passed !== undefined) return passOrFail(passed);
  if (score !== undefined) return passOrFail(reaches(score, passScore));
  throw new FieldFault('', say`this row has no \`outcome\`, \`passed\` or \`score\`.`);
}

function nameOf(value: unknown, field: string): string {
  if (typeof value === 'number') return String(value);
  return optionalText(value, field)?.trim().normalize() ?? '';
}

interface Target {
  cell: Cell;
  passScore?: number;
}

/** Finds a row's cell. Evals, arms and harnesses that differ only in letter case are one, as first spelled. */
function targetFinder(run: Run, options: ReadOptions): (row: Fields) => Target {
  const spellings = new Map<string, string>();
  const firstSpelling = (row: Fields, field: string) => {
    const name = nameOf(row[field], field) || UNNAMED;
    return entryOf(spellings, `${field}:${fold(name)}`, () => name);
  };
  const create = (row: Fields): Target => {
    const evaluation = evalOf(run, firstSpelling(row, 'eval'));
    const arm = firstSpelling(row, 'arm');
    const harness = firstSpelling(row, 'harness');
    return { cell: cellOf(evaluation, { arm, harness }), passScore: scoringFor(options, evaluation.id).passScore };
  };
  // Looked up by the values as written, so that names are tidied once a cell and not once a row.
  const known = new Map<unknown, Map<unknown, Map<unknown, Target>>>();
  return (row) => {
    const found = known.get(row.eval)?.get(row.harness)?.get(row.arm);
    if (found) return found;
    const ofEval = entryOf(known, row.eval, () => new Map<unknown, Map<unknown, Target>>());
    return entryOf(
      entryOf(ofEval, row.harness, () => new Map<unknown, Target>()),
      row.arm,
      () => create(row),
    );
  };
}

function addRow(row: Fields, { cell, passScore }: Target): void {
  const caseKey = nameOf(row.case, 'case');
  const outcome = outcomeOf(row, passScore);
  addAttempt(cell, caseKey, {
    outcome,
    tools: optionalNumber(row.tools, 'tools'),
    time: optionalNumber(row.ms, 'ms'),
    tokens: optionalNumber(row.tokens, 'tokens'),
    message: optionalText(row.message, 'message'),
  });
  const checks = optionalFields(row.checks, 'checks');
  for (const label in checks) {
    const passed = checks[label];
    if (typeof passed !== 'boolean' && passed !== null) refuse(`checks.${label}`, 'boolean', passed);
    if (passed !== null && isCounted(outcome)) addCheck(cell, caseKey, { label: label.normalize(), passed });
  }
}

function readRows(document: JsonDocument, options: ReadOptions): Run {
  const run = newRun();
  const targetOf = targetFinder(run, options);
  document.eachRecord((record, place) => {
    try {
      const written = requiredFields(record, '');
      const row = hasMiscasedField(written) ? withLowerCaseKeys(written) : written;
      addRow(row, targetOf(row));
    } catch (error) {
      throw placed(error, place, FIX);
    }
  });
  return run;
}

export const rows: Reader = {
  format: 'Rows',
  read: (source, options) => (source.syntax === 'json' && isRows(source) ? [readRows(source, options)] : undefined),
};
