// Judges the same run under the base's policy file, so that a change cannot loosen its own gate unseen.

import { hiddenFalls, policyDifferences } from '../baseline/measuring/policies.js';
import { prepare } from '../baseline/prepare.js';
import type { Inputs } from '../config/inputs.js';
import { layersFrom } from '../config/options.js';
import { type Policy, settingIn } from '../config/policy.js';
import { finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { say } from '../model/message.js';
import type { PreparedEvidence } from '../model/prepared.js';
import type { Evidence } from '../model/run.js';
import { judge } from './judge.js';

/** These decide how results are read, so where they differ the files are read again. */
const READING_SETTINGS = ['scorer', 'passScore', 'scores', 'columns', 'control'] as const;

export interface BasePolicySources {
  inputs: Inputs;
  /** The policy file as it is on the base commit. Undefined for a new file, and an `InputError` if it cannot be read. */
  fetchFile?(path: string): Promise<Buffer | undefined>;
  /** The evidence, as it is read under a policy. */
  gather(policy: Policy): Promise<Evidence>;
}

async function basePolicyOf(own: Policy, { inputs, fetchFile }: BasePolicySources): Promise<Policy | undefined> {
  const [named, config] = [inputs.get('baseConfig'), inputs.get('config')];
  if (named !== undefined) return { ...own, layers: await layersFrom(inputs, named) };
  const bytes = config === undefined ? undefined : await fetchFile?.(config);
  return bytes && { ...own, layers: await layersFrom(inputs, config, bytes) };
}

function readsAlike(first: Policy, second: Policy): boolean {
  const readingOf = ({ layers }: Policy) =>
    JSON.stringify(
      READING_SETTINGS.map((name) =>
        layers.flatMap(({ settings, match }) => (settings[name] !== undefined ? [[match, settings[name]]] : [])),
      ),
    );
  return readingOf(first) === readingOf(second);
}

/** Undefined if the results cannot even be read under that policy. */
async function preparedUnder(base: Policy, own: Policy, evidence: Evidence, { gather }: BasePolicySources) {
  if (readsAlike(own, base)) return prepare(evidence, base);
  try {
    const again = await gather(base);
    // A base run that a recheck made is not on disk to be read again.
    const baseRun = again.base && 'run' in again.base ? again.base : evidence.base;
    return prepare({ ...evidence, run: again.run, base: baseRun }, base);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** `evidence` is what `prepared` was made from. It holds any recheck, so what that cleared is cleared under both policies. */
export async function withBasePolicy(
  prepared: PreparedEvidence,
  evidence: Evidence,
  own: Policy,
  sources: BasePolicySources,
): Promise<PreparedEvidence> {
  let base: Policy | undefined;
  try {
    base = await basePolicyOf(own, sources);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = say`The base's policy could not be read, so a change to it would not show. ${error.explanation}`;
    return { ...prepared, findings: [...prepared.findings, finding('note', 'base-policy-unread', message)] };
  }
  const differences = base ? policyDifferences(own, base) : [];
  if (!base || differences.length === 0) return prepared;

  const underBase = await preparedUnder(base, own, evidence, sources);
  // Whether the evals changed is asked once, of both policies together.
  const apart = { settings: { failOnEvalChange: false }, origin: say`the defaults` };
  const underBasePolicy = {
    differences,
    blocks: !underBase || judge(underBase, { ...base, layers: [...base.layers, apart] }).outcome !== 'pass',
    hiddenFalls: underBase ? hiddenFalls(prepared, underBase) : [],
    failOnEvalChange: settingIn(base.layers, 'failOnEvalChange')?.value ?? false,
  };
  return { ...prepared, underBasePolicy };
}
