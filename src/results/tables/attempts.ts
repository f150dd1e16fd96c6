import { entryOf } from '../../model/collections.js';
import type { ColumnRole } from '../../model/columns.js';
import { say } from '../../model/message.js';
import { fold } from '../../model/names.js';
import type { Attempt, ReadCell, Reading } from '../../model/reading.js';
import { caseIn, cellIn, evalIn, newReading, oncePerLabel, oncePerName, passOrFail } from '../../model/reading.js';
import { type Case, type Outcome, UNNAMED } from '../../model/run.js';
import { isCounted } from '../../model/tally.js';
import type { ReadOptions } from '../reader.js';
import { isObject } from '../syntax/validate.js';
import { fact, labelOf, tagsOf } from '../values.js';
import { isBlank, outcomeIn, textOf } from './cell-values.js';
import { kindOfExported, type Mapping, usedColumns } from './mapping.js';
import { JUDGE_COLUMN, judgeFacts, MODEL_COLUMN, modelReader } from './model-columns.js';
import { type Entry, RowReader, shortName } from './row-reader.js';
import { headerKey, type Table } from './table.js';
import { UnreadSampler } from './unread-rows.js';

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

/** Reads the columns that have no role: the model, the judge, and a sample of the rest. */
function sideColumns(table: Table, mapping: Mapping, { columns = {}, isRouted }: Partial<ReadOptions>) {
  const used = [...usedColumns(mapping), ...(columns.ignore ?? [])];
  const free = (pattern: RegExp) =>
    table.names.filter((name) => pattern.test(name) && !used.map(headerKey).includes(headerKey(name)));
  const getter = (name?: string) => (name === undefined ? undefined : table.column(name));
  const [model] = columns.harness || mapping.harness?.length ? [] : free(MODEL_COLUMN);
  const judges = free(JUDGE_COLUMN).map((name) => ({ name, get: getter(name) }));
  const getModel = isRouted ? undefined : getter(model);
  const [modelIn, judgeIn] = [modelReader(), judgeFacts()];
  // `check=metrics.status` reads the list `metrics`.
  const lists = usedColumns(mapping)
    .filter((name) => !table.column(name))
    .map((name) => name.replace(/\.[^.]+$/, ''));
  return {
    modelOf: (row: unknown) => getModel && modelIn(getModel(row)),
    gradingOf: (row: unknown) =>
      isObject(row) && row.grading
        ? fact('grading', row.grading)
        : judges.map(({ name, get }) => judgeIn(name, get?.(row))).find(Boolean),
    unread: new UnreadSampler([...used, ...lists, ...(model ? [model] : [])]),
  };
}

export function readTable(written: Table, mapping: Mapping, options: Partial<ReadOptions> = {}): Reading {
  const table = withoutTotals(written);
  const row = new RowReader(table, mapping);
  const { modelOf, gradingOf, unread } = sideColumns(table, mapping, options);
  const run: Reading = { ...newReading(), isTable: true, unreadRows: [unread.sample] };
  const scoreNames = new Set<string>();
  const spellings = new Map<string, string>();
  const nameFor = (role: ColumnRole, model?: string) => {
    const name = row.text(role) || model || UNNAMED;
    return entryOf(spellings, `${role}:${fold(name)}`, () => name);
  };
  for (; row.index < table.rows.length; row.index++) {
    const record = table.rows[row.index];
    const model = modelOf(record);
    const cell = cellIn(evalIn(run, nameFor('eval')), {
      arm: nameFor('arm'),
      harness: nameFor('harness', model),
      byModelColumn: model === undefined ? undefined : model !== '',
    });
    const ofCase = caseOf(row, cell, mapping);
    const scoreEntries = row.results('score');
    const attempt = attemptOf(row, ofCase, scoreEntries);
    attempt.grading = gradingOf(record);
    cell.attempts.push(attempt);
    unread.add(cell, ofCase.key, () => fieldsOf(table, record));
    for (const { name, isEmptyList } of scoreEntries) if (!isEmptyList) scoreNames.add(name);
  }
  const choices = [...scoreNames];
  const kinds = new Map(choices.map((name) => [name, kindOfExported(name)]));
  run.scoring = { choices, main: scoreDecides(row) ? choices[0] : undefined, kinds, unordered: mapping.unordered };

  if (table !== written) run.notes.push(say`The last row of ${table.file} sums up the others, and was left out.`);
  return run;
}
