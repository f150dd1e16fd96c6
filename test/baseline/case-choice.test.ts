import { expect, test } from 'vitest';
import { gate } from '../support/gate.js';
import { benchmark, evaluation, plain, record } from '../support/results.js';

const rowsOfEval = [{ eval: 'billing › refund', passed: true }];
const grouped = record([
  evaluation('refund', [plain('P')], { id: 'a.eval.ts › billing › refund', group: ['billing'] }),
]);
const numbered = benchmark([['with_skill', 7, 1, 1]]);
numbered.runs[0].eval_name = 'fills a form';

test.each([
  ['refund', true, rowsOfEval],
  ['billing › refund', true, rowsOfEval],
  ['billing', false, rowsOfEval],
  ['a.eval.ts › billing › refund', true, grouped],
  ['billing › refund', true, grouped],
  ['REF*', true, grouped],
  ['fund', false, grouped],
  ['fills a form', true, numbered],
  ['7', true, numbered],
  ['pdf', false, numbered],
])('`case: %s` means the same under quarantine, protect and rules: %s', async (pattern, isMatch, results) => {
  const matchesUnder = async (setting, code, more = '') => {
    const { findings } = await gate(results, { config: `${setting}: [{ case: "${pattern}"${more} }]` });
    return findings.every((found) => found.code !== code);
  };
  expect({
    quarantine: await matchesUnder('quarantine', 'quarantine-matches-nothing'),
    protect: await matchesUnder('protect', 'protect-matches-nothing'),
    rules: await matchesUnder('rules', 'rule-names-nothing', ', gate: all'),
  }).toEqual({ quarantine: isMatch, protect: isMatch, rules: isMatch });
});
