import { MAX_NESTING, MOST, refusePast, tooDeep } from '../../model/limits.js';

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Parsed JSON takes memory by the value and stack by the level, so both are counted first. */
export function refuseLargeJson(file: string, text: string): void {
  // Each level takes a character, and so does each value.
  if (text.length <= MAX_NESTING) return;
  let depth = 0;
  let values = 0;
  let inString = false;
  for (let index = 0; index < text.length && depth <= MAX_NESTING && values <= MOST.values; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) inString = !inString;
    else if (inString) index += Number(code === BACKSLASH);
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
