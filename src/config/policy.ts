import { type Message, say } from '../model/message.js';
import { matches, measureKey } from '../model/names.js';
import type { SettingName, Settings, Values } from './settings.js';

/** Settings from one source: the policy file's top level, the step's inputs, or one `evals` entry. */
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

export function appliesTo({ match }: PolicyLayer, evalId: string): boolean {
  return match === undefined || matches(match, evalId);
}

export function layersFor({ layers }: Policy, evalId: string): PolicyLayer[] {
  return layers.filter((layer) => appliesTo(layer, evalId));
}

export function settingIn<Key extends SettingName>(
  layers: PolicyLayer[],
  key: Key,
): Sourced<NonNullable<Settings[Key]>> | undefined {
  const layer = layers.findLast(({ settings }) => settings[key] !== undefined);
  const value = layer?.settings[key];
  return layer && value !== undefined ? { value, origin: layer.origin } : undefined;
}

/** The items of a list setting from every layer: lists add up, and none overrides another. */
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

/** As if these were given as inputs too. The inputs are the last layer that is for every eval. */
export function withInputs(policy: Policy, settings: Settings): Policy {
  const after = policy.layers.findLastIndex(({ match }) => match === undefined) + 1;
  return { ...policy, layers: policy.layers.toSpliced(after, 0, { settings, origin: say`the inputs` }) };
}
