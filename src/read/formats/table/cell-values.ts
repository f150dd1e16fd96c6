// A cell's value, as people and spreadsheets write it.

import { fold } from '../../../model/names.js';
import { passOrFail } from '../../../model/reading.js';
import type { Outcome } from '../../../model/run.js';
import { stableJson } from '../../values.js';
import type { Table } from './table.js';

const BLANKS = new Set([
  '',
  'na',
  'n/a',
  '#n/a',
  'nan',
  'inf',
  '-inf',
  'null',
  'none',
  'nil',
  '-',
  '–',
  '—',
  '<na>',
  '#div/0!',
  '#value!',
]);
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
  // pandas writes a column of whole numbers with a gap in it as decimals.
  if (typeof value === 'string')
    return value
      .trim()
      .normalize()
      .replace(/^(\d+)\.0$/, '$1');
  return stableJson(value);
}

/** Which mark a table's decimals have, as far as its numbers show. */
export type DecimalMark = '.' | ',' | undefined;

const bare = (text: string) =>
  text
    .replace(/^'|[\s$%]|usd|(?<=\d\s*)m?s$/gi, '')
    .replace('−', '-')
    .replaceAll("'", '');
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

/** Undefined for what is no number, or could be either of two. `whole` says that it counts something. */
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
  const number = numberIn(value, undefined);
  if (number === 0 || number === 1) return passOrFail(number === 1);
  return typeof value === 'string' ? OUTCOMES_BY_WORD.get(fold(value)) : undefined;
}

/** Whether a column is of this kind, as far as it has values. An odd one among them is refused later, at its row. */
export function holdsMostly(table: Table, name: string, kind: 'numbers' | 'verdicts'): boolean {
  const get = table.column(name);
  const values = get ? table.rows.map(get).filter((value) => !isBlank(value)) : [];
  const fits = (value: unknown) => (kind === 'numbers' ? numberIn(value, '.') : outcomeIn(value)) !== undefined;
  return get !== undefined && values.filter(fits).length >= values.length * (2 / 3);
}
