// A recheck's processes and temporary files, which are cleaned up however it ends.

import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import type { Finding } from '../../model/finding.js';
import { type Message, reasonOf, say } from '../../model/message.js';
import { makeScratch, removeScratch } from './scratch.js';
import { Shell } from './shell.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Under `npx`, one Ctrl-C arrives twice: from the terminal, and from npm. */
const ECHO_MS = 1000;

function versionOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.ctimeNs}`;
}

export class Workspace {
  readonly shell: Shell;
  readonly scratch: string;
  /** The newest first. They are synchronous, so that they can run on a crash. */
  private cleanUpSteps: (() => void)[] = [];
  private signal?: { name: NodeJS.Signals; at: number };

  constructor(
    checkoutRoot: string,
    minutes: number,
    private readonly host: RecheckHost,
  ) {
    this.scratch = makeScratch(checkoutRoot);
    this.shell = new Shell(minutes, host, this.scratch);
    this.onCleanUp(() => removeScratch(this.scratch));
    for (const signal of SIGNALS) process.on(signal, this.onSignal);
    process.on('exit', this.cleanUpAtOnce);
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
        if (versionOf(file) !== version) this.putBack(copy, file);
      });
    }
  }

  /** The user may have been the one who wrote to it, so what it holds now is kept. */
  private putBack(copy: string, file: string): void {
    if (existsSync(file) && !readFileSync(file).equals(readFileSync(copy))) {
      const kept = join(mkdtempSync(join(dirname(this.scratch), 'liftgate-newer-')), basename(file));
      cpSync(file, kept);
      this.host.log(say`${basename(file)} changed during the recheck, and is put back. The newer one is ${kept}.`);
    }
    cpSync(copy, file, { preserveTimestamps: true });
  }

  /** Returns a function that cancels the step. */
  onCleanUp(step: () => void): () => void {
    this.cleanUpSteps.unshift(step);
    return () => {
      this.cleanUpSteps = this.cleanUpSteps.filter((other) => other !== step);
    };
  }

  async cleanUp(): Promise<void> {
    await this.shell.close();
    this.cleanUpAtOnce();
  }

  private readonly cleanUpAtOnce = (): void => {
    // Nothing can be undone while a command still runs.
    this.shell.kill();
    for (const step of this.cleanUpSteps.splice(0)) {
      try {
        step();
      } catch (error) {
        this.host.log(say`The recheck could not clean up after itself: ${reasonOf(error)}.`);
      }
    }
    for (const signal of SIGNALS) process.off(signal, this.onSignal);
    process.off('exit', this.cleanUpAtOnce);
    // With no listener left, this ends the process as the signal would have.
    if (this.signal) process.kill(process.pid, this.signal.name);
  };

  /** A second signal does not wait for the command to stop. */
  private readonly onSignal = (name: NodeJS.Signals): void => {
    if (!this.signal) {
      this.signal = { name, at: Date.now() };
      void this.cleanUp();
    } else if (Date.now() - this.signal.at > ECHO_MS) this.cleanUpAtOnce();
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

export interface CommandLog {
  write(line: string): void;
  close(): void;
  /** Where the lines go. The command waits while that is full. */
  stream?: Writable;
}

/** What a recheck needs of the CLI or the action that runs it. */
export interface RecheckHost {
  base?: BaseHint;
  /** No variable that holds one of these values reaches the command. */
  secrets: string[];
  log(message: Message): void;
  /** Opens a section of the log for one command's output, which is untrusted. */
  openOutput(title: Message): CommandLog;
}

/** There is nothing for a recheck to settle here, and so no need of a base either. */
export interface NoRecheck {
  instead: Finding;
}
