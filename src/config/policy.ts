import type { Gate } from '../model/gate.js';
import type { Message } from '../model/message.js';
import { matches } from '../model/names.js';

export type CompareGate = 'variants' | 'all' | 'none';

export interface Settings {
  gate?: Gate;
  compareGate?: CompareGate;
  minLift?: number;
  failOnWorse?: boolean;
  maxErrorRate?: number;
  reportOnly?: boolean;
  control?: string;
  scorer?: string;
  passScore?: number;
}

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

export function layersFor(policy: Policy, evalId: string): PolicyLayer[] {
  return policy.layers.filter(({ match }) => match === undefined || matches(match, evalId));
}

export function settingIn<Key extends keyof Settings>(
  layers: PolicyLayer[],
  key: Key,
): Sourced<NonNullable<Settings[Key]>> | undefined {
  const layer = layers.findLast(({ settings }) => settings[key] !== undefined);
  const value = layer?.settings[key];
  return layer && value !== undefined ? { value, origin: layer.origin } : undefined;
}
