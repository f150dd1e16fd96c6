// What the current folder's files say about the project.

import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import * as v from 'valibot';
import { InputError, reasonOf } from '../../model/input-error.js';
import { say } from '../../model/message.js';
import { TOOLS, type Tool } from './tools.js';

export interface Project {
  /** Undefined without a package.json. */
  npmPackages?: string[];
  /** The text of each file that lists Python packages, by its path. */
  pythonFiles: Map<string, string>;
}

const Dependencies = v.optional(v.record(v.string(), v.unknown()), {});
const PackageJson = v.object({ dependencies: Dependencies, devDependencies: Dependencies });

const SECRETS: [RegExp, string][] = [
  [/openai/i, 'OPENAI_API_KEY'],
  [/anthropic/i, 'ANTHROPIC_API_KEY'],
  [/gemini|google[-/]gen/i, 'GOOGLE_API_KEY'],
];

export function filesMatching(...patterns: string[]): string[] {
  const ignore = ['node_modules/**', '.git/**'];
  return globSync(patterns, { dot: true, expandDirectories: false, ignore }).sort();
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  } catch (error) {
    throw new InputError(say`${file} cannot be read: ${reasonOf(error)}. Check its permissions.`);
  }
}

function npmPackagesIn(file: string): string[] {
  const text = textOf(file);
  try {
    const { dependencies, devDependencies } = v.parse(PackageJson, JSON.parse(text));
    return Object.keys({ ...dependencies, ...devDependencies });
  } catch (error) {
    throw new InputError(say`${file} is not a valid package file: ${reasonOf(error)}. Correct it, and run this again.`);
  }
}

export function readProject(): Project {
  const [packageJson] = filesMatching('package.json');
  const pythonFiles = filesMatching('*requirements*.txt', 'requirements/*.txt', 'pyproject.toml');
  return {
    npmPackages: packageJson === undefined ? undefined : npmPackagesIn(packageJson),
    pythonFiles: new Map(pythonFiles.map((file) => [file, textOf(file).replace(/#.*/g, '')])),
  };
}

/** A requirement starts a line or a TOML string, and its name ends at a version, an extra or a marker. */
export function requires(text: string, name: string): boolean {
  return new RegExp(`(^[ \\t]*|["'])${name.replaceAll('-', '[-_.]')}[ \\t]*($|["'[(<>=~!;@])`, 'im').test(text);
}

export function toolsIn({ npmPackages = [], pythonFiles }: Project): Tool[] {
  return TOOLS.filter(
    ({ files, npm, pypi }) =>
      (npm && npmPackages.includes(npm)) ||
      (pypi && [...pythonFiles.values()].some((text) => requires(text, pypi))) ||
      (files && filesMatching(...files).length > 0),
  );
}

/** The keys of the providers that the project names, or else the commonest. */
export function likelySecrets({ npmPackages = [], pythonFiles }: Project): string[] {
  const configs = filesMatching('promptfooconfig.*').map(textOf);
  const text = [...npmPackages, ...pythonFiles.values(), ...configs].join('\n');
  const named = SECRETS.filter(([provider]) => provider.test(text)).map(([, secret]) => secret);
  return named.length > 0 ? named : ['OPENAI_API_KEY'];
}
