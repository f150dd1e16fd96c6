// Checks for the fields of an attempt, which a file can hold a million of. A schema library spends more time on
// them than parsing does, so these do the same job with no allocation.
import { type Message, say } from '../../model/message.js';
import { faultAt, isObject, mismatch, type Place, within } from './schema.js';

export type Fields = Record<string, unknown>;

/** Thrown without its place, which would cost an allocation for every field that is fine. */
export class FieldFault extends Error {
  constructor(
    readonly field: string,
    readonly problem: Message,
  ) {
    super(problem.text);
  }
}

/** Gives a `FieldFault` its place and its fix. Any other error is left as it is. */
export function placed(error: unknown, place: Place, fix: Message): unknown {
  if (!(error instanceof FieldFault)) return error;
  return faultAt(error.field ? within(place, error.field) : place, say`${error.problem} ${fix}`);
}

export function refuse(field: string, expected: string, value: unknown): never {
  const found = Array.isArray(value) ? 'Array' : isObject(value) ? 'Object' : JSON.stringify(value);
  throw new FieldFault(field, mismatch(expected, value === undefined ? undefined : found));
}

function absent(value: unknown, field: string, expected: string): undefined {
  return value === undefined || value === null ? undefined : refuse(field, expected, value);
}

export function requiredText(value: unknown, field: string): string {
  return typeof value === 'string' ? value : refuse(field, 'string', value);
}

export function requiredFields(value: unknown, field: string): Fields {
  return isObject(value) ? value : refuse(field, 'Object', value);
}

export function optionalText(value: unknown, field: string): string | undefined {
  return typeof value === 'string' ? value : absent(value, field, 'string');
}

export function optionalNumber(value: unknown, field: string): number | undefined {
  return typeof value === 'number' ? value : absent(value, field, 'number');
}

export function optionalFlag(value: unknown, field: string): boolean | undefined {
  return typeof value === 'boolean' ? value : absent(value, field, 'boolean');
}

export function optionalFields(value: unknown, field: string): Fields | undefined {
  return isObject(value) ? value : absent(value, field, 'Object');
}

const NONE: readonly Fields[] = [];

export function listOfFields(value: unknown, field: string): readonly Fields[] {
  return Array.isArray(value) && value.every(isObject) ? value : (absent(value, field, 'Array of Objects') ?? NONE);
}
