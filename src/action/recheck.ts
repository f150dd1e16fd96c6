// Whether this job may and should recheck, and what a recheck needs of it.

import type { Inputs } from '../config/inputs.js';
import type { Job } from '../github/event.js';
import type { Target } from '../github/target.js';
import { finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { say, trusted } from '../model/message.js';
import type { NoRecheck, RecheckHost } from '../recheck/run/host.js';
import type { Acceptances } from './accept.js';
import { log } from './log.js';

/** The job has secrets, and its checkout is not the pull request's own merge. */
const PRIVILEGED_EVENTS = ['pull_request_target', 'workflow_run', 'issue_comment'];

export function refusePrivilegedRecheck(inputs: Inputs, { event }: Job): void {
  if (inputs.get('recheck') === undefined || !PRIVILEGED_EVENTS.includes(event)) return;
  throw new InputError(
    say`\`recheck\` is refused under \`${trusted(event)}\`, where it could run a pull request's code with the repository's secrets. Use it in the \`pull_request\` job that runs the evals.`,
  );
}

export async function recheckHost(
  inputs: Inputs,
  job: Job,
  target: Target,
  acceptances: Acceptances | undefined,
): Promise<RecheckHost | NoRecheck> {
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
