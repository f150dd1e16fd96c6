import type { Inputs } from './inputs.js';
import type { Policy, PolicyLayer } from './policy.js';

export interface Options {
  results: string[];
  base: string[];
  history: string[];
  arms: string[];
  expectedShards?: number;
  policy: Policy;
}

async function layersFrom(inputs: Inputs): Promise<PolicyLayer[]> {
  const own = { settings: inputs.policySettings(), origin: inputs.origin };
  const config = inputs.get('config');
  if (config === undefined) return [own];
  const { readPolicyFile } = await import('./policy-file.js');
  const { top, entries } = readPolicyFile(config);
  return [top, own, ...entries];
}

export async function optionsFrom(inputs: Inputs): Promise<Options> {
  return {
    results: inputs.get('results') ?? [],
    base: inputs.get('base') ?? [],
    history: inputs.get('history') ?? [],
    arms: inputs.get('arms') ?? [],
    expectedShards: inputs.get('expectedShards'),
    policy: {
      layers: await layersFrom(inputs),
      allowEmpty: inputs.get('allowEmpty') ?? false,
      allowMissingBase: inputs.get('allowMissingBase') ?? false,
      reportOnly: inputs.get('reportOnly') ?? false,
    },
  };
}
