// Whole-process time and peak memory of the built CLI, as medians, beside the floor.
// Usage: npm run bench [-- floor | scaling | limits]
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { reevalRecord, rowLines, scannedLines, wideTable } from './inputs.js';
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
    ['reeval record, 20 evals', [saved('small.json', reevalRecord({ evals: 20 }))], 21, 4],
    ['reeval record, 1,000 evals', [saved('large.json', reevalRecord({ evals: 1000 }))], 5, 2.5],
    ['The same, with 12 short turns', [saved('turns.json', reevalRecord({ evals: 1000, shortTurns: true }))], 5, 2.5],
    ['100,000 rows', [saved('rows.jsonl', rowLines({}))], 11, 4],
    [
      'The scan, 10,000 cases',
      [11, 12].map((seed) => saved(`side-${seed}.jsonl`, scannedLines({ seed }))),
      11,
      4,
      'compare',
    ],
    [
      'A trend of 100 runs',
      Array.from({ length: 100 }, (_, run) => saved(`trend/${run}.json`, reevalRecord({ seed: 2 + run }))),
      5,
      2.5,
      'trend',
    ],
  ];
  const rows = inputs.map(([name, files, rounds, ceiling, ...command]) => {
    const [least, ours] = measure([[here('floor.cjs'), ...files], gate(...command, ...files)], rounds);
    const size = `${(files.reduce((bytes, file) => bytes + statSync(file).size, 0) / 1e6).toFixed(0)} MB`;
    return [`${name}, ${size}`, ms(least), ms(ours), times(ours.ms / least.ms), `${ceiling}×`, mib(least), mib(ours)];
  });
  printTable(['Input', 'Floor', 'liftgate', 'Ratio', 'Ceiling', "Floor's memory", "liftgate's"], rows);
}

/** One log of a task that is run once for each value of its argument. */
function inspectLog(index) {
  const samples = Array.from({ length: 10 }, (_, id) => ({
    id,
    scores: { match: { value: (id + index) % 3 ? 'C' : 'I' } },
  }));
  return JSON.stringify({
    status: 'success',
    eval: { task: 'task', model: 'model', task_args: { prompt: index } },
    samples,
  });
}

function scaling() {
  const logs = (size) => {
    for (let index = 0; index < size; index++) saved(`logs-${size}/${index}.json`, inspectLog(index));
    return [join(folder, `logs-${size}`), '--control', 'prompt=0'];
  };
  const withEntries = (size) => {
    const entry = (_, index) =>
      `  - { match: "${index % 2 ? '*' : ''}suite ${index}", control: control, required: true }\n`;
    const policy = saved(`policy-${size}.yml`, `evals:\n${Array.from({ length: size }, entry).join('')}`);
    return [saved(`entries-${size}.jsonl`, rowLines({ evals: size, cases: 1 })), '--config', policy];
  };
  const withQuarantine = (size) => {
    const entry = (_, index) => `  - { case: "${index % 2 ? '*' : ''}case ${2 * index}" }\n`;
    const policy = saved(`quarantine-${size}.yml`, `quarantine:\n${Array.from({ length: size / 2 }, entry).join('')}`);
    return [saved(`quarantined-${size}.jsonl`, rowLines({ cases: size, attempts: 1 })), '--config', policy];
  };
  const withColumns = (size) => [
    'compare',
    ...[1, 2].map((seed) => saved(`wide-${size}-${seed}.csv`, wideTable({ columns: size, seed }))),
  ];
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
    ['Inspect logs of one task', 1000, logs],
    ['`evals` entries, and evals', 100, withEntries],
    ['`quarantine` entries, and cases', 200, withQuarantine],
    ["a CSV's score columns", 500, withColumns],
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

/** A file of about 430 MiB: `item` as often as fits, between `start` and `end`. */
function filled(name, [start, item, end]) {
  const path = saved(name, start);
  for (let index = 0; statSync(path).size < 430 * 1024 ** 2; ) {
    appendFileSync(path, Array.from({ length: 10_000 }, () => item(index++)).join(''));
  }
  appendFileSync(path, end);
  return path;
}

/** Under a heap of 2 GiB, each must end with the status given: a verdict or a refusal, and never a crash. */
function largeInputs() {
  const events = Array(20).fill({ event: 'model', text: 'I read the file and ran the tests. '.repeat(4) });
  const sample = (id) => `${JSON.stringify({ id, scores: { match: { value: 'C' } }, events })},`;
  const log = '{"status":"success","eval":{"task":"task","model":"model"},"samples":[';
  const test = (id) => `${JSON.stringify({ ancestorTitles: ['suite'], title: `test ${id}`, status: 'passed' })},`;
  const inputs = [
    ['Inspect JSON with a bare NaN', 'log.json', 0, log, sample, '{"id":"last","total_time":NaN}]}'],
    ['JUnit XML', 'junit.xml', 2, '<testsuite>', (id) => `<testcase name="test ${id}" time="1"/>`, '</testsuite>'],
    ['Vitest JSON', 'vitest.json', 2, '{"testResults":[{"name":"a","assertionResults":[', test, '{}]}]}'],
    ['CSV', 'table.csv', 2, 'case,passed\n', (id) => `case ${id},true\n`, ''],
    ['Rows of distinct cases', 'cases.jsonl', 2, '', (id) => `{"case":"case ${id}","passed":true}\n`, ''],
    ['A list of empty objects', 'list.json', 2, '[', () => '{},'.repeat(100), '{}]'],
  ];
  const rows = inputs.map(([name, fileName, status, ...parts]) => {
    const file = filled(fileName, parts);
    const [result] = measure([['--max-old-space-size=2048', ...gate(file)]], 1, [status]);
    rmSync(file);
    return [name, status === 2 ? 'Refused' : 'Read', ms(result), mib(result)];
  });
  printTable(['430 MiB, in a heap of 2 GiB', 'Result', 'Time', 'Memory'], rows);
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
  largeInputs();
}

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}\n`);
try {
  for (const part of [floor, scaling, limits]) if ([undefined, part.name].includes(process.argv[2])) part();
} finally {
  rmSync(folder, { recursive: true });
}
