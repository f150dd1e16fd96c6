import * as core from '@actions/core';
import * as github from '@actions/github';
import { Inputs } from '../config/options.js';
import { Client } from '../github/client.js';
import { currentJob, resolveTarget } from '../github/target.js';
import { fromAFork } from '../judge/findings/weak-evidence.js';
import { amended, refusal } from '../judge/outcome.js';
import { finding } from '../model/finding.js';
import { explanationOf, say } from '../model/message.js';
import { learnSecrets } from '../model/secrets.js';
import { runGate } from '../pipeline.js';
import { verdictLine } from '../report/sections/headline.js';
import { Acceptances } from './accept.js';
import { gitHubHost } from './host.js';
import { announce, log, outputsOf, record, setOutputs } from './job-output.js';
import { postCheckRun, postComment, publishingFrom } from './pull-request.js';

async function gateAndPublish(): Promise<void> {
  const inputs = new Inputs(core.getInput, say`the step's inputs`);
  const publishing = publishingFrom(inputs);
  const job = currentJob(github.context.payload);
  const client = new Client(inputs.get('githubToken'), job.repository);
  const target = await resolveTarget(client, job, publishing.pullRequest, log.warning);

  const step = { inputs, client, job, target };
  const acceptances = publishing.allowAccept ? new Acceptances(step) : undefined;
  const gate = async () => runGate(inputs, gitHubHost(step, acceptances));
  const verdict = publishing.fault
    ? refusal(publishing.fault)
    : await gate().catch((error) => refusal(explanationOf(error)));
  const decided = (await acceptances?.appliedTo(verdict)) ?? verdict;
  // Later steps would act on outputs that are not there, so the step fails, and the comment must say so too.
  const unwritten = setOutputs(outputsOf(decided));
  const judged = amended(decided, [
    ...(unwritten
      ? [finding('problem', 'no-outputs', unwritten, { brief: say`the step's outputs could not be written` })]
      : []),
    ...(target.fromFork ? [fromAFork()] : []),
  ]);

  const isStacked = judged.findings.some(({ code }) => code === 'base-of-default-branch');
  const branch = isStacked ? target.base.defaultBranch : target.base.branch;
  const context = {
    commit: target.commit,
    runUrl: job.runUrl,
    // A later step uploads the HTML page, so this links to the run's artifacts.
    pageUrl: job.runUrl && !judged.badInput && inputs.get('htmlOutputs') ? `${job.runUrl}#artifacts` : undefined,
    baseBranch: target.pullRequest && inputs.get('baseArtifact') ? branch : undefined,
  };
  const destination = { ...step, publishing, context };
  announce(judged, context);
  await record(judged, context);
  const { report, supersededBy: newer } = await postComment(judged, destination);
  if (report !== judged) await record(report, context);
  // Of two check runs on one commit the later counts, so a slower, older run must not add its own.
  const missingCheck = newer && newer.commit === target.commit ? undefined : await postCheckRun(report, destination);
  if (missingCheck) {
    // The step is about to fail, and nothing that was published may say otherwise.
    const ungated = amended(judged, [
      finding('problem', 'no-check-run', missingCheck, { brief: say`the check run could not be created` }),
    ]);
    await record(ungated, context);
    await postComment(ungated, destination);
    log.error(missingCheck);
  } else if (report.blocking) log.error(verdictLine(report));
  else process.exitCode = 0;
}

// A log that nobody reads any more changes no verdict.
process.stdout.on('error', () => {});
// Red until the gate says otherwise, so that no crash can end in a green check.
process.exitCode = 1;
learnSecrets(process.env);
gateAndPublish().catch((error) => {
  log.error(explanationOf(error));
  setOutputs({ outcome: 'error', accepted: false });
});
