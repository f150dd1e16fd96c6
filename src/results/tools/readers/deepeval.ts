import { hash } from 'node:crypto';
import * as v from 'valibot';
import { entryOf, groupBy, groupsOf } from '../../../model/collections.js';
import type { GradingFact } from '../../../model/grading.js';
import { InputError, say } from '../../../model/message.js';
import type { Attempt, ReadCell, Reading } from '../../../model/reading.js';
import { caseIn, cellIn, evalIn, newReading, oncePerLabel, passOrFail, scoresAmong } from '../../../model/reading.js';
import { type Case, type ScoreKind, UNNAMED } from '../../../model/run.js';
import { requireAttempts } from '../../reader.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, has, Label, optional, rewriteWith } from '../../syntax/validate.js';
import { fact, labelOf, namesOf, secondsToMs, stableJson, sumOfKnown, tagsOf, transcriptOf } from '../../values.js';
import { repeatIn } from './unit-tests/test-names.js';

const metricFields = {
  score: optional.score,
  threshold: optional.number,
  success: optional.flag,
  reason: optional.text,
  error: optional.text,
  evaluationModel: optional.anything,
  strictMode: optional.anything,
  flaky: optional.anything,
  verboseLogs: optional.anything,
};
const Metric = v.object({ name: Label, ...metricFields });
/** As versions before 1.0 wrote it. */
const OlderMetric = v.pipe(
  v.object({ metric: Label, ...metricFields }),
  v.transform((older) => ({ ...older, name: older.metric })),
);

const TestCase = v.object({
  name: optional.name,
  input: optional.anything,
  actualOutput: optional.anything,
  scenario: optional.anything,
  expectedOutput: optional.anything,
  expectedOutcome: optional.anything,
  expectedTools: optional.anything,
  turns: optional.objects({ role: optional.anything, content: optional.anything, input: optional.anything }),
  success: optional.flag,
  metricsData: optional.list(Metric),
  metricsMetadata: optional.list(OlderMetric),
  tokenCost: optional.number,
  completionTime: optional.number,
  tags: optional.anything,
  additionalMetadata: optional.anything,
  metadata: optional.anything,
});
type TestCase = v.InferOutput<typeof TestCase>;

const TestRun = v.object({
  testFile: optional.name,
  testCases: optional.list(TestCase),
  conversationalTestCases: optional.list(TestCase),
  hyperparameters: optional.record(v.unknown()),
  testPassed: optional.number,
  testFailed: optional.number,
  runDuration: optional.number,
});

/** `test_case_3` is only a position, so such a case goes by its input alone. */
function caseOf(test: TestCase, cell: ReadCell): Case {
  const written = repeatIn(test.name ?? '').name;
  const name = /^(conversational_)?test_case_\d+$/.test(written) ? '' : written;
  // A simulated conversation opens in another way each time.
  const input = test.input ?? (test.scenario || undefined) ?? test.turns[0]?.content ?? test.turns[0]?.input ?? '';
  const inputs = input === '' ? undefined : stableJson(input);
  const tags = [test.tags, test.additionalMetadata ?? test.metadata].flatMap(tagsOf);
  const key = JSON.stringify([name || (inputs ? '' : written), inputs]);
  return caseIn(cell, key, { label: name || labelOf(input) || written, name, inputs, tags });
}

/** Some metrics changed direction between versions, so it is read from which side of its threshold passes. */
function kindsIn(file: string, metrics: TestCase['metricsData']): Map<string, ScoreKind> {
  const kinds = new Map<string, ScoreKind>();
  for (const { name, score, threshold, success } of metrics) {
    if (typeof score !== 'number' || typeof threshold !== 'number' || typeof success !== 'boolean') continue;
    if (Math.abs(score - threshold) < 0.01) continue;
    const better = success === score > threshold ? 'higher' : 'lower';
    if (entryOf(kinds, name, (): ScoreKind => ({ better })).better === better) continue;
    throw new InputError(
      say`${file}: ${name} passes above its threshold in some tests and below it in others. Give the two metrics different names.`,
    );
  }
  // A metric that is flaky in every test only reports.
  for (const [name, uses] of groupBy(metrics, (metric) => metric.name))
    if (uses.every(({ flaky }) => flaky)) kinds.set(name, { ...kinds.get(name), aside: true });
  return kinds;
}

