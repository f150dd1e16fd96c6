import { shellWord } from '../../wording/shell.js';
import { filesMatching, type Project, requires } from './project.js';
import { workflowPath } from './quote.js';
import type { Tool } from './tools.js';

export interface Install {
  runtime: 'node' | 'python';
  commands: string[];
}

const BY_LOCKFILE: [string, string[]][] = [
  ['package-lock.json', ['npm ci']],
  ['pnpm-lock.yaml', ['corepack enable', 'pnpm install --frozen-lockfile']],
  ['yarn.lock', ['corepack enable', 'yarn install --frozen-lockfile']],
];

function nodeCommands({ npmPackages }: Project): string[] {
  if (!npmPackages) return [];
  return BY_LOCKFILE.find(([lockfile]) => filesMatching(lockfile).length > 0)?.[1] ?? ['npm install'];
}

function pythonCommands({ pythonFiles }: Project, { pypi, alsoNeeds = [] }: Tool): string[] {
  const lists = [...pythonFiles]
    .filter(([file, text]) => file === 'requirements.txt' || (file.endsWith('.txt') && pypi && requires(text, pypi)))
    .flatMap(([file]) => ['-r', workflowPath(file)]);
  const isPackage = /^\[(project|tool\.poetry)\]/m.test(pythonFiles.get('pyproject.toml') ?? '');
  const own = lists.length === 0 && isPackage ? ['.'] : lists;
  // The tool is named too, since it may be in a group that pip leaves out. A pinned version still holds.
  const words = [...own, ...(pypi ? [pypi] : []), ...alsoNeeds];
  return words.length > 0 ? [`pip install ${words.map(shellWord).join(' ')}`] : [];
}

function runtimeOf({ npmPackages, pythonFiles }: Project, { runtime, npm }: Tool): Install['runtime'] | undefined {
  if (runtime) return runtime;
  if (npm && npmPackages?.includes(npm)) return 'node';
  if (pythonFiles.size > 0) return 'python';
  return npmPackages ? 'node' : undefined;
}

/** What the job must install before the evals. Undefined where nothing says what they are written in. */
export function installFor(project: Project, tool: Tool): Install | undefined {
  const runtime = runtimeOf(project, tool);
  return runtime && { runtime, commands: runtime === 'node' ? nodeCommands(project) : pythonCommands(project, tool) };
}
