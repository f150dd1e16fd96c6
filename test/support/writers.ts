// One run, as each tool would write it. An attempt is `{ suite, model, arm, name, outcome, score }`, and `score` is optional.
// A fail may be `expected`, which only the test runners can say.
// It may also have `measures`: values by name, each a number, a number as text, a boolean or null.
import { jsonLines } from './files.js';
import { cell, evaluation, harborTrial, inspectLog, record } from './results.js';

const groups = (attempts, keyOf) => {
  const keys = [...new Set(attempts.map(keyOf))];
  return keys.map((key) => attempts.filter((attempt) => keyOf(attempt) === key));
};
const column = ({ model, arm }) => `${model}/${arm}`;
const ran = (attempts) => attempts.filter(({ outcome }) => outcome !== 'skipped');
const scoreOf = ({ outcome, score }) => score ?? Number(outcome === 'pass');
const measuresOf = (attempt) => attempt.measures ?? { quality: scoreOf(attempt) };
/** As `[name, value, passed]`, for a tool that has only numbers. */
const gradesOf = (attempt, measures = measuresOf(attempt)) =>
  Object.entries(measures).map(([name, value]) =>
    value === null ? [name, null, null] : [name, Number(value), Number(value) >= 0.5],
  );
const ownGrades = (attempt) => gradesOf(attempt, attempt.measures ?? {});
const numbersOf = (grades) => Object.fromEntries(grades.map(([name, value]) => [name, value]));
const numbered = (contents, name = 'json') =>
  Object.fromEntries(contents.map((content, index) => [`${index}.${name}`, content]));

function promptfoo(attempts) {
  const columns = [...new Set(attempts.map(column))];
  const results = ran(attempts).map((attempt, testIdx) => ({
    promptIdx: columns.indexOf(column(attempt)),
    testIdx,
    success: attempt.outcome === 'pass',
    failureReason: { pass: 0, fail: 1, error: 2 }[attempt.outcome],
    namedScores: numbersOf(gradesOf(attempt)),
    prompt: { label: attempt.arm },
    provider: { id: attempt.model },
    testCase: { description: attempt.name, vars: { question: attempt.input ?? attempt.name } },
  }));
  return numbered([{ config: { description: attempts[0].suite }, results: { version: 3, prompts: [], results } }]);
}

function inspect(attempts) {
  const sample = (attempt, epoch) => ({
    id: attempt.name,
    epoch,
    error: attempt.outcome === 'error' ? 'no answer' : undefined,
    scores: ['pass', 'fail'].includes(attempt.outcome)
      ? Object.fromEntries(Object.entries(measuresOf(attempt)).map(([name, value]) => [name, { value }]))
      : {},
  });
  const log = (own) =>
    inspectLog(own.map(sample), { task: own[0].suite, model: own[0].model, task_args: { prompt: own[0].arm } });
  return numbered(groups(attempts, column).map(log));
}

function reeval(attempts) {
  const letters = (own) => own.map(({ outcome }) => outcome[0].toUpperCase()).join('');
  const cells = groups(attempts, column).map((own) =>
    cell(own[0].arm, Object.fromEntries(groups(own, ({ name }) => name).map((same) => [same[0].name, letters(same)])), {
      harness: own[0].model,
      gate: { passRate: 0 },
      each: (index, _, name) => ({
        grades: ownGrades(own.filter((attempt) => attempt.name === name)[index]).map(([grader, score]) => ({
          grader,
          score,
        })),
      }),
    }),
  );
  return numbered([record([evaluation(attempts[0].suite, cells)])]);
}

export function vitestFile(attempts, metaOf = ({ model }) => ({ model }), folder = '/somewhere') {
  const assertionResults = attempts.map((attempt) => ({
    title: attempt.name,
    status: { pass: 'passed', fail: 'failed' }[attempt.outcome] ?? 'skipped',
    meta: metaOf(attempt),
    ...(attempt.expected && { status: 'passed', failing: true }),
  }));
  return {
    numTotalTests: attempts.length,
    testResults: [{ name: `${folder}/${attempts[0].suite}.test.ts`, assertionResults }],
  };
}

