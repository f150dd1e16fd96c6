import * as v from 'valibot';
import { SETTINGS, type SettingName, settingsWhere } from './settings.js';
import { FLAG, NAME, type ValueKind } from './values.js';

type Keys = Record<string, ValueKind<unknown>>;

function described(kind: ValueKind<unknown>, help: string): ValueKind<unknown> {
  return { ...kind, schema: v.pipe(kind.schema, v.description(help)) };
}

function objectOf(keys: Keys, expects: string, required: string[] = []): ValueKind<unknown> {
  const entries = Object.entries(keys).map(
    ([key, { schema }]) => [key, required.includes(key) ? schema : v.optional(schema)] as const,
  );
  return { schema: v.strictObject(Object.fromEntries(entries)), expects, keys };
}

/** The keys of these settings, with those under `compare` nested there. */
function keysOf(names: SettingName[]): Keys {
  const [own, compare]: [Keys, Keys] = [{}, {}];
  for (const name of names) {
    const { kind, help, policy = [] } = SETTINGS[name];
    for (const path of policy) {
      const [key = '', nested] = path.split('.');
      (nested ? compare : own)[nested ?? key] = described(kind, help);
    }
  }
  return { ...own, compare: objectOf(compare, 'the keys `gate`, `minLift` and `control`') };
}

export const POLICY_SETTINGS = settingsWhere(({ policy }) => policy);

export const ENTRY = objectOf(
  {
    match: described(NAME, "Matched against an eval's whole id; * stands for any text."),
    required: described(FLAG, 'The run is an error unless an eval that matches ran.'),
    ...keysOf(POLICY_SETTINGS.filter((name) => !SETTINGS[name].wholeRun)),
  },
  'keys such as `match` and `gate`',
  ['match'],
);

/** The published JSON Schema is generated from this. */
export const POLICY_FILE = objectOf(
  {
    $schema: NAME,
    ...keysOf(POLICY_SETTINGS),
    evals: { schema: v.array(ENTRY.schema), expects: 'a list of entries, each with a `match`', items: ENTRY },
  },
  'keys such as `gate` and `compare`',
);
