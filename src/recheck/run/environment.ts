// The variables that the command gets, and those that it must not.

import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { INPUTS, inputName } from '../../config/settings.js';
import { isInside } from './checkout.js';
import { GIT_VARIABLES } from './git.js';

type Environment = NodeJS.ProcessEnv;

const OUR_INPUTS = INPUTS.map((name) => `INPUT_${inputName(name).toUpperCase()}`);
const WITHHELD =
  /^(ACTIONS_|GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$|LIFTGATE_(OUTPUT|REPEAT|SIDE|CASES|PATTERN)$)/;

/** Variables that hold paths, and so could lead the base's copy to this commit's code. */
const PATH_VARIABLES = [
  'PATH',
  'PYTHONPATH',
  'NODE_PATH',
  'VIRTUAL_ENV',
  'UV_PROJECT_ENVIRONMENT',
  'GITHUB_WORKSPACE',
  'CI_PROJECT_DIR',
  'INIT_CWD',
];

export function headEnvironment(secrets: string[]): Environment {
  const isWithheld = (name: string, value = '') =>
    WITHHELD.test(name) || OUR_INPUTS.includes(name) || GIT_VARIABLES.includes(name) || secrets.includes(value);
  return Object.fromEntries(Object.entries(process.env).filter(([name, value]) => !isWithheld(name, value)));
}

export function pathList(...paths: (string | undefined)[]): string {
  return [...new Set(paths.filter(Boolean))].join(delimiter);
}

/** The checkout's root, its copy's, and the working folder in the copy. */
export interface CopyPaths {
  checkout: string;
  root: string;
  cwd: string;
}

export function baseEnvironment(head: Environment, { checkout, root, cwd }: CopyPaths): Environment {
  const inCopy = (path: string) => {
    const real = path.startsWith('/') && existsSync(path) ? realpathSync(path) : path;
    const inside = [path, real].find((each) => isInside(checkout, each));
    return inside === undefined ? path : join(root, relative(checkout, inside));
  };
  const env: Environment = { ...head, PWD: cwd };
  for (const name of PATH_VARIABLES) env[name] &&= env[name].split(delimiter).map(inCopy).join(delimiter);
  const inBoth = (...folders: string[]) => [cwd, root].flatMap((start) => folders.map((each) => join(start, each)));
  env.PATH = pathList(...inBoth('.venv/bin', 'node_modules/.bin'), env.PATH);
  env.PYTHONPATH = pathList(...inBoth('.', 'src'), env.PYTHONPATH);
  return env;
}

/** An install into the environment that both sides share would make this commit run the base's code. */
export function setUpEnvironment(base: Environment, { checkout, root }: CopyPaths): Environment {
  const {
    VIRTUAL_ENV: active,
    CONDA_PREFIX: _conda,
    UV_PROJECT_ENVIRONMENT: _uv,
    UV_SYSTEM_PYTHON: _system,
    ...env
  } = base;
  const isShared = (path: string) => active !== undefined && isInside(active, path) && !isInside(root, path);
  const paths = env.PATH?.split(delimiter).filter((path) => !isShared(path)) ?? [];
  return {
    ...env,
    PATH: pathList(...paths),
    PIP_REQUIRE_VIRTUALENV: '1',
    LIFTGATE_CHECKOUT: checkout,
    LIFTGATE_SIDE: 'base',
  };
}
