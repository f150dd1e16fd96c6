import { expect, test } from 'vitest';
import { evalRepository, steady } from '../support/repository.js';

const SUITE = { 'refund over $500': 'P', greeting: 'P', 'lost parcel': 'F', ...steady(27) };

test.each([
  ['broken-case', { 'refund over $500': 'F', greeting: 'FP' }],
  ['bad-hour', steady(8, 'FP')],
  ['confirmed-drop', steady(8, 'F')],
  ['trade', { 'refund over $500': 'F', 'lost parcel': 'P' }],
])('the comment after a recheck: %s', async (name, changes) => {
  const { markdown } = await evalRepository(SUITE, changes, { '.gitignore': 'calls' }).recheck({
    recheck: 'node evals.cjs calls',
  });
  await expect(markdown).toMatchFileSnapshot(`expected/recheck-${name}.md`);
});
