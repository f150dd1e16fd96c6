import { listOf, type Message, say, trusted } from '../model/message.js';
import type { Choice } from './from-results.js';
import { COST_BUDGET } from './policy.js';
import { WORKFLOW_FILE, type Workflow } from './workflow.js';

export const UNKNOWN_ACTION = 'OWNER/liftgate@v1';

/** What is left to fill in, in a workflow that has just been written. */
export function workflowToDo(
  { tool, command, recheck, advice, secrets, uses, branch }: Workflow,
  isBranchKnown: boolean,
): Message[] {
  const blanks = Object.entries(tool.placeholders ?? {}).filter(([word]) => new RegExp(`\\b${word}\\b`).test(command));
  const steps: (Message | false)[] = [
    uses.startsWith('OWNER/') && say`In ${WORKFLOW_FILE}, replace \`OWNER\` with the account that hosts liftgate.`,
    ...blanks.map(
      ([word, meaning]) => say`In the workflow, replace ${word} with ${trusted(meaning)}, wherever it appears.`,
    ),
    blanks.length === 0 && say`Check that this runs your evals: ${command}`,
    ...advice,
    !isBranchKnown &&
      say`Git does not name the default branch. If it is not ${branch}, correct \`branches\` in the workflow.`,
    secrets.length > 0 &&
      say`Add ${listOf(secrets)} to the repository's Actions secrets, or name the keys that your evals need wherever the workflows name those.`,
    recheck === undefined
      ? say`Open a pull request. It has no base run, so it compares nothing. Merge it, and make \`gate\` a required check of ${branch}.`
      : say`Open a pull request. Once it has run, make \`gate\` a required check of ${branch}. After the merge, a \`/liftgate accept\` comment runs the gate again by itself.`,
    say`Pull requests from forks and from Dependabot get no Actions secrets, so their evals cannot run and the gate is red. Add the same keys to Dependabot's secrets. A fork's run cannot comment either: push a reviewed commit to a branch here, or see "Forks" in liftgate's manual.`,
  ];
  return steps.flatMap((step) => step || []);
}

export function policyToDo({ tool, start, needsColumns }: Choice, policyFile: string, wasWritten: boolean): Message[] {
  const { columns, safetyChecks = [], hasCost, cautions = [] } = start ?? {};
  const example = columns ?? 'case=id,score=judge';
  const steps: (Message | false | undefined)[] = [
    !wasWritten && say`Check that ${policyFile} has \`failOnRegression: true\` and \`intervals: strict\`.`,
    needsColumns &&
      (columns && wasWritten
        ? say`Check \`columns\` in ${policyFile}, which is a guess: ${columns}.`
        : say`Set \`columns\` in ${policyFile} to say what ${tool.output} holds, as in ${example}.`),
    ...cautions,
    wasWritten &&
      safetyChecks.length > 0 &&
      say`Check the rules in ${policyFile}: any failure of ${listOf(safetyChecks)} blocks.`,
    wasWritten &&
      hasCost &&
      say`Check the budget in ${policyFile}: a rise in cost of over ${trusted(COST_BUDGET)} blocks.`,
  ];
  return steps.flatMap((step) => step || []);
}
