import { InputError, type Message, say, trusted } from '../model/message.js';
import type { Reading } from '../model/reading.js';
import { NotResults, type ReadOptions } from './reader.js';
import { documentOf, type JsonDocument } from './syntax/json.js';
import { openSource, type Source } from './syntax/source.js';
import { SyntaxFault } from './syntax/text.js';
import { entryPicker, formatNames, recognise } from './tools/index.js';

function unknownFormat(file: string): Message {
  const formats = trusted(formatNames().join(', '));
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

async function readSource(source: Source, options: ReadOptions): Promise<Reading[] | undefined> {
  const found = recognise(source, options);
  if (!found) return undefined;
  if (source.syntax === 'json' && source.isLines && !found.format.readsLines) return readEachLine(source, options);
  const readings = await found.read();
  for (const reading of readings) {
    // A format that several tools write sets the driver itself.
    reading.driver ??= found.tool?.rerun;
    Object.assign(reading, found.tool?.commands);
  }
  return readings;
}

export async function readOpened(source: Source, options: ReadOptions): Promise<Reading[]> {
  const readings = await readSource(source, options);
  if (readings?.length) return readings;
  throw new NotResults(unknownFormat(source.file));
}

export async function openResults(file: string, bytes: Buffer, options: ReadOptions): Promise<Source> {
  const source = await openSource(file, bytes, { named: options.named, isWantedEntry: entryPicker(options.withTexts) });
  if (!source) throw new SyntaxFault(unknownFormat(file));
  return source;
}

export async function readResults(file: string, bytes: Buffer, options: ReadOptions): Promise<Reading[]> {
  return readOpened(await openResults(file, bytes, options), options);
}
