import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { InputError, type Message, say, trusted } from '../model/message.js';
import type { Policy, PolicyLayer } from './policy.js';
import { INPUTS, inputName, SETTINGS, type SettingName, type Settings, settingsOf, type Values } from './settings.js';
import { correction, spelledValue, type ValueKind } from './values.js';

/** Reads named settings from text. An empty one is unset; a malformed one is refused, never defaulted. */
export class Inputs {
  constructor(
    private readonly lookUp: (name: string) => string | undefined,
    /** What these are to the user, such as "the step's inputs". */
    readonly origin: Message,
  ) {}

  get<Name extends SettingName>(name: Name): Values[Name] | undefined {
    return this.value(inputName(name), SETTINGS[name].kind);
  }

  /** For an option that only one command has, and so is not in the table. */
  value<Value>(name: string, kind: ValueKind<Value>): Value | undefined {
    const text = this.lookUp(name)?.trim();
    if (!text) return undefined;
    const value = (kind.fromText ?? spelledValue)(text);
    const result = v.safeParse(kind.schema, value);
    if (result.success) return result.output;
    throw new InputError(
      say`\`${trusted(name)}\` cannot be ${text}, as set in ${this.origin}. ${correction(kind, value)}`,
    );
  }

  /** The inputs that are also keys of the policy file. */
  policySettings(): Settings {
    return settingsOf(
      INPUTS.filter((name) => SETTINGS[name].policy),
      (name) => this.get(name),
    );
  }
}

export interface RecheckOptions {
  command: string;
  setup?: string;
  /** False under `recheck-base: none`, which compares only arms. */
  runsBase: boolean;
  /** A git revision. */
  base?: string;
  budget: Values['recheckBudget'];
  isDefaultBudget: boolean;
  minutes: number;
}

export interface Options {
  results: string[];
  base: string[];
  history: string[];
  arms: string[];
  expectedShards?: number;
  recheck?: RecheckOptions;
  htmlOutputs: boolean;
  policy: Policy;
  /** A file that looks like the policy, where none is read. */
  unreadPolicy?: string;
}

/** So many times the first run's attempts, and so many more. */
export const DEFAULT_BUDGET = { firstRuns: 5, attempts: 200 };

function rechecksBase(inputs: Inputs): boolean {
  return inputs.get('recheck') !== undefined && inputs.get('recheckBase') !== 'none';
}

function recheckFrom(inputs: Inputs): RecheckOptions | undefined {
  const [command, budget, minutes] = [inputs.get('recheck'), inputs.get('recheckBudget'), inputs.get('recheckTimeout')];
  if (command === undefined) return undefined;
  const runsBase = rechecksBase(inputs);
  if (runsBase && inputs.get('failOnRegression') === false)
    throw new InputError(
      say`\`recheck\` implies \`fail-on-regression\`, which is false in ${inputs.origin}. Remove that, or set \`recheck-base: none\` to compare only arms. To watch without blocking, set \`report-only\`.`,
    );
  return {
    command,
    setup: inputs.get('recheckSetup'),
    runsBase,
    base: runsBase ? inputs.get('recheckBase') : undefined,
    budget: budget ?? { count: DEFAULT_BUDGET },
    isDefaultBudget: budget === undefined,
    minutes: minutes ?? Number(SETTINGS.recheckTimeout.default),
  };
}

/** It is read unless `config` says otherwise. */
export const DEFAULT_POLICY_FILE = 'liftgate.yml';

const NEAR_POLICY_FILES = ['liftgate.yaml', '.liftgate.yml', '.liftgate.yaml'];

/** Where the policy is, or would be if there were one. */
export function policyPathOf(inputs: Inputs): string | undefined {
  const path = inputs.get('config') ?? DEFAULT_POLICY_FILE;
  return path.toLowerCase() === 'none' ? undefined : path;
}

/** The defaults, the policy file and the inputs, as layers. The file is read from the disk unless its `bytes` are given. */
export async function layersFrom(inputs: Inputs, file: string | undefined, bytes?: Buffer): Promise<PolicyLayer[]> {
  const rechecks = rechecksBase(inputs);
  const defaults = rechecks ? [{ settings: { allowTrades: true }, origin: say`the defaults` }] : [];
  const own = {
    settings: { ...inputs.policySettings(), ...(rechecks && { failOnRegression: true }) },
    origin: inputs.origin,
  };
  if (file === undefined) return [...defaults, own];
  const { readPolicyFile } = await import('./policy-file.js');
  const { top, entries } = readPolicyFile(file, bytes);
  // A pull request can add the default file, so nothing in it may override what the workflow says.
  return inputs.get('config') ? [...defaults, top, own, ...entries] : [...defaults, top, ...entries, own];
}

export async function optionsFrom(inputs: Inputs): Promise<Options> {
  const hasPolicy = inputs.get('config') !== undefined || existsSync(DEFAULT_POLICY_FILE);
  return {
    results: inputs.get('results') ?? [],
    base: inputs.get('base') ?? [],
    history: inputs.get('history') ?? [],
    arms: inputs.get('arms') ?? [],
    expectedShards: inputs.get('expectedShards'),
    recheck: recheckFrom(inputs),
    htmlOutputs: inputs.get('htmlOutputs') ?? false,
    unreadPolicy: hasPolicy ? undefined : NEAR_POLICY_FILES.find((file) => existsSync(file)),
    policy: {
      layers: await layersFrom(inputs, hasPolicy ? policyPathOf(inputs) : undefined),
      allowEmpty: inputs.get('allowEmpty') ?? false,
      allowMissingBase: inputs.get('allowMissingBase') ?? false,
      reportOnly: inputs.get('reportOnly') ?? false,
    },
  };
}
