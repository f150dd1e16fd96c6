import { expect, test } from 'vitest';
import { commentOf, gate } from '../support/gate.js';

const REFUND = { case: 'refund', outcome: 'pass', grading: 'exact', checks: { polite: true }, tags: { risk: 'high' } };
const others = Array.from({ length: 20 }, (_, index) => ({ ...REFUND, case: `q${index}`, tags: {} }));

/** `head` and `base` are what differs in the protected case's row, or null where it is missing. */
function gateWith(head, base = {}, protect = '{ case: "ref*" }') {
  const run = (changes) => [...others, ...(changes ? [{ ...REFUND, ...changes }] : [])];
  return gate(run(head), { base: run(base), config: `{ failOnRegression: true, protect: [${protect}] }` });
}

test.each([
  ['went missing', null],
  ['did not run', { outcome: 'skipped' }],
  ['only errored', { outcome: 'error' }],
  ['had a change of grading', { grading: 'anything' }],
  ['had a change of grading', { checks: {} }],
])('a protected case that %s blocks, and can be accepted', async (loss, head) => {
  const report = await gateWith(head);
  expect([report.outcome, report.inner.acceptable]).toEqual(['error', true]);
  expect(commentOf(report).split('\n')[0]).toContain(`protected case \`refund\` ${loss}`);
  expect(report.findings.map(({ code }) => code)).not.toContain('cases-lost');
  expect((await gateWith(head, {}, '{ case: q1 }')).outcome).toBe('pass');
});

test('dropping the tag that protects a case does not lift the protection', async () => {
  expect((await gateWith({ outcome: 'skipped', tags: {} }, {}, '{ where: { risk: high } }')).outcome).toBe('error');
});

test.each([
  ['is as it was', {}, {}],
  ['is new', {}, null],
  ['only errored on the base', {}, { outcome: 'error' }],
  ['was skipped on the base too', { outcome: 'skipped' }, { outcome: 'skipped' }],
  ['has one more check', { checks: { polite: true, brief: true } }, {}],
])('one that %s does not block', async (_, head, base) => {
  expect((await gateWith(head, base)).outcome).toBe('pass');
});
