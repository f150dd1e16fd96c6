import { entryOf } from '../../model/collections.js';
import { type ColumnRole, LIKELY_CASE, pairingLost } from '../../model/columns.js';
import { say } from '../../model/message.js';
import { fold } from '../../model/names.js';
import {
  type Attempt,
  caseIn,
  cellIn,
  evalIn,
  newReading,
  oncePerLabel,
  oncePerName,
  passOrFail,
  type ReadCell,
  type Reading,
} from '../../model/reading.js';
import { type Case, type Outcome, UNNAMED } from '../../model/run.js';
import { isCounted } from '../../model/tally.js';
import { labelOf, tagsOf } from '../values.js';
import { isBlank, outcomeIn, textOf } from './cell-values.js';
import { kindOfExported, type Mapping } from './mapping.js';
import { type Entry, RowReader, shortName } from './row-reader.js';
import type { Table } from './table.js';

function caseOf(row: RowReader, cell: ReadCell, { caseKey = String }: Mapping): Case {
  const key = caseKey(row.text('case'));
  const known = cell.cases.get(key);
  if (known) return known;
  const tags = row
    .entries('tag')
    .flatMap(({ name, value }) =>
      tagsOf({ [shortName(name, 'tag')]: typeof value === 'string' ? textOf(value) : value }),
    );
  const inputs = row.text('label') || undefined;
  return caseIn(cell, key, { label: labelOf(inputs ?? key), inputs, tags });
}

const hasVerdicts = (row: RowReader) => row.columns('outcome').length + row.columns('passed').length > 0;

/** Undefined where a score is to decide. */
function outcomeOf(row: RowReader, checks: (Outcome | undefined)[], hasErrored: boolean): Outcome | undefined {
  const stated = row.verdict();
  if (isCounted(stated)) return stated;
  if (hasErrored) return 'error';
  if (hasVerdicts(row)) return stated ?? 'error';
  if (row.columns('score').length > 0) return undefined;
  return checks.every(isCounted) ? passOrFail(!checks.includes('fail')) : 'error';
}

function attemptOf(row: RowReader, ofCase: Case, scoreEntries: Entry[]): Attempt {
  const message = row.text('message') || undefined;
  const scores = scoreEntries.flatMap((entry) => {
    const value = row.number('score', entry);
    return value === undefined ? [] : [{ name: entry.name, value, reason: entry.reason ?? message }];
  });
  const checks = row.results('check').map((entry) => ({ ...entry, outcome: row.outcome(entry) }));
  const error = row.text('error');
  const hasErrored = !isBlank(error) && error !== '[]' && outcomeIn(error) !== 'fail';
  return {
    case: ofCase,
    outcome: outcomeOf(
      row,
      checks.map(({ outcome }) => outcome),
      hasErrored,
    ),
    ifUnscored: 'error',
    scores: oncePerName(scores),
    checks: oncePerLabel(
      checks.flatMap(({ name, outcome, reason }) =>
        isCounted(outcome) ? [{ label: name, passed: outcome === 'pass', reason }] : [],
      ),
    ),
    reason: hasErrored ? error : message,
    input: (row.entries('input')[0] ?? row.entries('label')[0])?.value,
    output: row.entries('output')[0]?.value,
    cost: row.number('cost'),
    tokens: row.number('tokens'),
    tools: row.number('tools'),
    time: row.number('ms') ?? row.number('seconds'),
  };
}

/** A spreadsheet's last row often sums up the others. */
export function withoutTotals(table: Table): Table {
  const last = table.rows.at(-1);
  const first = Array.isArray(last) ? last.find((cell) => textOf(cell)) : undefined;
  return table.rows.length > 1 && /^(grand )?(totals?|sum|mean|average|overall):?$/i.test(textOf(first))
    ? { ...table, rows: table.rows.slice(0, -1) }
    : table;
}

function repeatedLikelyCase(table: Table): string | undefined {
  return table.names
    .filter((name) => LIKELY_CASE.test(name))
    .find((name) => new Set(table.rows.map(table.column(name) ?? String)).size < table.rows.length);
}

export function readTable(written: Table, mapping: Mapping): Reading {
  const table = withoutTotals(written);
  const row = new RowReader(table, mapping);
  const run: Reading = { ...newReading(), isTable: true };
  const scoreNames = new Set<string>();
  const spellings = new Map<string, string>();
  const nameFor = (role: ColumnRole) => {
    const name = row.text(role) || UNNAMED;
    return entryOf(spellings, `${role}:${fold(name)}`, () => name);
  };
  for (; row.index < table.rows.length; row.index++) {
    const cell = cellIn(evalIn(run, nameFor('eval')), { arm: nameFor('arm'), harness: nameFor('harness') });
    const ofCase = caseOf(row, cell, mapping);
    const scoreEntries = row.results('score');
    cell.attempts.push(attemptOf(row, ofCase, scoreEntries));
    for (const { name, isEmptyList } of scoreEntries) if (!isEmptyList) scoreNames.add(name);
  }
  const choices = [...scoreNames];
  const kinds = new Map(choices.map((name) => [name, kindOfExported(name)]));
  run.scoring = { choices, main: hasVerdicts(row) ? undefined : choices[0], kinds, unordered: mapping.unordered };

  if (table !== written) run.notes.push(say`The last row of ${table.file} sums up the others, and was left out.`);
  const unpaired = row.columns('case').length === 0 ? repeatedLikelyCase(table) : undefined;
  if (unpaired) run.cautions.push(pairingLost(table.file, unpaired));
  return run;
}
