import { MAX_NESTING, MOST, refusePast, tooDeep } from '../../model/limits.js';

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** The place of the quote that closes the one at `start`: the next that no odd run of backslashes stands before. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** Parsed JSON takes memory by the value and stack by the level, so both are counted first. */
export function refuseLargeJson(file: string, text: string): void {
  // Each level takes a character, and so does each value.
  if (text.length <= MAX_NESTING) return;
  let depth = 0;
  let values = 0;
  for (let index = 0; index < text.length && depth <= MAX_NESTING && values <= MOST.values; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) index = endOfString(text, index);
    else if (code === COMMA) values++;
    else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
      depth++;
      values++;
    }
  }
  if (depth > MAX_NESTING) throw tooDeep(file);
  refusePast('values', file, values);
}
