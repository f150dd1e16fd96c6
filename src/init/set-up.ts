import { lstatSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { InputError, reasonOf } from '../model/input-error.js';
import { listOf, type Message, say, trusted } from '../model/message.js';
import { defaultBranch, git } from '../recheck/run/git.js';
import { type Choice, choiceFor } from './from-results.js';
import { planFor } from './plan.js';
import { policyText } from './policy.js';
import { type Found, lookAround, TOOL_SETUPS, type ToolSetup } from './project.js';
import { Repository } from './repository.js';
import { ACCEPT_FILE, ACCEPT_TEXT, SCHEDULE_FILE, scheduleText } from './side-workflows.js';
import { policyToDo, UNKNOWN_ACTION, workflowToDo } from './to-do.js';
import { WORKFLOW_FILE, workflowText } from './workflow.js';

const namesOf = (tools: ToolSetup[]) =>
  listOf(
    tools.map(({ name }) => trusted(name)),
    tools.length,
  );

function firstOf([first]: Found[]): Choice {
  if (first) return first;
  throw new InputError(
    say`No eval tool was found in ${process.cwd()}: no config file, package.json, requirements file or pyproject.toml there names one of ${namesOf(TOOL_SETUPS)}. Run this where your evals are, or name a results file: \`liftgate init results.json\`.`,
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
  policyFile: string,
  uses = UNKNOWN_ACTION,
): Promise<Message[]> {
  const repository = new Repository(realpathSync(git('rev-parse', '--show-toplevel') || '.'));
  const start = relative(repository.root, '.').replaceAll(sep, '/') || '.';
  const { here, found } = lookAround(repository, start);
  const choice = results === undefined ? firstOf(found) : await choiceFor(results, here, found);
  const branch = defaultBranch();
  const workflow = { ...planFor(choice), branch: branch ?? 'main', uses, policyFile };

  const fates: Message[] = [];
  const write = (file: string, text: string) => {
    const wasWritten = create(repository, file, text);
    const path = relative('.', join(repository.root, file));
    fates.push(wasWritten ? say`Wrote ${path}.` : say`Left ${path} alone: it exists. Move it away to get a new one.`);
    return wasWritten;
  };
  // The other two rely on its jobs, so they go only with it.
  const wroteWorkflow = write(WORKFLOW_FILE, workflowText(workflow));
  if (wroteWorkflow) write(ACCEPT_FILE, ACCEPT_TEXT);
  if (wroteWorkflow && workflow.recheck === undefined) write(SCHEDULE_FILE, scheduleText(workflow.secrets));
  const wrotePolicy = write(policyFile, policyText(choice.start));

  const toDo = [
    ...policyToDo(choice, policyFile, wrotePolicy),
    ...(wroteWorkflow
      ? workflowToDo(workflow, branch !== undefined)
      : [say`Check that ${WORKFLOW_FILE} has a liftgate step with ${`config: ${policyFile}`}.`]),
  ];
  const name = trusted(choice.tool.name);
  const place = workflow.folder === '.' ? say`` : say` in ${workflow.folder}`;
  const others =
    found.length > 1
      ? say` Also here: ${namesOf(found.slice(1).map(({ tool }) => tool))}. Name a results file to choose.`
      : say``;
  return [
    results === undefined ? say`Found ${name}${place}.${others}` : say`Read ${results} as the results of ${name}.`,
    ...fates,
    say``,
    say`Left to do:`,
    ...toDo.map((step, index) => say`  ${index + 1}. ${step}`),
  ];
}
