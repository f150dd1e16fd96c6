import { shellWord } from '../../wording/shell.js';
import type { Install } from './install.js';
import { branchFilter, yamlText } from './quote.js';
import type { Tool } from './tools.js';

export const WORKFLOW_FILE = '.github/workflows/evals.yml';
export const POLICY_FILE = 'liftgate.yml';

export interface Workflow {
  tool: Tool;
  install?: Install;
  secrets: string[];
  branch: string;
  uses: string;
}

const SET_UP = {
  node: ['- uses: actions/setup-node@v7', '  with:', '    node-version: 24'],
  python: ['- uses: actions/setup-python@v6', '  with:', '    python-version: "3.12"'],
};

function stepsOf({ tool, install, secrets, uses }: Workflow): string[] {
  const results = tool.within ? `${tool.output}/${tool.within}` : tool.output;
  const isHidden = /(^|\/)\.[^/]/.test(results);
  return [
    '- uses: actions/checkout@v7',
    '  with:',
    '    persist-credentials: false',
    '- name: Remove old results # a file in the repository must not pass for a fresh run',
    `  run: ${yamlText(`rm -rf ${shellWord(tool.output)}`)}`,
    ...(install ? SET_UP[install.runtime] : []),
    ...(install?.commands ?? []).map((command) => `- run: ${yamlText(command)}`),
    '- name: Run the evals',
    `  run: ${yamlText(tool.command)}`,
    '  continue-on-error: true # liftgate decides, and fails if there are no results',
    ...(secrets.length > 0 ? ['  env:'] : []),
    ...secrets.map((name) => `    ${name}: \${{ secrets.${name} }}`),
    '- name: Keep the results as the base run',
    "  if: github.event_name != 'pull_request'",
    '  uses: actions/upload-artifact@v7',
    '  with:',
    '    name: eval-results',
    `    path: ${yamlText(results)}`,
    ...(isHidden ? ['    include-hidden-files: true'] : []),
    '    if-no-files-found: error',
    '- name: Compare with the base run',
    `  if: \${{ !cancelled() && github.event_name == 'pull_request' }}`,
    `  uses: ${yamlText(uses)}`,
    '  with:',
    `    results: ${yamlText(results)}`,
    `    config: ${POLICY_FILE}`,
    '    base-artifact: eval-results',
    '    allow-accept: true # a maintainer can accept a chosen drop by a comment',
    '    allow-missing-base: true # remove this once the default branch has a run',
  ];
}

export function workflowText(workflow: Workflow): string {
  const steps = stepsOf(workflow).map((line) => `      ${line}`);
  return `# Blocks a pull request whose evals are worse than the default branch's by more than chance.
# Make "evals" the required check.
name: Evals
on:
  pull_request:
  push:
    branches:
      - ${yamlText(branchFilter(workflow.branch))}
  schedule:
    - cron: "17 4 * * 1" # weekly, so that the base run never expires
  workflow_dispatch:
permissions: {}

jobs:
  evals:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # the base run's artifact
      pull-requests: write # the comment
    steps:
${steps.join('\n')}
`;
}

export function policyText(columns: string | undefined): string {
  const lines = [
    'failOnRegression: true # block a drop that chance does not explain',
    'intervals: strict # an interval never has zero width',
    ...(columns ? [`columns: ${yamlText(columns)}`] : []),
  ];
  return `${lines.join('\n')}\n`;
}
