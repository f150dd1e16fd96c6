import { findAcceptance } from '../github/acceptance.js';
import { describeFailure } from '../github/client.js';
import { fetchPull } from '../github/target.js';
import { amended } from '../judge/outcome.js';
import { type Finding, finding } from '../model/finding.js';
import { listOf, type Message, say } from '../model/message.js';
import type { Report } from '../report/types/report.js';
import type { Step } from './step.js';

/** In a merge group, what was accepted is the head of its pull request. */
async function search({ client, target: { queued, ...target } }: Step) {
  const commit = queued === undefined ? target.commit : (await fetchPull(client, queued)).head.sha;
  const pullRequest = queued ?? target.pullRequest;
  if (commit === undefined || pullRequest === undefined) return undefined;
  return { commit, found: await findAcceptance(client, pullRequest, commit) };
}

function howToAccept(commit: string, refusals: Message[]): Finding {
  const refused = refusals.length > 0 ? say` What was posted does not count: ${listOf(refusals, 3)}.` : say``;
  const message = say`If this is a drop that you chose, someone with write permission can comment ${`/liftgate accept ${commit.slice(0, 7)} REASON`}. Then run this job again, unless a workflow does that for you.${refused}`;
  return finding('advice', 'how-to-accept', message, { section: 'next-step' });
}

/** The maintainers' `/liftgate accept` comments on this commit. */
export class Acceptances {
  /** Only a search that found one is kept, since one may be posted while the recheck runs. */
  private known?: Awaited<ReturnType<typeof search>>;

  constructor(private readonly step: Step) {}

  async hasOne(): Promise<boolean> {
    const result = await search(this.step).catch(() => undefined);
    if (result && !Array.isArray(result.found)) this.known = result;
    return this.known !== undefined;
  }

  /** Lets a blocked report pass if a maintainer has accepted this commit, and otherwise says how they could. */
  async appliedTo(report: Report): Promise<Report> {
    // An acceptance skips the recheck, which might have blocked, so the report must name it even on a pass.
    const skippedRecheck = report.outcome === 'pass' && report.findings.some(({ code }) => code === 'already-accepted');
    if (!skippedRecheck && !(report.blocking && report.acceptable)) return report;
    try {
      const { commit = '', found } = this.known ?? (await search(this.step)) ?? {};
      if (!found) return report;
      if (Array.isArray(found)) return amended(report, [howToAccept(commit, found)]);
      const message = say`${found.by} accepted what is listed here, for commit ${commit.slice(0, 7)} only: ${found.reason}`;
      return { ...amended(report, [finding('caution', 'accepted', message)]), blocking: false, accepted: found };
    } catch (error) {
      const message = say`An acceptance could not be looked for, so none counts. ${describeFailure(error, 'pull-requests: read')}`;
      return amended(report, [finding('warning', 'acceptance-unknown', message)]);
    }
  }
}
