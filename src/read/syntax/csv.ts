import Papa from 'papaparse';
import { InputError } from '../../model/input-error.js';
import { say } from '../../model/message.js';

export const DELIMITERS = [',', ';', '\t', '|'];

/** The first rows, however broken the rest is. */
export function previewRows(text: string, delimiter: string, count: number): string[][] {
  return Papa.parse<string[]>(text.slice(0, PREVIEW_CHARACTERS).replace(/\r\n?/g, '\n'), { delimiter, preview: count })
    .data;
}

const PREVIEW_CHARACTERS = 1024 ** 2;

/** Every row, the empty ones too, so that they are numbered as a spreadsheet numbers them. */
export function parseCsv(file: string, text: string, delimiter: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { delimiter, newline: '\n' });
  const [error] = errors;
  if (!error) return data;
  throw new InputError(
    say`${file}, row ${(error.row ?? 0) + 1}: a quoted cell is not closed properly. Check that the file was written to its end, and that quotes inside a cell are doubled.`,
  );
}
