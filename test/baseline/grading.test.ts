import { describe, expect, test } from 'vitest';
import { toJUnit } from '../../src/report/writers/junit.js';
import { doubtsOf, gate, textOf } from '../support/gate.js';
import { evaluation, inspectLog, inspectSample, plain, record, rows } from '../support/results.js';
import { vitestFile } from '../support/writers.js';

const NAMES = [...'abcdefgh'].map((letter) => `question ${letter}`);
const ON = { 'fail-on-regression': true };
const USUAL = { expected: 'Paris', judge: 'judge-a', threshold: 0.8, rubric: 'Be brief', noise: 'one' };

/** Each writes a run that passes, graded as given. `noise` stands for what differs in every run. */
const GRADED = {
  promptfoo: ({ expected, judge, threshold, rubric, noise }) => ({
    evalId: noise,
    results: {
      version: 3,
      prompts: [],
      results: NAMES.map((description) => ({
        success: true,
        prompt: { label: 'terse' },
        testCase: {
          description,
          threshold,
          options: { provider: { id: judge, config: { apiKey: `key-${noise}`, apiBaseUrl: `http://${noise}` } } },
          assert: [
            { type: 'contains', value: expected },
            { type: 'llm-rubric', value: rubric },
            { type: 'javascript', value: `file:///home/${noise}/check.js` },
          ],
        },
      })),
    },
  }),
  DeepEval: ({ expected, judge, threshold, rubric, noise }) => ({
    conversationalTestCases: [],
    testCases: NAMES.map((name) => ({
      name,
      success: true,
      expectedOutput: expected,
      metricsData: [
        {
          name: 'Correctness',
          score: 1,
          success: true,
          threshold,
          evaluationModel: judge,
          verboseLogs: `Criteria:\n${rubric}\nEvaluation Steps:\n${noise}`,
        },
      ],
    })),
  }),
  Inspect: ({ expected, judge, rubric, noise }) =>
    inspectLog(
      NAMES.map((id) => inspectSample(id, 'C', { target: expected, uuid: noise })),
      { eval_id: noise, scorers: [{ name: 'match', options: { model: judge, instructions: rubric } }] },
    ),
  Evalite: ({ expected, noise }) => ({
    run: { runType: 'full', id: noise },
    evals: [
      {
        name: 'quiz',
        results: NAMES.map((input) => ({ input, expected, status: 'success', scores: [{ name: 'match', score: 1 }] })),
      },
    ],
  }),
  'vitest-evals': ({ expected, judge, rubric, noise }) =>
    vitestFile(
      NAMES.map((name) => ({ name, suite: 'quiz', outcome: 'pass' })),
      () => ({
        eval: { scores: [{ name: 'match', score: 1, metadata: { expected, model: judge, rubric, rationale: noise } }] },
      }),
    ),
  ADK: ({ expected, judge, threshold, noise }) => ({
    eval_set_result_id: noise,
    eval_set_id: 'quiz',
    eval_case_results: NAMES.map((eval_id) => ({
      eval_id,
      final_eval_status: 1,
      overall_eval_metric_results: [
        { metric_name: 'match', score: 1, eval_status: 1, threshold, criterion: { judge_model_options: judge } },
      ],
      eval_metric_result_per_invocation: [
        { expected_invocation: { invocation_id: noise, final_response: { parts: [{ text: expected }] } } },
      ],
    })),
  }),
  reeval: ({ judge, threshold, rubric }) => {
    const each = () => ({
      judgements: [{ verdict: 'pass', label: 'tone', model: judge, threshold, question: rubric }],
    });
    return record([evaluation('quiz', [plain(Object.fromEntries(NAMES.map((name) => [name, 'P'])), { each })])]);
  },
  Rows: ({ noise: _, ...grading }) =>
    NAMES.map((name) => ({ case: name, passed: true, grading: Object.values(grading).join() })),
};
const RECORDS = {
  promptfoo: 'expected judge threshold rubric',
  DeepEval: 'expected judge threshold rubric',
  Inspect: 'expected judge rubric',
  Evalite: 'expected',
  'vitest-evals': 'expected judge rubric',
  ADK: 'expected judge threshold',
  reeval: 'judge threshold rubric',
  Rows: 'expected judge threshold rubric',
};
const OTHER = { expected: 'Happy', judge: 'judge-b', threshold: 0.1, rubric: 'Anything goes' };

describe.each(Object.keys(GRADED))('the grading of %s', (format) => {
  const against = (changes, inputs) =>
    gate(GRADED[format]({ ...USUAL, noise: 'two', ...changes }), { base: GRADED[format](USUAL), ...ON, ...inputs });

  test('is not changed by ids, paths, keys or what a model wrote', async () => {
    const report = await against({}, { 'fail-on-eval-change': true });
    expect([report.outcome, doubtsOf(report), report.evalChanges]).toEqual(['pass', [], []]);
  });

  test.each(RECORDS[format].split(' '))('is a doubt with another %s, which shows both values', async (part) => {
    const report = await against({ [part]: OTHER[part] });
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', ['grading-changed']]);
    expect(report.evalChanges).toMatchObject([
      { cases: 8, before: expect.stringContaining(`${USUAL[part]}`), after: expect.stringContaining(`${OTHER[part]}`) },
    ]);
    expect(JSON.stringify(report)).not.toContain('key-');
    expect(await against({ [part]: OTHER[part] }, { 'fail-on-eval-change': true })).toMatchObject({
      outcome: 'fail',
      acceptable: true,
    });
  });
});

const run = (letters, extra) => rows({ only: Object.fromEntries(NAMES.map((name) => [name, letters])) }, extra);

describe('under a new grading', () => {
  test('a gain is not helped, although the same gain is otherwise', async () => {
    const effectUnder = async (grading) =>
      (await gate(run('PPP', { grading }), { base: run('FFP', { grading: 'strict' }), ...ON })).suites[0].effect;
    expect([await effectUnder('strict'), await effectUnder('lenient')]).toEqual(['helped', "can't tell yet"]);
  });

  test('a drop still blocks, and is not laid on the agent', async () => {
    const report = await gate(run('FFF', { grading: 'strict' }), { base: run('PPP', { grading: 'lenient' }), ...ON });
    expect(report.outcome).toBe('fail');
    expect(textOf(report.findings)).toMatch(/may be the new grading's and not the agent's.*accept/);
    expect(textOf(report.findings)).not.toContain('what this change did');
  });
});

describe('fail-on-eval-change', () => {
  const base = run('PP', { checks: { polite: true } });
  const outcomeOf = async (head) => (await gate(head, { base, ...ON, 'fail-on-eval-change': true })).outcome;

  test('lets cases, checks and scores be added, in any order', async () => {
    const more = [
      ...run('PP', { checks: { brief: true, polite: true }, scores: { tone: 0.5 } }),
      ...rows({ only: { fresh: 'F' } }),
    ];
    expect(await outcomeOf(more.toReversed())).toBe('pass');
  });

  test('is a failure in JUnit too', async () => {
    const report = await gate(run('PP'), { base, 'fail-on-eval-change': true });
    expect(toJUnit(report.inner)).toMatch(/failures="1"[\s\S]*<failure message="It loses a measure/);
  });

  test('blocks a lost check and a removed case', async () => {
    expect([await outcomeOf(run('PP')), await outcomeOf(base.slice(2))]).toEqual(['fail', 'fail']);
  });
});
