// A recheck's processes and temporary files, which are cleaned up however it ends.

import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { Finding } from '../../model/finding.js';
import { type Message, reasonOf, say } from '../../model/message.js';
import { Shell } from './shell.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return isAbsolute(path) && way.split(sep)[0] !== '..';
}

function versionOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.ctimeNs}`;
}

export class Workspace {
  readonly shell: Shell;
  /** Outside the checkout, since Node looks for packages in every folder above a file. */
  readonly scratch: string;
  /** The newest first. They are synchronous, so that they can run on a signal. */
  private cleanUpSteps: (() => void)[] = [];

  constructor(
    checkoutRoot: string,
    minutes: number,
    private readonly host: RecheckHost,
  ) {
    const parent = isInside(checkoutRoot, realpathSync(tmpdir())) ? '/tmp' : tmpdir();
    this.scratch = realpathSync(mkdtempSync(join(parent, 'liftgate-')));
    this.shell = new Shell(minutes, host);
    this.onCleanUp(() => rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 }));
    for (const signal of SIGNALS) process.on(signal, this.onSignal);
    process.on('exit', this.cleanUp);
  }

  newFolder(): string {
    return mkdtempSync(join(this.scratch, 'call-'));
  }

  /** These are put back if the command writes over them. */
  preserve(files: string[]): void {
    for (const file of files.filter(existsSync).map((path) => realpathSync(path))) {
      const [copy, version] = [join(this.newFolder(), 'kept'), versionOf(file)];
      cpSync(file, copy, { preserveTimestamps: true });
      this.onCleanUp(() => {
        if (versionOf(file) !== version) cpSync(copy, file, { preserveTimestamps: true });
      });
    }
  }

  /** Returns a function that cancels the step. */
  onCleanUp(step: () => void): () => void {
    this.cleanUpSteps.unshift(step);
    return () => {
      this.cleanUpSteps = this.cleanUpSteps.filter((other) => other !== step);
    };
  }

  readonly cleanUp = (): void => {
    // Nothing can be undone while a command still runs.
    this.shell.endProcesses();
    for (const step of this.cleanUpSteps.splice(0)) {
      try {
        step();
      } catch (error) {
        this.host.log(say`The recheck could not clean up after itself: ${reasonOf(error)}.`);
      }
    }
    for (const signal of SIGNALS) process.off(signal, this.onSignal);
    process.off('exit', this.cleanUp);
  };

  private readonly onSignal = (signal: NodeJS.Signals): void => {
    this.cleanUp();
    // With no listener left, this ends the process as the signal would have.
    process.kill(process.pid, signal);
  };
}

/** What a host's event says about the base commit. */
export interface BaseHint {
  /** The tip of the base branch. */
  commit?: string;
  branch?: string;
  /** `HEAD` is GitHub's test merge if it is `testMerge`, or if its second parent is `pullHead`. */
  testMerge?: string;
  pullHead?: string;
}

/** What a recheck needs of the CLI or the action that runs it. */
export interface RecheckHost {
  base?: BaseHint;
  /** No variable that holds one of these values reaches the command. */
  secrets: string[];
  log(message: Message): void;
  /** Opens a section of the log for one command's output, which is untrusted. */
  openOutput(title: Message): { write(line: string): void; close(): void };
}

/** There is nothing for a recheck to settle here, and so no need of a base either. */
export interface NoRecheck {
  instead: Finding;
}
