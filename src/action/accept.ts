import { findAcceptance } from '../github/acceptance.js';
import type { Client } from '../github/client.js';
import { describeFailure } from '../github/errors.js';
import { fetchPull, type Target } from '../github/target.js';
import { amended } from '../judge/outcome.js';
import { type Finding, finding } from '../model/finding.js';
import { listOf, type Message, say } from '../model/message.js';
import type { Report } from '../model/report/report.js';

async function headOf(client: Client, { commit, pullRequest, queued }: Target) {
  if (queued === undefined) return { commit, pullRequest };
  return { commit: (await fetchPull(client, queued)).head.sha, pullRequest: queued };
}

function offer(commit: string, refusals: Message[]): Finding {
  const refused = refusals.length > 0 ? say` What was posted does not count: ${listOf(refusals, 3)}.` : say``;
  const message = say`If this is a drop that you chose, someone with write permission can comment ${`/liftgate accept ${commit.slice(0, 7)} REASON`} and run this job again.${refused}`;
  return finding('advice', 'how-to-accept', message, { place: 'next-step' });
}

/** Lets a blocked report pass if a maintainer has accepted this commit, and otherwise says how they could. */
export async function withAcceptance(report: Report, client: Client, target: Target): Promise<Report> {
  if (!report.blocking || !report.acceptable) return report;
  try {
    const { commit, pullRequest } = await headOf(client, target);
    if (commit === undefined || pullRequest === undefined) return report;
    const found = await findAcceptance(client, pullRequest, commit);
    if (Array.isArray(found)) return amended(report, [offer(commit, found)]);
    const message = say`${found.by} accepted what is listed here, for commit ${commit.slice(0, 7)} only: ${found.reason}`;
    return { ...amended(report, [finding('caution', 'accepted', message)]), blocking: false, accepted: found };
  } catch (error) {
    const message = say`An acceptance could not be looked for, so none counts. ${describeFailure(error, 'pull-requests: read')}`;
    return amended(report, [finding('warning', 'acceptance-unknown', message)]);
  }
}
