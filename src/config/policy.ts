import { entryOf } from '../model/collections.js';
import type { Message } from '../model/message.js';
import { measureKey } from '../model/names.js';
import { patternIndex } from './pattern-index.js';
import type { SettingName, Settings, Values } from './settings.js';

/** Settings from one place: the policy file's top level, the step's inputs, or one `evals` entry. */
export interface PolicyLayer {
  settings: Settings;
  origin: Message;
  /** Limits the layer to evals whose id matches. */
  match?: string;
  required?: boolean;
}

export interface Policy {
  /** Lowest precedence first. */
  layers: PolicyLayer[];
  allowEmpty: boolean;
  allowMissingBase: boolean;
  reportOnly: boolean;
}

export interface Sourced<Value> {
  value: Value;
  origin: Message;
}

function layerFinder(layers: PolicyLayer[]): (evalId: string) => PolicyLayer[] {
  if (layers.every(({ match }) => match === undefined)) return () => layers;
  const find = patternIndex(layers, ({ match = '*' }) => match);
  const found = new Map<string, PolicyLayer[]>();
  return (evalId) => entryOf(found, evalId, () => find(evalId));
}

const finders = new WeakMap<PolicyLayer[], ReturnType<typeof layerFinder>>();

export function layersFor({ layers }: Policy, evalId: string): PolicyLayer[] {
  const find = finders.get(layers) ?? layerFinder(layers);
  finders.set(layers, find);
  return find(evalId);
}

export function settingIn<Key extends SettingName>(
  layers: PolicyLayer[],
  key: Key,
): Sourced<NonNullable<Settings[Key]>> | undefined {
  const layer = layers.findLast(({ settings }) => settings[key] !== undefined);
  const value = layer?.settings[key];
  return layer && value !== undefined ? { value, origin: layer.origin } : undefined;
}

/** What every layer adds to a list, since none replaces another. */
export function addedIn<Item>(
  layers: PolicyLayer[],
  listIn: (settings: Settings) => Item[] | undefined,
): Sourced<Item>[] {
  return layers.flatMap(({ settings, origin }) => (listIn(settings) ?? []).map((value) => ({ value, origin })));
}

/** What the policy says of one score. Later layers win, key by key. */
export function scoreSettings(layers: PolicyLayer[], name: string): Values['scores'][string] {
  const named = addedIn(layers, ({ scores = {} }) => Object.entries(scores)).filter(
    ({ value: [key] }) => measureKey(key) === measureKey(name),
  );
  return Object.assign({}, ...named.map(({ value: [, settings] }) => settings));
}
