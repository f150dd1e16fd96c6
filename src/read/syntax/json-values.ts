// Parsed JSON takes memory by the value, not by the byte.

import { MOST, refusePast } from '../../model/limits.js';

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, OPEN_OBJECT] = Buffer.from('"\\,[{');
const BLOCK = 16 * 1024;
const WINDOW = 128;

function startsValue(code: number): boolean {
  return code === COMMA || code === OPEN_ARRAY || code === OPEN_OBJECT;
}

/** From a window in each block, placed at random so that no regular layout can hide between them. */
function estimatedValues(text: string): number {
  let count = 0;
  for (let block = 0; block + BLOCK <= text.length; block += BLOCK) {
    const start = block + WINDOW * Math.floor((Math.random() * BLOCK) / WINDOW);
    for (let index = start; index < start + WINDOW; index++) if (startsValue(text.charCodeAt(index))) count++;
  }
  return (count * BLOCK) / WINDOW;
}

/** It stops once past the limit. An empty list or object counts twice. */
function countedValues(text: string): number {
  let count = 0;
  let inString = false;
  for (let index = 0; index < text.length && count <= MOST.values; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) inString = !inString;
    else if (inString) index += Number(code === BACKSLASH);
    else if (startsValue(code)) count++;
  }
  return count;
}

/** Counting would cost a third of the parse, so it waits for an estimate that is anywhere near the limit. */
export function refuseManyValues(file: string, text: string): void {
  if (text.length > MOST.values && estimatedValues(text) > MOST.values / 2)
    refusePast('values', file, countedValues(text));
}
