// The workflows that `init` writes. The evals and the comparison are two jobs, so that the second can run again alone.

import { posix } from 'node:path';
import { shellWord } from '../report/text/subjects.js';
import type { EvalJob } from './eval-job.js';
import { budgetText, needsBase } from './lift.js';
import { branchFilter, workflowPath, yamlText } from './quote.js';

export const WORKFLOW_FILE = '.github/workflows/evals.yml';

export interface Workflow extends EvalJob {
  branch: string;
  uses: string;
  policyFile: string;
}

const within = (folder: string) => (folder === '.' ? [] : [`  working-directory: ${yamlText(workflowPath(folder))}`]);

/** For a shell that starts at the root. */
const movingTo = (folder: string) => (folder === '.' ? [] : [`cd ${shellWord(workflowPath(folder))}`]);

function keysOf({ secrets }: Workflow): string[] {
  return secrets.length > 0 ? ['  env:', ...secrets.map((name) => `    ${name}: \${{ secrets.${name} }}`)] : [];
}

function checkOut(...more: string[]): string[] {
  return ['- uses: actions/checkout@v7', '  with:', ...more, '    persist-credentials: false'];
}

function installSteps({ runtime, tool }: Workflow): string[] {
  if (!runtime) return [];
  const { action, version, bootstrap, install, folder } = runtime;
  return [
    `- uses: ${action}`,
    '  with:',
    `    ${version[0]}: ${yamlText(workflowPath(version[1]))}`,
    ...[...(tool.system?.commands ?? []), ...bootstrap].map((command) => `- run: ${yamlText(command)}`),
    ...install.flatMap((command) => [`- run: ${yamlText(command)}`, ...within(folder)]),
  ];
}

function evalSteps(workflow: Workflow): string[] {
  const { tool, folder, command } = workflow;
  const output = workflowPath(posix.join(folder, tool.output));
  const results = tool.within ? `${output}/${tool.within}` : output;
  return [
    ...checkOut(),
    '- name: Remove old results # a file in the repository must not pass for a fresh run',
    `  run: ${yamlText(`rm -rf ${shellWord(output)}`)}`,
    ...installSteps(workflow),
    '- name: Run the evals',
    `  run: ${yamlText(command)}`,
    ...within(folder),
    '  continue-on-error: true # liftgate decides',
    ...keysOf(workflow),
    '- name: Keep the results',
    '  uses: actions/upload-artifact@v7',
    '  with:',
    '    name: eval-results',
    `    path: ${yamlText(results)}`,
    ...(/(^|\/)\.[^/]/.test(results) ? ['    include-hidden-files: true'] : []),
    '    if-no-files-found: error',
    '    overwrite: true',
  ];
}

function recheckInputs({ recheck, runtime, folder, lift, size }: Workflow): string[] {
  if (recheck === undefined)
    return needsBase(lift) ? ['    allow-missing-base: true # holds only until the default branch has had a run'] : [];
  const setup = runtime?.install.length ? [...movingTo(runtime.folder), ...runtime.install] : [];
  const forBase = setup.length > 0 ? [`    recheck-setup: ${yamlText(setup.join(' && '))}`] : [];
  return [
    `    recheck: ${yamlText([...movingTo(folder), recheck].join(' && '))}`,
    ...(needsBase(lift) ? forBase : ['    recheck-base: none # compare only the arms']),
    ...(lift
      ? [`    recheck-budget: ${yamlText(budgetText(size))} # the most to buy when the first run can't tell`]
      : []),
  ];
}

function compareSteps(workflow: Workflow): string[] {
  const [isRechecked, hasBase] = [workflow.recheck !== undefined, needsBase(workflow.lift)];
  const history = '    fetch-depth: 0 # the base commit, for the recheck. With no merge queue, 2 is enough';
  return [
    ...(isRechecked && hasBase ? checkOut(history) : checkOut()),
    ...(isRechecked ? installSteps(workflow) : []),
    `- name: Compare with the ${hasBase ? 'base' : 'control'}`,
    '  id: liftgate',
    `  uses: ${yamlText(workflow.uses)}`,
    '  with:',
    '    artifact: eval-results',
    ...(hasBase ? ['    base-artifact: eval-results'] : []),
    `    config: ${workflow.policyFile}`,
    ...recheckInputs(workflow),
    '    allow-accept: true # a maintainer can accept a chosen drop by a comment',
    '    html-outputs: true # anyone who can read the repository can download these',
    ...(isRechecked ? keysOf(workflow) : []),
    '- name: Keep the HTML report, which the comment links to',
    `  if: \${{ !cancelled() && steps.liftgate.outputs.html-path }}`,
    '  uses: actions/upload-artifact@v7',
    '  with:',
    '    name: eval-report',
    `    path: \${{ steps.liftgate.outputs.html-path }}`,
    '    overwrite: true',
  ];
}

