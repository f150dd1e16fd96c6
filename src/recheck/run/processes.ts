// Finds and ends all that a command started. A process group would miss what `timeout` wraps, and a walk from parent
// to child would miss a server whose shell has ended, so both sessions and parents are followed.

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

interface Process {
  pid: number;
  parent: number;
  session: number;
  /** Its pid and start time. A pid alone may since have gone to another process. */
  identity: string;
}

/** From the columns pid, state, parent, session and start time. A zombie has ended already. */
function processFrom([pid, state = 'Z', parent, session, ...started]: (string | undefined)[]): Process[] {
  if (/^[ZX]/.test(state)) return [];
  return [{ pid: Number(pid), parent: Number(parent), session: Number(session), identity: [pid, ...started].join() }];
}

function fromProc(pid: string): Process[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return processFrom([pid, fields[0], fields[1], fields[3], fields[19]]);
  } catch {
    // It ended after it was listed.
    return [];
  }
}

function listProcesses(): Process[] {
  // Slim containers have no `ps`.
  if (process.platform === 'linux')
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .flatMap(fromProc);
  // macOS hides sessions, so process groups stand in for them.
  const options = { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } } as const;
  const { stdout } = spawnSync('/bin/ps', ['-Ao', 'pid=,stat=,ppid=,pgid=,lstart='], options);
  return (stdout ?? '').split('\n').flatMap((line) => processFrom(line.trim().split(/\s+/)));
}

export function identityOf(pid: number): string | undefined {
  return listProcesses().find((each) => each.pid === pid)?.identity;
}

export function isRunning(identity: string): boolean {
  return listProcesses().some((each) => each.identity === identity);
}

/** How long a command has to tidy up after SIGINT, as Inspect does with its containers. */
const INTERRUPT_MS = 10_000;
const TERMINATE_MS = 2000;
const POLL_MS = 25;

export class ProcessTree {
  private ending?: Promise<void>;
  /** Set while it is being ended, when a process may start another and go. */
  private sessions: number[] = [];

  /** `identities` are of processes in sessions that liftgate made. */
  constructor(public identities: string[] = []) {}

  /** Finds what runs now. An ended session's id can be used again, so give `session` only while it is surely ours. */
  refresh(session?: number): Process[] {
    const all = listProcesses();
    const sessions = [session, ...this.sessions];
    const found = new Set(
      all.filter((each) => sessions.includes(each.session) || this.identities.includes(each.identity)),
    );
    for (const member of found)
      for (const other of all) if (other.parent === member.pid || other.session === member.session) found.add(other);
    this.identities = [...found].map(({ identity }) => identity);
    return [...found];
  }

  signal(name: NodeJS.Signals): void {
    if (this.identities.length === 0) return;
    for (const { pid } of this.refresh()) {
      try {
        process.kill(pid, name);
      } catch {
        // It has just ended, or belongs to another user.
      }
    }
  }

  /** Each signal is sent once: to many tools, a second SIGINT means that they should not tidy up. */
  end(): Promise<void> {
    this.ending ??= this.escalate();
    return this.ending;
  }

  private async escalate(): Promise<void> {
    this.sessions = this.refresh().map(({ session }) => session);
    if (this.sessions.length === 0) return;
    this.signal('SIGINT');
    // A shell's background jobs ignore SIGINT, so only the shell is waited for.
    await this.waitWhile(({ pid, session }) => pid === session, INTERRUPT_MS);
    for (const name of ['SIGTERM', 'SIGKILL'] as const) {
      this.signal(name);
      await this.waitWhile(() => true, TERMINATE_MS);
    }
    this.sessions = [];
  }

  private async waitWhile(isAwaited: (member: Process) => boolean, most: number): Promise<void> {
    const deadline = Date.now() + most;
    while (this.refresh().some(isAwaited) && Date.now() < deadline) await delay(POLL_MS);
  }
}
