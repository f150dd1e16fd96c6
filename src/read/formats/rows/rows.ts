import { entryOf } from '../../../model/collections.js';
import { LIKELY_CASE, pairingLost } from '../../../model/columns.js';
import { say } from '../../../model/message.js';
import { fold, normalized } from '../../../model/names.js';
import type { Scoring } from '../../../model/reading.js';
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
} from '../../../model/reading.js';
import type { Case } from '../../../model/run.js';
import { OUTCOMES, type Outcome, UNNAMED } from '../../../model/run.js';
import type { JsonDocument } from '../../syntax/json.js';
import { isInexact } from '../../syntax/json.js';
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
} from '../../validate/hot-fields.js';
import { isObject, withLowerCaseKeys } from '../../validate/schema.js';
import { tagsOf } from '../../values.js';
import { ROW_FIELDS } from './recognise.js';

const FIX = say`A row looks like \`{"case": "Ada", "arm": "control", "outcome": "pass"}\`.`;

function hasMiscasedField(row: Fields): boolean {
  for (const key in row) if (!ROW_FIELDS.has(key) && ROW_FIELDS.has(key.toLowerCase())) return true;
  return false;
}

function fieldsOf(record: unknown): Fields {
  const written = requiredFields(record, '');
  return hasMiscasedField(written) ? withLowerCaseKeys(written) : written;
}

function hasLongName(row: Fields): boolean {
  return isInexact(row.case) || isInexact(row.eval) || isInexact(row.arm) || isInexact(row.harness);
}

function withNamesOf(exact: Fields, row: Fields): Fields {
  return { ...row, case: exact.case, eval: exact.eval, arm: exact.arm, harness: exact.harness };
}

function outcomeOf(row: Fields): Outcome | undefined {
  const outcome = optionalText(row.outcome, 'outcome');
  const passed = row.passed === 0 || row.passed === 1 ? row.passed === 1 : optionalFlag(row.passed, 'passed');
  if (outcome === 'pass') return 'pass';
  if (outcome === 'fail') return 'fail';
  if (outcome !== undefined) {
    const word = outcome.trim().toLowerCase();
    for (const known of OUTCOMES) if (known === word) return known;
    throw new FieldFault('outcome', say`found ${outcome}. Write \`pass\`, \`fail\`, \`error\` or \`skipped\`.`);
  }
  if (passed !== undefined) return passOrFail(passed);
  if (row.score === null) return 'error';
  if (typeof row.score === 'number' || isObject(row.scores)) return undefined;
  throw new FieldFault('', say`this row has no \`outcome\`, \`passed\` or \`score\`.`);
}

function nameOf(value: unknown, field: string): string {
  if (typeof value === 'number') return String(value);
  return normalized(optionalText(value, field)?.trim() ?? '');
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
    if (typeof passed === 'boolean') results.push({ label: normalized(label), passed });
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
      named.push({ name: normalized(name), value: Number(value) });
  }
  return named;
}

function caseOf(row: Fields, cell: ReadCell): Case {
  const known = typeof row.case === 'string' ? cell.cases.get(row.case) : undefined;
  if (known) return known;
  const key = nameOf(row.case, 'case');
  return cell.cases.get(key) ?? caseIn(cell, key, row.tags ? { tags: tagsOf(row.tags) } : undefined);
}

function attemptOf(row: Fields, cell: ReadCell): Attempt {
  const checks = optionalFields(row.checks, 'checks');
  return {
    case: caseOf(row, cell),
    score: optionalNumber(row.score, 'score'),
    outcome: outcomeOf(row),
    ifUnscored: 'error',
    scores: isObject(row.scores) ? scoresOf(row.scores) : undefined,
    checks: checks && checksOf(checks),
    tools: optionalNumber(row.tools, 'tools'),
    time: optionalNumber(row.ms, 'ms'),
    tokens: optionalNumber(row.tokens, 'tokens'),
    cost: typeof row.cost === 'number' ? row.cost : undefined,
    reason: optionalText(row.message, 'message'),
  };
}

/** Named scores decide only the rows that have nothing else, and then the first one does. */
function noteScores({ outcome, score, scores }: Attempt, names: Set<string>, scoring: Scoring): void {
  if (!scores) return;
  for (const { name } of scores) if (!names.has(name)) scoring.choices = [...names.add(name)];
  if (!outcome && score === undefined) scoring.main ??= scoring.choices?.[0];
}

/** Says once that rows with no `case` repeat under a field that looks like one. */
function pairingWatch(file: string, run: Reading): (row: Fields) => void {
  const seen = new Set<unknown>();
  let field: string | undefined;
  return (row) => {
    field ??= Object.keys(row).find((key) => LIKELY_CASE.test(key)) ?? '';
    if (!field || run.cautions.length > 0 || row[field] === undefined) return;
    if (seen.has(row[field])) run.cautions.push(pairingLost(file, field));
    seen.add(row[field]);
  };
}

export { readRows as read };

export function readRows(document: JsonDocument): Reading {
  const run = newReading();
  const cellOf = cellFinder(run);
  const scoreNames = new Set<string>();
  run.stream = (visit) => {
    let index = 0;
    const watchPairing = pairingWatch(document.file, run);
    document.eachRecord((record, place) => {
      try {
        const rounded = fieldsOf(record);
        const row = hasLongName(rounded) ? withNamesOf(fieldsOf(document.exactRecords()[index]), rounded) : rounded;
        index++;
        if (row.case === undefined) watchPairing(row);
        const cell = cellOf(row);
        const attempt = attemptOf(row, cell);
        noteScores(attempt, scoreNames, run.scoring);
        visit(attempt, cell);
      } catch (error) {
        throw placed(error, place, FIX);
      }
    });
  };
  return run;
}
