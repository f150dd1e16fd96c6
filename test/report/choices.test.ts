import { expect, test } from 'vitest';
import { commentOf, gate } from '../support/gate.js';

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
  commentOf(report)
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
  expect(table).toMatch(/`baseline` \| 20 of 40 \| +\| control \| 0.50 \| \$0.01 \| 1 s/);
  expect(table).toMatch(/`small` \| 22 of 40 \| \+5<.* \| can't tell yet/);
  expect(table).toMatch(/`large` \| 36 of 40 \| \+40<.* \| \*\*helped\*\* \| 0.70 \| \$0.03 \| 3 s/);
});

test('two have none', async () => {
  expect((await gate(runOf('arm', { baseline: 20, small: 22 }))).choices).toBeUndefined();
});
