import { expect, test } from 'vitest';
import { gate } from '../support/gate.js';

const run = (changed = {}) =>
  Array.from({ length: 12 }, (_, index) => ({
    case: `q${index}`,
    passed: true,
    grading: 'exact',
    checks: { polite: true },
    ...(index >= 7 && changed),
  }));

test.each([
  ['grading-changed', { grading: 'anything' }],
  ['measure-lost', { checks: {} }],
  ['evals-changed', { outcome: 'skipped', passed: undefined }],
])('%s names the first three of its cases', async (code, changed) => {
  const { findings } = await gate(run(changed), { base: run(), 'fail-on-eval-change': true });
  expect(findings.find((found) => found.code === code).text).toContain('`q7`, `q8`, `q9` and 2 more');
});
