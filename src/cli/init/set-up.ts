import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, reasonOf } from '../../model/input-error.js';
import { listOf, type Message, say, trusted } from '../../model/message.js';
import { defaultBranch, isBelowRepositoryRoot } from '../../rerun/git.js';
import { type Choice, choiceFor } from './from-results.js';
import { installFor } from './install.js';
import { likelySecrets, readProject, toolsIn } from './project.js';
import { POLICY_FILE, policyText, WORKFLOW_FILE, workflowText } from './templates.js';
import { policyToDo, UNKNOWN_ACTION, workflowToDo } from './to-do.js';
import { TOOLS, type Tool } from './tools.js';

const namesOf = (tools: Tool[]) =>
  listOf(
    tools.map(({ name }) => trusted(name)),
    tools.length,
  );

function firstOf([tool]: Tool[]): Choice {
  if (tool) return { tool };
  throw new InputError(
    say`No eval tool was found in ${process.cwd()}: no config file, package.json, requirements file or pyproject.toml there names one of ${namesOf(TOOLS)}. Run this at the repository's root, or name a results file: \`liftgate init results.json\`.`,
  );
}

/** False if something is there already. */
function create(file: string, text: string): boolean {
  try {
    if (lstatSync(file, { throwIfNoEntry: false })) return false;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx' });
    return true;
  } catch (error) {
    throw new InputError(say`${file} cannot be written: ${reasonOf(error)}. Check its folder, and run this again.`);
  }
}

function fateOf(file: string, wasWritten: boolean): Message {
  return wasWritten ? say`Wrote ${file}.` : say`Left ${file} alone: it exists. Move it away to get a new one.`;
}

/** Writes the workflow and the policy file, and resolves to the lines that tell the user. */
export async function setUp(results: string | undefined, uses = UNKNOWN_ACTION): Promise<Message[]> {
  const project = readProject();
  const found = toolsIn(project);
  const choice = results === undefined ? firstOf(found) : await choiceFor(results, found);
  const { tool } = choice;
  const branch = defaultBranch();
  const workflow = {
    tool,
    install: installFor(project, tool),
    secrets: tool.secrets ?? likelySecrets(project),
    branch: branch ?? 'main',
    uses,
  };
  const wroteWorkflow = create(WORKFLOW_FILE, workflowText(workflow));
  const wrotePolicy = create(POLICY_FILE, policyText(choice.mapping?.proposal));

  const misplaced = say`GitHub reads only the \`.github\` at the repository's root. Move the workflow there, and adjust its paths and \`working-directory\`.`;
  const toDo = [
    ...(wroteWorkflow && isBelowRepositoryRoot() ? [misplaced] : []),
    ...policyToDo(choice, wrotePolicy),
    ...(wroteWorkflow
      ? workflowToDo(workflow, branch !== undefined)
      : [say`Check that ${WORKFLOW_FILE} has a liftgate step with ${`config: ${POLICY_FILE}`}.`]),
  ];
  const others = found.length > 1 ? say` Also here: ${namesOf(found.slice(1))}. Name a results file to choose.` : say``;
  return [
    results === undefined
      ? say`Found ${trusted(tool.name)}.${others}`
      : say`Read ${results} as the results of ${trusted(tool.name)}.`,
    fateOf(WORKFLOW_FILE, wroteWorkflow),
    fateOf(POLICY_FILE, wrotePolicy),
    say``,
    say`Left to do:`,
    ...toDo.map((step, index) => say`  ${index + 1}. ${step}`),
  ];
}
