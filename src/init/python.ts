import { posix } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { firstLine, InputError, say } from '../model/message.js';
import { shellWord } from '../report/text/subjects.js';
import { isObject } from '../results/syntax/validate.js';
import type { Runtime } from './project.js';
import { hasPython, type Project, providerPackages, requires, type ToolSetup } from './project.js';
import { workflowPath } from './quote.js';

const USUAL_MINOR = 12;

/** The value at a path in pyproject.toml. */
type TomlLookup = (...path: string[]) => unknown;

type Manager = Pick<Runtime, 'bootstrap' | 'install' | 'launcher'>;

function pyprojectOf({ repository, folder, pythonFiles }: Project): TomlLookup {
  try {
    const settings = pythonFiles.has('pyproject.toml') ? parse(repository.text(folder, 'pyproject.toml')) : {};
    return (...path) => path.reduce((holder: unknown, key) => (isObject(holder) ? holder[key] : undefined), settings);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const file = posix.join(folder, 'pyproject.toml');
    throw new InputError(
      say`${file}, line ${error.line}, is not valid TOML: ${firstLine(error.message)}. Correct it, and run this again.`,
    );
  }
}

/** `USUAL_MINOR`, or the nearest version that the project allows. The newest Python often lacks wheels. */
function versionOf({ repository, folder }: Project, setting: TomlLookup): Runtime['version'] {
  const file = repository.nearest(folder, '.python-version');
  if (file) return ['python-version-file', file];
  const allowed = String(
    setting('project', 'requires-python') ?? setting('tool', 'poetry', 'dependencies', 'python') ?? '',
  );
  const minor = (pattern: RegExp) => Number(pattern.exec(allowed)?.[1]) || undefined;
  const only = minor(/(?:^|==|~(?!=)|~=(?=\s*3\.\d+\.))\s*3\.(\d+)/);
  const highest = minor(/<=\s*3\.(\d+)/) ?? (minor(/<\s*3\.(\d+)/) ?? Infinity) - 1;
  return [
    'python-version',
    `3.${only ?? Math.min(highest, Math.max(USUAL_MINOR, minor(/(?:>=?|\^|~=)\s*3\.(\d+)/) ?? 0))}`,
  ];
}

const nameOf = (requirement: string) => requirement.replace(/[[<>=].*/, '');

/** A flag for each optional group that holds a wanted package. */
function flagsFor(flag: string, groups: unknown, wanted: string[]): string[] {
  return Object.entries(isObject(groups) ? groups : {})
    .filter(([, held]) => wanted.some((each) => requires(JSON.stringify(held), nameOf(each))))
    .map(([name]) => `${flag} ${shellWord(name)}`);
}

/** Installs the wanted packages that the project does not list, and any with an extra, which its own entry may lack. */
function installOfRest(command: string, project: Project, wanted: string[]): string[] {
  const rest = wanted.filter((each) => each !== nameOf(each) || !hasPython(project, each));
  return rest.length > 0 ? [`${command} ${rest.map(shellWord).join(' ')}`] : [];
}

function uv(project: Project, setting: TomlLookup, wanted: string[]): Manager {
  const flags = [
    ...(project.repository.nearest(project.folder, 'uv.lock') ? ['--locked'] : []),
    ...flagsFor('--group', setting('dependency-groups'), wanted),
    ...flagsFor('--extra', setting('project', 'optional-dependencies'), wanted),
  ];
  return {
    bootstrap: ['pipx install uv'],
    install: [['uv sync', ...flags].join(' '), ...installOfRest('uv pip install', project, wanted)],
    launcher: 'uv run --no-sync ',
  };
}

function poetry(project: Project, setting: TomlLookup, wanted: string[]): Manager {
  const module = String(setting('project', 'name') ?? setting('tool', 'poetry', 'name'))
    .toLowerCase()
    .replace(/\W/g, '_');
  const isPackage =
    setting('tool', 'poetry', 'packages') !== undefined ||
    project.repository.files(project.folder, `{,src/}${module}{.py,/*.py}`).length > 0;
  const flags = [
    ...(isPackage ? [] : ['--no-root']),
    ...flagsFor('--with', setting('tool', 'poetry', 'group'), wanted),
    ...flagsFor('--extras', setting('project', 'optional-dependencies') ?? setting('tool', 'poetry', 'extras'), wanted),
  ];
  return {
    bootstrap: ['pipx install poetry'],
    install: [['poetry install', ...flags].join(' '), ...installOfRest('poetry run pip install', project, wanted)],
    launcher: 'poetry run ',
  };
}

/** Under a recheck each checkout needs its own venv. Naming a package that the requirements pin keeps their version. */
function pip({ pythonFiles }: Project, setting: TomlLookup, wanted: string[], isRechecked: boolean): Manager {
  const lists = [...pythonFiles]
    .filter(
      ([file, text]) =>
        file === 'requirements.txt' || (file.endsWith('.txt') && wanted.some((each) => requires(text, nameOf(each)))),
    )
    .flatMap(([file]) => ['-r', workflowPath(file)]);
  const words = [...(lists.length === 0 && setting('project') ? ['-e', '.'] : lists), ...wanted];
  const launcher = isRechecked ? '.venv/bin/' : '';
  return {
    bootstrap: [],
    install: [
      ...(isRechecked ? ['python -m venv .venv'] : []),
      ...(words.length > 0 ? [`${launcher}pip install ${words.map(shellWord).join(' ')}`] : []),
    ],
    launcher,
  };
}

function managerOf({ repository, folder, pythonFiles }: Project, setting: TomlLookup) {
  if (!pythonFiles.has('pyproject.toml')) return pip;
  const lockfile = repository.nearest(folder, 'uv.lock', 'poetry.lock');
  if (lockfile) return lockfile.endsWith('uv.lock') ? uv : poetry;
  if (setting('tool', 'poetry')) return poetry;
  // pip cannot install the dependencies of an application that is no package.
  const isApplication = setting('project') && !setting('build-system') && !pythonFiles.has('requirements.txt');
  return setting('tool', 'uv') || isApplication ? uv : pip;
}

function providerNeeds(project: Project, { providers, pypi }: ToolSetup): string[] {
  if (providers === 'packages') return providerPackages(project);
  const isLocal = ['torch', 'transformers'].some((name) => hasPython(project, name));
  return providers === 'extras' ? [`${pypi}[${isLocal ? 'hf' : 'api'}]`] : [];
}

export function pythonRuntime(project: Project, tool: ToolSetup, isRechecked: boolean): Runtime {
  const { pypi, alsoNeeds = [] } = tool;
  const setting = pyprojectOf(project);
  const wanted = [...(pypi ? [pypi] : []), ...alsoNeeds, ...providerNeeds(project, tool)];
  return {
    action: 'actions/setup-python@v6',
    version: versionOf(project, setting),
    folder: project.folder,
    ...managerOf(project, setting)(project, setting, wanted, isRechecked),
  };
}
