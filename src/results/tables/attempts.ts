import { say } from '../../model/message.js';
import type { Attempt, ReadCell, Reading } from '../../model/reading.js';
import { caseIn, newReading, oncePerLabel, oncePerName, passOrFail } from '../../model/reading.js';
import type { Case, Outcome } from '../../model/run.js';
import { isCounted } from '../../model/tally.js';
import type { ReadOptions } from '../reader.js';
import { isObject } from '../syntax/validate.js';
import { fact, labelOf, tagsOf } from '../values.js';
import { isBlank, outcomeIn, textOf } from './cell-values.js';
import { kindOfExported, type Mapping, usedColumns } from './mapping.js';
import { type Entry, RowReader, shortName } from './row-reader.js';
import { cellFinder, SideColumns } from './side-columns.js';
import type { Table } from './table.js';

function caseOf(row: RowReader, cell: ReadCell, { caseKey = String }: Mapping): Case {
  const key = caseKey(row.text('case'));
  const known = cell.cases.get(key);
  if (known) return known;
  const tags = row.entries('tag').flatMap(({ name, value }) => {
    const tag = typeof value === 'string' ? textOf(value) : value;
    return tagsOf({ [shortName(name, 'tag')]: tag });
  });
  const inputs = row.text('label') || undefined;
  return caseIn(cell, key, { label: labelOf(inputs ?? key), inputs, tags });
}

const hasVerdicts = (row: RowReader) => row.columns('outcome').length + row.columns('passed').length > 0;

const scoreDecides = (row: RowReader) => !hasVerdicts(row) && !row.mapping.checksDecide;

/** Undefined where a score is to decide. */
function outcomeOf(row: RowReader, checks: (Outcome | undefined)[], hasErrored: boolean): Outcome | undefined {
  const stated = row.verdict();
  if (isCounted(stated)) return stated;
  if (hasErrored) return 'error';
  if (hasVerdicts(row)) return stated ?? 'error';
  if (scoreDecides(row) && row.columns('score').length > 0) return undefined;
  return checks.every(isCounted) ? passOrFail(!checks.includes('fail')) : 'error';
}

function attemptOf(row: RowReader, ofCase: Case, scoreEntries: Entry[]): Attempt {
  const message = row.text('message') || undefined;
  const scores = scoreEntries.flatMap((entry) => {
    const value = row.number('score', entry);
    return value === undefined ? [] : [{ name: entry.name, value, reason: entry.reason ?? message }];
  });
  const checks = row.results('check').map((entry) => ({ ...entry, outcome: row.outcome(entry) }));
  const outcomes = checks.map(({ outcome }) => outcome);
  const error = row.text('error');
  const hasErrored = !isBlank(error) && error !== '[]' && outcomeIn(error) !== 'fail';
  return {
    case: ofCase,
    outcome: outcomeOf(row, outcomes, hasErrored),
    ifUnscored: 'error',
    scores: oncePerName(scores),
    checks: oncePerLabel(
      checks.flatMap(({ name, outcome, reason }) =>
        isCounted(outcome) ? [{ label: name, passed: outcome === 'pass', reason }] : [],
      ),
    ),
    reason: hasErrored ? error : message,
    error: hasErrored ? error : undefined,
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

/** A row's cells by name. Of two columns that share one, the later is kept. */
function fieldsOf({ names }: Table, row: unknown): [string, unknown][] {
  return isObject(row) ? Object.entries(row) : names.map((name, at) => [name, Array.isArray(row) ? row[at] : null]);
}

export function readTable(written: Table, mapping: Mapping, { columns = {}, isRouted }: Partial<ReadOptions>): Reading {
  const table = withoutTotals(written);
  const row = new RowReader(table, mapping);
  const side = new SideColumns([...usedColumns(mapping), ...(columns.ignore ?? [])]);
  for (const name of table.names) side.note(name);
  const modelColumn = columns.harness || mapping.harness?.length ? undefined : side.model;
  const getModel = modelColumn && !isRouted ? table.column(modelColumn) : undefined;
  const judges = new Map(side.judges.map((name) => [name, table.column(name)]));
  // `check=metrics.status` reads the list `metrics`.
  for (const name of usedColumns(mapping)) if (!table.column(name)) side.markRead(name.replace(/\.[^.]+$/, ''));
  if (modelColumn) side.markRead(modelColumn);

  const run: Reading = { ...newReading(), isTable: true, unreadRows: [side.unread.sample] };
  const cellOf = cellFinder(run);
  const scoreNames = new Set<string>();
  for (; row.index < table.rows.length; row.index++) {
    const record = table.rows[row.index];
    const names = { eval: row.text('eval'), arm: row.text('arm'), harness: row.text('harness') };
    const cell = cellOf(names, getModel && side.modelIn(getModel(record)));
    const ofCase = caseOf(row, cell, mapping);
    const scoreEntries = row.results('score');
    const attempt = attemptOf(row, ofCase, scoreEntries);
    const stated = isObject(record) && record.grading;
    attempt.grading = stated ? fact('grading', stated) : side.judgeIn((name) => judges.get(name)?.(record));
    cell.attempts.push(attempt);
    side.unread.add(cell, ofCase.key, () => fieldsOf(table, record));
    for (const { name, isEmptyList } of scoreEntries) if (!isEmptyList) scoreNames.add(name);
  }
  const choices = [...scoreNames];
  const kinds = new Map(choices.map((name) => [name, kindOfExported(name)]));
  run.scoring = { choices, main: scoreDecides(row) ? choices[0] : undefined, kinds, unordered: mapping.unordered };

  if (table !== written) run.notes.push(say`The last row of ${table.file} sums up the others, and was left out.`);
  return run;
}
