import { groupBy, groupsOf } from '../../../../model/collections.js';
import type { Driver } from '../../../../model/driver.js';
import { refusePast } from '../../../../model/limits.js';
import { say } from '../../../../model/message.js';
import { newReading, type Reading } from '../../../../model/reading.js';
import { type Outcome, UNNAMED } from '../../../../model/run.js';
import { worstOf } from '../../../../model/tally.js';
import type { ReadOptions } from '../../../reader.js';
import { faultAt } from '../../../syntax/validate.js';
import type { XmlElement } from '../../../syntax/xml.js';
import { addTests, EXPECTED_FAILURE, recordedBy, repeatIn, type TestResult } from './test-names.js';

const OUTCOME_ELEMENTS: [string, Outcome][] = [
  ['failure', 'fail'],
  ['error', 'error'],
  ['skipped', 'skipped'],
];

function childrenNamed(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((child) => child.name === name);
}

function suitesIn(element: XmlElement): XmlElement[] {
  return [element, ...element.children.filter(({ name }) => name.startsWith('testsuite')).flatMap(suitesIn)];
}

function testOf(file: string, suite: XmlElement, testcase: XmlElement): TestResult {
  const { name, classname, time = '', file: source } = testcase.attributes;
  if (name === undefined) {
    const problem = say`this \`testcase\` has no \`name\`. Pass the file as the test runner wrote it.`;
    throw faultAt({ file, line: testcase.line }, problem);
  }
  const [tag = '', outcome = testcase.attributes.status === 'notrun' ? 'skipped' : 'pass'] =
    OUTCOME_ELEMENTS.find(([known]) => childrenNamed(testcase, known).length > 0) ?? [];
  const [detail] = childrenNamed(testcase, tag);
  const { type = '', message = '' } = detail?.attributes ?? {};
  const reason = message || detail?.text;
  // pytest's `xfail` and unittest's `expectedFailure` are written as skips.
  const isExpectedFailure = outcome === 'skipped' && /xfail$/i.test(type);
  const properties = childrenNamed(testcase, 'properties').flatMap(({ children }) => children);
  const recorded = properties.map(({ attributes }) => [attributes.name?.toLowerCase(), attributes.value]);
  return {
    ...recordedBy(Object.fromEntries(recorded)),
    // jest-junit repeats the test's name as its class.
    suite: classname && classname !== name ? classname : (suite.attributes.name ?? ''),
    name,
    file: source,
    outcome: isExpectedFailure ? 'fail' : outcome,
    isSpared: [type, message].some((text) => text.toLowerCase() === 'todo'),
    time: Number.parseFloat(time) * 1000,
    reason: isExpectedFailure ? [EXPECTED_FAILURE, reason].filter(Boolean).join(': ') : reason,
  };
}

/** promptfoo writes a suite for each provider and prompt, and numbers every repeat as a new test. */
function asPromptfoo(test: TestResult): TestResult {
  const [, harness, arm] = /^\[(.*)\] (prompt \d+)$/.exec(test.suite) ?? [];
  return arm ? { ...test, suite: UNNAMED, name: test.name.replace(/^test \d+: /, ''), harness, arm } : test;
}

/** pytest's ids are unique, so a repeated one is a rerun or a teardown error, never another attempt. */
function oneResultEach(run: Reading, tests: TestResult[]): TestResult[] {
  return groupsOf(tests, ({ suite, name }) => `${suite}\0${name}`).flatMap((entries) => {
    if (entries.length > 1) {
      run.notes.push(
        say`pytest lists a test again for each rerun and teardown error. Here each test counts once, so its failed tries are not seen.`,
      );
    }
    const outcome = worstOf(entries.map((entry) => entry.outcome));
    return entries.findLast((entry) => entry.outcome === outcome) ?? [];
  });
}

/** Drops pytest-repeat's trailing `i-n`, but only where the whole series from 1 to n is there. */
function withoutRepeatNumbers(tests: TestResult[]): TestResult[] {
  const numbered = tests.map((test) => ({ test, ...repeatIn(test.name) }));
  const allSeries = groupBy(numbered, ({ test, name, total }) => `${test.suite}\0${name}\0${total}`);
  return [...allSeries.values()].flatMap((series) => {
    const whole = series.every(({ repeat, total }) => total === series.length && repeat >= 1 && repeat <= total);
    return series.map(({ test, name }) => (whole ? { ...test, name } : test));
  });
}

function unescaped(name: string): string {
  return name.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5})/g, (_, code: string) =>
    String.fromCodePoint(Number.parseInt(code.slice(1), 16)),
  );
}

function testsIn(file: string, run: Reading, root: XmlElement, suite: XmlElement, pytest: Driver): TestResult[] {
  const testcases = childrenNamed(suite, 'testcase');
  // pytest names a test only once it has ended.
  if (Object.keys(testcases.at(-1)?.attributes ?? {}).join() === 'time') {
    testcases.pop();
    run.incomplete.push(
      say`The run in ${file} was interrupted in the middle of a test. Run the tests again, to the end.`,
    );
  }
  const tests = testcases.map((testcase) => testOf(file, suite, testcase));
  const { name = '', errors, failures, tests: declared } = suite.attributes;
  const isLeaf = suitesIn(suite).length === 1;
  const unexplained =
    isLeaf &&
    testcases.every(({ children }) => children.every((child) => child.name !== 'failure' && child.name !== 'error')) &&
    Number(errors ?? 0) + Number(failures ?? 0) > 0;
  if (unexplained || childrenNamed(suite, 'error').length > 0) {
    run.incomplete.push(say`The suite ${name} in ${file} failed outside any test. Fix that and run the tests again.`);
  }
  if (root.attributes.name === 'promptfoo') return tests.map(asPromptfoo);
  const isPytest =
    name === 'pytest' ||
    root.attributes.name === 'pytest tests' ||
    (Number(declared) < tests.length && tests.every((test) => /^test\w*(\[|$)/.test(test.name)));
  if (!isPytest) return tests;
  run.driver = pytest;
  return withoutRepeatNumbers(oneResultEach(run, tests)).map((test) => ({
    ...test,
    name: unescaped(test.name),
    selector: { path: [test.name], within: test.suite },
  }));
}

/** `pytest` becomes the run's driver if pytest wrote the file. */
export function junitReader(pytest: Driver) {
  return ({ file, root }: { file: string; root: XmlElement }, { arms }: ReadOptions): Reading => {
    const suites = suitesIn(root);
    refusePast('tests', file, suites.flatMap((suite) => childrenNamed(suite, 'testcase')).length);
    const run = { ...newReading(), stamp: suites.find(({ attributes }) => attributes.timestamp)?.attributes.timestamp };
    const tests = suites.flatMap((suite) => testsIn(file, run, root, suite, pytest));
    addTests(run, tests, arms);
    return run;
  };
}
