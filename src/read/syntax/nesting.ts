import { InputError } from '../../model/input-error.js';
import { MAX_NESTING } from '../../model/limits.js';
import { say } from '../../model/message.js';

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
const ALWAYS_SCANNED_BYTES = 8 * 1024;
const TELLTALE_RUN = 100;

export function tooDeep(file: string): InputError {
  return new InputError(say`${file} is nested past the limit of ${MAX_NESTING} levels. Check what produced it.`);
}

function isTooDeep(bytes: Buffer): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < bytes.length && depth <= MAX_NESTING; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) inString = !inString;
    else if (inString) index += Number(byte === BACKSLASH);
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
  }
  return depth > MAX_NESTING;
}

/** Deep nesting shows as one bracket many times over. A run of twice this length cannot fall between the places tried. */
function hasRunOfBrackets(bytes: Buffer): boolean {
  for (let start = 0; start < bytes.length; start += TELLTALE_RUN) {
    const bracket = bytes[start];
    if (bracket !== OPEN_ARRAY && bracket !== CLOSE_OBJECT) continue;
    let length = 1;
    while (length < TELLTALE_RUN && bytes[start + length] === bracket) length++;
    if (length === TELLTALE_RUN) return true;
  }
  return false;
}

/** Scanning every byte would cost a third of the parse, so the rest is scanned only on suspicion. */
export function refuseDeepJson(file: string, bytes: Buffer): void {
  const suspicious = hasRunOfBrackets(bytes);
  if (isTooDeep(suspicious ? bytes : bytes.subarray(0, ALWAYS_SCANNED_BYTES))) throw tooDeep(file);
}
