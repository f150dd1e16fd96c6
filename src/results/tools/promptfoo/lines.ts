import type { Reading } from '../../../model/reading.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check } from '../../syntax/validate.js';
import { readOutput } from './output.js';
import { FIX, Row } from './schema.js';

/** promptfoo's JSON Lines: its rows, with no header. */
export function read({ file, eachRecord }: JsonDocument): Reading {
  const rows: Row[] = [];
  eachRecord((row, place) => rows.push(check(Row, row, place, FIX)), 'held');
  return readOutput(file, { results: { prompts: [], results: rows } });
}
