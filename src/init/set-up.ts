import { lstatSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { InputError, listOf, type Message, reasonOf, say, trusted } from '../model/message.js';
import { defaultBranch, git } from '../recheck/run/git.js';
import { evalJobFor } from './eval-job.js';
import { type Choice, choiceFor, choiceWithoutResults } from './from-results.js';
import { needsBase, priceOfPush } from './lift.js';
import { COST_BUDGET, policyText } from './policy.js';
import { type FoundTool, survey, TOOL_SETUPS } from './project.js';
import { Repository } from './repository.js';
import {
  ACCEPT_FILE,
  ACCEPT_TEXT,
  needsSchedule,
  SCHEDULE_FILE,
  scheduleText,
  WORKFLOW_FILE,
  type Workflow,
  workflowText,
} from './workflow.js';

const UNKNOWN_ACTION = 'OWNER/liftgate@v1';

/** What is left to fill in, in a workflow that has just been written. */
function workflowToDo(workflow: Workflow, isBranchKnown: boolean): Message[] {
  const { tool, command, advice, secrets, uses, branch, lift } = workflow;
  const blanks = Object.entries(tool.placeholders ?? {}).filter(([word]) => new RegExp(`\\b${word}\\b`).test(command));
  const steps: (Message | false)[] = [
    uses.startsWith('OWNER/') && say`In ${WORKFLOW_FILE}, replace \`OWNER\` with the account that hosts liftgate.`,
    ...blanks.map(
      ([word, meaning]) => say`In the workflow, replace ${word} with ${trusted(meaning)}, wherever it appears.`,
    ),
    blanks.length === 0 && say`Check that this runs your evals: ${command}`,
    ...advice,
    !isBranchKnown &&
      needsBase(lift) &&
      say`Git does not name the default branch. If it is not ${branch}, correct \`branches\` in the workflow.`,
    secrets.length > 0 &&
      say`Add ${listOf(secrets)} to the repository's Actions secrets, or name the keys that your evals need wherever the workflows name those.`,
    needsSchedule(workflow)
      ? say`Open a pull request. It has no base run, so it compares nothing. Merge it, and make \`gate\` a required check of ${branch}.`
      : say`Open a pull request. Once it has run, make \`gate\` a required check of ${branch}. After the merge, a \`/liftgate accept\` comment runs the gate again by itself.`,
    say`Pull requests from forks and from Dependabot get no Actions secrets, so their evals cannot run and the gate is red. Add the same keys to Dependabot's secrets. A fork's run cannot comment either: push a reviewed commit to a branch here, or see "Forks" in liftgate's manual.`,
  ];
  return steps.flatMap((step) => step || []);
}

function policyToDo({ tool, hints, needsColumns, lift }: Choice, policyFile: string, wasWritten: boolean): Message[] {
  const { columns, safetyChecks = [], budgetsCost, cautions = [], arms = [] } = hints ?? {};
  const example = columns ?? 'case=id,score=judge';
  const steps: (Message | false | undefined)[] = [
    !lift &&
      arms.length > 1 &&
      say`No arm of ${listOf(arms)} is known as the control, so this gate only blocks a drop. To ask for a proven lift, remove these files and run this again with \`--control NAME\`.`,
    !wasWritten && lift && say`Check that ${policyFile} has \`gate: lift-only\` and \`minLift: 0\`.`,
    !wasWritten &&
      needsBase(lift) &&
      say`Check that ${policyFile} has \`failOnRegression: true\` and \`intervals: strict\`.`,
    needsColumns &&
      (columns && wasWritten
        ? say`Check \`columns\` in ${policyFile}, which is a guess: ${columns}.`
        : say`Set \`columns\` in ${policyFile} to say what ${tool.output} holds, as in ${example}.`),
    ...cautions,
    wasWritten &&
      safetyChecks.length > 0 &&
      say`Check the rules in ${policyFile}: any failure of ${listOf(safetyChecks)} blocks.`,
    wasWritten &&
      budgetsCost &&
      say`Check the budget in ${policyFile}: a rise in cost of over ${trusted(COST_BUDGET)} blocks.`,
  ];
  return steps.flatMap((step) => step || []);
}

function firstOf([first]: FoundTool[]): Choice {
  if (first) return first;
  const names = TOOL_SETUPS.map(({ name }) => trusted(name));
  throw new InputError(
    say`No eval tool was found in ${process.cwd()}: no config file, package.json, requirements file or pyproject.toml there names one of ${listOf(names, names.length)}. Run this where your evals are, or name a results file: \`liftgate init results.json\`.`,
  );
}

/** False if something is there already. */
function create({ root }: Repository, file: string, text: string): boolean {
  const path = join(root, file);
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return false;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    throw new InputError(say`${file} cannot be written: ${reasonOf(error)}. Check its folder, and run this again.`);
  }
}

