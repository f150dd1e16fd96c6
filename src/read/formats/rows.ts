import { entryOf } from '../../model/collections.js';
import { say } from '../../model/message.js';
import { fold } from '../../model/names.js';
import {
  type Attempt,
  type CheckResult,
  caseIn,
  cellIn,
  evalIn,
  newReading,
  passOrFail,
  type ReadCell,
  type Reading,
  type Score,
} from '../../model/reading.js';
import { OUTCOMES, type Outcome, UNNAMED } from '../../model/run.js';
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
import { isObject, withLowerCaseKeys } from '../validate/schema.js';
import { tagsOf } from '../values.js';

const FIX = say`A row looks like \`{"case": "Ada", "arm": "control", "outcome": "pass"}\`.`;
const FIELDS = new Set(
  'eval case arm harness outcome passed score scores tags tools ms tokens cost checks message'.split(' '),
);

function hasMiscasedField(row: Fields): boolean {
  for (const key in row) if (!FIELDS.has(key) && FIELDS.has(key.toLowerCase())) return true;
  return false;
}

function outcomeOf(row: Fields): Outcome | undefined {
  const outcome = optionalText(row.outcome, 'outcome');
  const passed = optionalFlag(row.passed, 'passed');
  if (outcome !== undefined) {
    const word = outcome.trim().toLowerCase();
    for (const known of OUTCOMES) if (known === word) return known;
    throw new FieldFault('outcome', say`found ${outcome}. Write \`pass\`, \`fail\`, \`error\` or \`skipped\`.`);
  }
  if (passed !== undefined) return passOrFail(passed);
  if (typeof row.score === 'number') return undefined;
  throw new FieldFault('', say`this row has no \`outcome\`, \`passed\` or \`score\`.`);
}

function nameOf(value: unknown, field: string): string {
  if (typeof value === 'number') return String(value);
  return optionalText(value, field)?.trim().normalize() ?? '';
}

/** Finds a row's cell. Evals, arms and harnesses that differ only in letter case are one, as first spelled. */
function cellFinder(run: Reading): (row: Fields) => ReadCell {
  const spellings = new Map<string, string>();
  const firstSpelling = (row: Fields, field: string) => {
    const name = nameOf(row[field], field) || UNNAMED;
    return entryOf(spellings, `${field}:${fold(name)}`, () => name);
  };
  const create = (row: Fields) =>
    cellIn(evalIn(run, firstSpelling(row, 'eval')), {
      arm: firstSpelling(row, 'arm'),
      harness: firstSpelling(row, 'harness'),
    });
  // Looked up by the values as written, so that names are tidied once a cell and not once a row.
  const known = new Map<unknown, Map<unknown, Map<unknown, ReadCell>>>();
  return (row) => {
    const found = known.get(row.eval)?.get(row.harness)?.get(row.arm);
    if (found) return found;
    const ofEval = entryOf(known, row.eval, () => new Map<unknown, Map<unknown, ReadCell>>());
    return entryOf(
      entryOf(ofEval, row.harness, () => new Map<unknown, ReadCell>()),
      row.arm,
      () => create(row),
    );
  };
}

function checksOf(checks: Fields): CheckResult[] {
  const results: CheckResult[] = [];
  for (const label in checks) {
    const passed = checks[label];
    if (typeof passed === 'boolean') results.push({ label: label.normalize(), passed });
    else if (passed !== null) refuse(`checks.${label}`, 'boolean', passed);
  }
  return results;
}

// Files written before `scores`, `tags` and `cost` had a meaning may hold anything there, so those are never refused.
function scoresOf(scores: Fields): Score[] {
  const named: Score[] = [];
  for (const name in scores) {
    const value = scores[name];
    if (typeof value === 'number' || typeof value === 'boolean')
      named.push({ name: name.normalize(), value: Number(value) });
  }
  return named;
}

function attemptOf(row: Fields, cell: ReadCell): Attempt {
  const caseKey = nameOf(row.case, 'case');
  const checks = optionalFields(row.checks, 'checks');
  return {
    case: cell.cases.get(caseKey) ?? caseIn(cell, caseKey, row.tags ? { tags: tagsOf(row.tags) } : undefined),
    score: optionalNumber(row.score, 'score'),
    outcome: outcomeOf(row),
    scores: isObject(row.scores) ? scoresOf(row.scores) : undefined,
    checks: checks && checksOf(checks),
    tools: optionalNumber(row.tools, 'tools'),
    time: optionalNumber(row.ms, 'ms'),
    tokens: optionalNumber(row.tokens, 'tokens'),
    cost: typeof row.cost === 'number' ? row.cost : undefined,
    reason: optionalText(row.message, 'message'),
  };
}

export function read(document: JsonDocument): Reading {
  const run = newReading();
  const cellOf = cellFinder(run);
  document.eachRecord((record, place) => {
    try {
      const written = requiredFields(record, '');
      const row = hasMiscasedField(written) ? withLowerCaseKeys(written) : written;
      const cell = cellOf(row);
      cell.attempts.push(attemptOf(row, cell));
    } catch (error) {
      throw placed(error, place, FIX);
    }
  });
  return run;
}