const indented = (steps: string[]) => steps.map((line) => `      ${line}`).join('\n');

/** With no recheck to make a base run, the stored one must not expire. */
export const needsSchedule = ({ recheck, lift }: Workflow) => recheck === undefined && needsBase(lift);

function baseTriggers(workflow: Workflow): string {
  const declared = workflow.secrets.map((name) => `\n      ${name}:\n        required: false`).join('');
  const called = `\n  workflow_call: # by evals-schedule.yml${declared && `\n    secrets:${declared}`}`;
  const push = `\n  push:\n    branches:\n      - ${yamlText(branchFilter(workflow.branch))}`;
  return needsSchedule(workflow) ? push + called : push;
}

const IS_GATED = "(github.event_name == 'pull_request' || github.event_name == 'merge_group')";

export function workflowText(workflow: Workflow): string {
  const hasBase = needsBase(workflow.lift);
  const runner = workflow.tool.system?.runner ?? 'ubuntu-latest';
  const ifGated = hasBase ? ` && ${IS_GATED}` : '';
  const name = `\n    name: \${{ ${IS_GATED} && 'gate' || 'no gate' }} # a skip on a push must not count as the check`;
  return `# Blocks a pull request ${hasBase ? "whose evals are worse than its base's by more than chance" : 'unless each variant is proven to beat its control'}.
# Make "gate" the required check.
name: Evals
on:
  pull_request:
  merge_group:${hasBase ? baseTriggers(workflow) : ''}
permissions: {}
concurrency: # a new push to a pull request ends the run before it
  group: evals-\${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  evals:
    runs-on: ${runner}
    permissions:
      contents: read
    steps:
${indented(evalSteps(workflow))}

  compare:
    needs: evals
    if: \${{ !cancelled()${ifGated} }} # it reports even if the evals failed, and cancelling stops it
    runs-on: ${runner}
    permissions:
      contents: read
      actions: read # the results
      pull-requests: write # the comment
    steps:
${indented(compareSteps(workflow))}

  gate:${hasBase ? name : ''}
    needs: [evals, compare]
    if: \${{ always()${ifGated} }} # GitHub counts a skipped check as passed
    runs-on: ubuntu-latest
    steps:
      - name: Fail unless the evals ran and liftgate passed them
        run: test "$EVALS" = success && test "$COMPARE" = success
        env:
          EVALS: \${{ needs.evals.result }}
          COMPARE: \${{ needs.compare.result }}
`;
}

export const ACCEPT_FILE = '.github/workflows/evals-accept.yml';
export const SCHEDULE_FILE = '.github/workflows/evals-schedule.yml';

/** It only starts the gate again. Whether the comment counts is for the gate to say. */
export const ACCEPT_TEXT = `# Runs the gate again when a maintainer accepts a drop. The evals are not run again.
name: Accept an eval drop
on:
  issue_comment:
    types: [created]
permissions: {}

jobs:
  accept:
    if: \${{ github.event.issue.pull_request && startsWith(github.event.comment.body, '/liftgate accept') }}
    runs-on: ubuntu-latest
    permissions:
      actions: write # to run the gate again
      pull-requests: read
    steps:
      - name: Check the commenter, and run the failed jobs again
        shell: bash
        env:
          TOKEN: \${{ github.token }}
          COMMENTER: \${{ github.event.comment.user.login }}
          NUMBER: \${{ github.event.issue.number }}
        run: |
          api() { curl -gfsS -X "$1" -H "Authorization: Bearer $TOKEN" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$2"; }
          permission=$(api GET "collaborators/$COMMENTER/permission" | jq -r .permission)
          if [ "$permission" != admin ] && [ "$permission" != write ]; then echo "$COMMENTER may not accept a drop."; exit 0; fi
          commit=$(api GET "pulls/$NUMBER" | jq -r .head.sha)
          run=$(api GET "actions/workflows/evals.yml/runs?event=pull_request&head_sha=$commit" |
            jq -r '.workflow_runs[0] | select(.conclusion == "failure") | .id')
          if [ -z "$run" ]; then echo "The newest run has not failed, so there is nothing to run again."; exit 0; fi
          api POST "actions/runs/$run/rerun-failed-jobs"
`;

export function scheduleText(secrets: string[]): string {
  const passed = secrets.map((name) => `\n      ${name}: \${{ secrets.${name} }}`).join('');
  return `# Renews the base run before its artifact expires. This is a file of its own, since GitHub
# disables a whole scheduled workflow after 60 days in which nothing happens in the repository.
name: Renew the base run
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions: {}

jobs:
  renew:
    uses: ./${WORKFLOW_FILE}
    permissions: # as much as its jobs ask for, although the gate does not run
      contents: read
      actions: read
      pull-requests: write${passed && `\n    secrets:${passed}`}
`;
}
