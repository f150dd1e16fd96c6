// The policy file's schema, and how a mistake in it is explained.

import { distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { type Message, say, trusted } from '../model/message.js';
import { nearest } from '../model/names.js';
import { isObject, type Path } from '../results/syntax/validate.js';
import { INPUTS, inputName, SETTINGS, type SettingName, settingsWhere } from './settings.js';
import { arrayOf, type Key, objectOf, optional, required } from './structures.js';
import { correction, FLAG, NAME, type ValueKind } from './values.js';

type Keys = Record<string, Key>;

function described(kind: ValueKind<unknown>, help: string): ValueKind<unknown> {
  return { ...kind, schema: v.pipe(kind.schema, v.description(help)) };
}

/** The keys of these settings, with those under `compare` nested there. */
function keysOf(names: SettingName[]): Keys {
  const [own, compare]: [Keys, Keys] = [{}, {}];
  for (const name of names) {
    const { kind, help, policy = [] } = SETTINGS[name];
    for (const path of policy) {
      const [key = '', nested] = path.split('.');
      (nested ? compare : own)[nested ?? key] = optional(described(kind, help));
    }
  }
  return { ...own, compare: optional(objectOf(compare, 'keys such as `gate` and `minLift`')) };
}

export const POLICY_SETTINGS = settingsWhere(({ policy }) => policy);

const ENTRY = objectOf(
  {
    match: required(described(NAME, "Matched against an eval's whole id; * stands for any text.")),
    required: optional(described(FLAG, 'The run is an error unless an eval that matches ran.')),
    ...keysOf(POLICY_SETTINGS.filter((name) => !SETTINGS[name].wholeRun)),
  },
  'keys such as `match` and `gate`',
);

/** The published JSON Schema is generated from this. */
export const POLICY_FILE = objectOf(
  {
    $schema: optional(NAME),
    ...keysOf(POLICY_SETTINGS),
    evals: optional(arrayOf(ENTRY, 'a list of entries, each with a `match`')),
  },
  'keys such as `gate` and `compare`',
);

function kindAt(path: Path): ValueKind<unknown> | undefined {
  return path.reduce<ValueKind<unknown> | undefined>((kind, step) => kind?.items ?? kind?.keys?.[step], POLICY_FILE);
}

/** The dotted names of every key below a kind, without descending into lists. */
function keysBelow({ keys = {} }: ValueKind<unknown>): string[] {
  return Object.entries(keys).flatMap(([key, kind]) => [key, ...keysBelow(kind).map((inner) => `${key}.${inner}`)]);
}

function nearestKey(path: Path): string {
  const scopeEnd = path.findLastIndex((_, index) => kindAt(path.slice(0, index))?.items) + 1;
  const plain = (key: string) => key.toLowerCase().replace(/[-_.]/g, '');
  const typed = plain(String(path.at(-1)));
  const parent = path.slice(scopeEnd, -1).join('.');
  // A right name at the wrong level costs nothing, and a key at the same level wins a tie.
  const cost = (key: string) => {
    const steps = key.split('.');
    const misplaced = steps.slice(0, -1).join('.') === parent ? 0 : 0.5;
    return Math.min(distance(typed, plain(steps.at(-1) ?? '')), distance(typed, plain(key))) + misplaced;
  };
  return keysBelow(kindAt(path.slice(0, scopeEnd)) ?? POLICY_FILE).reduce((best, key) =>
    cost(key) < cost(best) ? key : best,
  );
}

/** What is wrong at a path in the policy file, and what to write there. */
export function mistakeAt(path: Path, issue: v.BaseIssue<unknown>): Message {
  if (issue.expected === 'never') {
    const key = String(path.at(-1));
    if (path.length === 1 && Object.hasOwn(ENTRY.keys, key)) return say`this key belongs in an entry of \`evals\`.`;
    if (kindAt(path.slice(0, -1)) === ENTRY && Object.hasOwn(POLICY_FILE.keys, key))
      return say`this key belongs at the top level.`;
    // Advice names inputs, and gets pasted here.
    const input = path.length === 1 ? INPUTS.find((name) => name === key || inputName(name) === key) : undefined;
    const meant = input ? SETTINGS[input].policy?.at(-1) : nearestKey(path);
    if (!meant) return say`this is no key of a policy. Give it as an input of the step, or as a flag.`;
    return say`this key is unknown. Did you mean \`${trusted(meant)}\`?`;
  }
  if (path.length === 0) return say`found ${issue.received}. A policy file holds ${trusted(POLICY_FILE.expects)}.`;
  const fix = correction(kindAt(path) ?? POLICY_FILE, issue.input);
  if (issue.type === 'check' && isObject(issue.input)) return say`these keys do not make a rule. ${fix}`;
  if (issue.type === 'picklist' && typeof issue.input === 'string' && kindAt(path)?.words) {
    return say`found ${issue.received}. ${fix} Did you mean ${nearest(issue.input, kindAt(path)?.words ?? []) ?? ''}?`;
  }
  return issue.input === undefined ? say`this key is missing. ${fix}` : say`found ${issue.received}. ${fix}`;
}
