import { hash } from 'node:crypto';
import { type Inputs, type Options, optionsFrom } from '../config/options.js';
import type { SettingName, Values } from '../config/settings.js';
import { type CheckRun, createCheckRun, createStatus, MOST_CHECK_ANNOTATIONS } from '../github/check-run.js';
import { describeFailure, GitHubError } from '../github/client.js';
import { StickyComment } from '../github/comment.js';
import { currentPull } from '../github/target.js';
import { luckOnRerun } from '../judge/findings/weak-evidence.js';
import { amended } from '../judge/outcome.js';
import { ofSeverity } from '../model/finding.js';
import type { TrailEntry } from '../model/hosting.js';
import { explanationOf, type Message, say } from '../model/message.js';
import { annotationsOf, plainText } from '../report/annotations.js';
import { commentMarkdown } from '../report/fit.js';
import type { JobContext } from '../report/sections/footer.js';
import { verdictLine } from '../report/sections/headline.js';
import type { Report } from '../report/types/report.js';
import { log, setOutputs } from './job-output.js';
import type { Step } from './step.js';

const LONGEST_KEY = 100;
const LONGEST_TITLE = 250;

/** Where the verdict goes. */
interface Publishing {
  comment: Values['comment'];
  commentKey: string;
  allowAccept: boolean;
  pullRequest?: number;
  /** Set if one of these was malformed. The others are still used, so that the error can be published. */
  fault?: Message;
}

export function publishingFrom(inputs: Inputs): Publishing {
  const faults: Message[] = [];
  const orFault = <Name extends SettingName>(name: Name) => {
    try {
      return inputs.get(name);
    } catch (error) {
      faults.push(explanationOf(error));
      return undefined;
    }
  };
  const key = [...(inputs.get('commentKey') ?? 'default')];
  if (key.length > LONGEST_KEY)
    faults.push(say`\`comment-key\` is past the limit of ${LONGEST_KEY} characters. Shorten it.`);
  return {
    comment: orFault('comment') ?? 'always',
    commentKey: key.slice(0, LONGEST_KEY).join(''),
    allowAccept: orFault('allowAccept') ?? false,
    pullRequest: orFault('pullRequest'),
    fault: faults[0],
  };
}

interface Destination extends Step {
  publishing: Publishing;
  context: JobContext;
}

/** By this a later run can tell whether the policy has changed. */
async function policyDigest({ inputs, target: { fromFork } }: Step): Promise<string> {
  // Bad input is reported by the gate, and here is only a policy unlike any other.
  const { policy, recheck } = await optionsFrom(inputs).catch((): Partial<Options> => ({}));
  // A fork's run has no secrets, so the run of its approved commit is no second try.
  return hash('sha256', JSON.stringify([policy, recheck?.budget, recheck?.runsBase, fromFork])).slice(0, 8);
}

function hasReadOnlyToken({ job, target }: Step): boolean {
  return target.fromFork && job.event.startsWith('pull_request') && job.event !== 'pull_request_target';
}

/** Returns why the step must fail, if it can gate only by a check run or a status, and could make neither. */
export async function postCheckRun(report: Report, destination: Destination): Promise<Message | undefined> {
  const { inputs, client, job, target, publishing, context } = destination;
  // GitHub does not count a dispatched job's own check on a pull request.
  const needsOwn = target.offCommit || job.event === 'workflow_dispatch';
  const name = inputs.get('checkName') ?? (needsOwn ? `liftgate (${publishing.commentKey})` : undefined);
  if (name === undefined) return undefined;
  if (!target.commit)
    return say`The check run could not be created, because the pull request's head commit is unknown. Run the job again.`;
  const check: CheckRun = {
    name,
    commit: target.commit,
    conclusion: report.blocking ? 'failure' : report.reportOnly ? 'neutral' : 'success',
    title: plainText(verdictLine(report, context)).slice(0, LONGEST_TITLE),
    summary: commentMarkdown(report, context),
    annotations: annotationsOf(report, MOST_CHECK_ANNOTATIONS),
    runUrl: job.runUrl,
  };
  const readOnly = hasReadOnlyToken(destination);
  const noStatus = await createStatus(client, check).catch(
    (error) => say`The commit status could not be posted. ${describeFailure(error, 'statuses: write', readOnly)}`,
  );
  const noCheckRun = await createCheckRun(client, check).catch((error) => {
    const personal =
      GitHubError.from(error).status === 403 ? say` A personal token cannot create check runs at all.` : say``;
    return say`The check run ${name} could not be created. ${describeFailure(error, 'checks: write', readOnly)}${personal}`;
  });
  if (noStatus) log.warning(noStatus);
  if (noStatus && noCheckRun && target.offCommit) return noCheckRun;
  if (noCheckRun) log.warning(noCheckRun);
  return undefined;
}

/** Under `on-failure`, a newer commit that passed leaves no comment, so a stale run checks the pull request's head first. */
async function shouldCreateComment(
  { outcome, findings }: Report,
  { client, target, publishing }: Destination,
): Promise<boolean> {
  if (publishing.comment === 'always') return true;
  const needsAttention = outcome !== 'pass' || ofSeverity(findings, 'doubt').length > 0;
  return needsAttention && [undefined, target.commit].includes((await currentPull(client, target))?.head.sha);
}

interface Commented {
  /** Amended with the findings that come from the comment's earlier verdicts. */
  report: Report;
  /** A newer run's verdict, if the comment holds one. */
  supersededBy?: TrailEntry;
}

/** A failure to post is only a warning, and never changes the verdict. */
export async function postComment(judged: Report, destination: Destination): Promise<Commented> {
  const { inputs, client, target, publishing, context } = destination;
  const { commit = '', pullRequest, run } = target;
  let report = judged;
  if (publishing.comment === 'never' || pullRequest === undefined) return { report };
  const policy = await policyDigest(destination);
  const verdict = { commit, run: run.id, attempt: run.attempt, outcome: judged.outcome, policy };
  const render = (earlier: TrailEntry[]) => {
    const luck = luckOnRerun(judged, verdict, earlier, inputs.get('recheck') !== undefined);
    report = luck.length > 0 ? amended(judged, luck) : judged;
    return commentMarkdown(report, { ...context, earlier });
  };
  try {
    const { url, supersededBy } = await new StickyComment(client, {
      pullRequest,
      key: publishing.commentKey,
      verdict,
      mayCreate: () => shouldCreateComment(report, destination),
      render,
    }).publish();
    if (url) setOutputs({ 'comment-url': url });
    if (supersededBy) log.info(say`The comment holds a newer run's result, so it was left as it is.`);
    return { report, supersededBy };
  } catch (error) {
    const why = describeFailure(error, 'pull-requests: write', hasReadOnlyToken(destination));
    log.warning(say`The comment could not be posted. ${why} The verdict stands, and the job summary has the report.`);
    return { report };
  }
}
