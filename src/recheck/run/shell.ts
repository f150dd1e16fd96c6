// Runs a command under bash, in a session of its own, so that all that it starts can be ended with it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { INPUTS, inputName } from '../../config/settings.js';
import { countOf, type Message, reasonOf, say } from '../../model/message.js';
import type { Ending } from '../plan/rounds.js';
import { GIT_VARIABLES } from './git.js';
import { ProcessTree } from './processes.js';
import { noteProcesses } from './scratch.js';
import type { CommandLog, RecheckHost } from './workspace.js';

/** Where a checkout's commands run. */
export interface Site {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Invocation extends Site {
  script: string;
  /** The script's `"$@"`. Case names go here or in `env`, and never in the script. */
  args: string[];
  /** What it leaves running is ended only with the recheck. */
  leavesServers?: boolean;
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

/** The script starts only once its process is on record, so that no kill of liftgate can leave it unknown to the next run. */
const WHEN_TOLD = 'read -r && exec bash -c "$0" bash "$@" </dev/null';
/** How long the rest of an ended command's output is waited for. A server could hold the pipes for ever. */
const LAST_OUTPUT_MS = 1000;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A longer line is logged in parts. */
const LONGEST_LINE = 1_000_000;

/** Reads no faster than the log is written, so that a slow reader holds up the command and fills no memory. */
async function relay(input: Readable, { write, stream }: CommandLog): Promise<void> {
  let rest = '';
  for await (const chunk of input.setEncoding('utf8')) {
    const lines = `${rest}${chunk}`.split(/\r?\n|\r(?!$)/);
    rest = (lines.at(-1) ?? '').length > LONGEST_LINE ? '' : (lines.pop() ?? '');
    for (const line of lines) write(line);
    if (stream?.writableNeedDrain) await new Promise((written) => stream.write('', written));
  }
  if (rest) write(rest);
}

interface Exit {
  succeeded: boolean;
  lastLine: string;
}

export class Shell {
  private readonly trees = new Set<ProcessTree>();
  private readonly pipes: Readable[] = [];
  private deadline: number;

  constructor(
    private readonly minutes: number,
    private readonly host: RecheckHost,
    private readonly scratch: string,
  ) {
    this.deadline = Date.now() + minutes * 60_000;
  }

  async run(title: Message, invocation: Invocation): Promise<Exit> {
    this.stopIfLate();
    const log = this.host.openOutput(title);
    const exit = await this.spawned(invocation, log)
      .catch((error: unknown) => {
        throw failure(
          say`The command could not be run under \`bash\`: ${reasonOf(error)}. Mend that, and run it again.`,
        );
      })
      .finally(log.close);
    this.stopIfLate();
    return exit;
  }

  /** Asks all that still runs to stop, and kills what does not. Nothing runs after this. */
  async close(): Promise<void> {
    this.deadline = 0;
    await Promise.all([...this.trees].map((tree) => tree.end()));
    for (const pipe of this.pipes) pipe.destroy();
  }

  kill(): void {
    for (const tree of this.trees) tree.signal('SIGKILL');
  }

  private async spawned({ script, args, cwd, env, leavesServers }: Invocation, log: CommandLog): Promise<Exit> {
    // Node's pipes are sockets, and bash reads .bashrc when its input is one.
    const child = spawn('bash', ['--norc', '-c', WHEN_TOLD, script, ...args], { cwd, env, detached: true });
    const tree = new ProcessTree();
    this.trees.add(tree);
    this.track(tree, child.pid);
    // If bash did not start, the wait for its exit reports that.
    child.stdin.on('error', () => {}).end('\n');

    let lastLine = '';
    const write = (line: string) => {
      lastLine = line.trim() || lastLine;
      log.write(line);
    };
    const pipes = [child.stdout, child.stderr];
    this.pipes.push(...pipes);
    const relayed = Promise.allSettled(pipes.map((pipe) => relay(pipe, { ...log, write })));

    const timeLeft = Math.min(LONGEST_TIMER_MS, this.deadline - Date.now() + 5);
    await Promise.race([once(child, 'exit'), delay(timeLeft, undefined, { ref: false })]);
    this.track(tree, child.pid);
    if (!leavesServers) await tree.end();
    await Promise.race([relayed, delay(LAST_OUTPUT_MS, undefined, { ref: false })]);
    return { succeeded: child.exitCode === 0, lastLine };
  }

  private track(tree: ProcessTree, session: number | undefined): void {
    tree.refresh(session);
    const running = [...this.trees].flatMap(({ identities }) => identities);
    noteProcesses(this.scratch, running);
  }

  private stopIfLate(): void {
    if (Date.now() < this.deadline) return;
    throw new Stop({
      status: 'timeout',
      why: say`It was stopped after ${countOf(this.minutes, 'minute')}. Raise \`recheck-timeout\`, or see in the log where the command hung.`,
    });
  }
}
