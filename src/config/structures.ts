// The kinds of value that only the policy file can hold.

import * as v from 'valibot';
import { entryOf } from '../model/collections.js';
import { REPEATED_ROLES, ROLES } from '../model/columns.js';
import { fold } from '../model/names.js';
import { METRICS } from '../model/run.js';
import { choice, FLAG, GATE, NAME, NUMBER, RISE, type ValueKind, type ValueOf } from './values.js';

/** An object's key. The schema carries its kind, so that a mistake there can be explained. */
export function required<Kind extends ValueKind<unknown>>(kind: Kind): Kind['schema'] & { valueKind: Kind } {
  return { ...kind.schema, valueKind: kind };
}

export function optional<Kind extends ValueKind<unknown>>(kind: Kind) {
  return { ...v.optional<Kind['schema']>(kind.schema), valueKind: kind };
}

export type Key = v.GenericSchema & { valueKind: ValueKind<unknown> };

export function objectOf<Keys extends Record<string, Key>>(entries: Keys, expects: string) {
  const keys = Object.fromEntries(Object.entries(entries).map(([name, { valueKind }]) => [name, valueKind]));
  return { schema: v.strictObject(entries), keys, expects };
}

export function arrayOf<Value>(items: ValueKind<Value>, expects: string) {
  return { schema: v.array(items.schema), items, expects };
}

const TAG_VALUE = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));

const WHERE = {
  schema: v.record(v.string(), v.union([TAG_VALUE, v.array(TAG_VALUE)])),
  expects: 'tags and their values, such as `{ category: refunds }`',
  items: { schema: TAG_VALUE, expects: 'a value, or a list of values' },
};

const PATTERN = { ...NAME, schema: TAG_VALUE };
const MARGIN = {
  schema: v.pipe(v.number(), v.minValue(0)),
  expects: "a drop in the score's own units, such as `0.02`",
};
const TEXT = { schema: v.string(), expects: 'some text' };

const DATE = {
  schema: v.pipe(
    v.string(),
    v.isoDate(),
    v.check((date) => new Date(date).toJSON()?.startsWith(date) === true),
  ),
  expects: 'a date, such as `2027-02-01`',
};

const SCORE_SETTINGS = objectOf(
  { better: optional(choice('higher', 'lower')), tolerance: optional(MARGIN), reportOnly: optional(FLAG) },
  'the keys `better`, `tolerance` and `reportOnly`',
);

export const SCORES = {
  schema: v.record(v.string(), SCORE_SETTINGS.schema),
  expects: 'settings by score, such as `toxicity: { better: lower }`',
  items: SCORE_SETTINGS,
};

const CHOICE_KEYS = objectOf(
  { eval: optional(PATTERN), case: optional(PATTERN), where: optional(WHERE) },
  'one or more of the keys `eval`, `case` and `where`',
);

const CHOSEN_CASES = {
  ...CHOICE_KEYS,
  schema: v.pipe(
    CHOICE_KEYS.schema,
    v.check((chosen) => Object.keys(chosen).length > 0),
  ),
};

/** Cases by their eval, their name or their tags. */
export type CaseChoice = ValueOf<typeof CHOSEN_CASES>;

export const PROTECT = arrayOf(
  CHOSEN_CASES,
  'a list of cases, such as `- { case: "refund*" }` or `- { where: { priority: p0 } }`',
);

const RULE_KEYS = objectOf(
  {
    ...CHOICE_KEYS.schema.entries,
    check: optional(NAME),
    gate: optional(GATE),
    each: optional(FLAG),
    score: optional(NAME),
    min: optional(NUMBER),
    max: optional(NUMBER),
    effort: optional(choice(...METRICS)),
    maxIncrease: optional(RISE),
  },
  '`check`, `eval`, `case` or `where` with a `gate` (`all`, `any` or a pass rate) and perhaps `each`, `score` with `min` or `max`, or `effort` with `maxIncrease`',
);

/** The sets of keys that make a rule, sorted, and leaving out those that pick cases. */
const RULE_FORMS = [
  'gate',
  'each gate',
  'check gate',
  'check each gate',
  'min score',
  'max score',
  'max min score',
  'effort maxIncrease',
];

const RULE = {
  ...RULE_KEYS,
  schema: v.pipe(
    RULE_KEYS.schema,
    v.check(
      ({ eval: id, case: name, where, ...rule }) =>
        RULE_FORMS.includes(Object.keys(rule).sort().join(' ')) && rule.gate !== 'lift-only',
    ),
  ),
};

export type ListedRule = ValueOf<typeof RULE>;

export const RULE_LIST = arrayOf(RULE, 'a list of rules, such as `- { check: no_pii, gate: all }`');

export const QUARANTINE = arrayOf(
  objectOf(
    { eval: optional(PATTERN), case: required(PATTERN), until: optional(DATE), reason: optional(TEXT) },
    'the keys `eval`, `case`, `until` and `reason`',
  ),
  'a list of cases, such as `- { case: "lost parcel*", until: 2027-02-01 }`',
);

/** A column's name may hold a comma, so a comma separates only where `role=` follows. */
const SEPARATOR = /\r?\n|,(?=\s*\w+\s*=)/;

/** A role with no `=` gets null, which the schema refuses. */
function namesByRole(text: string): unknown {
  const byRole = new Map<string, (string | null)[]>();
  const pairs = text.split(SEPARATOR).map((pair) => pair.trim().replace(/,$/, ''));
  for (const [role = '', ...name] of pairs.filter(Boolean).map((pair) => pair.split('=')))
    entryOf(byRole, fold(role), () => []).push(name.length > 0 ? name.join('=').trim() : null);
  return Object.fromEntries(byRole);
}

const ColumnNames = v.pipe(
  v.union([v.array(v.string()), v.string(), v.null()]),
  v.transform((names) => [names ?? []].flat().filter(Boolean)),
);

const ByRole = v.pipe(
  v.strictObject(Object.fromEntries(ROLES.map((role) => [role, v.optional(ColumnNames)]))),
  v.check((columns) => ROLES.every((role) => REPEATED_ROLES.includes(role) || (columns[role]?.length ?? 0) < 2)),
);

export const COLUMNS = {
  schema: v.union([v.pipe(v.string(), v.transform(namesByRole), ByRole), ByRole]),
  expects: `\`role=column\` pairs, such as \`case=id,score=judge\`. The roles are ${ROLES.join(', ')}; only ${REPEATED_ROLES.join(', ')} may repeat`,
  fromText: NAME.fromText,
  repeatable: true,
};
