import { posix } from 'node:path';
import { shellWord } from '../report/text/subjects.js';
import type { Runtime } from './project.js';
import { type Project, packageJsonAt, type ToolSetup } from './project.js';

/** Node 25 and later come without Corepack. */
const COREPACK = ['npm install --global corepack', 'corepack enable'];

const MANAGERS = [
  {
    name: 'pnpm',
    lockfiles: ['pnpm-lock.yaml'],
    bootstrap: COREPACK,
    locked: 'install --frozen-lockfile',
    launcher: 'pnpm exec ',
  },
  {
    name: 'yarn',
    lockfiles: ['yarn.lock'],
    bootstrap: COREPACK,
    locked: 'install --frozen-lockfile',
    launcher: 'yarn run ',
  },
  {
    name: 'bun',
    lockfiles: ['bun.lock', 'bun.lockb'],
    bootstrap: ['npm install --global bun'],
    locked: 'install --frozen-lockfile',
    launcher: 'bunx ',
  },
];
const NPM = {
  name: 'npm',
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  bootstrap: [],
  locked: 'ci',
  launcher: 'npx ',
};

function versionOf({ repository, folder }: Project, manifests: string[]): Runtime['version'] {
  const pinned = repository.nearest(folder, '.nvmrc', '.node-version', '.tool-versions');
  const isAboutNode = pinned && (!pinned.endsWith('.tool-versions') || /^node/m.test(repository.text(pinned)));
  const file = isAboutNode ? pinned : manifests.find((manifest) => packageJsonAt(repository, manifest).engines.node);
  return file ? ['node-version-file', file] : ['node-version', '24'];
}

/** A workspace is installed where its lockfile is. */
export function nodeRuntime(project: Project, { npm }: ToolSetup): Runtime {
  const { repository, folder } = project;
  const all = [...MANAGERS, NPM];
  const anyLockfile = repository.nearest(folder, ...all.flatMap(({ lockfiles }) => lockfiles));
  const own = repository.nearest(folder, 'package.json');
  const top = posix.dirname(anyLockfile ?? own ?? '.');
  const manifests = [own, repository.nearest(top, 'package.json')].flatMap((file) => file ?? []);
  const packages = manifests.map((file) => packageJsonAt(repository, file));
  const manager =
    all.find(({ name }) => packages.some(({ packageManager }) => packageManager?.startsWith(`${name}@`))) ??
    all.find(({ lockfiles }) => lockfiles.includes(posix.basename(anyLockfile ?? ''))) ??
    NPM;
  const [lockfile] = repository.files(top, ...manager.lockfiles);
  const isModernYarn = lockfile === 'yarn.lock' && repository.text(top, lockfile).includes('__metadata:');
  const install = isModernYarn ? 'install --immutable' : lockfile ? manager.locked : 'install';
  // Only npx fetches a tool that the project does not list.
  const isListed =
    npm !== undefined &&
    packages.some(({ dependencies, devDependencies }) => npm in { ...dependencies, ...devDependencies });
  return {
    action: 'actions/setup-node@v7',
    version: versionOf(project, manifests),
    bootstrap: manager.bootstrap,
    install: own ? [`${manager.name} ${install}`] : [],
    folder: top,
    launcher: isListed ? manager.launcher : NPM.launcher,
    script: (name) => `${manager.name} run ${shellWord(name)}`,
  };
}
