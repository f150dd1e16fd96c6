// Runs a command under bash, in a process group of its own, so that all that it starts can be ended with it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { INPUTS, inputName } from '../../config/settings.js';
import { countOf, type Message, reasonOf, say } from '../../model/message.js';
import type { Ending } from '../plan/rounds.js';
import { GIT_VARIABLES } from './git.js';
import type { RecheckHost } from './workspace.js';

/** Where a checkout's commands run. */
export interface Site {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Invocation extends Site {
  script: string;
  /** The script's `"$@"`. Case names go here or in `env`, and never in the script. */
  args: string[];
}

/** Ends a recheck early. The first run's verdict then stands, with a doubt. */
export class Stop extends Error {
  constructor(readonly ending: Ending) {
    super(ending.why.text);
  }
}

export function failure(why: Message): Stop {
  return new Stop({ status: 'failed', why });
}

const OUR_INPUTS = INPUTS.map((name) => `INPUT_${inputName(name).toUpperCase()}`);
const WITHHELD =
  /^(ACTIONS_|GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$|LIFTGATE_(OUTPUT|REPEAT|SIDE|CASES|PATTERN)$)/;

/** This process's variables, without the step's inputs, its secrets and the runner's own. */
export function headEnvironment(secrets: string[]): NodeJS.ProcessEnv {
  const isWithheld = (name: string, value = '') =>
    WITHHELD.test(name) || OUR_INPUTS.includes(name) || GIT_VARIABLES.includes(name) || secrets.includes(value);
  return Object.fromEntries(Object.entries(process.env).filter(([name, value]) => !isWithheld(name, value)));
}

export function pathList(...paths: (string | undefined)[]): string {
  return [...new Set(paths.filter(Boolean))].join(delimiter);
}

/** How long output may still come once the command has ended. A process that left the group could hold the pipes for ever. */
const LAST_OUTPUT_MS = 1000;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Shell {
  private group?: number;
  private readonly deadline: number;

  constructor(
    private readonly minutes: number,
    private readonly host: RecheckHost,
  ) {
    this.deadline = Date.now() + minutes * 60_000;
  }

  readonly endProcesses = (): void => {
    try {
      if (this.group !== undefined) process.kill(-this.group, 'SIGKILL');
    } catch {
      // The group had already ended.
    }
    this.group = undefined;
  };

  /** Resolves to whether the command succeeded. */
  async run(title: Message, invocation: Invocation): Promise<boolean> {
    this.stopIfLate();
    const output = this.host.openOutput(title);
    const timer = setTimeout(this.endProcesses, Math.min(LONGEST_TIMER_MS, this.deadline - Date.now() + 5));
    const succeeded = await this.spawned(invocation, output.write)
      .catch((error: unknown) => {
        throw failure(say`\`bash\` could not be started: ${reasonOf(error)}. The recheck runs on Linux and macOS.`);
      })
      .finally(() => {
        clearTimeout(timer);
        output.close();
      });
    this.stopIfLate();
    return succeeded;
  }

  private async spawned({ script, args, cwd, env }: Invocation, write: (line: string) => void): Promise<boolean> {
    const child = spawn('bash', ['-c', script, 'bash', ...args], {
      cwd,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.group = child.pid;
    const streams = [child.stdout, child.stderr];
    for (const input of streams) createInterface({ input }).on('line', write);
    const closed = new Promise((resolve) => child.on('close', resolve));
    await once(child, 'exit');
    this.endProcesses();
    await Promise.race([closed, delay(LAST_OUTPUT_MS, undefined, { ref: false })]);
    for (const stream of streams) stream.destroy();
    return child.exitCode === 0;
  }

  private stopIfLate(): void {
    if (Date.now() < this.deadline) return;
    throw new Stop({
      status: 'timeout',
      why: say`It was stopped after ${countOf(this.minutes, 'minute')}. Raise \`recheck-timeout\`, or see in the log where the command hung.`,
    });
  }
}
