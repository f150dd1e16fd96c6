// How a project's evals are installed and run in CI.

import { posix } from 'node:path';
import { type Message, say } from '../model/message.js';
import { shellWord } from '../report/text/subjects.js';
import { OWN_SCRIPT } from '../results/tools/eval-tool.js';
import type { Choice } from './from-results.js';
import { type LiftPlan, needsBase, type RunSize } from './lift.js';
import { nodeRuntime } from './node.js';
import { likelySecrets, ownFiles, type Project, type Runtime, type ToolSetup } from './project.js';
import { pythonRuntime } from './python.js';
import { workflowPath } from './quote.js';

export interface EvalJob {
  tool: ToolSetup;
  /** Where the evals run. */
  folder: string;
  /** Absent where nothing says what they are written in. */
  runtime?: Runtime;
  /** The whole first run. */
  command: string;
  /** The same without its output and its repeats, where a recheck can drive it. */
  recheck?: string;
  lift?: LiftPlan;
  /** Of the first run. */
  size?: RunSize;
  secrets: string[];
  /** What the user must still do about the command. */
  advice: Message[];
}

/** A script that is not to be run unattended. */
const INTERACTIVE = /\b(watch|view|ui|dev|serve|debug|record|update)\b/i;
/** Flags that would conflict with the appended ones, with their values. */
const CONFLICTING_FLAGS =
  /\s(-o|-t|-n|--output(-?file|path)?(\.\w+)?|--reporters?|--repeat|--runs|--trials|--threshold|--filter-[\w-]+)[ =]("[^"]*"|'[^']*'|\S+)/gi;

const NODE_FILE = /\.[cm]?[jt]s$/;

function runtimeOf(project: Project, tool: ToolSetup, isRechecked: boolean): Runtime | undefined {
  const isListed = tool.npm !== undefined && project.npmPackages.includes(tool.npm);
  const language =
    tool.runtime ?? (!isListed && project.pythonFiles.size > 0 ? 'python' : project.packageJson && 'node');
  return language && { node: nodeRuntime, python: pythonRuntime }[language](project, tool, isRechecked);
}

/** The scripts that could be the evals', the likeliest first. */
function scriptsOf({ packageJson }: Project): [name: string, text: string][] {
  const rank = (name: string) => Number(!/eval/i.test(name)) * 1000 + name.length - 100 * Number(/\bci\b/.test(name));
  return Object.entries(packageJson?.scripts ?? {})
    .filter(
      ([name, text]) => !INTERACTIVE.test(name) && !/--(watch|ui)\b|\bwatch\b/.test(text) && !/^(pre|post)/.test(name),
    )
    .sort(([a], [b]) => rank(a) - rank(b));
}

