import { expect, test } from 'vitest';
import { commentMarkdown } from '../../src/report/size/fit.js';
import { gate } from '../support/gate.js';

const runOf = (part, passing) =>
  Object.entries(passing).flatMap(([name, passes], at) =>
    Array.from({ length: 40 }, (_, index) => ({
      [part]: name,
      case: index,
      passed: index < passes,
      scores: { tone: 0.5 + at / 10 },
      cost: 0.01 * (at + 1),
      ms: 1000 * (at + 1),
    })),
  );
const tablesInSight = (report) =>
  commentMarkdown(report)
    .split('<details')[0]
    .match(/(^\|.*\n)+/gm);

test.each([
  ['arm', {}],
  ['harness', { control: 'baseline' }],
])('three of one %s share one table', async (part, inputs) => {
  const [table, ...others] = tablesInSight(
    await gate(runOf(part, { baseline: 20, small: 22, large: 36 }), { gate: 'lift-only', ...inputs }),
  );
  expect(others).toEqual([]);
  expect(table).toMatch(/`baseline` \| 50%.* \| control \| 0.50 \| \$0.01 \| 1 s/);
  expect(table).toMatch(/`small` \| 55%.* \| can't tell yet.*\+5\s/);
  expect(table).toMatch(/`large` \| 90%.* \| \*\*helped\*\*.*\+40\s.* \| 0.70 \| \$0.03 \| 3 s/);
});

test('two have none', async () => {
  expect((await gate(runOf('arm', { baseline: 20, small: 22 }))).choices).toBeUndefined();
});
