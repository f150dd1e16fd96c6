import { listOf, type Message, say, trusted } from '../../model/message.js';
import type { Choice } from './from-results.js';
import { POLICY_FILE, WORKFLOW_FILE, type Workflow } from './templates.js';

export const UNKNOWN_ACTION = 'OWNER/liftgate@v1';

/** What is left to fill in, in a workflow that has just been written. */
export function workflowToDo({ tool, secrets, uses, branch }: Workflow, isBranchKnown: boolean): Message[] {
  const steps: Message[] = [];
  if (uses.startsWith('OWNER/'))
    steps.push(say`In ${WORKFLOW_FILE}, replace \`OWNER\` with the account that hosts liftgate.`);
  for (const [word, meaning] of Object.entries(tool.placeholders ?? {}))
    steps.push(say`In the workflow, replace ${word} with ${trusted(meaning)}.`);
  if (tool.advice) steps.push(tool.advice);
  if (!isBranchKnown)
    steps.push(
      say`Git does not name the default branch. If it is not ${branch}, correct \`branches\` in the workflow.`,
    );
  if (secrets.length > 0) {
    steps.push(
      say`Add ${listOf(secrets)} to the repository's Actions secrets, or name the keys that your evals need in the workflow's \`env\`.`,
    );
  }
  steps.push(
    say`Open a pull request. Once it has run, make \`evals\` a required check of ${branch}.`,
    say`Once ${branch} has a run, remove \`allow-missing-base\`. Until it has, nothing is compared.`,
  );
  return steps;
}

export function policyToDo({ tool, mapping }: Choice, wasWritten: boolean): Message[] {
  const steps = wasWritten
    ? []
    : [say`Check that ${POLICY_FILE} has \`failOnRegression: true\` and \`intervals: strict\`.`];
  if (!mapping) return steps;
  const { proposal } = mapping;
  if (proposal && wasWritten) return [say`Check \`columns\` in ${POLICY_FILE}, which is a guess: ${proposal}.`];
  const example = proposal ?? 'case=id,score=judge';
  return [...steps, say`Set \`columns\` in ${POLICY_FILE} to say what ${tool.output} holds, as in ${example}.`];
}
