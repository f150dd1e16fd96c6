// Columns that name a model, and need no role: the one under test, and the judge.

import { entryOf } from '../../model/collections.js';
import type { GradingFact } from '../../model/grading.js';
import { fact } from '../values.js';
import { isBlank } from './cell-values.js';

export const MODEL_COLUMN = /^model([ _-]?(name|id))?$/i;

/** It is the judge's only where `judgeFacts` finds a model's name in it. */
export const JUDGE_COLUMN =
  /^(llm[ _-]?)?(judge|grader|grading|evaluator|eval|scorer)[ _.-]?(model|llm)([ _-]?(name|id))?$|^(judge|grader)([ _-]?(name|id))?$/i;

/** As `gpt-4o`. A column called `judge` may as well hold a mark, a verdict or a reason. */
const MODEL_ID = /^[a-z][\w./:-]*\d[\w./:-]*$/i;

/** Empty for a cell that names none. It remembers each name, since few fill many rows. */
export function modelReader(): (value: unknown) => string {
  const known = new Map<string, string>();
  return (value) =>
    typeof value === 'string' ? entryOf(known, value, () => (isBlank(value) ? '' : value.trim().normalize())) : '';
}

/** Gives what a cell says of the judge. Rows that name the same one share their facts. */
export function judgeFacts(): (column: string, value: unknown) => GradingFact[] | undefined {
  const known = new Map<string, GradingFact[]>();
  const modelIn = modelReader();
  return (column, value) => {
    const model = modelIn(value);
    if (!model || (/^(judge|grader)$/i.test(column) && !MODEL_ID.test(model))) return undefined;
    return entryOf(known, model, () => fact('judge', model, { incidental: true }));
  };
}
