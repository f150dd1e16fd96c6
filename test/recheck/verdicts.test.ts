import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { evidenceOfBreak } from '../../src/stats/break-evidence.js';
import { cli } from '../support/cli.js';
import { jsonLines } from '../support/files.js';
import { evalRepository, steady } from '../support/repository.js';

const SUITE = { refund: 'P', greeting: 'P', ...steady(10) };
const codesOf = ({ findings }) => findings.map(({ code }) => code);

test.each([
  [2, 0, 2, 10.2182],
  [4, 0, 4, 116.141],
  [2, 2, 2, 0.348913],
])('%i passes to %i, of %i, is evidence of %f', (base, head, attempts, expected) => {
  expect(Number(evidenceOfBreak(base, head, attempts).toPrecision(6))).toBe(expected);
});

describe('single cases', () => {
  test('a broken one blocks with its fresh counts, and a flaky one is dismissed', async () => {
    const repository = evalRepository(SUITE, { refund: 'F', greeting: 'FP' });
    const { status, report, states, markdown, heading, stderr } = await repository.recheck();
    expect(status).toBe(1);
    expect(states).toEqual({ refund: 'broke', greeting: 'noise' });
    // Four cases twice, then one twice more, on two sides. Two suspects need evidence of 100, and 4 to 0 gives 116.
    expect(report.recheck).toMatchObject({ status: 'done', attempts: 20, baseCommit: repository.baseCommit });
    expect(report.recheck.cases[0]).toMatchObject({ base: { pass: 4, counted: 4 }, head: { pass: 0, counted: 4 } });
    expect(heading).toBe('## ❌ Blocked: case `refund` broke');
    expect(markdown).toContain('The recheck took 20 attempts, about $0.20.');
    expect(stderr).toContain('round 2: 1 case that fell');
    expect(repository.calls().map(({ side }) => side)).toEqual(['head', 'base', 'base', 'head']);
  });

  test('the command to reproduce it runs that case alone', async () => {
    const repository = evalRepository(SUITE, { refund: 'F' });
    const { reproduce } = (await repository.recheck()).report.recheck;
    expect(() => execFileSync('bash', ['-c', reproduce], { cwd: repository.cwd })).toThrow();
    expect(repository.calls().at(-1)).toMatchObject({ side: 'head', ran: ['refund'] });
  });

  test('noise alone is a clean pass', async () => {
    const { status, heading, markdown } = await evalRepository(SUITE, { greeting: 'FP' }).recheck();
    expect([status, heading]).toEqual([0, expect.stringContaining('✅')]);
    expect(markdown).toContain('1 case fell at first, and did as well as the base when run again.');
  });

  test('one whose grading changed is not run again', async () => {
    const graded = (grading, passed) =>
      jsonLines([
        { case: 'refund', passed, grading },
        { case: 'greeting', passed: true },
      ]);
    const files = { 'base.jsonl': graded('lenient', true), 'head.jsonl': graded('strict', false) };
    const { report, heading } = await evalRepository(SUITE, { refund: 'F' }, files).recheck();
    expect([report.recheck.attempts, heading]).toEqual([0, expect.stringContaining('changes the evals')]);
  });

  test('nothing is run, and no copy is made, where nothing fell', async () => {
    const repository = evalRepository(SUITE, {});
    const { report } = await repository.recheck({ flags: ['--recheck-setup', 'exit 1'] });
    expect(report.recheck).toMatchObject({ status: 'done', attempts: 0 });
  });

  test.each([
    ['a check', 'p', 'check', SUITE],
    ['errors', 'E', 'errors', { ...SUITE, ...steady(30) }],
    ['a score', '2', 'score', { ...steady(10, '9'), refund: '9' }],
  ])('one that breaks in %s blocks', async (_, letter, kind, base) => {
    const { status, report } = await evalRepository(base, { refund: letter }).recheck();
    expect(report.recheck.cases).toMatchObject([{ case: 'refund', kind, state: 'broke' }]);
    expect(status).toBe(1);
  });

  test('one that only errored is run once more, and its error stays counted', async () => {
    const repository = evalRepository(SUITE, { refund: 'EP' });
    const { report } = await repository.recheck();
    expect(repository.calls()).toMatchObject([{ side: 'head', ran: ['refund'] }]);
    expect(report.evals[0].cells[0]).toMatchObject({ pass: 12, error: 1 });
  });

  test('a quarantined one is not run again', async () => {
    const files = { 'policy.yml': 'quarantine: [{ case: refund, until: 2999-01-01, reason: flaky }]' };
    const repository = evalRepository(SUITE, { refund: 'F' }, files);
    expect((await repository.recheck({ flags: ['--config', 'policy.yml'] })).status).toBe(0);
    expect(repository.calls()).toEqual([]);
  });

  test('without a recheck, a green names it and the input that would settle it', async () => {
    const { cwd } = evalRepository(SUITE, { refund: 'F' });
    const { status, stdout } = await cli(['compare', 'base.jsonl', 'head.jsonl', '--format', 'markdown'], {}, { cwd });
    expect(status).toBe(0);
    expect(stdout.split('<details')[0]).toMatch(/`refund` went from all passes to none.*`recheck`/);
  });
});

