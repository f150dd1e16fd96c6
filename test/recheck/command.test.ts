import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { retestGroup } from '../../src/recheck/plan/retest-group.js';
import { commandFrom, reproduction } from '../../src/recheck/run/command.js';
import { runRecheck } from '../../src/recheck/run/rerun.js';
import { scanRun } from '../../src/scan/scan.js';
import { folderWith, jsonLines } from '../support/files.js';
import { steady } from '../support/repository.js';
import { firstRuns, scripted } from './scripted.js';

test.each([
  ['API_KEY=sk-123 run', 'API_KEY=••• run'],
  ['run --token sk-123 --fast', 'run --token ••• --fast'],
  ['run --client-secret="sk 123" --fast', 'run --client-secret=••• --fast'],
  ['API_KEY="$KEY" run', 'API_KEY="$KEY" run'],
])('the command to reproduce a failure gives %s as %s', async (typed, shown) => {
  const { recheck } = await scripted({ refund: 'P', ...steady(11) }, { refund: 'F' });
  expect(reproduction(recheck, commandFrom(typed), {})).toContain(`bash -c '${shown}'`);
});

test('a strategy can compare two arms in one checkout, with no repository and no base run', async () => {
  const rowsOf = (arm, passed) => Object.keys(steady(10)).map((name) => ({ case: name, arm, passed }));
  const results = jsonLines([...rowsOf('control', true), ...rowsOf('terse', false), ...rowsOf('chatty', true)]);
  const folder = folderWith({ 'again.jsonl': results });
  const recheck = `echo $LIFTGATE_SIDE >>${folder}/calls; cp ${folder}/again.jsonl $LIFTGATE_OUTPUT`;
  const { options, loader, evidence } = await firstRuns({ 'results.jsonl': results }, { recheck });
  function* retestArms({ cells, policy }, ledger) {
    const [drop] = scanRun(cells, policy, 'control').flatMap(({ drops }) => drops);
    return { groups: [yield* retestGroup(drop.suite, drop, ledger, {})] };
  }
  const host = { secrets: [], log() {}, openOutput: () => ({ write() {}, close() {} }) };

  const found = await runRecheck(evidence, options, { command: commandFrom(recheck), loader, host }, [retestArms]);
  // Thirty attempts a side take three calls. The third arm is paid for, and not used.
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe('head\nhead\nhead\n');
  expect(found.recheck).toMatchObject({ status: 'done', attempts: 90, groups: [{ state: 'confirmed' }] });
  expect([...found.recheck.groups[0].fresh.values()]).toMatchObject(
    Array(10).fill({ head: { pass: 0, fail: 3 }, base: { pass: 3, fail: 0 } }),
  );
});
