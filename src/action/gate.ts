import { gatherEvidence, type Sources } from '../collect/evidence.js';
import type { Inputs } from '../config/inputs.js';
import { type Options, optionsFrom } from '../config/options.js';
import type { Client } from '../github/client.js';
import { currentPull, type Target } from '../github/target.js';
import { judge } from '../judge/judge.js';
import { finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { say } from '../model/message.js';
import { isSameCommit } from '../model/provenance.js';
import type { Report } from '../model/report.js';
import type { Evidence } from '../model/run.js';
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
async function checkCommit(
  evidence: Evidence,
  client: Client,
  target: Target,
  pickedByDefault: boolean,
): Promise<void> {
  const { commit } = evidence.run;
  const { evaluated, offCommit, commit: head = '' } = target;
  if (!commit || evaluated.some((sha) => isSameCommit(sha, commit))) return;
  // The evals usually ran on the test merge commit, which a `workflow_run` payload leaves out.
  const merge = offCommit ? (await currentPull(client, target))?.merge_commit_sha : undefined;
  if (merge && isSameCommit(merge, commit)) return;
  const stale = say`The results are from commit ${commit.slice(0, 7)}, not from this one (${head.slice(0, 7)}).`;
  if (pickedByDefault)
    evidence.run.incomplete.push(
      say`${stale} Check that the evals ran on this commit; to use that record anyway, name it in \`results\`.`,
    );
  else
    evidence.findings.push(finding('warning', 'other-commit', say`${stale} Check that they are the ones you meant.`));
}

export async function gate(inputs: Inputs, client: Client, target: Target): Promise<Report> {
  const options = await optionsFrom(inputs);
  const sources = await sourcesFrom(inputs, options, client, target);
  const evidence = await gatherEvidence(options, log.info, sources);
  evidence.findings.push(...target.warnings.map((warning) => finding('warning', 'not-on-the-head', warning)));
  await checkCommit(evidence, client, target, options.results.length === 0 && !sources.results);
  return judge(evidence, options.policy);
}
