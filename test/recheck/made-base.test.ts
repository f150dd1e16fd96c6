// Nothing vouches for a base run that the recheck makes.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findRepository } from '../../src/recheck/run/git.js';
import { doubtsOf } from '../support/gate.js';
import { evalRepository, steady } from '../support/repository.js';

const home = process.cwd();
afterEach(() => {
  vi.unstubAllEnvs();
  process.chdir(home);
});

const passing = (count) => ({ ...steady(12, 'F'), ...steady(count) });

test('one that passes nothing is an error, which can be accepted', async () => {
  const { status, heading, report } = await evalRepository(passing(0), passing(9)).recheck({ stored: false });
  expect([status, heading, report.acceptable]).toEqual([3, expect.stringContaining('the base passed nothing'), true]);
});

test.each([
  [3, ['base-made-weak']],
  [4, []],
])('one that passes %i where this commit passes 12 has the doubts %j', async (count, doubts) => {
  const { status, report, markdown } = await evalRepository(passing(count), passing(12)).recheck({ stored: false });
  expect([status, doubtsOf(report)]).toEqual([0, doubts]);
  expect(markdown.split('<details>')[0]).toContain('the recheck made one');
});

test.each([
  [0, false],
  [3, false],
  [4, true],
])('a gain from %i to 12 is said to have helped: %s', async (count, hasHelped) => {
  const { markdown } = await evalRepository(passing(count), passing(12)).recheck({ stored: false });
  expect(markdown.includes('helped')).toBe(hasHelped);
});

test('one of this very commit is a doubt', async () => {
  const { report } = await evalRepository(steady(4), {}).recheck({ stored: false, flags: ['--recheck-base', 'HEAD'] });
  expect(doubtsOf(report)).toEqual(['base-is-this-run']);
});

test.each([
  ['true', true],
  ['', false],
])('with CI=%j, a checkout with a changed file is still that commit: %s', (value, isUnchanged) => {
  const { cwd } = evalRepository(steady(4), {});
  writeFileSync(join(cwd, 'model.json'), '{}');
  vi.stubEnv('CI', value);
  process.chdir(cwd);
  expect(findRepository('HEAD').isUnchanged).toBe(isUnchanged);
});
