// Whole-process time and peak memory of the built CLI, as medians, beside the floor.
// Usage: npm run bench [-- floor | scaling | limits]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { reevalRecord, rowLines, scannedLines } from './inputs.js';
import { printTable } from './table.js';

const here = (path) => join(import.meta.dirname, path);
const folder = mkdtempSync(join(tmpdir(), 'liftgate-bench-'));
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const gate = (...args) => [here('../dist/cli/index.js'), ...args, '--format', 'markdown'];

function saved(name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

function runOnce(args, statuses) {
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, ['--require', here('peak-memory.cjs'), ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    env: {},
  });
  // A crash exits 1 too, and quickly.
  const complained = status !== 2 && stderr.length > 0;
  if (complained || !statuses.includes(status)) throw new Error(`${args.join(' ')} exited ${status}: ${stderr}`);
  return { ms: performance.now() - start, mib: Number(output[3]) / 1024 };
}

/** The commands take turns, so that a slow moment on the machine is shared between them. */
function measure(commands, rounds, statuses = [0, 1]) {
  const samples = Array.from({ length: rounds }, () => commands.map((args) => runOnce(args, statuses)));
  return commands.map((_, index) => ({
    ms: median(samples.map((round) => round[index].ms)),
    mib: median(samples.map((round) => round[index].mib)),
  }));
}

const ms = (result) => `${result.ms.toFixed(0)} ms`;
const mib = (result) => `${result.mib.toFixed(0)} MiB`;
const times = (ratio) => `${ratio.toFixed(2)}×`;

function floor() {
  const inputs = [
    ['reeval record, 20 evals', [saved('small.json', reevalRecord({ evals: 20 }))], 21, 2.5],
    ['reeval record, 1,000 evals', [saved('large.json', reevalRecord({ evals: 1000 }))], 7, 1.5],
    ['The same, with 12 short turns', [saved('turns.json', reevalRecord({ evals: 1000, shortTurns: true }))], 7, 1.5],
    ['100,000 rows', [saved('rows.jsonl', rowLines({}))], 11, 2.5],
    [
      'The scan, 10,000 cases',
      [11, 12].map((seed) => saved(`side-${seed}.jsonl`, scannedLines({ seed }))),
      11,
      3,
      'compare',
    ],
    [
      'A trend of 100 runs',
      Array.from({ length: 100 }, (_, run) => saved(`trend/${run}.json`, reevalRecord({ seed: 2 + run }))),
      5,
      2,
      'trend',
    ],
  ];
  const rows = inputs.map(([name, files, rounds, target, ...command]) => {
    const [least, ours] = measure([[here('floor.cjs'), ...files], gate(...command, ...files)], rounds);
    const size = `${(files.reduce((bytes, file) => bytes + statSync(file).size, 0) / 1e6).toFixed(0)} MB`;
    return [`${name}, ${size}`, ms(least), ms(ours), times(ours.ms / least.ms), `${target}×`, mib(least), mib(ours)];
  });
  printTable(['Input', 'Floor', 'liftgate', 'Ratio', 'Target', "Floor's memory", "liftgate's"], rows);
}

function scaling() {
  const ofRows = (axis, others) => (size) => [saved(`${axis}-${size}.jsonl`, rowLines({ ...others, [axis]: size }))];
  const records = (size) => {
    for (let run = 0; run < size; run++) saved(`runs-${size}/${run}.json`, reevalRecord({ seed: 2 + run }));
    return join(folder, `runs-${size}`);
  };
  const axes = [
    ['evals', 1000, ofRows('evals', { cases: 1, attempts: 10 })],
    ['cases', 5000, ofRows('cases', {})],
    ['attempts in a cell', 50_000, ofRows('attempts', { cases: 1 })],
    ['checks', 1000, ofRows('checks', { cases: 1, attempts: 20 })],
    ['shards', 5, (size) => [records(size)]],
    ['history runs', 5, (size) => [saved('now.json', reevalRecord({})), '--history', records(size)]],
  ];
  const rows = axes.map(([name, size, argsFor]) => {
    const [small, large] = measure([gate(...argsFor(size)), gate(...argsFor(10 * size))], 3);
    return [name, size.toLocaleString('en-US'), ms(small), ms(large), times(large.ms / small.ms), mib(large)];
  });
  printTable(['Axis', 'From', 'Time', 'At ten times that', 'Ratio', 'Memory then'], rows);
}

/** A zip whose one entry claims to unpack to 3 GB. */
function zipBomb() {
  const name = Buffer.from('header.json');
  const entry = Buffer.alloc(46);
  entry.writeUInt32LE(0x02014b50, 0);
  entry.writeUInt16LE(8, 10);
  entry.writeUInt32LE(3e9, 24);
  entry.writeUInt16LE(name.length, 28);
  const end = Buffer.alloc(22);
  end.writeUInt32LE(0x06054b50, 0);
  end.writeUInt16LE(1, 10);
  end.writeUInt32LE(entry.length + name.length, 12);
  end.writeUInt32LE(4, 16);
  return Buffer.concat([Buffer.from('PK\x03\x04'), entry, name, end]);
}

function limits() {
  const huge = saved('huge.json', '[');
  truncateSync(huge, 3e9);
  const inputs = {
    'A 3 GB file': huge,
    'A zip bomb': saved('bomb.eval', zipBomb()),
    'A million nested brackets': saved('deep.json', '['.repeat(1e6)),
  };
  const rows = Object.entries(inputs).map(([name, file]) => {
    const [refusal] = measure([gate(file)], 5, [2]);
    return [name, ms(refusal), mib(refusal)];
  });
  printTable(['Refused input', 'Time', 'Memory'], rows);
}

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}\n`);
try {
  for (const part of [floor, scaling, limits]) if ([undefined, part.name].includes(process.argv[2])) part();
} finally {
  rmSync(folder, { recursive: true });
}
