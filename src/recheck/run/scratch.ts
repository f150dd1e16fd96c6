// A recheck's temporary folder. It names the processes that use it, so that the next recheck can clear up after a killed one.

import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { readdir } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { InputError, say } from '../../model/message.js';
import { identityOf, isRunning, ProcessTree } from './processes.js';

const [OWNER, STARTED] = ['owner', 'started'];

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return isAbsolute(path) && way.split(sep)[0] !== '..';
}

/** Containers and hosts can share a temporary folder, and cannot see each other's processes. */
function prefixOnThisMachine(): string {
  const namespace = existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : '';
  return `liftgate-${createHash('sha256').update(`${hostname()} ${namespace}`).digest('hex').slice(0, 6)}-`;
}

/** Outside the checkout, since Node looks for packages in every folder above a file. */
export function makeScratch(checkoutRoot: string): string {
  for (const candidate of [tmpdir(), '/tmp']) {
    try {
      const parent = realpathSync(candidate);
      if (candidate !== '/tmp' && isInside(checkoutRoot, parent)) continue;
      const scratch = mkdtempSync(join(parent, prefixOnThisMachine()));
      writeFileSync(join(scratch, OWNER), identityOf(process.pid) ?? '');
      return scratch;
    } catch {
      // The next may do.
    }
  }
  throw new InputError(
    say`The recheck needs a temporary folder outside the checkout, and cannot make one. Set \`TMPDIR\` to a folder that it can write to.`,
  );
}

export function noteProcesses(scratch: string, identities: string[]): void {
  writeFileSync(join(scratch, STARTED), identities.join('\n'));
}

export function removeScratch(scratch: string): void {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}

function noteIn(folder: string, name: string): string {
  return existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '';
}

async function clearIfAbandoned(folder: string): Promise<void> {
  // Another user's notes could name any process.
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) return;
  const owner = noteIn(folder, OWNER);
  if (!owner || isRunning(owner)) return;
  await new ProcessTree(noteIn(folder, STARTED).split('\n')).end();
  removeScratch(folder);
}

/** Ends the commands and removes the folders, beside this one, of rechecks that were killed. It never fails. */
export async function clearAbandoned(scratch: string): Promise<void> {
  const [parent, prefix] = [dirname(scratch), prefixOnThisMachine()];
  const names = await readdir(parent).catch(() => []);
  const others = names.filter((name) => name.startsWith(prefix) && name !== basename(scratch));
  await Promise.allSettled(others.map((name) => clearIfAbandoned(join(parent, name))));
}
