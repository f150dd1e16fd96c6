import { cpSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { execute } from '../support/bundle.js';
import { REPOSITORY, TOKEN } from '../support/fake-github.js';
import { folderWith, ROOT } from '../support/files.js';

/** Copies the action into a folder, and returns a function that runs the folder's workflows for its `event.json`. */
export function actIn(cwd, github, path = process.env.PATH) {
  // act opens a socket to a public address at every start, whatever its flags.
  expect(Object.keys(networkInterfaces())).toEqual(['lo']);

  for (const part of ['action.yml', 'dist']) cpSync(join(ROOT, part), join(cwd, part), { recursive: true });
  return (event, ...flags) =>
    execute(
      'act',
      [
        ...[event, '-e', 'event.json', '-P', 'ubuntu-latest=-self-hosted', '-s', `GITHUB_TOKEN=${TOKEN}`],
        ...['--no-cache-server', '--cache-server-addr', '127.0.0.1', '--artifact-server-addr', '127.0.0.1'],
        ...['--container-daemon-socket', '-', '--action-offline-mode'],
        ...['--env', `GITHUB_API_URL=${github.url}`, '--env', `GITHUB_REPOSITORY=${REPOSITORY.full_name}`],
        ...flags,
      ],
      { cwd, env: { PATH: path, HOME: folderWith(), ACT_DISABLE_VERSION_CHECK: '1' } },
    );
}
