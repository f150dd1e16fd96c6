import { describe, expect, test } from 'vitest';
import { gate, textOf } from '../support/gate.js';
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

describe('where two evals have a case of one name, `eval`', () => {
  const run = (failsIn) =>
    ['billing', 'a.eval.ts › search'].flatMap((name) =>
      ['greeting', 'other'].map((each) => ({
        eval: name,
        case: each,
        passed: each === 'other' || !name.endsWith(failsIn),
      })),
    );
  const outcomes = (config) =>
    Promise.all(['billing', 'search'].map(async (failsIn) => (await gate(run(failsIn), { config })).outcome));

  test.each([
    ['gate: all\nquarantine: [{ eval: billing, case: greeting }]', ['pass', 'fail']],
    ['gate: all\nquarantine: [{ eval: SEARCH, case: greeting }]', ['fail', 'pass']],
    ['gate: 10%\nrules: [{ eval: billing, case: greeting, gate: all }]', ['fail', 'pass']],
    ['gate: 10%\nrules: [{ eval: "a.eval.ts*", gate: all }]', ['pass', 'fail']],
    ['gate: 10%\nrules: [{ eval: biling, gate: all }]', ['error', 'error']],
  ])('picks one of them in %j', async (config, expected) => {
    expect(await outcomes(config)).toEqual(expected);
  });

  test.each([
    ['billing', true],
    ['search', false],
  ])('protects only its own: %s', async (name, isLost) => {
    const config = `protect: [{ eval: ${name}, case: greeting }]`;
    const { findings } = await gate(run('neither').slice(1), { base: run('neither'), config });
    expect(findings.some(({ code }) => code === 'protected-lost')).toBe(isLost);
  });

  test('is named where it matches nothing', async () => {
    const config = 'quarantine: [{ eval: biling, case: greeting }]\nprotect: [{ eval: serch }]';
    const said = textOf((await gate(run('neither'), { config })).findings);
    expect(said).toContain('`greeting` in `biling` matches no case');
    expect(said).toContain('`eval: serch`, which matches no case');
  });
});
