import { expect, test } from 'vitest';
import { gate } from '../support/gate.js';

const CASES = [...'abcdefgh'];
const run = (valueAt) => CASES.map((name, index) => ({ case: name, passed: true, scores: { own: valueAt(index) } }));
const brokeOf = async (better, before, after) => {
  const config = `scores: { own: { better: ${better} } }`;
  return (await gate(run(after), { base: run(before), config, 'fail-on-regression': true })).broke;
};

test.each([
  ['higher', -1],
  ['lower', 1],
])('where %s is better, the case whose score got worse by most comes first', async (better, worse) => {
  const broke = await brokeOf(
    better,
    () => 0.5,
    (index) => 0.5 + worse * (0.3 + index / 100),
  );
  expect(broke.map((found) => found.case)).toEqual(CASES.toReversed());
});

test.each([
  ['higher', 1, 0],
  ['lower', 0, 1],
])('where %s is better, a score of only 0 and 1 passes at %i', async (better, good, bad) => {
  expect(
    await brokeOf(
      better,
      () => good,
      () => bad,
    ),
  ).toMatchObject(CASES.map(() => ({ check: 'own', before: { pass: 1, counted: 1 }, after: { pass: 0, counted: 1 } })));
});
