// However a recheck ends, the machine is left as it was.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { say } from '../../src/model/message.js';
import { identityOf } from '../../src/recheck/run/processes.js';
import { clearAbandoned, makeScratch, noteProcesses, removeScratch } from '../../src/recheck/run/scratch.js';
import { Shell } from '../../src/recheck/run/shell.js';
import { bundledCli, CLI } from '../support/bundle.js';
import { folderWith } from '../support/files.js';
import { evalRepository, steady } from '../support/repository.js';

const broken = () => evalRepository({ refund: 'P', ...steady(11) }, { refund: 'F' });
const RECHECK = ['head.jsonl', '--base', 'base.jsonl', '--recheck'];
const appears = (file) => vi.waitFor(() => expect(readFileSync(file, 'utf8')).toContain('\n'), { timeout: 60_000 });

function isRunning(pidFile) {
  const stat = `/proc/${readFileSync(pidFile, 'utf8').trim()}/stat`;
  return existsSync(stat) && !/\) [ZX]/.test(readFileSync(stat, 'utf8'));
}

function started(script, log = { write() {} }) {
  const cwd = folderWith();
  const shell = new Shell(5, { openOutput: () => ({ close() {}, ...log }) }, cwd);
  onTestFinished(() => shell.close());
  const ended = shell.run(say`A command`, { script, args: [], cwd, env: process.env }).catch((error) => error);
  return { shell, ended, file: (name) => join(cwd, name) };
}

describe('a command that is stopped', () => {
  test('gets one SIGINT, and time to tidy up', async () => {
    const { shell, ended, file } = started(
      `trap 'sleep 0.3; echo tidy >>log; exit' INT; sleep 600 & echo $! >pid; wait`,
    );
    await appears(file('pid'));
    await Promise.all([shell.close(), shell.close(), ended]);
    expect([readFileSync(file('log'), 'utf8'), isRunning(file('pid'))]).toEqual(['tidy\n', false]);
  });

  test.each([
    ['in another process group', 'set -m; (sleep 600 & echo $! >pid); sleep 600'],
    ['in another session', 'setsid sleep 600 & echo $! >pid; wait'],
    ['that ignores being asked', `(trap '' INT TERM; echo $BASHPID >pid; exec sleep 600) & wait`],
  ])('takes with it a process %s', async (_, script) => {
    const { shell, ended, file } = started(script);
    await appears(file('pid'));
    await Promise.all([shell.close(), ended]);
    expect(isRunning(file('pid'))).toBe(false);
  });
});

test('a Ctrl-C that arrives twice still lets the command tidy up', async () => {
  const [{ cwd }, notes] = [broken(), folderWith()];
  const tidy = `kill -INT $PPID; sleep 0.2; touch ${notes}/tidy; exit`;
  const command = `trap '${tidy}' INT; echo >${notes}/started; sleep 600 & wait`;
  const child = spawn(process.execPath, [CLI, ...RECHECK, command], { cwd, stdio: 'ignore' });
  await appears(`${notes}/started`);
  child.kill('SIGINT');
  expect([await once(child, 'exit'), existsSync(`${notes}/tidy`)]).toEqual([[null, 'SIGINT'], true]);
});

