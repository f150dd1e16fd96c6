// A case that fails every time on this commit, among answers that do or do not repeat.

import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { jsonLines } from '../support/files.js';
import { repositoryWith } from '../support/repository.js';

const NAMES = Array.from({ length: 12 }, (_, index) => `q${index}`);
const PADDING = 'Thank you for asking. This is the answer to';

/** What a case answers. In a `?` goes something new at each attempt. */
const ANSWERS = {
  varied: (name) => `${PADDING} ${name}: ?`,
  fixed: (name) => `${PADDING} ${name}`,
  short: (name) => name.padEnd(39, '.'),
  canned: () => PADDING,
  'varied but for the broken one': (name) => (name === 'q0' ? PADDING : `${PADDING} ${name}: ?`),
};

const EVALS = `const fs = require('node:fs');
const { LIFTGATE_PATTERN = '', LIFTGATE_REPEAT, LIFTGATE_OUTPUT } = process.env;
const rows = require('./model.json')
  .filter((row) => new RegExp(LIFTGATE_PATTERN).test(row.case))
  .flatMap((row) => Array(Number(LIFTGATE_REPEAT)).fill(row))
  .map((row) => JSON.stringify({ ...row, output: row.output.replace('?', crypto.randomUUID()) }));
fs.writeFileSync(LIFTGATE_OUTPUT, rows.join('\\n'));`;

async function recheckWith(onHead, onBase) {
  const model = (answers, broken) =>
    NAMES.map((name) => ({ case: name, passed: name !== broken, output: ANSWERS[answers](name) }));
  const [head, base] = [model(onHead, 'q0'), model(onBase)];
  const repository = repositoryWith(
    { 'evals.cjs': EVALS, 'model.json': base },
    { 'model.json': head },
    { 'head.jsonl': jsonLines(head), 'base.jsonl': jsonLines(base) },
  );
  const args = ['head.jsonl', '--base', 'base.jsonl', '--recheck', 'node evals.cjs', '--format', 'json'];
  return JSON.parse((await cli(args, {}, repository)).stdout);
}

test("copies on this commit alone are a cache's, and prove no break", async () => {
  const { recheck, findings } = await recheckWith('fixed', 'varied');
  expect([recheck.status, recheck.cases[0].state]).toEqual(['failed', 'open']);
  expect(findings.map(({ text }) => text).join()).toContain('a cache in the checkout');
});

test.each([
  ['fixed', 'fixed', true],
  ['varied', 'varied', false],
  ['varied', 'fixed', false],
  ['short', 'varied', false],
  ['canned', 'varied', false],
  ['varied but for the broken one', 'varied', false],
])('with %s answers here and %s ones on the base, it blocks. They are called copies: %s', async (head, base, said) => {
  const { outcome, findings } = await recheckWith(head, base);
  expect([outcome, findings.some(({ code }) => code === 'repeats-are-copies')]).toEqual(['fail', said]);
});