function junit(attempts) {
  const child = { pass: '', fail: '<failure/>', error: '<error/>', skipped: '<skipped/>' };
  const testcases = attempts.map(
    ({ suite, name, outcome, expected }) =>
      `<testcase classname="${suite}" name="${name}">${expected ? '<skipped type="pytest.xfail"/>' : child[outcome]}</testcase>`,
  );
  return numbered([`<testsuite>\n${testcases.join('\n')}\n</testsuite>\n`], 'xml');
}

let jobs = 0;

function harbor(attempts) {
  const job = jobs++;
  const trial = (attempt, index) =>
    harborTrial(`trial__${job}-${index}`, attempt.outcome === 'error' ? null : scoreOf(attempt), {
      task_name: attempt.name,
      ...(attempt.measures && {
        verifier_result: { rewards: { reward: scoreOf(attempt), ...numbersOf(ownGrades(attempt)) } },
      }),
      source: attempt.suite,
      agent_info: { name: 'coder', model_info: { name: attempt.model } },
    });
  return numbered([jsonLines(ran(attempts).map(trial))], 'jsonl');
}

function pluginEval(attempts) {
  const run = (attempt) => ({
    passed: attempt.outcome === 'pass',
    error: attempt.outcome === 'error' ? 'no answer' : null,
    graders: ownGrades(attempt).map(([name, , passed]) => ({ name, passed })),
  });
  const cases = groups(ran(attempts), ({ name }) => name).map((same) => ({
    name: same[0].name,
    arms: { with: same.map(run) },
  }));
  return numbered([{ schemaVersion: 1, claudeVersion: '2', suite: { plugins: [{ name: attempts[0].suite }] }, cases }]);
}

function skillCreator(attempts) {
  const runs = ran(attempts).map(({ name, arm, outcome, measures }) => ({
    expectations: ownGrades({ measures }).map(([text, , passed]) => ({ text, passed })),
    eval_id: name,
    configuration: arm,
    result: { passed: Number(outcome === 'pass'), total: Number(outcome !== 'error') },
  }));
  return numbered([
    { metadata: { skill_name: attempts[0].suite, executor_model: attempts[0].model }, run_summary: {}, runs },
  ]);
}

const ofKind = (measures, isCheck) =>
  Object.fromEntries(Object.entries(measures).filter(([, value]) => (typeof value === 'boolean') === isCheck));

const asRow = ({ suite, model, arm, name, outcome, score, measures }) => ({
  ...(measures && { checks: ofKind(measures, true), scores: ofKind(measures, false) }),
  eval: suite,
  harness: model,
  arm,
  case: name,
  ...(score !== undefined && ['pass', 'fail'].includes(outcome) ? { score } : { outcome }),
});

function csv(attempts) {
  const names = [...new Set(attempts.flatMap(({ measures = {} }) => Object.keys(measures)))];
  const cells = (attempt) => {
    const { outcome, score } = attempt;
    return [
      attempt.suite,
      attempt.model,
      attempt.arm,
      attempt.name,
      score === undefined ? outcome : ['pass', 'fail'].includes(outcome) ? score : '',
      ...names.map((name) => attempt.measures[name]),
    ];
  };
  const header = `eval,harness,arm,case,${attempts[0].score === undefined ? 'outcome' : 'score'}${names.map((name) => `,scores.${name}`).join('')}`;
  return numbered([`${[header, ...attempts.map(cells)].join('\n')}\n`], 'csv');
}

function deepEval(attempts) {
  const testCases = ran(attempts).map((attempt) => ({
    name: attempt.name,
    success: attempt.outcome === 'pass',
    metricsData: gradesOf(attempt).map(([name, score]) => ({
      name,
      score: attempt.outcome === 'error' ? undefined : score,
    })),
  }));
  return numbered([
    {
      testFile: attempts[0].suite,
      hyperparameters: { model: attempts[0].model },
      testCases,
      conversationalTestCases: [],
    },
  ]);
}

