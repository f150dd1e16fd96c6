import Papa from 'papaparse';
import { MOST, refusePast } from '../../model/limits.js';
import { InputError, say } from '../../model/message.js';
import { outsideHeap } from '../syntax/text.js';
import { type Getter, spellingFinder, type Table, valueAtPath } from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];

const PREVIEW_CHARACTERS = 1024 ** 2;

/** The first rows, however broken the rest is. */
function previewRows(text: string, delimiter: string, count: number): string[][] {
  const start = text.slice(0, PREVIEW_CHARACTERS).replace(/\r\n?/g, '\n');
  return Papa.parse<string[]>(start, { delimiter, preview: count }).data;
}

const [QUOTE, RETURN, NEWLINE] = Buffer.from('"\r\n');

/** The parser splits the whole text before it gives a row, so rows and cells are counted first. */
function refuseLargeTable(file: string, text: string, delimiter: number): void {
  // The header does not count.
  let rows = -1;
  let values = 0;
  let quoted = false;
  // A quote counts only at the start of a cell, or as the second half of an escaped `""`.
  let mayOpen = true;
  for (let index = 0; index < text.length && rows <= MOST.rows && values <= MOST.values; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE && (quoted || mayOpen)) {
      quoted = !quoted;
      mayOpen = true;
    } else if (!quoted) {
      const endsRow = code === NEWLINE || (code === RETURN && text.charCodeAt(index + 1) !== NEWLINE);
      mayOpen = endsRow || code === delimiter;
      if (endsRow) rows++;
      if (mayOpen) values++;
    }
  }
  refusePast('rows', file, rows);
  refusePast('values', file, values);
}

/** Every row, the empty ones too, so that they are numbered as a spreadsheet numbers them. */
function parseCsv(file: string, text: string, delimiter: string): string[][] {
  if (text.length > MOST.rows) refuseLargeTable(file, text, delimiter.charCodeAt(0));
  const lines = text.includes('\r') ? outsideHeap(text.replace(/\r\n?/g, '\n')) : text;
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter, newline: '\n' });
  const [error] = errors;
  if (!error) return data;
  throw new InputError(
    say`${file}, row ${(error.row ?? 0) + 1}: a quoted cell is not closed properly. Check that the file was written to its end, and that quotes inside a cell are doubled.`,
  );
}

/** A title and notes may stand above the header. */
const HEADER_WITHIN = 20;

const filled = (row: string[]) => row.filter((cell) => cell.trim()).length;
const tidied = (row: string[]) => row.map((cell) => cell.trim().normalize());

/** The widest row that names a verdict. Failing that, the first that is about as wide as the rows below it. */
function findHeader(text: string, namesVerdict: (names: string[]) => boolean): { delimiter: string; at: number } {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const rows = previewRows(text, delimiter, 2 * HEADER_WITHIN);
    return rows.slice(0, HEADER_WITHIN).flatMap((row, at) => {
      const below = rows.slice(at + 1).filter(filled);
      const fit = below.filter(({ length }) => length === row.length).length / Math.max(1, below.length);
      const words = row.filter((cell) => /\p{L}/u.test(cell)).length;
      const rank = (namesVerdict(tidied(row)) ? 1000 : 0) + words * (fit > 0.5 ? 1 : 0.4);
      return words > 0 ? [{ delimiter, at, rank }] : [];
    });
  });
  return candidates.reduce((best, next) => (next.rank > best.rank ? next : best), { delimiter: ',', at: 0, rank: 0 });
}

function tableUnder(file: string, names: string[], numbered: [number, string[]][]): Table {
  const spelling = spellingFinder(file, names);
  const positions = new Map<string | undefined, number>(names.map((name, index) => [name, index]));
  const whole = (name: string): Getter | undefined => {
    const index = positions.get(spelling(name));
    return index === undefined ? undefined : (row) => (Array.isArray(row) ? row[index] : undefined);
  };
  const rows = numbered.map(([, row]) => row);
  return {
    file,
    names,
    rows,
    spelling,
    rowLabel: (index) => say`${file}, row ${numbered[index]?.[0] ?? 0}`,
    column(name) {
      const [head = '', ...path] = name.split('.');
      const outer = path.length > 0 ? whole(head) : undefined;
      const inner: Getter = (row) => valueAtPath(outer?.(row), path.join('.')) ?? '';
      return whole(name) ?? (outer && rows.some(inner) ? inner : undefined);
    },
  };
}

/** `preview` has only the first rows, which is enough to tell whether the file holds results. */
export function openCsv(file: string, text: string, namesVerdict: (names: string[]) => boolean) {
  const { delimiter, at } = findHeader(text, namesVerdict);
  const start = previewRows(text, delimiter, 10 * HEADER_WITHIN);
  const names = tidied(start[at] ?? []);
  // Files that were joined repeat their header.
  const isData = (row: string[]) =>
    row.some((cell) => cell.trim()) && !(row[0]?.trim() === names[0] && tidied(row).join() === names.join());
  const isRemark = (row: string[]) => row[0]?.startsWith('#') && filled(row) === 1 && names.length > 1;
  const below = (rows: string[][]) =>
    rows.flatMap((row, index): [number, string[]][] =>
      index > at && isData(row) && !isRemark(row) ? [[index + 1, row]] : [],
    );

  const whole = () => {
    const rows = below(parseCsv(file, text, delimiter));
    for (const [number, row] of rows) {
      if (row.length <= names.length || filled(row.slice(names.length)) === 0) continue;
      throw new InputError(
        say`${file}, row ${number}: it has ${row.length} cells, and the header ${names.length}. Put quotes round a cell that holds ${delimiter === '\t' ? 'a tab' : delimiter}.`,
      );
    }
    return tableUnder(file, names, rows);
  };
  return { preview: tableUnder(file, names, below(start)), whole };
}