describe('a drop of the whole suite', () => {
  const base = { ...steady(8, 'P', 'hit'), ...steady(22) };

  test('is confirmed where it holds', async () => {
    const { status, report } = await evalRepository(base, steady(8, 'F', 'hit')).recheck();
    expect(report.recheck.groups).toMatchObject([{ state: 'confirmed', head: { pass: 22, counted: 30 } }]);
    expect(status).toBe(1);
  });

  test('is cleared after a bad hour, which the comment says outside its folds', async () => {
    const { status, markdown } = await evalRepository(base, steady(8, 'FP', 'hit')).recheck();
    expect(status).toBe(0);
    expect(markdown.split('<details')[0]).toContain('the drop did not hold');
  });

  test('is an error that can be accepted, where the base now fails those cases too', async () => {
    const repository = evalRepository({ ...base, ...steady(8, 'PF', 'hit') }, steady(8, 'F', 'hit'));
    const { status, report } = await repository.recheck();
    expect([status, report.acceptable]).toEqual([3, true]);
    expect(codesOf(report)).toContain('base-fails-too');
  });

  test('in a check and in a score shares one retest', async () => {
    const [before, after] = [steady(30, '9'), steady(15, '09')];
    const { status, report } = await evalRepository(before, after).recheck();
    expect(report.recheck.groups.map(({ kind, state }) => `${kind} ${state}`).sort()).toEqual([
      'check cleared',
      'score cleared',
    ]);
    // One pass of 30 cases a side, and then 15 suspects and 2 steady cases twice a side.
    expect([status, report.recheck.attempts]).toEqual([0, 128]);
  });

  test('stays red if a case that fell never comes back', async () => {
    const repository = evalRepository(base, steady(8, 'FP', 'hit'));
    expect((await repository.recheck({ recheck: `${repository.command} 'lose:hit 3'` })).status).toBe(1);
  });

  test('stays red if the budget cannot pay for a retest', async () => {
    const repository = evalRepository(base, steady(8, 'FP', 'hit'));
    const { status, report } = await repository.recheck({ flags: ['--recheck-budget', '100%'] });
    expect([status, report.recheck.status]).toEqual([1, 'budget']);
    expect(report.recheck.attempts).toBeLessThanOrEqual(30);
  });
});

describe('trades', () => {
  const [base, head] = [
    { ...SUITE, invoice: 'F' },
    { refund: 'F', invoice: 'P' },
  ];

  test('a fix pays for a break, with a doubt that names both', async () => {
    const { status, states, heading, markdown } = await evalRepository(base, head).recheck();
    expect([status, states]).toEqual([0, { refund: 'broke', invoice: 'fixed' }]);
    expect(heading).not.toContain('✅');
    expect(markdown.split('<details')[0]).toMatch(/`refund`.*`invoice`/s);
  });

  test('luck does not', async () => {
    expect((await evalRepository(base, { ...head, invoice: 'PF' }).recheck()).status).toBe(1);
  });

  test.each([
    ['--no-allow-trades', ['--no-allow-trades']],
    ['protect', ['--config', 'policy.yml']],
  ])('%s forbids it', async (_, flags) => {
    const repository = evalRepository(base, head, { 'policy.yml': 'protect: [{ case: "ref*" }]' });
    expect((await repository.recheck({ flags })).status).toBe(1);
  });
});

describe('with no stored base', () => {
  test.each([
    ['none was asked for', []],
    ['its path matches nothing', ['--base', 'gone.jsonl']],
  ])('the recheck makes one outside its budget, where %s', async (_, flags) => {
    const repository = evalRepository(SUITE, { refund: 'F' });
    const { status, report } = await repository.recheck({ stored: false, flags });
    expect([status, report.recheck.attempts]).toEqual([1, 16]);
    const [first] = repository.calls();
    expect([first.side, first.ran.length, first.env.LIFTGATE_PATTERN]).toEqual(['base', 12, undefined]);
  });

  test('the base is missing if that run fails', async () => {
    const { status, markdown } = await evalRepository(SUITE, {}).recheck({ stored: false, recheck: 'true' });
    expect(status).toBe(3);
    expect(markdown).toContain('The recheck could not make one');
    expect(markdown).not.toContain('allow-missing-base');
  });

  test('the same failures on both sides get a note', async () => {
    const { report } = await evalRepository({ ...SUITE, refund: 'F' }, {}).recheck({ stored: false });
    expect(codesOf(report)).toContain('base-made-alike');
  });

  test.each([
    ['passes nothing', steady(4, 'F'), []],
    ['is this very commit', steady(4), ['--recheck-base', 'HEAD']],
  ])('a base that %s earns no tick', async (_, base, flags) => {
    const { status, heading } = await evalRepository(base, steady(4)).recheck({ stored: false, flags });
    expect([status, heading]).toEqual([0, expect.stringContaining('⚠️')]);
  });
});
