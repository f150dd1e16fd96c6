import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, folderWith } from './files.js';
import { pathWith } from './stand-ins.js';

/** A folder, with no git repository, in which `firstRun` has been run with stand-ins for `reeval` and `claude`. */
export function afterFirstRun(firstRun, files) {
  const cwd = folderWith(files);
  const script = (name) => `exec node ${fixture(`recheck/${name}.cjs`)} "$@"`;
  const PATH = pathWith({ reeval: script('reeval'), claude: script('claude') });
  spawnSync('bash', ['-c', firstRun], { cwd, env: { PATH } });
  rmSync(join(cwd, 'calls'), { force: true });
  const calls = () => readFileSync(join(cwd, 'calls'), 'utf8').trim().split('\n').map(JSON.parse);
  return { cwd, PATH, calls };
}
