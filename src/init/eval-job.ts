// How a project's evals are installed and run in CI.

import { posix } from 'node:path';
import { type Message, say } from '../model/message.js';
import { shellWord } from '../report/text/subjects.js';
import { OWN_SCRIPT } from '../results/tools/eval-tool.js';
import type { Choice } from './from-results.js';
import { nodeRuntime } from './node.js';
import type { Project, Runtime, ToolSetup } from './project.js';
import { likelySecrets } from './project.js';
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
  /** The same without its flags for the output, where the tool can select cases. */
  recheck?: string;
  secrets: string[];
  /** What the user must still do about the command. */
  advice: Message[];
}

/** A script that is not to be run unattended. */
const INTERACTIVE = /\b(watch|view|ui|dev|serve|debug|record|update)\b/i;
/** Flags that would conflict with the appended ones, with their values. */
const CONFLICTING_FLAGS =
  /\s(-o|-t|-n|--output(-?file|path)?(\.\w+)?|--reporters?|--repeat|--runs|--trials|--threshold|--filter-[\w-]+)[ =]("[^"]*"|'[^']*'|\S+)/gi;

function runtimeOf(project: Project, tool: ToolSetup): Runtime | undefined {
  const isListed = tool.npm !== undefined && project.npmPackages.includes(tool.npm);
  const language =
    tool.runtime ?? (!isListed && project.pythonFiles.size > 0 ? 'python' : project.packageJson && 'node');
  return language && { node: nodeRuntime, python: pythonRuntime }[language](project, tool);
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
): string | undefined {
  const [name, text] =
    scriptsOf(project).find(([key, value]) => script?.test(value) && (!isTestRunner || /eval/i.test(key + value))) ??
    [];
  if (!script || !runtime?.script || name === undefined || text === undefined) return undefined;
  const call = text.slice(text.search(script)).split(/\s*[;&|>#]/)[0] ?? '';
  const bare = call.replace(CONFLICTING_FLAGS, '');
  return text.endsWith(bare)
    ? runtime.script(name)
    : runtime.launcher + bare.replace(/@\S+/, (version) => (runtime.launcher === 'npx ' ? version : ''));
}

/** For results that a script of the team's writes. */
function ownCommand(project: Project, runtime: Runtime | undefined): string | undefined {
  const { repository, folder } = project;
  const [name] = scriptsOf(project).find(([key]) => /eval/i.test(key)) ?? [];
  if (name !== undefined && runtime?.script) return runtime.script(name);
  const target = repository
    .files(folder, 'Makefile')
    .map((file) => /^((?:run-)?evals?):/m.exec(repository.text(folder, file))?.[1])[0];
  if (target) return `make ${target}`;
  const [file] = repository.files(folder, '{,evals/,scripts/}{run_eval,run_evals,eval,evals,evaluate}.py');
  return file && runtime && !runtime.script ? `${runtime.launcher}python ${shellWord(file)}` : undefined;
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

export function evalJobFor({ project, tool, driver }: Choice): EvalJob {
  const runtime = runtimeOf(project, tool);
  const [script, argument] = [ownScript(project, tool, runtime), ownArgument(project, tool)];
  const isOwn = tool.command.startsWith(OWN_SCRIPT.command);
  const usual = isOwn
    ? tool.command.replace(OWN_SCRIPT.command, () => ownCommand(project, runtime) ?? OWN_SCRIPT.command)
    : (runtime?.launcher ?? '') + tool.command;
  const command =
    script ??
    (usual.includes(' EVALS') ? usual.replace('EVALS', () => argument ?? 'EVALS') : withFlags(usual, argument));
  // The name of the flag for repeats can depend on the tool's version.
  const flags = tool.flags?.replace(
    /--runs (\d+)/,
    (usual, times) => driver?.repeat?.(Number(times)).join(' ') ?? usual,
  );
  const runsEveryTest = tool.isTestRunner && script === undefined && argument === undefined;
  return {
    tool,
    folder: workflowPath(project.folder),
    runtime,
    command: withFlags(command, tool.rerun?.output(tool.output).join(' ') ?? flags),
    recheck: tool.rerun && command,
    secrets: likelySecrets(project, tool),
    advice: [
      ...(runsEveryTest
        ? [say`Narrow the command to your evals, in both jobs: as it stands, it runs every test.`]
        : []),
      ...(tool.advice ? [tool.advice] : []),
    ],
  };
}
