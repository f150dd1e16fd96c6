import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/bundle.js';
import { pullRequest, REPOSITORY } from '../support/fake-github.js';
import { ROOT } from '../support/files.js';
import { projectOf } from '../tools/projects.js';
import { actIn } from './act.js';

test('a workflow rechecks its test merge with the real Jest', async ({ github }) => {
  const workflow = readFileSync(join(ROOT, 'test/act/recheck.yml'));
  const { cwd, git, headCommit } = projectOf('Jest', { '.github/workflows/evals.yml': workflow });
  git('switch', '--create', 'test-merge', 'main');
  git('merge', '--no-ff', '--no-edit', 'feature');
  const event = { repository: REPOSITORY, pull_request: pullRequest({ sha: headCommit }) };
  writeFileSync(join(cwd, 'event.json'), JSON.stringify(event));

  const { status, stdout } = await actIn(cwd, github)('pull_request');
  expect(status).toBe(1);
  expect(github.comments[0]?.body, stdout).toMatch(/## ❌ Blocked: .*refund over \$500.* broke/);
  expect(github.comments[0].body).toContain('1 other case fell at first, and did as well as the base');
});
