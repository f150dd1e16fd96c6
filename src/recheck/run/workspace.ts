// All that a recheck starts, makes or could damage, each with its undoing.

import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Checkout, isInside } from './checkout.js';
import { CleanUp } from './clean-up.js';
import type { RecheckHost } from './host.js';
import { Shell } from './shell.js';

function versionOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.ctimeNs}`;
}

export class Workspace {
  readonly cleanUp: CleanUp;
  readonly shell: Shell;
  /** Outside the checkout, since Node looks for packages in every folder above a file. */
  readonly scratch: string;

  constructor(
    readonly checkout: Checkout,
    minutes: number,
    host: RecheckHost,
  ) {
    const parent = isInside(checkout.root, realpathSync(tmpdir())) ? '/tmp' : tmpdir();
    this.scratch = realpathSync(mkdtempSync(join(parent, 'liftgate-')));
    this.shell = new Shell(minutes, host);
    this.cleanUp = new CleanUp(host.log, this.shell.endProcesses);
    this.cleanUp.add(() => rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 }));
  }

  newFolder(): string {
    return mkdtempSync(join(this.scratch, 'call-'));
  }

  /** These are put back if the command writes over them. */
  preserve(files: string[]): void {
    for (const file of files.filter(existsSync).map((path) => realpathSync(path))) {
      const [copy, version] = [join(this.newFolder(), 'kept'), versionOf(file)];
      cpSync(file, copy, { preserveTimestamps: true });
      this.cleanUp.add(() => {
        if (versionOf(file) !== version) cpSync(copy, file, { preserveTimestamps: true });
      });
    }
  }
}
