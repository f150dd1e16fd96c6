// Whole rechecks, through git and bash. The method's own tables are in planner.test.ts.

import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { jsonLines } from '../support/files.js';
import { evalRepository, repositoryWith, rowOf, steady } from '../support/repository.js';

const SUITE = { refund: 'P', greeting: 'P', ...steady(10) };
const codesOf = ({ findings }) => findings.map(({ code }) => code);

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

  test("one that broke with a change of model is compared with the base's model", async () => {
    const run = (harness, broken) =>
      jsonLines(Object.keys(SUITE).map((name) => ({ case: name, harness, passed: name !== broken })));
    const [base, head] = [run('large'), run('small', 'refund')];
    const repository = repositoryWith(
      { 'again.jsonl': base },
      { 'again.jsonl': head },
      { 'base.jsonl': base, 'head.jsonl': head },
    );
    const args = ['head.jsonl', '--base', 'base.jsonl', '--recheck', 'cp again.jsonl $LIFTGATE_OUTPUT'];
    const { status, stdout } = await cli([...args, '--format', 'json'], {}, repository);
    expect(JSON.parse(stdout).recheck.cases).toMatchObject([{ state: 'broke', base: { pass: 4, counted: 4 } }]);
    expect(status).toBe(1);
  });

  test('one that only errored is run on this commit alone, and no copy is made', async () => {
    const repository = evalRepository(SUITE, { refund: 'EP' });
    const { report, stderr } = await repository.recheck({ flags: ['--recheck-setup', 'exit 1'] });
    expect([report.recheck.status, repository.calls()]).toMatchObject(['done', [{ side: 'head', ran: ['refund'] }]]);
    expect(stderr).toContain('1 case that only errored, 1 attempt a case on this commit');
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

  test('is cleared only after a call with no filter and the repeats of the first run', async () => {
    const thrice = (letters) =>
      jsonLines(Object.entries(letters).flatMap(([name, letter]) => Array(3).fill(rowOf(name, letter))));
    const files = { 'base.jsonl': thrice(base), 'head.jsonl': thrice({ ...base, ...steady(8, 'F', 'hit') }) };
    const repository = evalRepository(base, {}, files);
    expect((await repository.recheck()).status).toBe(0);
    const { side, asked, repeat } = repository.calls().at(-1);
    expect([side, asked, repeat]).toEqual(['head', undefined, 3]);
  });

  test('is an error that can be accepted, where the base now fails those cases too', async () => {
    const repository = evalRepository({ ...base, ...steady(8, 'PF', 'hit') }, steady(8, 'F', 'hit'));
    const { status, report } = await repository.recheck();
    expect([status, report.acceptable]).toEqual([3, true]);
    expect(codesOf(report)).toContain('base-fails-too');
  });

  test('stays red if a budget of one first run cannot pay for a retest', async () => {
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

  test('--no-allow-trades forbids it', async () => {
    expect((await evalRepository(base, head).recheck({ flags: ['--no-allow-trades'] })).status).toBe(1);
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
});
