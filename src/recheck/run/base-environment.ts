// The variables of the base's copy. None may lead it to this commit's code.

import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { isInside } from './scratch.js';
import { pathList } from './shell.js';

/** The checkout's root, its copy's, and the working folder in the copy. */
export interface CopyPaths {
  checkout: string;
  root: string;
  cwd: string;
}

/** A path among other words, as in `--require /app/hook.js` or `file:///app/data`. */
const PATH_IN_TEXT = /(?<=^|[\s=,;"'])\/[^\s,;"']*/g;

function pointedAtCopy(value: string, { checkout, root }: CopyPaths): string {
  const inCopy = (path: string) => {
    const real = path.startsWith('/') && existsSync(path) ? realpathSync(path) : path;
    const inside = [path, real].find((each) => isInside(checkout, each));
    if (inside === undefined) return path;
    return `${/^\/*(?=\/)/.exec(path)?.[0]}${join(root, relative(checkout, inside), path.endsWith('/') ? '/' : '')}`;
  };
  // The checkout's own path may hold a space.
  const isOnePath = (part: string) =>
    existsSync(part) || (isInside(checkout, part) && !/[\s=,;"']\//.test(part.slice(checkout.length)));
  const moved = (part: string) => {
    // What follows `http:` is a host.
    if (/^\/\/[^/]/.test(part)) return part;
    return isOnePath(part) ? inCopy(part) : part.replace(PATH_IN_TEXT, inCopy);
  };
  return value.split(delimiter).map(moved).join(delimiter);
}

/**
 * Puts the copy's folders ahead of installed packages, one of which may be this commit. On `PYTHONPATH` they would be
 * ahead of the standard library too, and a `src/types.py` would stop Python from starting.
 */
const siteCustomize = (folders: string[]) => `import os, sys

sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]
standard = [at for at, path in enumerate(sys.path) if path == os.path.dirname(os.__file__) or path.endswith("lib-dynload")]
after = max(standard, default=-1) + 1
sys.path[after:after] = ${JSON.stringify(folders)}

# Python loads only one module of this name, and the installation may have its own.
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = this
`;

/** `spare` is an empty folder outside the copy. */
export function baseEnvironment(head: NodeJS.ProcessEnv, paths: CopyPaths, spare: string): NodeJS.ProcessEnv {
  const { root, cwd } = paths;
  const env = Object.fromEntries(Object.entries(head).map(([name, value = '']) => [name, pointedAtCopy(value, paths)]));
  if (env.TMPDIR && isInside(root, env.TMPDIR)) mkdirSync(env.TMPDIR, { recursive: true });
  const inBoth = (...folders: string[]) =>
    [...new Set([cwd, root])].flatMap((start) => folders.map((each) => join(start, each)));
  writeFileSync(join(spare, 'sitecustomize.py'), siteCustomize(inBoth('.', 'src')));
  return {
    ...env,
    PWD: cwd,
    PATH: pathList(...inBoth('.venv/bin', 'node_modules/.bin'), env.PATH),
    PYTHONPATH: pathList(spare, env.PYTHONPATH),
  };
}

const SHARED_INSTALL = ['VIRTUAL_ENV', 'CONDA_PREFIX', 'UV_PROJECT_ENVIRONMENT', 'UV_SYSTEM_PYTHON'];

/** An install into the environment that both sides share would make this commit run the base's code. */
export function setUpEnvironment(base: NodeJS.ProcessEnv, { checkout, root }: CopyPaths): NodeJS.ProcessEnv {
  const active = base.VIRTUAL_ENV;
  const env = Object.fromEntries(Object.entries(base).filter(([name]) => !SHARED_INSTALL.includes(name)));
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