describe('the log', () => {
  test('holds up the command while it is full', async () => {
    let [lines, mostWaiting] = [0, 0];
    const stream = new Writable({ write: (_chunk, _encoding, done) => setTimeout(done, 1) });
    const write = (line) => {
      lines++;
      stream.write(line);
      mostWaiting = Math.max(mostWaiting, stream.writableLength);
    };
    await started('yes $(printf %020000d 0) | head -n 300', { write, stream }).ended;
    expect(lines).toBe(300);
    expect(mostWaiting).toBeLessThan(1e6);
  });

  test('gets an endless line in parts', async () => {
    const lengths = [];
    await started('printf %05000000d 0', { write: (line) => lengths.push(line.length) }).ended;
    expect(lengths.reduce((sum, length) => sum + length)).toBe(5e6);
    expect(Math.max(...lengths)).toBeLessThan(2e6);
  });

  test('changes no verdict by being closed', async () => {
    const { cwd, command } = evalRepository({ refund: 'P', ...steady(11) }, { refund: 'FP' });
    const child = spawn(process.execPath, [CLI, ...RECHECK, `echo working; ${command}`], { cwd });
    child.stderr.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});

describe('the next recheck', () => {
  test("ends a killed one's server and command, and removes its copy", async () => {
    const [{ cwd, command }, notes] = [broken(), folderWith()];
    const env = { PATH: process.env.PATH, TMPDIR: folderWith() };
    const hang = `if [ $LIFTGATE_SIDE = base ]; then echo $$ >${notes}/command; exec sleep 60; fi; ${command}`;
    const setup = ['--recheck-setup', `sleep 60 & echo $! >${notes}/server`];
    const killed = spawn(process.execPath, [CLI, ...RECHECK, hang, ...setup], { cwd, env, stdio: 'ignore' });
    await appears(`${notes}/command`);
    const pid = readFileSync(`${notes}/command`, 'utf8').trim();
    const noted = () => readFileSync(join(env.TMPDIR, readdirSync(env.TMPDIR)[0], 'started'), 'utf8');
    await vi.waitFor(() => expect(noted()).toContain(`${pid},`), { timeout: 60_000 });
    killed.kill('SIGKILL');
    await once(killed, 'exit');
    const left = () => [isRunning(`${notes}/server`), isRunning(`${notes}/command`), readdirSync(env.TMPDIR).length];
    expect(left()).toEqual([true, true, 1]);
    await bundledCli([...RECHECK, command], {}, { cwd, env });
    expect(left()).toEqual([false, false, 0]);
  });

  test('spares a live one, and a process that only has the pid of a dead one', async () => {
    vi.stubEnv('TMPDIR', folderWith());
    onTestFinished(vi.unstubAllEnvs);
    const [own, live, dead] = [1, 2, 3].map(() => makeScratch('/checkout'));
    const bystander = spawn('sleep', ['60'], { detached: true, stdio: 'ignore' });
    onTestFinished(() => bystander.kill());
    const identity = identityOf(bystander.pid);
    noteProcesses(live, [identity]);
    noteProcesses(dead, [`${bystander.pid},1`]);
    writeFileSync(join(dead, 'owner'), `${process.pid},1`);
    await clearAbandoned(own);
    expect([existsSync(live), existsSync(dead), identityOf(bystander.pid)]).toEqual([true, false, identity]);
  });
});

test.each(['gone', 'file'])('another temporary folder is used where TMPDIR is %s', (name) => {
  vi.stubEnv('TMPDIR', join(folderWith({ file: '' }), name));
  onTestFinished(vi.unstubAllEnvs);
  const scratch = makeScratch('/checkout');
  removeScratch(scratch);
  expect(scratch).toMatch(/^\/tmp\/liftgate-[\w-]+$/);
});

test('a server that the set-up starts, and that logs, runs until the recheck is over', async () => {
  const [repository, pidFile] = [broken(), join(folderWith(), 'pid')];
  const setup = `while echo serving; do sleep 0.02; done & echo $! >${pidFile}`;
  const isUp = `! grep -q ') Z' /proc/$(cat ${pidFile})/stat && kill -0 $(cat ${pidFile})`;
  const recheck = `{ [ $LIFTGATE_SIDE = head ] || { sleep 0.1; ${isUp}; }; } && ${repository.command}`;
  const { status } = await repository.recheck({ recheck, flags: ['--recheck-setup', setup] });
  expect([status, isRunning(pidFile)]).toEqual([1, false]);
});

test('results that were written meanwhile are kept, where the log says', async () => {
  const setup = 'echo newer >"$LIFTGATE_CHECKOUT/head.jsonl"';
  const { stderr } = await broken().recheck({ flags: ['--recheck-setup', setup] });
  const [, folder] = /The newer one is `?(\S+)\/head\.jsonl/.exec(stderr);
  onTestFinished(() => removeScratch(folder));
  expect(readFileSync(join(folder, 'head.jsonl'), 'utf8')).toBe('newer\n');
});

test('Windows is refused before anything runs', async () => {
  const [repository, platform] = [broken(), Object.getOwnPropertyDescriptor(process, 'platform')];
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => Object.defineProperty(process, 'platform', platform));
  const { status, stderr } = await repository.recheck();
  expect([status, stderr, repository.calls()]).toEqual([2, expect.stringContaining('Windows'), []]);
});
