import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { doubtsOf, gate } from '../support/gate.js';
import { rows } from '../support/results.js';

const cases = (count, attempts) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`q${at}`, attempts]));
const leaking = (leaks) =>
  rows({ only: cases(40, 'PPP') }, (_arm, _attempt, name) => ({ checks: { no_pii: Number(name.slice(1)) >= leaks } }));

test('a check that has started to fail is told once, by the strongest finding about its cases', async () => {
  const report = await gate(leaking(12), { base: leaking(0), gate: '50%' });
  expect(doubtsOf(report)).toEqual(['regression']);
});

test('an error adds nothing to a cell that has failed, but still rules out an acceptance', async () => {
  const passing = Object.entries(cases(8, 'P'));
  const report = await gate(rows({ only: Object.fromEntries([...passing, ['fails', 'F'], ['errors', 'E']]) }));
  expect(report.findings.filter(({ blocks }) => blocks).map(({ code }) => code)).toEqual(['gate']);
  expect(report).toMatchObject({ outcome: 'fail', acceptable: false });
});

test('whatever blocks the run is a failure in JUnit, even with every cell passing', async () => {
  const cwd = folderWith({
    'base.json': rows({ only: cases(20, 'PP') }),
    'head.json': rows({ only: cases(19, 'PP') }),
  });
  const { status, stdout } = await cli(
    ['compare', 'base.json', 'head.json', '--fail-on-eval-change', '--format', 'junit'],
    {},
    { cwd },
  );
  expect(status).toBe(1);
  expect(stdout).toMatch(/failures="1".*name="this pull request changes the evals"/s);
});
