// Rows under column names, whether they came from CSV or from JSON.

import { groupBy } from '../../model/collections.js';
import { InputError, listOf, type Message, say } from '../../model/message.js';
import { fold } from '../../model/names.js';

export type Getter = (row: unknown) => unknown;

export interface Table {
  file: string;
  /** As written. Those of JSON include the paths into nested values. */
  names: string[];
  rows: unknown[];
  /** A name as the table spells it. Throws if two columns match. */
  spelling(name: string): string | undefined;
  /** The column of this whole name, else of this dotted path. */
  column(name: string): Getter | undefined;
  /** The file and the row, as a message names them. */
  rowLabel(index: number): Message;
  /** The path to the rows, where they were found inside a document. */
  path?: string;
}

/** Headers match whatever their letter case, and whether spaces, hyphens or underscores separate their words. */
export function headerKey(name: string): string {
  return fold(name).replace(/[\s_-]+/g, '_');
}

/** A cell of a CSV may hold JSON. */
export function asObject(value: unknown): unknown {
  if (typeof value !== 'string' || !/^(\{|\[\s*[{\]])/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}

/** A key may itself hold dots, so the longest that fits is taken at each step. */
export function valueAtPath(value: unknown, path: string): unknown {
  const holder = asObject(value);
  if (typeof holder !== 'object' || holder === null) return undefined;
  const own = (key: string): unknown => Object.getOwnPropertyDescriptor(holder, key)?.value;
  if (Object.hasOwn(holder, path)) return own(path);
  for (let dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
    if (Object.hasOwn(holder, path.slice(0, dot))) return valueAtPath(own(path.slice(0, dot)), path.slice(dot + 1));
  }
  return undefined;
}

export function spellingFinder(file: string, names: string[]): Table['spelling'] {
  const [exactly, loosely] = [groupBy(names, (name) => name), groupBy(names, headerKey)];
  return (wanted) => {
    const [found, rival] = exactly.get(wanted) ?? loosely.get(headerKey(wanted)) ?? [];
    if (rival === undefined) return found;
    throw new InputError(say`${file} has two columns named ${wanted}, and either could be meant. Rename one of them.`);
  };
}

export function columnsFound({ names }: Table): Message {
  return say`Its columns are ${listOf(names.filter(Boolean), 25)}.`;
}
