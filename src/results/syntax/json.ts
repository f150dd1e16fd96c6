import { MAX_NESTING, MOST, refusePast, tooDeep } from '../../model/limits.js';
import { reasonOf, say } from '../../model/message.js';
import { outsideHeap, SyntaxFault } from './text.js';
import type { FilePosition } from './validate.js';

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** The index of the next unescaped quote after `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** Counts values and nesting before parsing, since too many would exhaust the heap or the stack. */
export function refuseLargeJson(file: string, text: string): void {
  // A text this short cannot pass either limit.
  if (text.length <= MAX_NESTING) return;
  let depth = 0;
  let values = 0;
  for (let index = 0; index < text.length && depth <= MAX_NESTING && values <= MOST.values; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) index = endOfString(text, index);
    else if (code === COMMA) values++;
    else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
      depth++;
      values++;
    }
  }
  if (depth > MAX_NESTING) throw tooDeep(file);
  refusePast('values', file, values);
}

type Visit = (record: unknown, place: FilePosition) => void;

export interface JsonDocument {
  file: string;
  /** The whole document, or the first line of JSON Lines. */
  value: unknown;
  isLines: boolean;
  /** The records again, with integers that are too long for a number as text. It parses a second time. */
  exactRecords(): unknown[];
  /**
   * Visits an array's items, each line of JSON Lines, or a lone value. Lines are parsed one at a time. A caller
   * that keeps them all passes `held`, so that the size limits apply to their total.
   */
  eachRecord(visit: Visit, use?: 'held'): void;
}

const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)|NaN|-?Infinity/gs;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|[\d.eE+-]+/gs;

const PIECES_AT_ONCE = 10_000;

/** Like `replace`, which would hold every match in memory at once. Here every string in the file is a match. */
function replaceTokens(text: string, tokens: RegExp, change: (token: string) => string | undefined): string {
  const batches: string[] = [];
  const pieces: string[] = [];
  let kept = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    const changed = change(token);
    if (changed === undefined) continue;
    if (pieces.push(text.slice(kept, index), changed) >= PIECES_AT_ONCE) batches.push(pieces.splice(0).join(''));
    kept = index + token.length;
  }
  return outsideHeap(batches.concat(pieces, text.slice(kept)).reduce((whole, piece) => whole + piece));
}

/** Python writes NaN and Infinity bare. Both mean that there is no number, so they read as null. */
function parseLenient(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(replaceTokens(text, STRING_OR_NON_FINITE, (token) => (token[0] === '"' ? undefined : 'null')));
  }
}

function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < position; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function parseJson(file: string, text: string, firstLine = 1): unknown {
  refuseLargeJson(file, text);
  try {
    return parseLenient(text);
  } catch (error) {
    const reason = reasonOf(error);
    const end = text.trimEnd().length;
    const position = reason.includes('end of JSON') ? end : Number(/at position (\d+)/.exec(reason)?.[1]);
    // Where the parser gives no position, it quotes the text around the fault instead.
    const known = !Number.isNaN(position) || !text.includes('\n');
    const place = known ? say`${file}, line ${firstLine - 1 + lineAt(text, Math.min(position, end))},` : file;
    throw new SyntaxFault(
      position >= end
        ? say`${place} is cut off in the middle of its JSON. Check that the eval run finished writing it.`
        : say`${place} is not valid JSON: ${reason}. Correct it there, or write the file again.`,
    );
  }
}

/** The first line's value, if that line is whole JSON and more follows. */
function firstOfSeveralLines(file: string, text: string): unknown {
  const start = text.search(/\S/);
  const end = text.indexOf('\n', start);
  if (text[start] !== '{' || end < 0 || !/\S/.test(text.slice(end))) return undefined;
  const line = text.slice(start, end);
  refuseLargeJson(file, line);
  try {
    return parseLenient(line);
  } catch {
    return undefined;
  }
}

function eachLine(file: string, text: string, visit: Visit, use?: 'held'): void {
  if (use) refuseLargeJson(file, text);
  let rows = 0;
  for (let start = 0, line = 1; start < text.length; line++) {
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline;
    // Trimming also drops the byte order mark of a file that was appended to this one.
    const content = text.slice(start, end).trim();
    if (content && use) refusePast('rows', file, ++rows);
    if (content) visit(parseJson(file, content, line), { file, line });
    start = end + 1;
  }
}

/** An array's first item. A document's `value` is otherwise its first record already. */
export const firstRecord = (value: unknown): unknown => (Array.isArray(value) ? value[0] : value);

export function recordsOf({ value, eachRecord }: JsonDocument): unknown[] {
  if (Array.isArray(value)) return value;
  const records: unknown[] = [];
  eachRecord((record) => records.push(record), 'held');
  return records;
}

/** A document that is parsed already. */
export function documentOf(file: string, value: unknown): JsonDocument {
  return {
    file,
    value,
    isLines: false,
    exactRecords: () => [value].flat(),
    eachRecord(visit) {
      if (!Array.isArray(value)) return visit(value, { file, line: 1 });
      for (let index = 0; index < value.length; index++) visit(value[index], { file, path: [index] });
    },
  };
}

export function openJson(file: string, text: string): JsonDocument {
  let exact: unknown[] | undefined;
  const quoted = () =>
    replaceTokens(text, STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : undefined));
  const exactRecords = () => {
    exact ??= recordsOf(openJson(file, quoted()));
    return exact;
  };
  const first = firstOfSeveralLines(file, text);
  if (first === undefined) return { ...documentOf(file, parseJson(file, text)), exactRecords };
  const eachRecord = (visit: Visit, use?: 'held') => eachLine(file, text, visit, use);
  return { file, value: first, isLines: true, exactRecords, eachRecord };
}

/** Past 2^53, two different ids can parse to the same number. */
export function isInexact(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}