function vitestEvals(attempts) {
  const metaOf = (attempt) => ({
    harness: { name: attempt.arm, run: { usage: { model: attempt.model } } },
    eval: { scores: gradesOf(attempt).map(([name, score]) => ({ name, score })) },
  });
  return numbered([vitestFile(attempts, metaOf)]);
}

function evalite(attempts) {
  const results = attempts.map((attempt) => ({
    input: attempt.name,
    status: attempt.outcome === 'error' ? 'fail' : 'success',
    scores: attempt.outcome === 'skipped' ? [] : gradesOf(attempt).map(([name, score]) => ({ name, score })),
  }));
  return numbered([{ run: { runType: 'full' }, evals: [{ name: attempts[0].suite, results }] }]);
}

function adk(attempts) {
  const eval_case_results = ran(attempts).map((attempt) => {
    const status = attempt.outcome === 'pass' ? 1 : 2;
    return {
      eval_id: attempt.name,
      final_eval_status: status,
      overall_eval_metric_results:
        attempt.outcome === 'error'
          ? []
          : gradesOf(attempt).map(([metric_name, score, passed]) => ({
              metric_name,
              score,
              eval_status: !attempt.measures ? status : passed === null ? 3 : 2 - passed,
            })),
      session_details: { events: [{ model_version: attempt.model }] },
    };
  });
  return numbered([{ eval_set_result_id: `run ${jobs++}`, eval_set_id: attempts[0].suite, eval_case_results }]);
}

function lmEval(attempts) {
  const lines = attempts.map((attempt, doc_id) => ({
    doc_id,
    doc: {},
    doc_hash: `hash of ${doc_id}`,
    filtered_resps: [],
    filter: 'none',
    metrics: ['acc'],
    acc: ['pass', 'fail'].includes(attempt.outcome) ? scoreOf(attempt) : null,
    ...(attempt.measures && { metrics: Object.keys(attempt.measures), ...attempt.measures }),
  }));
  return { [`samples_${attempts[0].suite.replace('/', '_')}_2026-12-01T10-00-00.0.jsonl`]: jsonLines(lines) };
}

function sweBench(attempts) {
  const ids = (wanted) =>
    attempts.flatMap(({ name, outcome }, index) => (outcome === wanted ? [`${name.trim()}-${index % 2}`] : []));
  const report = {
    total_instances: 24,
    resolved_ids: ids('pass'),
    unresolved_ids: ids('fail'),
    error_ids: ids('error'),
  };
  return { [`${attempts[0].model.replace('/', '__')}.run.json`]: report };
}

/** Each gives the files of a folder. */
export const WRITERS = {
  Rows: (attempts) => numbered([jsonLines(attempts.map(asRow))], 'jsonl'),
  promptfoo,
  Inspect: inspect,
  reeval,
  Vitest: (attempts) => numbered([vitestFile(attempts)]),
  JUnit: junit,
  Harbor: harbor,
  'claude plugin eval': pluginEval,
  'skill-creator': skillCreator,
  CSV: csv,
  DeepEval: deepEval,
  'vitest-evals': vitestEvals,
  Evalite: evalite,
  'Google ADK': adk,
  'lm-evaluation-harness': lmEval,
  'SWE-bench': sweBench,
};

/** Two runs as the folders `base` and `head`. */
export function inFolders(sides) {
  return Object.fromEntries(
    Object.entries(sides).flatMap(([side, files]) =>
      Object.entries(files).map(([name, content]) => [`${side}/${name}`, content]),
    ),
  );
}

/** Twelve cases, tried twice each. */
export function attemptsWhere(outcomeOf) {
  return Array.from({ length: 24 }, (_, index) => ({
    suite: 'support',
    model: 'small',
    arm: 'terse',
    name: `question ${'abcdefghijkl'[index >> 1]}`,
    outcome: outcomeOf(index >> 1),
  }));
}
