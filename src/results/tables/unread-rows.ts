import { crc32 } from 'node:zlib';
import type { UnreadRow, UnreadRows } from '../../model/columns.js';
import type { ReadCell } from '../../model/reading.js';
import { isObject } from '../syntax/validate.js';
import { namedResultsIn } from './cell-values.js';
import { isListOfResults } from './meanings.js';
import { asObject, headerKey } from './table.js';

const MOST_CASES = 2000;
const MOST_ROWS = 10_000;
const MOST_COLUMNS = 200;
const DEEPEST_PATH = 3;
const LONGEST_TEXT = 80;

/** A long text is only ever compared with others. */
const briefly = (value: unknown) =>
  typeof value === 'string' && value.length > LONGEST_TEXT ? `${value.slice(0, 12)}… ${crc32(value)}` : value;

/** The name and value of each result in a list. One that has no score gives its verdict. */
function briefResults(list: unknown[]) {
  return namedResultsIn(list.slice(0, MOST_COLUMNS), 'score')?.map(({ name, value }, at) => ({
    name,
    value: briefly(value ?? namedResultsIn([list[at]], 'check')?.[0]?.value),
  }));
}

/** Keeps what no role reads, of a file's first cases. Cases are kept whole, however the rows are sorted. */
export class UnreadSampler {
  private readonly kinds = new Map<string, 'used' | 'results' | 'plain'>();
  private cases = new Set<string>();
  private mostCases = MOST_CASES;
  readonly sample: UnreadRows = { rows: [] };

  /** `used` has the `headerKey` of each column that is read. */
  constructor(private readonly used: Set<string>) {}

  /** `fields` is called only for a row that is kept. */
  add({ evalId, key }: ReadCell, ofCase: string, fields: () => [name: string, value: unknown][]): void {
    if (!this.cases.has(ofCase) && this.cases.size >= this.mostCases) return;
    if (this.sample.rows.length >= MOST_ROWS && !this.makeRoom(ofCase)) return;
    const values: UnreadRow['values'] = new Map();
    for (const [name, value] of fields()) this.flatten(values, name, value, 1);
    if (values.size === 0) return;
    this.cases.add(ofCase);
    this.sample.rows.push({ cell: `${evalId}\0${key}`, case: ofCase, values });
  }

  /** Drops the later half of the cases. False if this one is not among the rest. */
  private makeRoom(ofCase: string): boolean {
    if (this.cases.size < 4) return false;
    this.mostCases = this.cases.size >> 1;
    this.cases = new Set([...this.cases].slice(0, this.mostCases));
    this.sample.rows = this.sample.rows.filter((row) => this.cases.has(row.case));
    return this.cases.has(ofCase);
  }

  private flatten(into: UnreadRow['values'], name: string, value: unknown, depth: number): void {
    if (!this.kinds.has(name) && this.kinds.size < 10 * MOST_COLUMNS)
      this.kinds.set(name, this.used.has(headerKey(name)) ? 'used' : isListOfResults(name) ? 'results' : 'plain');
    const kind = this.kinds.get(name) ?? 'used';
    if (kind === 'used' || into.size >= MOST_COLUMNS) return;
    const held = kind === 'results' ? (asObject(value) ?? value) : value;
    if (typeof held !== 'object' || held === null) into.set(name, briefly(held));
    else if (isObject(held) && depth < DEEPEST_PATH)
      for (const [key, inner] of Object.entries(held)) this.flatten(into, `${name}.${key}`, inner, depth + 1);
    else if (Array.isArray(held) && kind === 'results' && isObject(held[0])) into.set(name, briefResults(held));
  }
}
