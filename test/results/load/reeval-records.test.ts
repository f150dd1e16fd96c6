import { expect } from 'vitest';
import { RunPool } from '../../../src/results/load/pool.js';
import { readResults } from '../../../src/results/read-results.js';
import { recheckMarkOf } from '../../../src/results/tools/reeval.js';
import { test } from '../../support/bundle.js';
import { cli } from '../../support/cli.js';
import { MERGE } from '../../support/fake-github.js';
import { bytesOf } from '../../support/files.js';
import { countsOf, doubtsOf } from '../../support/gate.js';
import { control, evaluation, inspectLog, inspectSample, plain, record, variant } from '../../support/results.js';

const ORIGIN = { git: { sha: MERGE, diffHash: null }, runner: { kind: 'local', hostHash: 'a1' } };
const ran = (name, attempts, fields) => record([evaluation(name, [plain(attempts)])], { ...ORIGIN, ...fields });
const pathOf = ({ runId }) => `.reeval/runs/${runId}.json`;
const inRuns = (records) => Object.fromEntries(records.map((run) => [pathOf(run), run]));

async function byDefault(records, { args = [], files } = {}) {
  return JSON.parse((await cli(['--format', 'json', ...args], { ...inRuns(records), ...files })).stdout);
}

test('a later record does not hide an earlier one of the same code', async () => {
  const report = await byDefault([ran('migrates', 'FFFF'), ran('greets', 'PPPP')]);
  expect([report.outcome, report.evals.length]).toEqual(['fail', 2]);
  const healthy = await byDefault([ran('migrates', 'PPPP'), ran('greets', 'PPPP')]);
  expect([healthy.outcome, doubtsOf(healthy)]).toEqual(['pass', []]);
});

test.for([
  ['another commit', { git: { sha: '0'.repeat(40), diffHash: null } }],
  ['other edits', { git: { sha: MERGE, diffHash: 'd1' } }],
  ['another runner', { runner: { kind: 'local', hostHash: 'b2' } }],
  ['no commit, like the newest', { git: null }, { git: null }],
])('a record of %s is left out', async ([, older, newer]) => {
  expect((await byDefault([ran('migrates', 'FFFF', older), ran('greets', 'PPPP', newer)])).outcome).toBe('pass');
});

test("a recheck's record is left out, even if it is the newest", async () => {
  const records = [ran('greets', 'FFFF'), ran('greets', 'PPPP')];
  expect((await byDefault(records, { files: { [recheckMarkOf(pathOf(records[1]))]: '' } })).outcome).toBe('fail');
});

test('a record that is the base is left out', async () => {
  const records = [ran('migrates', 'FFFF'), ran('greets', 'PPPP')];
  expect((await byDefault(records, { args: ['--base', pathOf(records[0])] })).evals).toHaveLength(1);
});

test.for([
  ['a cell', 'FFFF', 'PP', '2/0/0/0'],
  ['only the cases that it ran', { a: 'FF', b: 'FFF' }, { a: 'P' }, '1/3/0/0'],
  ['nothing with a skip', 'FF', 'S', '0/2/0/1'],
])('the newer record replaces %s', async ([, older, newer, counts]) => {
  const report = await byDefault([ran('greets', older), ran('greets', newer)]);
  expect([Object.values(countsOf(report)), doubtsOf(report)]).toEqual([[counts], []]);
});

test('of two records from one second, the one that started later wins', async () => {
  const at = (suffix, ms) => ({
    runId: `20261201T120000Z_abcdef0_ci_${suffix}`,
    startedAt: `2026-12-01T12:00:00.${ms}Z`,
  });
  expect((await byDefault([ran('greets', 'P', at('zzzz', 100)), ran('greets', 'F', at('aaaa', 900))])).outcome).toBe(
    'fail',
  );
});

test('a variant that is run again alone is still held to its minLift', async () => {
  const both = record([evaluation('greets', [control('PPPP'), variant('PPPP', { minLift: 0.2 })])], ORIGIN);
  expect((await byDefault([both, record([evaluation('greets', [variant('PPPP')])], ORIGIN)])).outcome).toBe('fail');
});

test.for([
  ['an interrupt, with other evals run since', { status: 'interrupted' }, 'migrates', undefined, 'error'],
  ['an interrupt, with the same run since', { status: 'interrupted' }, 'greets', undefined, 'pass'],
  ['a file that did not load, with a filtered run since', { errors: ['no'] }, 'greets', ['greets'], 'error'],
  ['a file that did not load, with a whole run since', { errors: ['no'] }, 'greets', [], 'pass'],
])('after %s', async ([, unfinished, name, filters, outcome]) => {
  const records = [ran('greets', 'P', unfinished), ran(name, 'P', { invocation: filters && { filters } })];
  expect((await byDefault(records)).outcome).toBe(outcome);
});

test.for([
  ['a fail', 'FFFF', ['fail-replaced']],
  ['a pass', 'PPPP', []],
  ['an outage', 'EEEE', []],
])('the action doubts a pass only if it replaces a fail: %s', async ([, first, doubts], { action }) => {
  const { report } = await action({ files: inRuns([ran('greets', first), ran('greets', 'PPPP')]) });
  expect([report.outcome, doubtsOf(report)]).toEqual(['pass', doubts]);
});

test("advice gets the flag of the record's version, if the files agree on the tool", async () => {
  const commandFor = async (...results) => {
    const pool = new RunPool();
    for (const each of results) {
      const [reading] = await readResults('a.json', bytesOf(each), { arms: [], root: '' });
      pool.add({ ...reading, evals: new Map() }, { file: 'a.json' });
    }
    return pool.finish().repeatCommand?.(8);
  };
  const log = inspectLog([inspectSample('a', 'C')]);
  expect(await commandFor(ran('a', 'P'), ran('b', 'P'))).toBe('npx reeval run --runs 8');
  expect(await commandFor(ran('a', 'P', { schemaVersion: 3 }))).toBe('npx reeval run --trials 8');
  expect(await commandFor(log)).toBe('inspect eval --epochs 8');
  expect(await commandFor(log, ran('a', 'P'), ran('b', 'P'))).toBeUndefined();
});
