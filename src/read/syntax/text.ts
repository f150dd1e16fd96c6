import { InputError } from '../../model/input-error.js';
import { say } from '../../model/message.js';

/** The file's syntax is broken, so nobody can tell what it was meant to hold. */
export class SyntaxFault extends InputError {}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function decode(file: string, bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new SyntaxFault(say`${file} is not UTF-8 text, or is cut off. Write it again as UTF-8.`);
  }
}
