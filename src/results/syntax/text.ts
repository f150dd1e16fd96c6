import { isAscii, isUtf8, transcode } from 'node:buffer';
import { InputError, say } from '../../model/message.js';

/** The file cannot be parsed, so its format is unknown. */
export class SyntaxFault extends InputError {}

/** From this size, text is kept out of the heap, which has to hold what is parsed from it. */
const LARGE = 128 * 1024 ** 2;

/** Quicker than `TextDecoder`, and Node keeps a long string off the heap only if it comes from Latin-1 or UTF-16. */
function decodeUtf8(bytes: Buffer): string {
  if (isAscii(bytes)) return bytes.toString('latin1');
  if (!isUtf8(bytes)) throw new TypeError('not UTF-8');
  const text = transcode(bytes, 'utf8', 'utf16le').toString('utf16le');
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

/** Moves an edited copy of a large text off the heap, as `decode` does for the original. */
export function outsideHeap(text: string): string {
  return text.length < LARGE ? text : decodeUtf8(Buffer.from(text));
}

export function decode(file: string, bytes: Buffer): string {
  try {
    return decodeUtf8(bytes);
  } catch {
    throw new SyntaxFault(say`${file} is not UTF-8 text, or is cut off. Write it again as UTF-8.`);
  }
}
