// The folder of a repository that holds its evals, and what its files say about them.

import { posix } from 'node:path';
import * as v from 'valibot';
import { InputError, reasonOf, say } from '../model/message.js';
import type { EvalTool, InitRecipe } from '../results/tools/eval-tool.js';
import { EVAL_TOOLS } from '../results/tools/index.js';
import type { Repository } from './repository.js';

const Texts = v.fallback(v.record(v.string(), v.string()), {});
const Dependencies = v.optional(v.record(v.string(), v.unknown()), {});
const PackageJson = v.object({
  dependencies: Dependencies,
  devDependencies: Dependencies,
  scripts: v.optional(Texts, {}),
  engines: v.optional(Texts, {}),
  packageManager: v.optional(v.string()),
});
type PackageJson = v.InferOutput<typeof PackageJson>;

export interface Project {
  repository: Repository;
  /** Where its commands run: the root, or a workspace's folder. */
  folder: string;
  packageJson?: PackageJson;
  npmPackages: string[];
  /** The text of each file that lists Python packages, by its path in the folder. */
  pythonFiles: Map<string, string>;
}

const PYTHON_LISTS = ['*requirements*.txt', 'requirements/*.txt', 'pyproject.toml'];
const MANIFESTS = ['package.json', 'pyproject.toml', '*requirements*.txt', '.claude-plugin/plugin.json'];
/** These folders tend to hold vendored code or sample projects. */
const FOREIGN_FOLDER = /(^|\/)(examples?|fixtures|vendor|third.party|templates?|dist|build)\//;

export function packageJsonAt(repository: Repository, file: string): PackageJson {
  const text = repository.text(file);
  try {
    return v.parse(PackageJson, JSON.parse(text));
  } catch (error) {
    throw new InputError(say`${file} is not a valid package file: ${reasonOf(error)}. Correct it, and run this again.`);
  }
}

function projectIn(repository: Repository, folder: string): Project {
  const [packageJson] = repository
    .files(folder, 'package.json')
    .map((file) => packageJsonAt(repository, posix.join(folder, file)));
  const lists = repository.files(folder, ...PYTHON_LISTS);
  return {
    repository,
    folder,
    packageJson,
    npmPackages: Object.keys({ ...packageJson?.dependencies, ...packageJson?.devDependencies }),
    pythonFiles: new Map(lists.map((file) => [file, repository.text(folder, file).replace(/(^|\s)#.*/g, '')])),
  };
}

/** A requirement starts a line or a TOML string, and its name ends at a version, an extra or a marker. */
export function requires(text: string, name: string): boolean {
  return new RegExp(`(^[ \\t]*|["'])${name.replaceAll('-', '[-_.]')}[ \\t]*($|["'[(<>=~!;@])`, 'im').test(text);
}

export const hasPython = ({ pythonFiles }: Project, name: string) =>
  [...pythonFiles.values()].some((text) => requires(text, name));

/** A tool that `init` can set up. */
export type ToolSetup = InitRecipe & Omit<EvalTool, 'init'>;

export const TOOL_SETUPS: ToolSetup[] = EVAL_TOOLS.flatMap(({ init, ...tool }) => (init ? [{ ...tool, ...init }] : []));

export interface FoundTool {
  tool: ToolSetup;
  project: Project;
}

export interface Survey {
  /** Each tool in each project that uses it, the likeliest first. */
  found: FoundTool[];
  /** The deepest project that holds a file, or else the one of the folder that `init` is run in. */
  ownerOf(path: string): Project;
}

export function ownFiles(repository: Repository, folder: string, ...patterns: string[]): string[] {
  return repository.files(folder, ...patterns).filter((path) => !FOREIGN_FOLDER.test(path));
}

/** Looks in the folder that `init` is run in, and in the projects below it. */
export function survey(repository: Repository, start: string): Survey {
  const below = ownFiles(repository, start, ...MANIFESTS.map((name) => `*/**/${name}`))
    .filter((path) => !path.includes('requirements/'))
    .map((path) => posix.join(start, posix.dirname(path.replace('.claude-plugin/', ''))));
  const here = projectIn(repository, start);
  const projects = [here, ...[...new Set(below)].map((folder) => projectIn(repository, folder))];
  const ownerOf = (path: string) => projects.findLast(({ folder }) => path.startsWith(`${folder}/`)) ?? here;
  const isForEvals = ({ folder }: Project) => Number(/eval/i.test(folder));
  const found = TOOL_SETUPS.flatMap((tool) => {
    const { signs = [], npm, pypi } = tool;
    const configured = ownFiles(repository, start, ...signs).map((path) => ownerOf(posix.join(start, path)));
    const depending = projects.filter(
      (project) => (npm && project.npmPackages.includes(npm)) || (pypi && hasPython(project, pypi)),
    );
    return [...new Set([...configured, ...depending])]
      .sort((a, b) => isForEvals(b) - isForEvals(a))
      .map((project) => ({ tool, project }));
  });
  return { found, ownerOf };
}

/** How a job gets a project's language and packages, and runs a program of theirs. */
export interface Runtime {
  /** The action that sets the language up, and the input that picks its version. */
  action: string;
  version: [input: string, value: string];
  /** These install the package manager, once in a job. */
  bootstrap: string[];
  /** These install the project's packages, in `folder`, for one checkout. */
  install: string[];
  folder: string;
  /** Goes before the name of a program that the install brought. */
  launcher: string;
  /** The command for one of package.json's scripts. */
  script?(name: string): string;
}

const OPENAI = { named: /openai/i, secret: 'OPENAI_API_KEY', pypi: 'openai' };

const PROVIDERS = [
  OPENAI,
  { named: /anthropic|claude/i, secret: 'ANTHROPIC_API_KEY', pypi: 'anthropic' },
  { named: /gemini|google[-/]gen/i, secret: 'GOOGLE_API_KEY', pypi: 'google-genai' },
];

/** Those that the project's packages and eval configs name. */
function providersNamedIn({ repository, folder, npmPackages, pythonFiles }: Project) {
  const configs = repository
    .files(folder, ...TOOL_SETUPS.flatMap(({ modelConfigs = [] }) => modelConfigs))
    .map((file) => repository.text(folder, file));
  const text = [...npmPackages, ...pythonFiles.values(), ...configs].join('\n');
  return PROVIDERS.filter(({ named }) => named.test(text));
}

/** The tool's own keys, and those of the providers that the project names. With neither, the commonest. */
export function likelySecrets(project: Project, { secrets }: ToolSetup): string[] {
  const named = providersNamedIn(project).map(({ secret }) => secret);
  return [...new Set([...named, ...(secrets ?? (named.length > 0 ? [] : [OPENAI.secret]))])];
}

export function providerPackages(project: Project): string[] {
  const named = providersNamedIn(project);
  return (named.length > 0 ? named : [OPENAI]).map(({ pypi }) => pypi);
}
