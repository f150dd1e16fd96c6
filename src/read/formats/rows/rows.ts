import { LIKELY_CASE, pairingLost } from '../../../model/columns.js';
import { say } from '../../../model/message.js';
import { normalized } from '../../../model/names.js';
import type { Scoring } from '../../../model/reading.js';
import {
  type Attempt,
  type CheckResult,
  newReading,
  passOrFail,
  type Reading,
  type Score,
} from '../../../model/reading.js';
import type { Case } from '../../../model/run.js';
import { OUTCOMES, type Outcome } from '../../../model/run.js';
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
import { HomeFinder } from './homes.js';
import { ROW_FIELDS } from './recognise.js';

const FIX = say`A row looks like \`{"case": "Ada", "arm": "control", "outcome": "pass"}\`.`;

/** For each place in a row, the last name there that needed no change. The next row nearly always has the same. */
const wellSpelled: string[] = [];

function hasMiscasedField(row: Fields): boolean {
  let place = 0;
  for (const key in row) {
    if (wellSpelled[place++] === key) continue;
    if (!ROW_FIELDS.has(key) && ROW_FIELDS.has(key.toLowerCase())) return true;
    wellSpelled[place - 1] = key;
  }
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

function attemptOf(row: Fields, ofCase: Case): Attempt {
  const checks = optionalFields(row.checks, 'checks');
  return {
    case: ofCase,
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
  const homes = new HomeFinder(run);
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
        const { cell, ofCase } = homes.homeOf(row);
        const attempt = attemptOf(row, ofCase);
        noteScores(attempt, scoreNames, run.scoring);
        visit(attempt, cell);
      } catch (error) {
        throw placed(error, place, FIX);
      }
    });
  };
  return run;
}
