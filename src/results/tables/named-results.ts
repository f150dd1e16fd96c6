// A cell that holds several results: a list such as `[{ "name": "builds", "passed": true }]`, or an object by name.

import { type Fields, isObject, withLowerCaseKeys } from '../syntax/validate.js';
import { reasonIn } from '../values.js';
import { isBlank, outcomeIn, textOf } from './cell-values.js';
import { asObject } from './table.js';

export interface NamedResult {
  name: string;
  value: unknown;
  reason?: string;
}

/** Where an entry keeps each thing, in order of preference. */
const FIELDS = {
  name: ['name', 'evaluator', 'metric', 'metric_name', 'key', 'check', 'criterion', 'id', 'label', 'type', 'text'],
  check: ['passed', 'pass', 'success', 'ok', 'status', 'result', 'verdict', 'value', 'score'],
  score: ['score', 'value'],
};

export type ResultRole = 'check' | 'score';

function resultOf(entry: Fields, role: ResultRole): unknown {
  const values = FIELDS[role].map((field) => entry[field]).filter((value) => !isBlank(value));
  // A status such as `UNKNOWN` gives way to a score of 0 or 1.
  return (role === 'check' ? values.find(outcomeIn) : undefined) ?? values[0];
}

/** Undefined for a cell that holds one plain value. `field` picks each entry's result, in place of the usual ones. */
export function namedResultsIn(cell: unknown, role: ResultRole, field?: string): NamedResult[] | undefined {
  const held = asObject(cell);
  if (typeof held !== 'object' || held === null) return undefined;
  return Object.entries(held).map(([key, written]: [string, unknown]) => {
    if (!isObject(written)) return { name: key, value: written };
    const entry = withLowerCaseKeys(written);
    const name = Array.isArray(held) ? FIELDS.name.map((each) => textOf(entry[each])).find(Boolean) : key;
    return {
      name: name ?? key,
      value: field ? entry[field.toLowerCase()] : resultOf(entry, role),
      reason: reasonIn(entry),
    };
  });
}
