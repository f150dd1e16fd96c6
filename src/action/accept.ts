import { type Acceptance, findAcceptance } from '../github/acceptance.js';
import type { Client } from '../github/client.js';
import { describeFailure } from '../github/client.js';
import { fetchPull, type Target } from '../github/target.js';
import { amended } from '../judge/outcome.js';
import { type Finding, finding } from '../model/finding.js';
import { listOf, type Message, say } from '../model/message.js';
import type { Report } from '../report/types/report.js';

async function headOf(client: Client, { commit, pullRequest, queued }: Target) {
  if (queued === undefined) return { commit, pullRequest };
  return { commit: (await fetchPull(client, queued)).head.sha, pullRequest: queued };
}

function howToAccept(commit: string, refusals: Message[]): Finding {
  const refused = refusals.length > 0 ? say` What was posted does not count: ${listOf(refusals, 3)}.` : say``;
  const message = say`If this is a drop that you chose, someone with write permission can comment ${`/liftgate accept ${commit.slice(0, 7)} REASON`}. Then run this job again, unless a workflow does that for you.${refused}`;
  return finding('advice', 'how-to-accept', message, { section: 'next-step' });
}

/** The maintainers' `/liftgate accept` comments on this commit. */
export class Acceptances {
  private search?: Promise<{ commit: string; found: Acceptance | Message[] } | undefined>;

  constructor(
    private readonly client: Client,
    private readonly target: Target,
  ) {}

  private lookUp() {
    this.search ??= headOf(this.client, this.target).then(async ({ commit, pullRequest }) =>
      commit === undefined || pullRequest === undefined
        ? undefined
        : { commit, found: await findAcceptance(this.client, pullRequest, commit) },
    );
    return this.search;
  }

  async hasOne(): Promise<boolean> {
    const result = await this.lookUp().catch(() => undefined);
    const hasOne = result !== undefined && !Array.isArray(result.found);
    // One may be posted while the recheck runs.
    if (!hasOne) this.search = undefined;
    return hasOne;
  }

  /** Lets a blocked report pass if a maintainer has accepted this commit, and otherwise says how they could. */
  async appliedTo(report: Report): Promise<Report> {
    // An acceptance skips the recheck, which might have blocked, so the report must name it even on a pass.
    const skippedRecheck = report.outcome === 'pass' && report.findings.some(({ code }) => code === 'already-accepted');
    if (!skippedRecheck && !(report.blocking && report.acceptable)) return report;
    try {
      const { commit = '', found } = (await this.lookUp()) ?? {};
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
