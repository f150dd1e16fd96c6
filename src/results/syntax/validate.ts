import * as v from 'valibot';
import { InputError, type Message, say, shorten, trusted } from '../../model/message.js';

export type Path = (string | number)[];

export type Fields = Record<string, unknown>;

export interface FilePosition {
  file: string;
  line?: number;
  path?: Path;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function has(value: unknown, ...keys: string[]): value is Record<string, unknown> {
  return isObject(value) && keys.every((key) => key in value);
}

/** The list under a key of something that has not been checked yet. */
export function listAt(value: unknown, key: string): unknown[] {
  return isObject(value) && Array.isArray(value[key]) ? value[key] : [];
}

export function within({ file, line, path = [] }: FilePosition, ...steps: Path): FilePosition {
  return { file, line, path: [...path, ...steps] };
}

function pathOf(issue: v.BaseIssue<unknown>): Path {
  return (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? key : String(key)));
}

/** A union's own issue is vague, so this takes the issue of a branch that got inside the value. */
export function deepest(issue: v.BaseIssue<unknown>): { issue: v.BaseIssue<unknown>; path: Path } {
  const nested = issue.issues?.filter(({ path }) => path) ?? [];
  const inner = nested.find(({ expected }) => expected === 'never') ?? nested[0];
  return inner ? { issue: inner, path: [...pathOf(issue), ...pathOf(inner)] } : { issue, path: pathOf(issue) };
}

function pathText(path: Path): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step)).join('');
}

export function faultAt({ file, line, path = [] }: FilePosition, problem: Message): InputError {
  const atLine = line === undefined ? say`` : say`, line ${line}`;
  const atPath = path.length === 0 ? say`` : say`, at ${pathText(path)}`;
  return new InputError(say`${file}${atLine}${atPath}: ${problem}`);
}

/** Checks outside data against a schema. `fix` tells the user what to do about a mismatch. */
export function check<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  place: FilePosition,
  fix: Message,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const { issue, path } = deepest(result.issues[0]);
  const expected = issue.type === 'custom' ? 'Object' : (issue.expected ?? issue.type);
  const mismatch = say`expected ${expected}, but found ${shorten(issue.received, 60)}.`;
  const problem = issue.input === undefined ? say`this field is missing.` : mismatch;
  throw faultAt(within(place, ...path), say`${problem} ${fix}`);
}

export function rewriteWith(tool: string): Message {
  return say`Pass the file as ${trusted(tool)} wrote it; if you did, upgrade liftgate or convert the results to Rows.`;
}

/** A name in Unicode NFC, so that names that look equal are equal. */
export const Name = v.pipe(v.string(), v.normalize());
/** The same, trimmed. */
export const Label = v.pipe(Name, v.trim());

export const Id = v.pipe(
  v.union([v.string(), v.number()]),
  v.transform((id) => String(id).normalize()),
);

/** Any object. Unlike `v.record`, it takes no list, and keeps keys such as `constructor`. */
export const Fields = v.custom<Fields>(isObject);

/** Converts numeric text to a number, and leaves anything else as it is. */
export function asNumber(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(value) ? Number(value) : value;
}

/** The fields that a file may leave out, or set to null. */
export const optional = {
  text: v.nullish(v.string()),
  name: v.nullish(Name),
  number: v.nullish(v.number()),
  /** A number, which may be written as text. */
  score: v.nullish(v.pipe(v.unknown(), v.transform(asNumber), v.number())),
  flag: v.nullish(v.boolean()),
  anything: v.optional(v.unknown()),
  object: <const Entries extends v.ObjectEntries>(entries: Entries) => v.nullish(v.object(entries)),
  record: <Value extends v.GenericSchema>(value: Value) => v.nullish(v.record(v.string(), value)),
  /** A missing list reads as an empty one. */
  list: <Item extends v.GenericSchema>(item: Item) => v.nullish(v.array(item), () => []),
  /** The same, for a list of objects. */
  objects: <const Entries extends v.ObjectEntries>(entries: Entries) => v.nullish(v.array(v.object(entries)), () => []),
};

/** For an optional field that no verdict depends on: a malformed value reads as a missing one. */
export function lenient<Schema extends v.GenericSchema>(schema: Schema) {
  return v.fallback(v.optional(schema), undefined);
}

/** One of `words`, in any letter case. */
export function oneOf<const Words extends string[]>(...words: Words) {
  return v.pipe(v.string(), v.toLowerCase(), v.picklist(words));
}

export function withLowerCaseKeys(fields: Record<string, unknown>): Record<string, unknown> {
  return { ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value])), ...fields };
}
