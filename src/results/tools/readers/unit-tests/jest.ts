import * as v from 'valibot';
import { refusePast } from '../../../../model/limits.js';
import { countOf, firstLine, say } from '../../../../model/message.js';
import { newReading, type Reading } from '../../../../model/reading.js';
import { type ReadOptions, requireAttempts } from '../../../reader.js';
import type { JsonDocument } from '../../../syntax/json.js';
import { check, type FilePosition, listAt, oneOf, optional, rewriteWith, within } from '../../../syntax/validate.js';
import { namesOf, tagsOf } from '../../../values.js';
import { addTests, EXPECTED_FAILURE, recordedBy, type TestResult } from './test-names.js';
import { hasEvalMeta, recordedByVitestEvals, withModelsAndArms } from './vitest-evals.js';

const Test = v.object({
  ancestorTitles: optional.list(v.string()),
  title: v.string(),
  status: oneOf('passed', 'failed', 'skipped', 'pending', 'todo', 'disabled', 'focused'),
  failing: optional.anything,
  duration: optional.number,
  failureMessages: optional.list(v.string()),
  location: optional.object({ line: v.number() }),
  meta: optional.record(v.unknown()),
  tags: optional.anything,
});

const Results = v.object({
  success: optional.flag,
  startTime: optional.anything,
  numTotalTests: optional.number,
  numPendingTestSuites: optional.number,
  wasInterrupted: optional.flag,
  testResults: v.array(
    v.object({ name: v.string(), status: optional.text, message: optional.text, assertionResults: v.array(Test) }),
  ),
});

function relativeTo(root: string, path: string): string {
  const [folder = '', file = ''] = [root, path].map((text) => text.replaceAll('\\', '/'));
  return file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : file;
}

function testOf(file: string, test: v.InferOutput<typeof Test>, place: FilePosition): TestResult {
  // Jest calls a `test.failing` passed when it fails. Vitest does so for `test.fails`, and leaves no mark.
  const isExpectedFailure = test.status === 'passed' && test.failing === true;
  const outcome =
    isExpectedFailure || test.status === 'failed' ? 'fail' : test.status === 'passed' ? 'pass' : 'skipped';
  const meta = test.meta ?? {};
  const path = [...test.ancestorTitles, test.title];
  return {
    ...recordedBy(meta),
    suite: file,
    file,
    name: path.join(' > '),
    selector: { path },
    outcome,
    time: test.duration,
    tags: [...tagsOf(test.tags), ...tagsOf({ describe: test.ancestorTitles.find(Boolean) })],
    isSpared: test.status === 'todo',
    reason: isExpectedFailure ? EXPECTED_FAILURE : test.failureMessages[0],
    at: test.location && `${file}:${test.location.line}`,
    ...(hasEvalMeta(meta) && recordedByVitestEvals(meta, outcome, within(place, 'meta'), test.failureMessages[0])),
  };
}

/** To Jest a pending test is a skipped one. To Vitest it is one that never ended. */
function pendingInVitest({ wasInterrupted, numPendingTestSuites, testResults }: v.InferOutput<typeof Results>): number {
  const tests = testResults.flatMap(({ assertionResults }) => assertionResults);
  const isVitest = wasInterrupted === undefined && (Boolean(numPendingTestSuites) || tests.some(({ meta }) => meta));
  return isVitest ? tests.filter(({ status }) => status === 'pending').length : 0;
}

export function read({ file, value }: JsonDocument, { arms, root }: ReadOptions): Reading {
  // Counted first, since checking makes a copy.
  const listed = listAt(value, 'testResults').flatMap((result) => listAt(result, 'assertionResults'));
  refusePast('tests', file, listed.length);
  const results = check(Results, value, { file }, rewriteWith('Vitest or Jest'));
  const run = newReading();
  if (typeof results.startTime === 'number') run.stamp = new Date(results.startTime).toJSON();
  const tests = results.testResults.flatMap(({ name, status, message, assertionResults }, fileIndex) => {
    const testFile = relativeTo(root, name);
    // Old versions of Vitest call a file failed if it skips a test.
    const onlySkipped = results.success === true && !message && assertionResults.length > 0;
    if (status === 'failed' && !onlySkipped && assertionResults.every((test) => test.status !== 'failed')) {
      run.incomplete.push(
        say`${testFile} failed outside any test: ${firstLine(message || 'no message')}. Fix that and run the tests again.`,
      );
    }
    const own = assertionResults.map((test, index) =>
      testOf(testFile, test, { file, path: ['testResults', fileIndex, 'assertionResults', index] }),
    );
    return own.some(({ library }) => library) ? withModelsAndArms(own) : own;
  });
  const unexplained =
    results.success === false &&
    run.incomplete.length === 0 &&
    results.testResults.every(({ assertionResults }) => assertionResults.every(({ status }) => status !== 'failed'));
  if (results.wasInterrupted || unexplained) {
    run.incomplete.push(
      say`The run in ${file} was interrupted, or failed outside any test. See the test runner's log, and run it again.`,
    );
  }
  addTests(run, tests, arms);
  run.scoring.choices = namesOf(tests.flatMap(({ scores = [] }) => scores));
  const pending = pendingInVitest(results);
  if (pending > 0) {
    run.incomplete.push(
      say`The run in ${file} did not finish: ${countOf(pending, 'test is', 'tests are')} still pending, as when a worker is killed. See Vitest's log, and run it again.`,
    );
  }
  if (run.incomplete.length === 0) requireAttempts(run, file, results.numTotalTests, 'tests');
  return run;
}
