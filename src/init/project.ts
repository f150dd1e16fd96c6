// The folder of a repository that holds its evals, and what its files say about them.

import { posix } from 'node:path';
import * as v from 'valibot';
import { InputError, reasonOf } from '../model/input-error.js';
import { say } from '../model/message.js';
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
const MANIFESTS = ['package.json', 'pyproject.toml', '*requirements*.txt'];
/** Others' projects and made-up ones are often kept here. */
const NOT_OURS = /(^|\/)(examples?|fixtures|vendor|third.party|templates?|dist|build)\//;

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

export interface Found {
  tool: ToolSetup;
  project: Project;
}

/** The project of the folder that `init` is run in, and the tools there and in the projects below it, the likeliest first. */
export function lookAround(repository: Repository, start: string): { here: Project; found: Found[] } {
  const below = repository
    .files(start, ...MANIFESTS.map((name) => `*/**/${name}`))
    .filter((path) => !NOT_OURS.test(path) && !path.includes('requirements/'))
    .map((path) => posix.join(start, posix.dirname(path)));
  const here = projectIn(repository, start);
  const projects = [here, ...[...new Set(below)].map((folder) => projectIn(repository, folder))];
  /** A file belongs to the deepest project that holds it. */
  const ownerOf = (path: string) => projects.findLast(({ folder }) => path.startsWith(`${folder}/`)) ?? here;
  const found = TOOL_SETUPS.flatMap((tool) => {
    const { signs = [], npm, pypi } = tool;
    const configured = repository
      .files(start, ...signs)
      .filter((path) => !NOT_OURS.test(path))
      .map((path) => ownerOf(posix.join(start, path)));
    const depending = projects.filter(
      (project) => (npm && project.npmPackages.includes(npm)) || (pypi && hasPython(project, pypi)),
    );
    const all = [...configured, ...depending];
    const project = all.find(({ folder }) => /eval/i.test(folder)) ?? all[0];
    return project ? [{ tool, project }] : [];
  });
  return { here, found };
}
