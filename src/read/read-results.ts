import { InputError } from '../model/input-error.js';
import { ours, say } from '../model/message.js';
import type { Run } from '../model/run.js';
import { reeval } from './formats/reeval/record.js';
import type { Reader, ReadOptions } from './reader.js';
import { openSource } from './syntax/source.js';
import { SyntaxFault } from './syntax/text.js';

function unknownFormat(file: string, readers: Reader[]) {
  const formats = ours(readers.map(({ format }) => format).join(', '));
  return say`${file} is in no format that liftgate reads (${formats}). Name the file that your eval tool wrote, or write Rows: one line an attempt, such as \`{"arm": "control", "outcome": "pass"}\`.`;
}

/** The file is well formed, but holds something other than results. */
export class NotResults extends InputError {}

export async function readResults(file: string, bytes: Buffer, options: ReadOptions): Promise<Run[]> {
  const source = await openSource(file, bytes);
  const record = source && (await reeval.read(source, options));
  if (record) return record;
  // The native format is tried first, and so never pays for loading the others.
  const { OTHER_READERS } = await import('./detect.js');
  const unknown = () => unknownFormat(file, [reeval, ...OTHER_READERS]);
  if (!source) throw new SyntaxFault(unknown());
  for (const reader of OTHER_READERS) {
    const runs = await reader.read(source, options);
    if (runs) return runs;
  }
  throw new NotResults(unknown());
}
