import { InputError } from '../model/input-error.js';
import { type Message, say, trusted } from '../model/message.js';
import type { Reading } from '../model/reading.js';
import { FORMATS } from './detect.js';
import { NotResults, type ReadOptions } from './format.js';
import { documentOf, type JsonDocument } from './syntax/json.js';
import { openSource, type Source } from './syntax/source.js';
import { SyntaxFault } from './syntax/text.js';

function unknownFormat(file: string): Message {
  const formats = trusted([...new Set(FORMATS.map(({ name }) => name).reverse())].reverse().join(', '));
  const fix = say`Name the file that your eval tool wrote, or write Rows: one line an attempt, such as \`{"arm": "control", "outcome": "pass"}\`.`;
  return say`${file} is in no format that liftgate reads (${formats}). ${fix}`;
}

/** Runs that were appended to one file. */
async function readEachLine({ file, eachRecord }: JsonDocument, options: ReadOptions): Promise<Reading[]> {
  const documents: JsonDocument[] = [];
  eachRecord((value, { line }) => documents.push(documentOf(`${file}:${line}`, value)), 'held');
  const readings: Reading[][] = [];
  for (const document of documents) {
    const found = await readSource({ syntax: 'json', ...document }, options);
    if (!found?.length) throw new InputError(unknownFormat(document.file));
    readings.push(found);
  }
  return readings.flat();
}

function readSource(source: Source, options: ReadOptions): Promise<Reading[]> | undefined {
  for (const { readerFor, readsLines } of FORMATS) {
    const read = readerFor(source, options);
    if (read) return source.syntax === 'json' && source.isLines && !readsLines ? readEachLine(source, options) : read();
  }
  return undefined;
}

export async function readOpened(source: Source, options: ReadOptions): Promise<Reading[]> {
  const readings = await readSource(source, options);
  if (readings?.length) return readings;
  throw new NotResults(unknownFormat(source.file));
}

export async function readResults(file: string, bytes: Buffer, options: ReadOptions): Promise<Reading[]> {
  const source = await openSource(file, bytes, options);
  if (!source) throw new SyntaxFault(unknownFormat(file));
  return readOpened(source, options);
}
