import Papa from 'papaparse';
import { InputError } from '../../model/input-error.js';
import { MOST, refusePast } from '../../model/limits.js';
import { say } from '../../model/message.js';
import { outsideHeap } from './text.js';

export const DELIMITERS = [',', ';', '\t', '|'];

/** The first rows, however broken the rest is. */
export function previewRows(text: string, delimiter: string, count: number): string[][] {
  return Papa.parse<string[]>(text.slice(0, PREVIEW_CHARACTERS).replace(/\r\n?/g, '\n'), { delimiter, preview: count })
    .data;
}

const PREVIEW_CHARACTERS = 1024 ** 2;

const [QUOTE, RETURN, NEWLINE] = Buffer.from('"\r\n');

/** The parser splits the whole text before it gives a row, so rows and cells are counted first. */
function refuseLargeTable(file: string, text: string, delimiter: number): void {
  // The header is no row.
  let rows = -1;
  let values = 0;
  let quoted = false;
  // A quote opens a cell at its start, or goes on with one as the second of a pair.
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
export function parseCsv(file: string, text: string, delimiter: string): string[][] {
  if (text.length > MOST.rows) refuseLargeTable(file, text, delimiter.charCodeAt(0));
  const lines = text.includes('\r') ? outsideHeap(text.replace(/\r\n?/g, '\n')) : text;
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter, newline: '\n' });
  const [error] = errors;
  if (!error) return data;
  throw new InputError(
    say`${file}, row ${(error.row ?? 0) + 1}: a quoted cell is not closed properly. Check that the file was written to its end, and that quotes inside a cell are doubled.`,
  );
}
