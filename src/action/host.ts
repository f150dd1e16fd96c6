import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, posix, relative } from 'node:path';
import type { Options } from '../config/options.js';
import { fileOnBase } from '../github/base-branch.js';
import { describeFailure } from '../github/client.js';
import { currentPull } from '../github/target.js';
import { type Finding, finding } from '../model/finding.js';
import { InputError, listOf, say, trusted } from '../model/message.js';
import { isSameCommit } from '../model/provenance.js';
import type { Run } from '../model/run.js';
import type { Host } from '../pipeline.js';
import { runGit } from '../recheck/run/git.js';
import type { NoRecheck, RecheckHost } from '../recheck/run/workspace.js';
import type { Sources } from '../results/load/evidence.js';
import type { Acceptances } from './accept.js';
import { log } from './job-output.js';
import type { Step } from './step.js';

/** The repository may be checked out in a folder of the workspace. Undefined for a file outside both, and where nothing was checked out. */
function pathInRepository(file: string): string | undefined {
  const inWorkspace = relative('.', file).replaceAll('\\', '/');
  if (inWorkspace.startsWith('../') || isAbsolute(inWorkspace)) return undefined;
  const { output: folder, failure } = runGit(['rev-parse', '--show-prefix'], dirname(file));
  if (failure === undefined) return posix.join(folder, basename(file));
  return existsSync(file) ? inWorkspace : undefined;
}

async function policyOnBase({ client, target }: Step, file: string): Promise<Buffer | null | undefined> {
  const path = target.base.commit === undefined ? undefined : pathInRepository(file);
  if (path === undefined) return undefined;
  const bytes = await fileOnBase(client, target, path).catch((error: unknown) => {
    throw new InputError(describeFailure(error, 'contents: read'));
  });
  return bytes ?? null;
}

/** Under these events the job has secrets, and its checkout is not the pull request's own merge. */
const PRIVILEGED_EVENTS = ['pull_request_target', 'workflow_run', 'issue_comment'];

function refusePrivilegedRecheck({ inputs, job: { event } }: Step): void {
  if (inputs.get('recheck') === undefined || !PRIVILEGED_EVENTS.includes(event)) return;
  throw new InputError(
    say`\`recheck\` is refused under \`${trusted(event)}\`, where it could run a pull request's code with the repository's secrets. Use it in the \`pull_request\` job that runs the evals.`,
  );
}

async function recheckHost({ inputs, job, target }: Step, acceptances?: Acceptances): Promise<RecheckHost | NoRecheck> {
  if (target.pullRequest === undefined && !job.payload.merge_group)
    return { instead: finding('note', 'no-recheck', say`There is no pull request, so nothing was run again.`) };
  if (await acceptances?.hasOne())
    return { instead: finding('note', 'already-accepted', say`This commit is accepted, so nothing was run again.`) };
  const { commit, branch, merge } = target.base;
  const token = inputs.get('githubToken');
  return {
    base: { commit, branch, testMerge: merge, pullHead: job.payload.pull_request?.head.sha },
    secrets: token ? [token] : [],
    log: log.info,
    openOutput: log.group,
  };
}

async function sourcesFrom(step: Step, options: Options): Promise<Sources> {
  const { inputs } = step;
  if (inputs.get('historyRuns') && !inputs.get('baseArtifact'))
    throw new InputError(say`\`history-runs\` reads earlier runs of \`base-artifact\`. Set that too.`);
  if (!inputs.get('artifact') && !inputs.get('baseArtifact')) return {};
  return (await import('./artifact-sources.js')).artifactSources(step, options);
}

/** An eval run that crashed must not pass on the record that an earlier one left behind. */
async function otherCommit({ commit }: Run, { inputs, client, target }: Step): Promise<Finding[]> {
  const { evaluated, offCommit, commit: head = '' } = target;
  if (!commit || evaluated.some((sha) => isSameCommit(sha, commit))) return [];
  // The evals usually ran on the test merge commit, which a `workflow_run` payload leaves out.
  const merge = offCommit ? (await currentPull(client, target))?.merge_commit_sha : undefined;
  if (merge && isSameCommit(merge, commit)) return [];
  const stale = say`The results are from commit ${commit.slice(0, 7)}, not from this one (${head.slice(0, 7)}).`;
  const brief = say`the results are from another commit`;
  if (inputs.get('results') || inputs.get('artifact'))
    return [finding('doubt', 'other-commit', say`${stale} Check that they are the ones you meant.`, { brief })];
  const fix = say`Check that the evals ran on this commit; to use that record anyway, name it in \`results\`.`;
  return [finding('problem', 'other-commit', say`${stale} ${fix}`, { brief })];
}

/** On a laptop a second run is the next try. In a job, it is a retry until green. */
function replacedFails({ replacedFails: titles = [] }: Run): Finding[] {
  if (titles.length === 0) return [];
  const message = say`This job ran ${listOf(titles, 3)} more than once, and the later attempts replaced earlier ones that failed. A pass on a retry may be luck: run each eval once, with more attempts.`;
  return [finding('doubt', 'fail-replaced', message, { brief: say`a retry replaced a fail` })];
}

export function gitHubHost(step: Step, acceptances?: Acceptances): Host {
  refusePrivilegedRecheck(step);
  return {
    log: log.info,
    sources: (options) => sourcesFrom(step, options),
    fetchBaseFile: (file) => policyOnBase(step, file),
    forRecheck: () => recheckHost(step, acceptances),
    vet: async ({ run }) => [
      ...step.target.warnings.map((warning) => finding('warning', 'not-on-the-head', warning)),
      ...replacedFails(run),
      ...(await otherCommit(run, step)),
    ],
  };
}
