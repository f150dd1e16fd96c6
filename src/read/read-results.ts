import { InputError } from '../model/input-error.js';
import { type Message, ours, say } from '../model/message.js';
import type { Reading } from '../model/reading.js';
import { FORMATS } from './detect.js';
import type { ReadOptions } from './format.js';
import { openSource } from './syntax/source.js';
import { SyntaxFault } from './syntax/text.js';

function unknownFormat(file: string): Message {
  const formats = ours([...new Set(FORMATS.map(({ name }) => name))].join(', '));
  return say`${file} is in no format that liftgate reads (${formats}). Name the file that your eval tool wrote, or write Rows: one line an attempt, such as \`{"arm": "control", "outcome": "pass"}\`.`;
}

/** The file is well formed, but holds something other than results. */
export class NotResults extends InputError {}

export async function readResults(file: string, bytes: Buffer, options: ReadOptions): Promise<Reading[]> {
  const source = await openSource(file, bytes);
  if (!source) throw new SyntaxFault(unknownFormat(file));
  for (const { readerFor } of FORMATS) {
    const read = readerFor(source);
    if (read) return read(options);
  }
  throw new NotResults(unknownFormat(file));
}