/** The team's npm script for the tool. If flags cannot be appended to it, only its call of the tool is kept. */
function ownScript(
  project: Project,
  { script, isTestRunner }: ToolSetup,
  runtime: Runtime | undefined,
  mustNameTool: boolean,
): string | undefined {
  const [name, text] =
    scriptsOf(project).find(([key, value]) => script?.test(value) && (!isTestRunner || /eval/i.test(key + value))) ??
    [];
  if (!script || !runtime?.script || name === undefined || text === undefined) return undefined;
  const call = text.slice(text.search(script)).split(/\s*[;&|>#]/)[0] ?? '';
  const bare = call.replace(CONFLICTING_FLAGS, '');
  return text.endsWith(bare) && !mustNameTool
    ? runtime.script(name)
    : runtime.launcher + bare.replace(/@\S+/, (version) => (runtime.launcher === 'npx ' ? version : ''));
}

/** The team's file that writes to `LIFTGATE_OUTPUT`, and so can be driven by a recheck. */
function drivableScript({ repository, folder }: Project): string | undefined {
  const files = ownFiles(repository, folder, '**/*.{js,cjs,mjs,ts,mts,py,sh}');
  return files.find((file) => repository.text(folder, file).includes('LIFTGATE_OUTPUT'));
}

/** For results that a script of the team's writes. */
function ownCommand(project: Project, runtime: Runtime | undefined, drivable?: string): string | undefined {
  const { repository, folder } = project;
  const [name] = scriptsOf(project).find(([key]) => /eval/i.test(key)) ?? [];
  if (name !== undefined && runtime?.script) return runtime.script(name);
  const target = repository
    .files(folder, 'Makefile')
    .map((file) => /^((?:run-)?evals?):/m.exec(repository.text(folder, file))?.[1])[0];
  if (target) return `make ${target}`;
  const [usual] = repository.files(folder, '{,evals/,scripts/}{run_eval,run_evals,eval,evals,evaluate}.py');
  const file = drivable ?? usual;
  if (!file) return undefined;
  const word = shellWord(workflowPath(file));
  if (file.endsWith('.py')) return runtime && !runtime.script ? `${runtime.launcher}python ${word}` : undefined;
  return `${NODE_FILE.test(file) ? 'node' : 'bash'} ${word}`;
}

/** The argument that points the tool at the team's evals, from a config file or a folder of theirs. */
function ownArgument(
  { repository, folder }: Project,
  { config, evalFiles = [], evalSource }: ToolSetup,
): string | undefined {
  const [file] = config ? repository.files(folder, ...config.files) : [];
  if (file && config) return config.isDefault?.test(file) ? '' : `${config.flag} ${shellWord(workflowPath(file))}`;
  const marked = evalSource
    ? repository.files(folder, '**/*.py').filter((path) => evalSource.test(repository.text(folder, path)))
    : [];
  const held = ['evals', 'eval', 'tests/evals', 'test/evals', 'tests/eval', 'src/evals'].filter(
    (path) => repository.files(posix.join(folder, path), ...evalFiles).length > 0,
  );
  const paths = marked.length > 0 ? marked : held.slice(0, 1);
  return paths.length > 0 ? paths.map((path) => shellWord(workflowPath(path))).join(' ') : undefined;
}

/** npm keeps a script's flags for itself, unless `--` comes first. */
function withFlags(command: string, flags = ''): string {
  return [command, flags && command.startsWith('npm run ') && '--', flags].filter(Boolean).join(' ');
}

/** What the recipes' own flags ask for, and the fewest that can show a lift. */
const USUAL_REPEATS = 4;

/** The first run: the command, with its output and its repeats. */
function firstRun(command: string, { tool, driver, lift }: Choice, repeats: number, isDrivable: boolean): string {
  if (isDrivable) return `LIFTGATE_OUTPUT=${shellWord(tool.output)} LIFTGATE_REPEAT=${repeats} ${command}`;
  if (tool.rerun) {
    const more = (lift && repeats > 1 && tool.rerun.repeat?.(repeats)) || [];
    return withFlags(command, [...tool.rerun.output(tool.output), ...more].join(' '));
  }
  // The name of the flag for repeats can depend on the tool's version.
  return withFlags(command, (tool.settlesLifts && driver?.repeat?.(USUAL_REPEATS).join(' ')) || tool.flags);
}

export function evalJobFor(choice: Choice): EvalJob {
  const { project, tool, lift } = choice;
  const isOwn = tool.command.startsWith(OWN_SCRIPT.command);
  const drivable = tool.command === OWN_SCRIPT.command ? drivableScript(project) : undefined;
  const settlesLift = lift !== undefined && tool.settlesLifts === true;
  const isRechecked = tool.rerun !== undefined || drivable !== undefined || settlesLift;
  const language = drivable?.endsWith('.py') ? 'python' : NODE_FILE.test(drivable ?? '') ? 'node' : tool.runtime;
  const runtime = runtimeOf(project, { ...tool, runtime: language }, isRechecked && needsBase(lift));
  const [script, argument] = [ownScript(project, tool, runtime, settlesLift), ownArgument(project, tool)];
  const usual = isOwn
    ? tool.command.replace(OWN_SCRIPT.command, () => ownCommand(project, runtime, drivable) ?? OWN_SCRIPT.command)
    : (runtime?.launcher ?? '') + tool.command;
  const command =
    script ??
    (usual.includes(' EVALS') ? usual.replace('EVALS', () => argument ?? 'EVALS') : withFlags(usual, argument));
  const size = choice.size && {
    ...choice.size,
    ...(tool.flags?.includes(` ${USUAL_REPEATS}`) && { repeats: USUAL_REPEATS }),
  };
  const runsEveryTest = tool.isTestRunner && script === undefined && argument === undefined;
  return {
    tool,
    folder: workflowPath(project.folder),
    runtime,
    command: firstRun(command, choice, size?.repeats ?? 1, drivable !== undefined),
    recheck: isRechecked ? command : undefined,
    lift,
    size,
    secrets: likelySecrets(project, tool),
    advice: [
      ...(runsEveryTest
        ? [say`Narrow the command to your evals, in both jobs: as it stands, it runs every test.`]
        : []),
      ...(tool.advice && !drivable ? [tool.advice] : []),
    ],
  };
}