/** G-Eval logs its rubric. Where it has criteria, a model writes the steps anew in each run. */
function rubricIn(log: unknown): string | undefined {
  const [, criteria, steps] =
    /^Criteria:(.*?)Evaluation Steps:(.*?)(Rubric:|Score:|$)/s.exec(typeof log === 'string' ? log : '') ?? [];
  return (criteria?.trim() === 'None' ? steps : criteria)?.replace(/\s+/g, ' ').trim();
}

function gradingOf({ metricsData, expectedOutput, expectedOutcome, expectedTools }: TestCase): GradingFact[] {
  return [
    ...[expectedOutput, expectedOutcome, expectedTools].flatMap((expected) => fact('expected value', expected)),
    ...metricsData.flatMap(({ name: measure, threshold, strictMode, flaky, evaluationModel, verboseLogs }) => [
      ...fact('threshold', `${threshold ?? 'none'}${strictMode ? ', strict' : ''}${flaky ? ', flaky' : ''}`, {
        measure,
      }),
      ...fact('judge', evaluationModel, { measure, incidental: true }),
      ...fact('rubric', rubricIn(verboseLogs), { measure, incidental: true }),
    ]),
  ];
}

function attemptOf(test: TestCase, cell: ReadCell, kinds: Map<string, ScoreKind>): Attempt {
  const deciding = test.metricsData.filter(({ flaky }) => !flaky);
  const metrics = [...deciding, ...test.metricsData.filter(({ name }) => kinds.get(name)?.aside)];
  const unscored = deciding.find(({ score }) => typeof score !== 'number');
  const verdict = typeof test.success === 'boolean' ? passOrFail(test.success) : 'skipped';
  const reason = unscored && (unscored.error ?? `${unscored.name} gave no score`);
  return {
    case: caseOf(test, cell),
    outcome: unscored ? 'error' : verdict,
    scores: scoresAmong(metrics),
    checks: oncePerLabel(
      metrics.flatMap(({ name, score, success, reason }) =>
        typeof success === 'boolean' && typeof score === 'number' ? [{ label: name, passed: success, reason }] : [],
      ),
    ),
    reason: reason ?? deciding.find(({ success }) => success === false)?.reason,
    grading: gradingOf(test),
    input: test.input ?? test.scenario,
    output: test.actualOutput ?? transcriptOf(test.turns),
    cost: test.tokenCost,
    time: secondsToMs(test.completionTime),
  };
}

/** A test that throws before it asserts leaves no entry, which shows only as a gap in its repeats. */
function missingRepeats(tests: TestCase[]): Map<TestCase, number> {
  const numbered = tests.map((test) => ({ test, ...repeatIn(test.name ?? '') }));
  // Numbers that differ from test to test are its parameters.
  if (!numbered.every(({ repeat, total }) => repeat <= total && total === numbered[0]?.total)) return new Map();
  const series = groupsOf(numbered, ({ name }) => name);
  return new Map(series.map((same) => [same[0].test, same[0].total - new Set(same.map(({ repeat }) => repeat)).size]));
}

export function read({ file, value }: JsonDocument): Reading {
  const isWrapped = has(value, 'testRunData');
  const place = { file, path: isWrapped ? ['testRunData'] : [] };
  const stored = check(TestRun, isWrapped ? value.testRunData : value, place, rewriteWith('DeepEval'));
  const tests = [...stored.testCases, ...stored.conversationalTestCases].map((test) => ({
    ...test,
    metricsData: [...test.metricsData, ...test.metricsMetadata],
  }));
  const metrics = tests.flatMap(({ metricsData }) => metricsData);
  const kinds = kindsIn(file, metrics);
  const run = newReading({ choices: namesOf(metrics), kinds });
  // It writes one run to as many as three files, and names it in none.
  const content = JSON.stringify([stored.runDuration, tests.map(({ name, metricsData }) => [name, metricsData])]);
  if (stored.runDuration) run.id = `deepeval:${hash('sha256', content).slice(0, 16)}`;

  const model = stored.hyperparameters?.model;
  const evaluation = Object.assign(evalIn(run, stored.testFile ?? UNNAMED), { file: stored.testFile ?? undefined });
  const cell = cellIn(evaluation, { arm: UNNAMED, harness: typeof model === 'string' && model ? model : UNNAMED });
  const missing = missingRepeats(tests);
  for (const test of tests) cell.attempts.push({ ...attemptOf(test, cell, kinds), missing: missing.get(test) });
  requireAttempts(run, file, sumOfKnown([stored.testPassed, stored.testFailed]), 'tests');
  return run;
}