/** Writes the workflows and the policy file at the repository's root, and resolves to the lines that tell the user. */
export async function setUp(
  results: string | undefined,
  control: string | undefined,
  policyFile: string,
  uses = UNKNOWN_ACTION,
): Promise<Message[]> {
  const repository = new Repository(realpathSync(git('rev-parse', '--show-toplevel') || '.'));
  const start = relative(repository.root, '.').replaceAll(sep, '/') || '.';
  const surveyed = survey(repository, start);
  const { found } = surveyed;
  const choice = await (results === undefined
    ? choiceWithoutResults(firstOf(found), control)
    : choiceFor(results, repository, surveyed, control));
  const branch = defaultBranch();
  const workflow = { ...evalJobFor(choice), branch: branch ?? 'main', uses, policyFile };

  const outcomes: Message[] = [];
  const write = (file: string, text: string) => {
    const wasWritten = create(repository, file, text);
    const path = relative('.', join(repository.root, file));
    outcomes.push(
      wasWritten ? say`Wrote ${path}.` : say`Left ${path} alone: it exists. Move it away to get a new one.`,
    );
    return wasWritten;
  };
  // The other two workflows call its jobs, so they are written only with it.
  const wroteWorkflow = write(WORKFLOW_FILE, workflowText(workflow));
  if (wroteWorkflow) write(ACCEPT_FILE, ACCEPT_TEXT);
  if (wroteWorkflow && needsSchedule(workflow)) write(SCHEDULE_FILE, scheduleText(workflow.secrets));
  const wrotePolicy = write(policyFile, policyText(choice.hints ?? {}, choice.lift, control));

  const toDo = [
    ...policyToDo(choice, policyFile, wrotePolicy),
    ...(wroteWorkflow
      ? workflowToDo(workflow, branch !== undefined)
      : [say`Check that ${WORKFLOW_FILE} has a liftgate step with ${`config: ${policyFile}`}.`]),
  ];
  const name = trusted(choice.tool.name);
  const where = workflow.folder === '.' ? say`` : say` in ${workflow.folder}`;
  const rest = found
    .slice(1)
    .map(({ tool, project }) =>
      project === choice.project ? trusted(tool.name) : say`${trusted(tool.name)} in ${project.folder}`,
    );
  const others = rest.length > 0 ? say` Also here: ${listOf(rest)}. Name a results file to choose.` : say``;
  const { lift, size, recheck } = workflow;
  return [
    results === undefined ? say`Found ${name}${where}.${others}` : say`Read ${results} as the results of ${name}.`,
    ...outcomes,
    ...(lift && wroteWorkflow
      ? [
          say``,
          say`The evals have a control, so the gate asks for a proven lift.`,
          priceOfPush(lift, size, recheck !== undefined),
        ]
      : []),
    say``,
    say`Left to do:`,
    ...toDo.map((step, index) => say`  ${index + 1}. ${step}`),
  ];
}
