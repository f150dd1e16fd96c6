// A cell's value, as people and spreadsheets write it.

import { fold } from '../../model/names.js';
import { passOrFail } from '../../model/reading.js';
import type { Outcome } from '../../model/run.js';
import { type Fields, isObject, withLowerCaseKeys } from '../syntax/validate.js';
import { reasonIn, stableJson } from '../values.js';
import { asObject, type Table } from './table.js';

const BLANKS = new Set(['', ...'na n/a #n/a <na> nan inf -inf null none nil - – — #div/0! #value!'.split(' ')]);
const wordsFor = <Value>(value: Value, words: string) => words.split(' ').map((word) => [word, value] as const);
const FLAGS_BY_WORD = new Map([
  ...wordsFor(true, 'true t yes y pass passed success succeeded correct ok ✓ ✔ ✅ wahr vrai verdadero'),
  ...wordsFor(false, 'false f no n fail failed failure incorrect ✗ ✘ ❌ falsch faux falso'),
]);
const OUTCOMES_BY_WORD = new Map([
  ...wordsFor<Outcome>('error', 'error errored'),
  ...wordsFor<Outcome>('skipped', 'skip skipped'),
]);

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === 'string' && BLANKS.has(fold(value)));
}

/** Equal values give equal text, whatever the order of their keys. */
export function textOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string') return typeof value === 'object' ? stableJson(value) : String(value);
  const text = value.trim().normalize();
  // pandas writes a column of whole numbers with a gap in it as decimals.
  return text.replace(/^(\d+)\.0$/, '$1');
}

/** Which mark a table's decimals have, as far as its numbers show. */
export type DecimalMark = '.' | ',' | undefined;

const UNIT = /[$%]|usd|(?<=\d\s*)(?:[mµ]?s|secs?|seconds?|mins?|minutes?|h)$/i;

/** The unit that a cell names, in lower case. It is empty for a bare number. */
export function unitIn(value: unknown): string {
  return (typeof value === 'string' && UNIT.exec(value.trim())?.[0].toLowerCase()) || '';
}

function bare(text: string): string {
  const withoutUnit = text.trim().replace(UNIT, '');
  return withoutUnit.replace(/[\s']|usd$/gi, '').replace('−', '-');
}

const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const WITH_POINT = /^[+-]?((\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?)(e[+-]?\d+)?$/i;
const WITH_COMMA = /^[+-]?((\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?)(e[+-]?\d+)?$/i;

export function decimalMarkOf(values: Iterable<unknown>): DecimalMark {
  for (const value of values) {
    const text = typeof value === 'string' ? bare(value) : '';
    if (WITH_POINT.test(text) !== WITH_COMMA.test(text)) return WITH_POINT.test(text) ? '.' : ',';
  }
  return undefined;
}

/** Undefined for text that is not a number, or is ambiguous, as `1,234` is. With `whole`, the mark groups thousands. */
export function numberIn(value: unknown, mark: DecimalMark, whole = false): number | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (typeof value !== 'string') return undefined;
  const flag = FLAGS_BY_WORD.get(fold(value));
  if (flag !== undefined) return Number(flag);

  const text = bare(value);
  if (!/\d/.test(text)) return undefined;
  if (AMBIGUOUS.test(text) && whole) return Number(text.replace(/[.,]/, ''));
  if (AMBIGUOUS.test(text) && text.includes(',') && mark === undefined) return undefined;
  const hasComma = WITH_COMMA.test(text) && (mark === ',' || !WITH_POINT.test(text));
  if (!hasComma && !WITH_POINT.test(text)) return undefined;
  const digits = hasComma ? text.replaceAll('.', '').replace(',', '.') : text.replaceAll(',', '');
  const number = value.includes('%') ? Number(`${Number(digits)}e-2`) : Number(digits);
  return Number.isNaN(number) ? undefined : number;
}

export function outcomeIn(value: unknown): Outcome | undefined {
  const number = ['', '%'].includes(unitIn(value)) ? numberIn(value, undefined) : undefined;
  if (number === 0 || number === 1) return passOrFail(number === 1);
  return typeof value === 'string' ? OUTCOMES_BY_WORD.get(fold(value)) : undefined;
}

export type CellKind = 'numbers' | 'verdicts';

/** Whether two thirds of the filled values are of this kind. Any other value is refused later, at its row. */
export function areMostly(values: unknown[], kind: CellKind): boolean {
  const filled = values.filter((value) => !isBlank(value));
  const fits = (value: unknown) => (kind === 'numbers' ? numberIn(value, '.') : outcomeIn(value)) !== undefined;
  return filled.filter(fits).length >= filled.length * (2 / 3);
}

export function holdsMostly(table: Table, name: string, kind: CellKind): boolean {
  const get = table.column(name);
  return get !== undefined && areMostly(table.rows.map(get), kind);
}

/** One of several results in a cell, which is a list such as `[{ "name": "builds", "passed": true }]`, or an object. */
export interface NamedResult {
  name: string;
  value: unknown;
  reason?: string;
}

/** The keys that may hold a result's name and value, in order of preference. */
const FIELDS = {
  name: ['name', 'evaluator', 'metric', 'metric_name', 'key', 'check', 'criterion', 'id', 'label', 'type', 'text'],
  check: ['passed', 'pass', 'success', 'ok', 'status', 'result', 'verdict', 'value', 'score'],
  score: ['score', 'value'],
};

export type ResultRole = 'check' | 'score';

function resultOf(entry: Fields, role: ResultRole): unknown {
  const values = FIELDS[role].map((field) => entry[field]).filter((value) => !isBlank(value));
  // A status such as `UNKNOWN` gives way to a score of 0 or 1.
  return (role === 'check' ? values.find(outcomeIn) : undefined) ?? values[0];
}

/** Undefined for a cell that holds one plain value. `field` picks each entry's result, in place of the usual ones. */
export function namedResultsIn(cell: unknown, role: ResultRole, field?: string): NamedResult[] | undefined {
  const held = asObject(cell);
  if (typeof held !== 'object' || held === null) return undefined;
  return Object.entries(held).map(([key, written]: [string, unknown]) => {
    if (!isObject(written)) return { name: key, value: written };
    const entry = withLowerCaseKeys(written);
    const name = Array.isArray(held) ? FIELDS.name.map((each) => textOf(entry[each])).find(Boolean) : key;
    const value = field ? entry[field.toLowerCase()] : resultOf(entry, role);
    return { name: name ?? key, value, reason: reasonIn(entry) };
  });
}
