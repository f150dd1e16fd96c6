// Judges the same run under the base's policy file, so that a change cannot loosen its own gate unseen.

import { prepare } from '../baseline/prepare.js';
import { type Inputs, layersFrom, policyPathOf } from '../config/options.js';
import { type Policy, settingIn } from '../config/policy.js';
import { talliesByCellCase } from '../model/cells.js';
import { finding } from '../model/finding.js';
import { InputError, say } from '../model/message.js';
import { type EvalChange, evalChange, type PreparedEvidence } from '../model/prepared.js';
import { baseRunOf, type CaseTally, type Evidence } from '../model/run.js';
import { counted } from '../model/tally.js';
import { whereTheyDiffer } from '../report/text/subjects.js';
import { judge } from './judge.js';

/** These decide how results are read, so where they differ the files are read again. */
const READING_SETTINGS = ['scorer', 'passScore', 'scores', 'columns', 'control'] as const;

export interface BasePolicySources {
  inputs: Inputs;
  /** The policy file as it is on the base commit. Null if that has none, undefined if there is no such commit to ask. */
  fetchFile?(path: string): Promise<Buffer | null | undefined>;
  /** Reads the results again under another policy. */
  gather(policy: Policy): Promise<Evidence>;
}

async function basePolicyOf(own: Policy, { inputs, fetchFile }: BasePolicySources): Promise<Policy | undefined> {
  const [named, config] = [inputs.get('baseConfig'), policyPathOf(inputs)];
  if (named !== undefined) return { ...own, layers: await layersFrom(inputs, named) };
  const bytes = config === undefined ? undefined : await fetchFile?.(config);
  if (bytes) return { ...own, layers: await layersFrom(inputs, config, bytes) };
  // Naming a new file takes a change to the workflow. Adding the default one does not, so it is held against no policy.
  const isAdded = bytes === null && inputs.get('config') === undefined;
  return isAdded ? { ...own, layers: await layersFrom(inputs, undefined) } : undefined;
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
    return prepare({ ...evidence, run: again.run, base: baseRunOf(again) ?? evidence.base }, base);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Each setting's value as text, by its name and the evals that it is for. */
function valuesIn({ layers }: Policy) {
  const all = new Map<string, { name: string; match?: string; value: string }>();
  for (const { settings, match, required } of layers) {
    for (const [name, value] of Object.entries({ ...settings, required })) {
      if (value === undefined) continue;
      const key = `${name}\0${match}`;
      // A later layer replaces a value, but adds to a list and to `scores`.
      const earlier = Array.isArray(value) || name === 'scores' ? all.get(key)?.value : undefined;
      all.set(key, { name, match, value: `${earlier ?? ''}${JSON.stringify(value)}` });
    }
  }
  return all;
}

function policyDifferences(own: Policy, base: Policy): EvalChange[] {
  const [now, before] = [valuesIn(own), valuesIn(base)];
  return [...new Map([...before, ...now])].flatMap(([key, { name, match }]) => {
    const [oldValue, newValue] = [before.get(key)?.value ?? '', now.get(key)?.value ?? ''];
    if (oldValue === newValue) return [];
    const values = whereTheyDiffer(oldValue, newValue);
    const shown = (value: string) => (value ? say`${value}` : say`not set`);
    const what = match === undefined ? say`${name}` : say`${name} for ${match}`;
    return [evalChange(what, shown(values[0]), shown(values[1]))];
  });
}

function hasFallen(head: CaseTally, base: CaseTally | undefined): boolean {
  return base !== undefined && head.score / counted(head) < base.score / counted(base);
}

/** The cases that fell, and that are judged under the base's policy but not under this one. */
function hiddenFalls(own: PreparedEvidence, { run, base }: PreparedEvidence): string[] {
  if (own.quarantine.cases.length === 0) return [];
  const judged = talliesByCellCase(own.run);
  const before = base && 'run' in base ? talliesByCellCase(base.run) : undefined;
  const hidden = [...talliesByCellCase(run)].filter(
    ([key, tally]) => !judged.has(key) && hasFallen(tally, before?.get(key)),
  );
  return [...new Set(hidden.map(([, tally]) => tally.case.label || tally.case.evalName))];
}

/** `evidence` is what `prepared` was made from. It includes any recheck, whose results count under both policies. */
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
  // The main verdict applies `failOnEvalChange` from either policy, so it must not block this one too.
  const override = { settings: { failOnEvalChange: false }, origin: say`the defaults` };
  const underBasePolicy = {
    differences,
    blocks: !underBase || judge(underBase, { ...base, layers: [...base.layers, override] }).outcome !== 'pass',
    hiddenFalls: underBase ? hiddenFalls(prepared, underBase) : [],
    failOnEvalChange: settingIn(base.layers, 'failOnEvalChange')?.value ?? false,
  };
  return { ...prepared, underBasePolicy };
}
