import { entryOf } from '../../../model/collections.js';
import { type ColumnRole, LIKELY_CASE, pairingLost, ROLES } from '../../../model/columns.js';
import { InputError } from '../../../model/input-error.js';
import { type Message, say, shorten } from '../../../model/message.js';
import { didYouMean, fold } from '../../../model/names.js';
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
} from '../../../model/reading.js';
import { type Case, type Outcome, UNNAMED } from '../../../model/run.js';
import { isCounted } from '../../../model/tally.js';
import { labelOf, secondsToMs, tagsOf } from '../../values.js';
import { type DecimalMark, decimalMarkOf, isBlank, numberIn, outcomeIn, textOf } from './cell-values.js';
import { kindOfExported, type Mapping } from './exports.js';
import { columnsFound } from './proposal.js';
import { type Getter, headerKey, type Table } from './table.js';

const NUMERIC_ROLES = ['score', 'cost', 'ms', 'seconds'] as const;

interface BoundColumn {
  name: string;
  get: Getter;
}

function bind(table: Table, names: string[] = []): BoundColumn[] {
  return names.map((wanted) => {
    const get = table.column(wanted);
    if (!get)
      throw new InputError(
        say`${table.file} has no column ${wanted}.${didYouMean(wanted, table.names)} ${columnsFound(table)} Correct \`columns\`.`,
      );
    return { name: table.spelling(wanted) ?? wanted, get };
  });
}

/** Reads one row's cells by their roles. A value that it cannot read is refused with its row and column. */
class RowReader {
  private readonly bound: Map<string, BoundColumn[]>;
  private readonly mark: DecimalMark;
  index = 0;

  constructor(
    private readonly table: Table,
    mapping: Mapping,
  ) {
    this.bound = new Map(
      [...ROLES.filter((role) => role !== 'rows'), 'label' as const].map((role) => [role, bind(table, mapping[role])]),
    );
    const numeric = NUMERIC_ROLES.flatMap((role) => this.columns(role));
    this.mark = decimalMarkOf(table.rows.slice(0, 5000).flatMap((row) => numeric.map(({ get }) => get(row))));
  }

  columns(role: ColumnRole | 'label'): BoundColumn[] {
    return this.bound.get(role) ?? [];
  }

  value({ name, get }: BoundColumn): unknown {
    const value = get(this.table.rows[this.index]);
    if (value !== undefined) return value;
    throw new InputError(
      say`${this.table.placeOf(this.index)}, ends before the column ${name}. Check that the file was written to its end, and remove any notes below the table.`,
    );
  }

  text(role: ColumnRole | 'label'): string {
    const [column] = this.columns(role);
    return column ? textOf(this.value(column)) : '';
  }

  number(column: BoundColumn | undefined, whole = false): number | undefined {
    const value = column && this.value(column);
    if (!column || isBlank(value)) return undefined;
    const isAmbiguous = numberIn(value, '.') !== undefined;
    return (
      numberIn(value, this.mark, whole) ??
      this.refuse(
        column,
        isAmbiguous
          ? say`its comma could mark decimals or thousands. Write it with a decimal point, or with no mark.`
          : say`that is no number. Correct it, or leave the cell empty.`,
      )
    );
  }

  /** Undefined for an empty cell. */
  outcome(column: BoundColumn): Outcome | undefined {
    const value = this.value(column);
    if (isBlank(value)) return undefined;
    return (
      outcomeIn(value) ??
      this.refuse(
        column,
        say`that is no verdict. Write \`pass\`, \`fail\`, \`error\` or \`skipped\`, or give the column the role \`score\`.`,
      )
    );
  }

  private refuse(column: BoundColumn, why: Message): never {
    throw new InputError(
      say`${this.table.placeOf(this.index)}, column ${column.name}: found ${shorten(textOf(this.value(column)), 60)}, and ${why}`,
    );
  }
}

/** Rows' own `scores.tone` is the score `tone`. */
const shortName = (name: string, role: ColumnRole) =>
  headerKey(name).startsWith(`${role}s.`) && !name.slice(role.length + 2).includes('.')
    ? name.slice(role.length + 2)
    : name;

function caseOf(row: RowReader, cell: ReadCell): Case {
  const key = row.text('case');
  const known = cell.cases.get(key);
  if (known) return known;
  const tags = row.columns('tag').flatMap((column) => {
    const value = row.value(column);
    return tagsOf({ [shortName(column.name, 'tag')]: typeof value === 'string' ? textOf(value) : value });
  });
  const inputs = row.text('label') || undefined;
  return caseIn(cell, key, { label: labelOf(inputs ?? key), inputs, tags });
}

function verdictOf(row: RowReader, checks: CheckResult[], hasErrored: boolean): Outcome | undefined {
  const columns = [...row.columns('outcome'), ...row.columns('passed')];
  const stated = columns.map((column) => row.outcome(column)).find(Boolean);
  if (isCounted(stated)) return stated;
  if (hasErrored) return 'error';
  if (columns.length > 0) return stated ?? 'error';
  if (row.columns('score').length > 0) return undefined;
  return checks.length < row.columns('check').length ? 'error' : passOrFail(checks.every(({ passed }) => passed));
}

function attemptOf(row: RowReader, cell: ReadCell): Attempt {
  const one = (role: ColumnRole, whole = false) => row.number(row.columns(role)[0], whole);
  const scores = row.columns('score').flatMap((column) => {
    const value = row.number(column);
    return value === undefined ? [] : [{ name: shortName(column.name, 'score'), value }];
  });
  const checks = row.columns('check').flatMap((column) => {
    const outcome = row.outcome(column);
    return isCounted(outcome) ? [{ label: shortName(column.name, 'check'), passed: outcome === 'pass' }] : [];
  });
  const error = row.text('error');
  const hasErrored = !isBlank(error) && outcomeIn(error) !== 'fail';
  const message = row.text('message') || undefined;
  return {
    case: caseOf(row, cell),
    outcome: verdictOf(row, checks, hasErrored),
    ifUnscored: 'error',
    scores: message ? scores.map((score) => ({ ...score, reason: message })) : scores,
    checks,
    reason: hasErrored ? error : message,
    cost: one('cost'),
    tokens: one('tokens', true),
    tools: one('tools', true),
    time: one('ms') ?? secondsToMs(one('seconds')),
  };
}

/** A spreadsheet's last row often sums up the others. */
function withoutTotals(table: Table): Table {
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
  const choices = row.columns('score').map(({ name }) => shortName(name, 'score'));
  const hasVerdicts = row.columns('outcome').length + row.columns('passed').length > 0;
  const kinds = new Map(choices.map((name) => [name, kindOfExported(name)]));
  const run = newReading({ choices, main: hasVerdicts ? undefined : choices[0], kinds, unordered: mapping.unordered });

  const spellings = new Map<string, string>();
  const nameFor = (role: ColumnRole) => {
    const name = row.text(role) || UNNAMED;
    return entryOf(spellings, `${role}:${fold(name)}`, () => name);
  };
  for (; row.index < table.rows.length; row.index++) {
    const cell = cellIn(evalIn(run, nameFor('eval')), { arm: nameFor('arm'), harness: nameFor('harness') });
    cell.attempts.push(attemptOf(row, cell));
  }

  if (table !== written) run.notes.push(say`The last row of ${table.file} sums up the others, and was left out.`);
  const unpaired = row.columns('case').length === 0 ? repeatedLikelyCase(table) : undefined;
  if (unpaired) run.cautions.push(pairingLost(table.file, unpaired));
  return run;
}
