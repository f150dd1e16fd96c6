import type { Inputs } from '../config/inputs.js';
import type { Options } from '../config/options.js';
import type { Client } from '../github/client.js';
import { currentPull, type Target } from '../github/target.js';
import { type Finding, finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { say } from '../model/message.js';
import { isSameCommit } from '../model/provenance.js';
import type { Run } from '../model/run.js';
import type { Host } from '../pipeline.js';
import type { Sources } from '../results/load/evidence.js';
import { policyOnBase } from './base-policy.js';
import { log } from './log.js';

async function sourcesFrom(inputs: Inputs, options: Options, client: Client, target: Target): Promise<Sources> {
  const artifact = inputs.get('artifact') ?? [];
  const baseArtifact = inputs.get('baseArtifact') ?? [];
  const historyRuns = inputs.get('historyRuns') ?? 0;
  if (historyRuns > 0 && baseArtifact.length === 0)
    throw new InputError(say`\`history-runs\` reads earlier runs of \`base-artifact\`. Set that too.`);
  if (artifact.length + baseArtifact.length === 0) return {};
  const { artifactSources } = await import('./artifact-sources.js');
  return artifactSources(client, target, { artifact, baseArtifact, historyRuns }, options);
}

/** An eval run that crashed must not pass on the record that an earlier one left behind. */
async function otherCommit(
  { commit }: Run,
  client: Client,
  target: Target,
  pickedByDefault: boolean,
): Promise<Finding[]> {
  const { evaluated, offCommit, commit: head = '' } = target;
  if (!commit || evaluated.some((sha) => isSameCommit(sha, commit))) return [];
  // The evals usually ran on the test merge commit, which a `workflow_run` payload leaves out.
  const merge = offCommit ? (await currentPull(client, target))?.merge_commit_sha : undefined;
  if (merge && isSameCommit(merge, commit)) return [];
  const stale = say`The results are from commit ${commit.slice(0, 7)}, not from this one (${head.slice(0, 7)}).`;
  const brief = say`the results are from another commit`;
  if (!pickedByDefault)
    return [finding('doubt', 'other-commit', say`${stale} Check that they are the ones you meant.`, { brief })];
  const fix = say`Check that the evals ran on this commit; to use that record anyway, name it in \`results\`.`;
  return [finding('problem', 'other-commit', say`${stale} ${fix}`, { brief })];
}

export function gitHubHost(inputs: Inputs, client: Client, target: Target): Host {
  return {
    log: log.info,
    sources: (options) => sourcesFrom(inputs, options, client, target),
    fetchBaseFile: (file) => policyOnBase(client, target, file),
    vet: async ({ run }, { results }) => [
      ...target.warnings.map((warning) => finding('warning', 'not-on-the-head', warning)),
      ...(await otherCommit(run, client, target, results.length === 0 && !inputs.get('artifact'))),
    ],
  };
}
