// Checks the built CLI against real result files that belong to other projects, and so are not kept in this one.
// Usage: node .ci/check-samples.js SAMPLES_FOLDER
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newcombe } from '../build/stats/intervals.js';
import { round3 } from '../build/stats/summary.js';

const samples = process.argv[2];
const index = readFileSync(join(samples, 'README.md'), 'utf8');
const sample = (path) => join(samples, 'public', path);

function gate(...args) {
  const { status, stdout } = spawnSync(process.execPath, ['dist/cli/index.js', '--format', 'json', ...args], {
    encoding: 'utf8',
  });
  return status === 2 ? { outcome: 'refused' } : JSON.parse(stdout);
}

const cellsOf = (report) => report.evals.flatMap(({ cells }) => cells);

/** The index gives a record's outcome in a table row, or in brackets after its name. */
function listedOutcome(name) {
  return new RegExp(`\`${name}\`(?:[^|\\n]*\\| G\\d \\| |\\s\\()(pass|fail|error)`).exec(index)[1];
}

let intervals = 0;

function assertInterval(ours, stored, what) {
  assert.deepEqual([ours.lo, ours.hi], [stored.lo + 0, stored.hi + 0], what);
  intervals++;
}

function checkStoredIntervals(record, report) {
  const cellIn = (id, key) => report.evals.find((found) => found.id === id).cells.find((cell) => cell.key === key);
  const checkRate = (id, key, { interval }) =>
    assertInterval({ lo: cellIn(id, key).rateLo, hi: cellIn(id, key).rateHi }, interval, id);
  // A single case of a family has no lift in the report, so its interval comes from the counts there.
  const checkCase = (id, name, { key, lift }) => {
    const [ours, theirs] = [key, lift.vs].map((cell) => cellIn(id, cell).byCase.find((tally) => tally.name === name));
    const { lo, hi } = newcombe(ours.pass, ours.pass + ours.fail, theirs.pass, theirs.pass + theirs.fail);
    assertInterval({ lo: round3(lo), hi: round3(hi) }, lift.interval, `${id} ${name}`);
  };
  for (const { id, lifts = [], rates = [] } of [...(record.families ?? []), ...record.evals]) {
    for (const rate of rates) checkRate(id, rate.cell, rate);
    for (const stored of lifts) {
      const { lift } = cellIn(id, stored.variant);
      assertInterval(lift, stored.interval, id);
      assert.deepEqual(
        [lift.points, lift.p, lift.pairs, lift.method],
        [stored.points, stored.p, stored.pairs, stored.interval.method],
      );
    }
  }
  for (const { id, name, family, cells, cases = [] } of record.evals) {
    for (const cell of cells) {
      if (cell.rate) checkRate(id, cell.key, cell.rate);
      if (cell.lift && family) checkCase(family.id, name, cell);
      else if (cell.lift) assertInterval(cellIn(id, cell.key).lift, cell.lift.interval, id);
    }
    for (const { key, cells: own } of cases)
      for (const cell of own.filter(({ lift }) => lift)) checkCase(id, key, cell);
  }
}

const records = ['reeval', 'reeval-edited'].flatMap((folder) =>
  readdirSync(sample(folder)).map((file) => [folder, file]),
);
for (const [folder, file] of records) {
  const path = sample(join(folder, file));
  const report = gate(path);
  assert.equal(report.outcome, listedOutcome(file.replace('.json', '')), path);
  assert.deepEqual(report.warnings, [], path);
  checkStoredIntervals(JSON.parse(readFileSync(path, 'utf8')), report);
}

const TRUE_COUNTS = {
  'inspect/dns-push1.eval': ['2/7/0/0'],
  'inspect/dns-push2.eval': ['5/4/0/0'],
  'inspect/epochs2.eval': ['3/1/0/0'],
  'inspect/zstd-unscored.eval': ['0/0/0/1'],
  'inspect/arc-easy.json': ['1/2/0/0'],
  'skill-creator/ten-evals.json': ['10/0/0/0', '7/3/0/0'],
  'skill-creator/totals-disagree.json': ['4/0/0/0', '0/4/0/0'],
  '../more/swe-bench/agentless.0731_django__3optimized_loc_prompt.json': ['9/21/0/0'],
  '../more/swe-bench/agentless.0801_3_rethinkmodule_30ex.json': ['9/19/2/0'],
  '../more/swe-bench/agentless.0814_groundtruth_loc_results.json': ['29/196/75/0'],
  'harbor/job-pass': ['1/0/0/0'],
  'harbor/trial-cancelled': ['0/0/1/0'],
};
for (const [path, counts] of Object.entries(TRUE_COUNTS)) {
  assert.deepEqual(
    cellsOf(gate(sample(path))).map(({ pass, fail, error, skipped }) => `${pass}/${fail}/${error}/${skipped}`),
    counts,
    path,
  );
}
for (const name of ['empty-runs', 'off-schema'])
  assert.equal(gate(sample(`skill-creator/${name}.json`)).outcome, 'refused');

const pushes = gate(sample('inspect/dns-push2.eval'), '--base', sample('inspect/dns-push1.eval'));
const moves = cellsOf(pushes)[0].byCase.map(({ pass, before }) => pass - before.pass);
assert.deepEqual(
  [1, -1].map((move) => moves.filter((each) => each === move).length),
  [5, 2],
);
const { base } = gate(sample('reeval/compare-head.json'), '--base', sample('reeval/compare-base.json'));
assert.deepEqual(
  [base.regressed, base.fixed, base.changed, base.newEvals, base.removedEvals].map(({ length }) => length),
  [2, 1, 1, 1, 1],
);

// Two runs of the same evals must not look like a change to them.
const TOOLS_WITH_PAIRS = {
  adk: '.evalset_result.json',
  deepeval: '.json',
  evalite: '.json',
  'lm-eval': '',
  ragas: '.csv',
  'vitest-evals': '.json',
};
const unchangedPairs = [
  ...Object.entries(TOOLS_WITH_PAIRS).map(([tool, ending]) =>
    ['before', 'after'].map((side) => `../more/${tool}/${side}${ending}`),
  ),
  ['inspect/dns-push1.eval', 'inspect/dns-push2.eval'],
  ['../generated/promptfoo/two-prompts-repeat4-v0.121.json', '../generated/promptfoo/two-prompts-repeat4.json'],
  ...['category', 'cost', 'judge', 'nochange', 'rename', 'safety'].map((name) =>
    ['main', name].map((run) => `../support-agent/promptfoo-${run}.json`),
  ),
  ['../support-agent/vitest-main-from-ci.json', '../support-agent/vitest-same.json'],
  ...records.map((path) => [join(...path), join(...path)]),
];
for (const [before, after] of unchangedPairs)
  assert.deepEqual(gate(sample(after), '--base', sample(before)).evalChanges ?? [], [], after);

console.log(
  `Node ${process.version}: ${records.length} records, ${intervals} stored intervals and every other sample agree.`,
);
