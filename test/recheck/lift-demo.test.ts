import { join } from 'node:path';
import { expect } from 'vitest';
import { execute, test } from '../support/bundle.js';
import { ROOT } from '../support/files.js';
import { afterFirstRun } from '../support/stand-in-tools.js';

test("the demo's first run cannot tell, and its recheck proves the lift", async () => {
  const { status, stdout, stderr } = await execute('bash', [join(ROOT, 'examples/lift/demo.sh'), '--format', 'json']);
  expect(stderr).toMatch(/can't tell yet/i);
  expect([status, JSON.parse(stdout).recheck.lifts]).toMatchObject([0, [{ state: 'proven' }]]);
});

test.for([2, 3])('the action proves a lift with reeval %i, and no git history', async (version, { github, action }) => {
  const evals = [{ name: 'greets', file: 'evals/a.eval.ts', arms: { plain: 'PFPFF', skill: 'PPFPP' } }];
  const { cwd, PATH } = afterFirstRun('reeval run', { 'project.json': { version, evals } });
  expect((await action({ cwd, inputs: { comment: 'never' } })).status).toBe(1);

  const inputs = { recheck: 'reeval run', 'recheck-base': 'none' };
  const { status, report } = await action({ cwd, inputs, env: { PATH } });
  // By Newcombe's 99% interval, 8 against 4 of 10 may be no lift, and 16 against 8 of 20 is at least 0.005.
  const lift = { state: 'proven', variant: { pass: 16, counted: 20 }, control: { pass: 8, counted: 20 } };
  expect([status, report.recheck]).toMatchObject([0, { attempts: 30, lifts: [lift] }]);
  expect(github.comments[0].body).toMatch(/^## ✅.*helped/m);

  // The recheck's records are newer than the first run's, and a later gate must not judge them in its place.
  expect((await action({ cwd, inputs: { comment: 'never' } })).status).toBe(1);
});
