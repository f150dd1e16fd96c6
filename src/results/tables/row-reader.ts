import { COLUMN_ROLES, type ColumnRole } from '../../model/columns.js';
import { InputError, type Message, say, shorten } from '../../model/message.js';
import { didYouMean, fold } from '../../model/names.js';
import type { Outcome } from '../../model/run.js';
import type { DecimalMark, NamedResult, ResultRole } from './cell-values.js';
import { decimalMarkOf, isBlank, namedResultsIn, numberIn, outcomeIn, textOf, unitIn } from './cell-values.js';
import type { Mapping } from './mapping.js';
import { columnsFound, type Getter, headerKey, type Table } from './table.js';

const MILLISECONDS = { µs: 0.001, ms: 1, s: 1000, sec: 1000, second: 1000, min: 60_000, minute: 60_000, h: 3_600_000 };

/** The units that a cell of each role may name, with their multipliers. Times are read as milliseconds. */
const UNITS = {
  score: { '': 1, '%': 1, $: 1, usd: 1 },
  cost: { '': 1, $: 1, usd: 1 },
  ms: { '': 1, ...MILLISECONDS },
  seconds: { '': 1000, ...MILLISECONDS },
  tokens: { '': 1 },
  tools: { '': 1 },
};

type NumericRole = keyof typeof UNITS;

const NO_NUMBER = say`that is no number. Correct it, or leave the cell empty.`;
const AMBIGUOUS = say`its comma could mark decimals or thousands. Write it with a decimal point, or with no mark.`;
const NO_VERDICT = say`that is no verdict. Write \`pass\`, \`fail\`, \`error\` or \`skipped\`; or in \`columns\`, say which words pass with \`pass=WORD\`, or give the column the role \`score\`.`;

interface BoundColumn {
  name: string;
  get: Getter;
  /** The field of each named result that holds its value, as in `metrics.status`. */
  field?: string;
}

/** One value of a row, under the name by which a message or a report calls it. */
export interface Entry extends NamedResult {
  isEmptyList?: boolean;
}

function bind(table: Table, wanted: string, role: ColumnRole | 'label'): BoundColumn {
  const get = table.column(wanted);
  if (get) return { name: table.spelling(wanted) ?? wanted, get };
  const [, list = '', field] = /^(.+)\.([^.]+)$/.exec(wanted) ?? [];
  const ofList = role === 'check' || role === 'score' ? table.column(list) : undefined;
  const hasField = (row: unknown) =>
    namedResultsIn(ofList?.(row), 'check', field)?.some(({ value }) => !isBlank(value));
  if (ofList && table.rows.some(hasField)) return { name: list, get: ofList, field };
  throw new InputError(
    say`${table.file} has no column ${wanted}.${didYouMean(wanted, table.names)} ${columnsFound(table)} Correct \`columns\`.`,
  );
}

/** Rows' own `scores.tone` is the score `tone`. */
export const shortName = (name: string, role: ColumnRole) =>
  headerKey(name).startsWith(`${role}s.`) && !name.slice(role.length + 2).includes('.')
    ? name.slice(role.length + 2)
    : name;

/** Reads one row's cells by their roles. A value that it cannot read is refused with its row and column. */
export class RowReader {
  private readonly bound = new Map<string, BoundColumn[]>();
  private readonly mark: DecimalMark;
  private readonly passWords: Set<string>;
  /** The columns that hold named results. */
  private readonly lists: Set<BoundColumn>;
  index = 0;

  constructor(
    private readonly table: Table,
    readonly mapping: Mapping,
  ) {
    for (const role of [...COLUMN_ROLES, 'label' as const]) {
      const columns = (mapping[role] ?? []).map((name) => bind(table, name, role));
      this.bound.set(role, columns);
    }
    const numeric = (['score', 'cost', 'ms', 'seconds'] as const).flatMap((role) => this.columns(role));
    this.mark = decimalMarkOf(table.rows.slice(0, 5000).flatMap((row) => numeric.map(({ get }) => get(row))));
    const start = table.rows.slice(0, 200);
    const results = [...this.columns('check'), ...this.columns('score')];
    this.lists = new Set(results.filter(({ get }) => start.some((row) => namedResultsIn(get(row), 'score'))));
    this.passWords = new Set(mapping.pass?.map((word) => fold(textOf(word))));
  }

  columns(role: ColumnRole | 'label'): BoundColumn[] {
    return this.bound.get(role) ?? [];
  }

  entries(role: ColumnRole | 'label'): Entry[] {
    return this.columns(role).map((column) => ({ name: column.name, value: this.valueIn(column) }));
  }

  /** Each column's result, or all those of a list. An empty list counts as one missing result. */
  results(role: ResultRole): Entry[] {
    return this.columns(role).flatMap((column) => {
      const value = this.valueIn(column);
      const named =
        namedResultsIn(value, role, column.field) ?? (this.lists.has(column) && isBlank(value) ? [] : undefined);
      if (!named) return [{ name: shortName(column.name, role), value }];
      return named.length > 0 ? named : [{ name: column.name, value: null, isEmptyList: true }];
    });
  }

  text(role: ColumnRole | 'label'): string {
    return textOf(this.entries(role)[0]?.value);
  }

  number(role: NumericRole, entry = this.entries(role)[0]): number | undefined {
    if (!entry || isBlank(entry.value)) return undefined;
    const number = numberIn(entry.value, this.mark, role === 'tokens' || role === 'tools');
    if (number === undefined) this.refuse(entry, numberIn(entry.value, '.') === undefined ? NO_NUMBER : AMBIGUOUS);
    const multipliers: Record<string, number | undefined> = UNITS[role];
    const unit = unitIn(entry.value);
    const multiplier = multipliers[unit] ?? multipliers[unit.replace(/s$/, '') || unit];
    if (multiplier === undefined)
      this.refuse(entry, say`${unit} is no unit of ${role}. Remove it, or give the column another role.`);
    return number * multiplier;
  }

  /** Undefined for an empty cell. */
  outcome(entry: Entry): Outcome | undefined {
    if (isBlank(entry.value)) return undefined;
    return outcomeIn(entry.value) ?? this.refuse(entry, NO_VERDICT);
  }

  /** What the verdict columns say. Undefined if they are empty. */
  verdict(): Outcome | undefined {
    const entries = [...this.entries('outcome'), ...this.entries('passed')];
    const [first, second] = entries.map((entry) => {
      const word = fold(textOf(entry.value));
      if (this.passWords.has(word)) return 'pass';
      return this.passWords.size > 0 && !isBlank(entry.value) ? 'fail' : this.outcome(entry);
    });
    const [one, other] = entries;
    if (one && other && [first, second].includes('pass') && [first, second].includes('fail'))
      this.refuse(
        one,
        say`${other.name} says the opposite. Name the verdict in \`columns\`, as in ${`passed=${other.name}`}.`,
      );
    return first ?? second;
  }

  private valueIn({ name, get }: BoundColumn): unknown {
    const value = get(this.table.rows[this.index]);
    if (value !== undefined) return value;
    throw new InputError(
      say`${this.table.rowLabel(this.index)}, ends before the column ${name}. Check that the file was written to its end, and remove any notes below the table.`,
    );
  }

  private refuse({ name, value }: Entry, why: Message): never {
    throw new InputError(
      say`${this.table.rowLabel(this.index)}, column ${name}: found ${shorten(textOf(value), 60)}, and ${why}`,
    );
  }
}
