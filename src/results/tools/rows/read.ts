// Rows, and home-made JSON that only looks like it.

import { InputError } from '../../../model/input-error.js';
import type { Reading } from '../../../model/reading.js';
import type { ReadOptions, TableSource } from '../../format.js';
import { documentOf, type JsonDocument } from '../../syntax/json.js';
import { tableOfJson } from '../../tables/from-json.js';
import { needsColumns } from '../../tables/proposal/proposal.js';
import { unusedColumns } from '../../tables/unused.js';
import { ROW_FIELDS } from './recognise.js';
import { readRows } from './rows.js';

const SAMPLED_ROWS = 200;

function isRow(file: string, record: unknown): boolean {
  try {
    readRows(documentOf(file, [record])).stream?.(() => {});
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** One bad row is a slip, to be told by its place. A file of them has a shape of its own. */
function refuseOwnShape(source: TableSource & JsonDocument, { named }: ReadOptions): void {
  const [first] = [source.value].flat();
  if (first === undefined || isRow(source.file, first)) return;
  const sample = tableOfJson(source, undefined).rows.slice(0, SAMPLED_ROWS);
  if (sample.filter((record) => isRow(source.file, record)).length >= sample.length / 2) return;
  const refusal = needsColumns(source);
  // In a folder it is not passed over, since it may well be a shard.
  if (refusal.proposal) throw named ? refusal : new InputError(refusal.explanation);
}

export function read(source: TableSource & JsonDocument, options: ReadOptions): Reading {
  refuseOwnShape(source, options);
  const reading = readRows(source);
  // Of JSON Lines only the first is held.
  const sample = documentOf(source.file, [source.value].flat().slice(0, SAMPLED_ROWS));
  reading.cautions.push(...unusedColumns(tableOfJson(sample, undefined), [...ROW_FIELDS]));
  return reading;
}
