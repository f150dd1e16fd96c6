import { Writable } from 'node:stream';
import { main } from '../../src/cli/main.js';
import { folderWith } from './files.js';

function pipeInto(chunks) {
  return new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk);
      done();
    },
  });
}

async function runIn(cwd, args) {
  const [stdout, stderr] = [[], []];
  const standIns = { stdout: pipeInto(stdout), stderr: pipeInto(stderr), env: { PATH: process.env.PATH } };
  const real = Object.keys(standIns).map((name) => [name, Object.getOwnPropertyDescriptor(process, name)]);
  const home = process.cwd();
  process.chdir(cwd);
  try {
    for (const [name, value] of Object.entries(standIns)) Object.defineProperty(process, name, { value });
    const status = await main(args);
    return { status, stdout: String(Buffer.concat(stdout)), stderr: String(Buffer.concat(stderr)) };
  } finally {
    Object.defineProperties(process, Object.fromEntries(real));
    process.chdir(home);
  }
}

let lastRun = Promise.resolve();

/** Runs the CLI from `src/` in this process, as if into pipes. A process has one working folder, so calls take turns. */
export function cli(args, files = {}, { cwd = folderWith(files) } = {}) {
  const run = () => runIn(cwd, args);
  lastRun = lastRun.then(run, run);
  return lastRun;
}
