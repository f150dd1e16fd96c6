import * as v from 'valibot';
import { type Message, say, trusted } from '../model/message.js';

/** A kind of value: its schema, which inputs and the policy file share, and how to tell a user what fits. */
export interface ValueKind<Value> {
  schema: v.GenericSchema<unknown, Value>;
  expects: string;
  /** Turns an input's text into what the schema takes. By default, the number, flag or word that it spells. */
  fromText?(text: string): unknown;
  /** As a flag it may be given several times. */
  repeatable?: boolean;
  /** The keywords that it accepts. */
  words?: string[];
  /** What an object of this kind holds, by key. */
  keys?: Record<string, ValueKind<unknown>>;
  /** What a list or a map of this kind holds. */
  items?: ValueKind<unknown>;
}

export type ValueOf<Kind> = Kind extends { schema: v.GenericSchema<unknown, infer Value> } ? Value : never;

const DIGITS = String.raw`(\d+\.?\d*|\.\d+)`;

function percentage(lowest: number, highest: number) {
  return v.pipe(
    v.string(),
    v.regex(new RegExp(`^[+-]?${DIGITS} ?%$`)),
    // Moving the decimal point keeps 7% exactly 0.07, which dividing by 100 would not for every value.
    v.transform((text) => Number(`${Number.parseFloat(text)}e-2`)),
    v.number(),
    v.minValue(lowest),
    v.maxValue(highest),
  );
}

function fraction(lowest: number, highest = 1) {
  return v.union([v.pipe(v.number(), v.minValue(lowest), v.maxValue(highest)), percentage(lowest, highest)]);
}

export const SHARE = { schema: fraction(0), expects: 'a share from 0 to 1, such as `0.2` or `20%`' };

export const LIFT = { schema: fraction(-1), expects: 'a lift from -1 to 1, such as `0.1` or `-10%`' };

/** A bare 25 would be 2,500%, which nobody means. */
export const RISE = {
  schema: v.union([v.pipe(v.number(), v.minValue(0), v.ltValue(5)), percentage(0, 1000)]),
  expects: 'a percentage such as `25%`, or a share under 5 such as `0.25`',
};

export const GATE = {
  schema: v.union([
    v.picklist(['all', 'any', 'lift-only']),
    v.strictObject({ passRate: SHARE.schema }),
    v.pipe(
      SHARE.schema,
      v.transform((passRate) => ({ passRate })),
    ),
  ]),
  expects: '`all`, `any`, `lift-only`, or a pass rate from 0 to 1, such as `0.8` or `80%`',
  keys: { passRate: SHARE },
};

export function choice<const Words extends string[]>(...words: Words) {
  return { schema: v.picklist(words), words, expects: `one of ${words.map((word) => `\`${word}\``).join(', ')}` };
}

export const FLAG = { schema: v.boolean(), expects: '`true` or `false`' };

export const NUMBER = { schema: v.pipe(v.number(), v.finite()), expects: 'a number, such as `0.8`' };

export const NAME = {
  schema: v.pipe(v.string(), v.nonEmpty()),
  expects: 'a name, in quotes if it looks like a number',
  fromText: (text: string) => text,
};

function split(separator: RegExp) {
  const itemsOf = (text: string) =>
    text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  return {
    schema: v.union([v.array(NAME.schema), v.pipe(v.string(), v.transform(itemsOf))]),
    expects: 'a name, or a list of names',
    fromText: NAME.fromText,
    repeatable: true,
  };
}

export const LINES = split(/\r?\n/);
export const NAMES = split(/[,\n]/);

export function wholeNumber(lowest: number, highest = Number.MAX_SAFE_INTEGER) {
  const range = highest === Number.MAX_SAFE_INTEGER ? `${lowest} or more` : `from ${lowest} to ${highest}`;
  return {
    schema: v.pipe(v.number(), v.integer(), v.minValue(lowest), v.maxValue(highest)),
    expects: `a whole number, ${range}`,
  };
}

const WHEN = choice('always', 'on-failure', 'never');

export const WHEN_TO_COMMENT = {
  ...WHEN,
  schema: v.union([
    WHEN.schema,
    v.pipe(
      v.boolean(),
      v.transform((on) => (on ? 'always' : 'never')),
    ),
  ]),
};

/** Parses an input's text as a boolean or a number, and else as a keyword in lower case. */
export function spelledValue(text: string): unknown {
  const word = text.toLowerCase().replace('−', '-');
  if (word === 'true' || word === 'false') return word === 'true';
  return new RegExp(`^[+-]?${DIGITS}$`).test(word) ? Number(word) : word;
}

/** What to write in place of a refused value. The usual mistake is a percentage without its sign: 50 for 0.5. */
export function correction(kind: ValueKind<unknown>, refused: unknown): Message {
  const asFraction = typeof refused === 'number' && Math.abs(refused) > 1 ? Number(`${refused}e-2`) : undefined;
  const meant = kind === RISE ? `${refused}%` : asFraction;
  const fits = asFraction !== undefined && v.is(kind.schema, meant);
  return say`It takes ${trusted(kind.expects)}.${fits ? say` Did you mean \`${trusted(String(meant))}\`?` : say``}`;
}

export const MINUTES = {
  schema: v.pipe(v.number(), v.gtValue(0), v.maxValue(10_000)),
  expects: 'minutes, above 0 and at most 10,000',
};

/** A count is `attempts`, plus `firstRuns` times the attempts of the first run. */
const ATTEMPT_COUNT = v.union([
  v.pipe(
    wholeNumber(0).schema,
    v.transform((attempts) => ({ attempts, firstRuns: 0 })),
  ),
  v.pipe(
    percentage(0, 1000),
    v.transform((firstRuns) => ({ attempts: 0, firstRuns })),
  ),
]);

const DOLLARS = v.pipe(
  v.string(),
  v.regex(new RegExp(`^\\$${DIGITS}$`)),
  v.transform((text) => Number(text.slice(1))),
  v.finite(),
);

/** A comma between digits does not split, so that `$1,500` is refused and not read as one dollar and 500 attempts. */
function budgetParts(text: string): unknown {
  const parts = text.split(/,(?!\d)/).map((part) => part.trim());
  const entries = parts.map((part) => [part.startsWith('$') ? 'dollars' : 'count', spelledValue(part)]);
  const budget = Object.fromEntries(entries);
  return Object.keys(budget).length === parts.length ? budget : text;
}

export const BUDGET = {
  schema: v.object({ count: v.optional(ATTEMPT_COUNT), dollars: v.optional(DOLLARS) }),
  fromText: budgetParts,
  expects:
    "a whole number of attempts or a percentage of the first run's, dollars, or both, such as `300`, `400%`, `$5` or `300, $5`",
};
