import { InputError } from '../../model/input-error.js';
import { say } from '../../model/message.js';
import { DELIMITERS, parseCsv, previewRows } from '../syntax/csv.js';
import { type Getter, spellingFinder, type Table, valueAtPath } from './table.js';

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
      return words > 0
        ? [{ delimiter, at, rank: (namesVerdict(tidied(row)) ? 1000 : 0) + words * (fit > 0.5 ? 1 : 0.4) }]
        : [];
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
    placeOf: (index) => say`${file}, row ${numbered[index]?.[0] ?? 0}`,
    column(name) {
      const [head = '', ...path] = name.split('.');
      const outer = path.length > 0 ? whole(head) : undefined;
      const inner: Getter = (row) => valueAtPath(outer?.(row), path.join('.')) ?? '';
      return whole(name) ?? (outer && rows.some(inner) ? inner : undefined);
    },
  };
}

export interface CsvFile {
  /** Only its first rows, which is enough to tell whether it holds results. */
  preview: Table;
  whole(): Table;
}

export function openCsv(file: string, text: string, namesVerdict: (names: string[]) => boolean): CsvFile {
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
