import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/bundle.js';
import { pullRequest, REPOSITORY } from '../support/fake-github.js';
import { folderWith, ROOT } from '../support/files.js';
import { actIn } from './act.js';

test('a workflow with `uses: ./` goes red with a comment, then green in the same one', async ({ github }) => {
  const cwd = folderWith({
    'event.json': { repository: REPOSITORY, pull_request: pullRequest() },
    '.github/workflows/evals.yml': readFileSync(join(ROOT, 'test/act/workflow.yml')),
    '.reeval/runs/20261201T090000Z_nogit_ci_demo.json': readFileSync(join(ROOT, 'examples/results/record.json')),
  });
  const act = actIn(cwd, github);

  expect(await act('pull_request')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('outcome=fail on v24.'),
  });
  expect(github.comments).toMatchObject([{ id: 100, body: expect.stringContaining('## ❌') }]);
  expect(await act('pull_request', '--var', 'MIN_LIFT=-15%')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('outcome=pass'),
  });
  expect(github.comments).toMatchObject([{ id: 100, body: expect.stringContaining('## ✅') }]);
});
