import * as v from 'valibot';
import { InputError } from '../model/input-error.js';
import { type Message, ours, say } from '../model/message.js';
import type { Policy, PolicyLayer, Settings } from './policy.js';
import {
  COMPARE_GATE,
  correction,
  FLAG,
  GATE,
  LIFT,
  SCORE,
  SHARE,
  spelledValue,
  type ValueKind,
  wholeNumber,
} from './values.js';

/** The inputs that are not about GitHub, which are also the CLI's flags. */
export const VALUE_OPTIONS = [
  'gate',
  'compare-gate',
  'min-lift',
  'max-error-rate',
  'config',
  'control',
  'arms',
  'scorer',
  'pass-score',
  'base',
  'history',
  'expected-shards',
] as const;
export const FLAG_OPTIONS = ['fail-on-worse', 'allow-empty', 'allow-missing-base', 'report-only'] as const;

/** Reads named settings from text. An empty one is unset; a malformed one is refused, never defaulted. */
export class Inputs {
  constructor(
    private readonly lookUp: (name: string) => string | undefined,
    /** What these are to the user, such as "the step's inputs". */
    readonly origin: Message,
  ) {}

  text(name: string): string | undefined {
    return this.lookUp(name)?.trim() || undefined;
  }

  list(name: string, separator = /\r?\n/): string[] {
    return (this.text(name) ?? '')
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  }

  value<Value>(name: string, kind: ValueKind<Value>): Value | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = spelledValue(text);
    const result = v.safeParse(kind.schema, value);
    if (result.success) return result.output;
    throw new InputError(
      say`\`${ours(name)}\` cannot be ${text}, as set in ${this.origin}. ${correction(kind, value)}`,
    );
  }
}

export interface Options {
  results: string[];
  base: string[];
  history: string[];
  arms: string[];
  expectedShards?: number;
  policy: Policy;
}

export function settingsFrom(inputs: Inputs): Settings {
  return {
    gate: inputs.value('gate', GATE),
    compareGate: inputs.value('compare-gate', COMPARE_GATE),
    minLift: inputs.value('min-lift', LIFT),
    failOnWorse: inputs.value('fail-on-worse', FLAG),
    maxErrorRate: inputs.value('max-error-rate', SHARE),
    control: inputs.text('control'),
    scorer: inputs.text('scorer'),
    passScore: inputs.value('pass-score', SCORE),
  };
}

async function layersFrom(inputs: Inputs): Promise<PolicyLayer[]> {
  const own = { settings: settingsFrom(inputs), origin: inputs.origin };
  const config = inputs.text('config');
  if (config === undefined) return [own];
  const { readPolicyFile } = await import('./policy-file.js');
  const { top, entries } = readPolicyFile(config);
  return [top, own, ...entries];
}

export async function optionsFrom(inputs: Inputs): Promise<Options> {
  return {
    results: inputs.list('results'),
    base: inputs.list('base'),
    history: inputs.list('history'),
    arms: inputs.list('arms', /[,\n]/),
    expectedShards: inputs.value('expected-shards', wholeNumber(1)),
    policy: {
      layers: await layersFrom(inputs),
      allowEmpty: inputs.value('allow-empty', FLAG) ?? false,
      allowMissingBase: inputs.value('allow-missing-base', FLAG) ?? false,
      reportOnly: inputs.value('report-only', FLAG) ?? false,
    },
  };
}
