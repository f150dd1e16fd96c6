import { describe, expect, test } from 'vitest';
import { fixture, fixtureJson } from '../../support/files.js';
import { cellsOf, countsOf, gate, gateFiles, refusalOf, textOf } from '../../support/gate.js';

const read = (name, inputs) => gateFiles({}, { results: fixture(name), ...inputs });
const ARMS = { arms: 'plain, with-skill', control: 'plain' };
const xml = (names, suite = 'name="suite"') =>
  `<testsuite ${suite}>${names.map((name) => `<testcase classname="c" name="${name}"/>`).join('')}</testsuite>`;
const casesOf = (report) => cellsOf(report).map(({ arm, byCase }) => [arm, ...byCase.map(({ name }) => name)]);

describe('JUnit XML', () => {
  test.each([ARMS, { control: 'plain' }])('pytest-repeat, with %j', async (inputs) => {
    const report = await read('junit/pytest-repeat.xml', inputs);
    expect(countsOf(report)).toEqual({ 'default/plain': '6/5/1/4', 'default/with-skill': '11/0/1/4' });
    expect(casesOf(report)[1]).toEqual([
      'with-skill',
      ...['short', 'long-name', 'unicode-é', 'empty'].map((name) => `test_greets[${name}]`),
    ]);
    expect(cellsOf(report)[1]).toMatchObject({ lift: { pairs: 3 }, effort: { tokens: {} } });
  });

  test("pytest's reruns and teardown errors are not extra attempts", async () => {
    const report = await read('junit/pytest-edges.xml');
    expect(cellsOf(report)).toMatchObject([{ cases: 5, pass: 1, fail: 3, error: 1, skipped: 0 }]);
    expect(textOf(report.notes)).toContain('rerun');
  });

  test('a trailing i-n is a repeat only when the whole series is there', async () => {
    const report = await gate(xml(['test_a[1-2]', 'test_a[2-2]', 'test_b[x-1-3]', 'test_b[x-2-3]'], 'name="pytest"'));
    expect(casesOf(report)).toEqual([['default', 'test_a', 'test_b[x-1-3]', 'test_b[x-2-3]']]);
  });

  test("promptfoo's suites are arms, and its numbered tests are repeats", async () => {
    const report = await read('junit/promptfoo.xml', { control: 'prompt 1' });
    expect(countsOf(report)).toEqual({ 'mock-large/prompt 1': '5/17/2/0', 'mock-large/prompt 2': '19/3/2/0' });
    expect(cellsOf(report)[1].lift.pairs).toBe(6);
  });

  test('an arm is a whole word, the longest, and by preference a whole segment', async () => {
    const names = [
      'skill > explains with-skill mode',
      'with-skill > explains with-skill mode',
      'greets (skill)',
      'greets (with-skill)',
      'skills',
      'unskilled',
    ];
    expect(casesOf(await gate(xml(names), { arms: 'skill,with-skill' }))).toEqual([
      ['skill', 'explains with-skill mode', 'greets'],
      ['with-skill', 'explains with-skill mode', 'greets'],
      ['default', 'skills', 'unskilled'],
    ]);
  });

  test("a test that only happens to hold an arm's name stays out of the control", async () => {
    const suite = (property) => `<testsuite name="s">
      <testcase name="test_a_with">${property('with')}</testcase><testcase name="test_a_without">${property('without')}</testcase>
      <testcase name="test_starts_without_config"><failure/></testcase></testsuite>`;
    const recorded = suite((arm) => `<properties><property name="arm" value="${arm}"/></properties>`);
    for (const report of [
      await gate(recorded),
      await gate(
        suite(() => ''),
        { arms: 'with,without' },
      ),
    ]) {
      expect(report.evals.map(({ id, outcome }) => [id, outcome])).toEqual([
        ['s', 'pass'],
        ['s (no arm)', 'fail'],
      ]);
    }
  });

  test('an arm may be in the class name, and one that is nowhere is refused', async () => {
    const suite =
      '<testsuites><testsuite><testcase classname="tests.old" name="a"/><testcase classname="tests.new" name="a"/></testsuite></testsuites>';
    expect((await gate(suite, { arms: 'old,new', control: 'old' })).evals).toMatchObject([
      { id: 'tests', cells: [{ role: 'control' }, { role: 'variant' }] },
    ]);
    expect(await refusalOf(gate(suite, { arms: 'old,nwe' }))).toContain('`nwe`');
  });

  test('colour codes in a message do not make the file unreadable', async () => {
    const report = await gate(
      '<testsuite><testcase name="a"><failure>\u001b[31mred&#27;[0m</failure></testcase></testsuite>',
    );
    expect(report.outcome).toBe('fail');
  });

  test.each([
    '<testsuites/>',
    '<testsuite tests="4" failures="3"><testcase name="ok"/></testsuite>',
    '<testsuites><testsuite name="a" errors="1"/><testsuite><testcase name="ok"/></testsuite></testsuites>',
    '<testsuite><error message="import failed"/><testcase name="ok"/></testsuite>',
  ])('%s does not pass', async (text) => {
    expect((await gate(text)).outcome).toBe('error');
  });

  test.each([
    ['<testsuite>\n<testcase name="a"/>\n<testcase na', /line 3, is cut off/],
    ['<testsuite>\n<testcase/></testsuite>', /line 2: this `testcase` has no `name`/],
    ['<!DOCTYPE t [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><testsuite>&b;</testsuite>', /declares XML entities/],
    ['<a>'.repeat(2000), /limit of 1,000 levels/],
    ['<coverage/>', /no format that liftgate reads/],
  ])('refuses %#', async (text, why) => {
    expect(await refusalOf(gate(text))).toMatch(why);
  });
});

describe('Vitest and Jest', () => {
  const BY_ARM = { 'default/plain': '5/7/0/1', 'default/with-skill': '12/0/0/1' };

  test.each(['junit/vitest.xml', 'vitest-jest/vitest.json'])(
    '%s puts tests with no arm in a plain eval',
    async (name) => {
      const report = await read(name, ARMS);
      expect(countsOf(report)).toEqual({ ...BY_ARM, 'default/default': '1/2/0/1' });
      expect(cellsOf(report).map(({ role }) => role)).toEqual(['control', 'variant', 'plain']);
      expect(casesOf(report)[0]).toEqual(['plain', 'greets short', 'greets long name', 'greets a > b', 'greets empty']);
    },
  );

  test('Jest JSON', async () => {
    expect(countsOf(await read('vitest-jest/jest.json', ARMS))).toEqual(BY_ARM);
  });

  const passing = {
    name: `${process.cwd()}/a.test.js`,
    status: 'passed',
    assertionResults: [{ title: 'works', status: 'passed', meta: { arm: 'new', tokens: 12 } }],
  };

  test("a test's path is relative to the workspace, and its meta is read", async () => {
    expect((await gate({ numTotalTests: 1, testResults: [passing] })).evals).toMatchObject([
      { id: 'a.test.js', cells: [{ arm: 'new', effort: { tokens: { median: 12 } } }] },
    ]);
  });

  test.each([
    {
      testResults: [
        passing,
        { name: 'b.test.js', status: 'failed', message: 'Cannot find module', assertionResults: [] },
      ],
    },
    { testResults: [passing], wasInterrupted: true },
    { testResults: [passing], success: false },
  ])('a run that broke outside its tests is an error, %#', async (fields) => {
    expect((await gate({ ...fixtureJson('vitest-jest/jest.json'), success: true, ...fields })).outcome).toBe('error');
  });
});
