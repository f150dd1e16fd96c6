// The expected figures are worked out from "Settling a drop" in src/recheck/plan/README.md.

import { describe, expect, test } from 'vitest';
import { evidenceOfBreak } from '../../src/recheck/plan/break-evidence.js';
import { doubtsOf } from '../support/gate.js';
import { steady } from '../support/repository.js';
import { scripted } from './scripted.js';

const SUITE = { refund: 'P', ...steady(29) };

/** Each round as its number of cases and of attempts at each. */
const sizesOf = (rounds) =>
  rounds.map(({ requests }) => `${new Set(requests.map((each) => each.case.id)).size}×${requests[0].repeat}`);
const retestsIn = (rounds) => rounds.filter(({ purpose }) => purpose.text.startsWith('retesting')).length;
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const groupStates = ({ recheck }) => recheck.groups.map(({ state }) => state);

test.each([
  [2, 0, 2, 10.2182],
  [4, 0, 4, 116.141],
  [2, 2, 2, 0.348913],
])('%i passes to %i, of %i, is evidence of %f', (base, head, attempts, expected) => {
  expect(Number(evidenceOfBreak(base, head, attempts).toPrecision(6))).toBe(expected);
});

describe('a single case', () => {
  // Two steady cases join the first round. Against 12 passes, 6 give evidence of just over 50, and 7 of about 17.
  test.each([
    ['fails every time', 'P', 'F', 'broke', ['3×2', '1×2'], 'fail'],
    ['passes again', 'P', 'FP', 'noise', ['3×2'], 'pass'],
    ['now fails on the base too', 'PF', 'F', 'open', ['3×2', '1×2', '1×4', '1×4'], 'pass'],
    ['fails 6 times in 12', 'P', 'FFPFPFPFPFPFP', 'broke', ['3×2', '1×2', '1×4', '1×4'], 'fail'],
    ['fails 5 times in 12', 'P', 'FFPFPFPFPFP', 'open', ['3×2', '1×2', '1×4', '1×4'], 'pass'],
    ['never comes back', 'P', 'F-', 'open', ['3×2'], 'pass'],
  ])('that %s', async (_, base, head, state, sizes, outcome) => {
    const { states, rounds, report } = await scripted({ ...SUITE, refund: base }, { refund: head });
    expect([states, sizesOf(rounds), report.outcome]).toEqual([{ refund: state }, sizes, outcome]);
  });

  // Four passes to none give 116. Of m suspects, j broke if each has 50·m/j.
  test.each([
    [1, 0, 4],
    [1, 1, 4],
    [1, 2, 8],
    [2, 1, 4],
  ])('%i broken and %i flaky take %i attempts a side to prove', async (broken, flaky, attempts) => {
    const base = { ...steady(2, 'P', 'broken'), ...steady(2, 'P', 'flaky'), ...SUITE };
    const { report } = await scripted(base, { ...steady(broken, 'F', 'broken'), ...steady(flaky, 'FP', 'flaky') });
    const proven = report.recheck.cases.filter(({ state }) => state === 'broke');
    expect(proven.map(({ head }) => head.counted)).toEqual(Array(broken).fill(attempts));
  });

  test.each([
    ['a check', 'p', 'check', SUITE],
    ['errors', 'E', 'errors', SUITE],
    ['a score', '2', 'score', { ...steady(10, '9'), refund: '9' }],
  ])('that breaks in %s blocks', async (_, letter, kind, base) => {
    const { report } = await scripted(base, { refund: letter });
    expect(report).toMatchObject({ outcome: 'fail', recheck: { cases: [{ case: 'refund', kind, state: 'broke' }] } });
  });

  test('that only errored is run once more on this commit, and its error stays counted', async () => {
    const { rounds, report } = await scripted(SUITE, { refund: 'EP' });
    expect(rounds).toMatchObject([{ requests: [{ checkout: 'head', case: { key: 'refund' }, repeat: 1 }] }]);
    expect(report.evals[0].cells[0]).toMatchObject({ pass: 30, error: 1 });
  });

  test.each([
    ['EEP', ['1×1', '1×1'], 'pass'],
    ['EEF', ['1×1', '1×1', '3×2', '1×2'], 'fail'],
  ])('whose attempts are %s gets a third try, which is no change of grading', async (refund, sizes, outcome) => {
    const { rounds, report } = await scripted(SUITE, { refund }, { extra: (name) => ({ grading: name }) });
    expect([sizesOf(rounds), report.outcome, report.evalChanges]).toEqual([sizes, outcome, []]);
  });

  test.each([
    ['twice', 'PEEEEP', 4],
    ['three times', 'PEEEEEEP', 6],
  ])('whose fresh attempts on the base error %s has them made again, twice at most', async (_, base, counted) => {
    const { rounds, report } = await scripted({ ...SUITE, refund: base }, { refund: 'F' });
    expect(rounds.slice(1, 3).map(({ requests }) => requests.map(({ checkout }) => checkout))).toEqual([
      ['base'],
      ['base'],
    ]);
    expect(rounds[3].requests).toHaveLength(2);
    expect(report.recheck.cases).toMatchObject([{ state: 'broke', base: { counted } }]);
  });

  test.each([
    ['passes', 'EP', 'fail'],
    ['fails', 'EF', 'pass'],
  ])('that only errored in the stored base, and %s there now', async (_, base, outcome) => {
    const { report, states } = await scripted({ ...SUITE, refund: base }, { refund: 'F' });
    expect([report.outcome, Object.keys(states)]).toEqual([outcome, ['refund']]);
    expect(codesOf(report)).not.toContain('fails-on-both');
  });

  test.each([
    ['its pass rate', SUITE, 'PF', 'F', ['fails-on-both']],
    ['a check', SUITE, 'Pp', 'p', ['fails-on-both']],
    ['a lucky score', steady(10, '2'), '92', '2', []],
  ])('that now loses %s on both commits is a doubt, unless that was luck', async (_, suite, base, head, doubts) => {
    const { report } = await scripted({ ...suite, refund: base }, { refund: head });
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', doubts]);
  });

  test('has each check tested, so that a flaky pass rate or check hides no broken one', async () => {
    const calls = { count: 0 };
    // The head's first run is made first.
    const extra = (name) =>
      name === 'refund' && calls.count++ === 0 ? { outcome: 'fail', checks: { brief: false, polite: false } } : {};
    const { report } = await scripted(SUITE, { refund: 'p' }, { extra });
    const states = report.recheck.cases.map(({ measure, state }) => `${measure} ${state}`);
    expect([report.outcome, states]).toEqual(['fail', ['pass rate noise', 'polite broke']]);
  });

  test('whose check fails with its pass rate is reported once', async () => {
    const { report } = await scripted(SUITE, { refund: 'f' });
    expect(report.recheck.cases).toMatchObject([{ kind: 'rate', state: 'broke' }]);
  });

  test.each([
    ['other questions', (at) => `Question ${at}`, 'open', ['recheck-unsettled']],
    ['repeats', () => 'Question', 'noise', []],
  ])('whose name also stands for %s', async (_, inputAt, state, doubts) => {
    const extra = (name) => (name === 'refund' ? [0, 1].map((at) => ({ input: inputAt(at) })) : {});
    const { states, report } = await scripted(SUITE, { refund: 'FP' }, { extra });
    expect([states.refund, doubtsOf(report)]).toEqual([state, doubts]);
  });

  test('that is quarantined is not run again', async () => {
    const config = 'quarantine: [{ case: refund, until: 2999-01-01, reason: flaky }]';
    const { rounds, report } = await scripted(SUITE, { refund: 'F' }, { config });
    expect([rounds, report.outcome]).toEqual([[], 'pass']);
  });
});

describe('a flagged group', () => {
  const base = { ...steady(22), ...steady(8, 'P', 'hit') };
  const recovered = steady(8, 'FP', 'hit');

  // Each of k cases fails one more time, so p is 2^-k in every round. After two rounds, 4 leave a quarter of the drop.
  test.each([
    [0, 'cleared', 1, 'pass'],
    [4, 'cleared', 2, 'pass'],
    [5, 'confirmed', 3, 'fail'],
    [6, 'confirmed', 1, 'fail'],
  ])('in which %i cases fail again is %s in round %i', async (again, state, retests, outcome) => {
    const { rounds, report } = await scripted(base, { ...recovered, ...steady(again, 'FFP', 'hit') });
    expect([groupStates(report), retestsIn(rounds), report.outcome]).toEqual([[state], retests, outcome]);
  });

  test.each([
    ['a case that fell never comes back', base, { ...recovered, 'hit 3': 'F-' }, 400, 'done'],
    ['half the budget cannot pay for 30 cases a side', base, recovered, 119, 'budget'],
    [
      "the base's copy then passes nothing",
      { ...steady(22, 'PPF'), ...steady(8, 'PPF', 'hit') },
      { ...steady(22), ...recovered },
      400,
      'failed',
    ],
  ])('stays open and red where %s', async (_, before, after, budget, status) => {
    const { report } = await scripted(before, after, { budget });
    expect([groupStates(report), report.recheck.status, report.outcome]).toEqual([['open'], status, 'fail']);
    expect(report.recheck.attempts).toBeLessThanOrEqual(budget);
  });

  test('in a check and in a score shares one retest', async () => {
    const { report, rounds } = await scripted(steady(30, '9'), steady(15, '09'));
    expect(report.recheck.groups.map(({ kind, state }) => `${kind} ${state}`).sort()).toEqual([
      'check cleared',
      'score cleared',
    ]);
    expect([sizesOf(rounds), report.outcome]).toEqual([['30×1', '17×2', '30×1'], 'pass']);
  });

  test('in a check that only 27 of the 30 cases ever pass shares it too', async () => {
    const { report, rounds } = await scripted(
      { ...steady(27, '9'), ...steady(3, '0', 'rude') },
      { ...steady(27, '29'), ...steady(8, '09') },
    );
    expect([groupStates(report), retestsIn(rounds)]).toEqual([['cleared', 'cleared'], 1]);
  });

  test('is cleared in each of two scores that have one name', async () => {
    const both = (letters) => ({ ...steady(15, letters, 'a'), ...steady(15, letters, 'b') });
    const config = 'evals: [{ match: a, scores: { tone: { tolerance: 0.1 } } }]';
    const { report } = await scripted(both('9'), both('29'), { config, extra: (name) => ({ eval: name[0] }) });
    expect([groupStates(report), report.outcome]).toEqual([['cleared', 'cleared'], 'pass']);
  });
});

describe('a drop that did not hold side by side', () => {
  const base = { ...steady(18), ...steady(12, 'P', 'hit') };
  const recovered = steady(12, 'FP', 'hit');
  const verdictOf = (report) => [
    report.outcome,
    codesOf(report).filter((code) => /whole|both|cleared|unsettled/.test(code)),
  ];

  test.each([
    [5, 'pass', 'recheck-cleared'],
    [6, 'fail', 'fails-in-whole-run'],
  ])('where %i of its 12 cases fail in a second whole run is a %s', async (again, outcome, code) => {
    const { report, rounds } = await scripted(base, recovered, { whole: steady(again, 'F', 'hit') });
    expect(verdictOf(report)).toEqual([outcome, [code]]);
    expect(rounds.filter(({ isWhole }) => isWhole)).toEqual([rounds.at(-1)]);
  });

  // Four fails give a p of 1/16.
  test('is a doubt where half of it is back, but could be chance', async () => {
    const { report } = await scripted(base, steady(8, 'FP', 'hit'), { whole: steady(4, 'F', 'hit') });
    expect([verdictOf(report), doubtsOf(report)]).toEqual([['pass', ['whole-run-unsure']], ['whole-run-unsure']]);
  });

  test('is cleared where what is back lies within the tolerance', async () => {
    const { report } = await scripted(base, recovered, { whole: steady(6, 'F', 'hit'), config: 'tolerance: 25%' });
    expect(verdictOf(report)).toEqual(['pass', ['recheck-cleared']]);
  });

  // Other cases fail on both commits in the group's round, as they would on one server.
  test.each([
    [5, 'fail', 'fails-in-whole-run'],
    [6, 'error', 'same-on-both'],
  ])('that is back, while the base lost %i cases, is a %s', async (lost, outcome, code) => {
    const { report } = await scripted({ ...base, ...steady(lost, 'PFP') }, recovered, {
      whole: steady(12, 'F', 'hit'),
    });
    expect([...verdictOf(report), report.acceptable]).toEqual([outcome, [code], true]);
  });

  test('stays red where the second run lacks a case that fell', async () => {
    const { report } = await scripted(base, recovered, { whole: { 'hit 3': '-' } });
    expect(verdictOf(report)).toEqual(['fail', ['recheck-unsettled']]);
  });

  test.each([
    [5, 'pass', 'recheck-cleared'],
    [6, 'fail', 'recheck-unsettled'],
  ])('where %i of its 12 cases error in a second whole run, and pass alone, is a %s', async (errors, outcome, code) => {
    const { report } = await scripted(base, recovered, { whole: steady(errors, 'E', 'hit') });
    expect(verdictOf(report)).toEqual([outcome, [code]]);
  });

  test('stays red where the cases that fell now pass with an empty answer', async () => {
    const seen = new Map();
    // The first two rows of a case are the two first runs'.
    const extra = (name) => ({ output: seen.set(name, (seen.get(name) ?? 0) + 1).get(name) > 2 ? '' : 'an answer' });
    expect(verdictOf((await scripted(base, recovered, { extra })).report)).toEqual(['fail', ['recheck-unsettled']]);
  });

  // A round of the group takes 60 attempts, and must leave half the budget and the 30 of a whole run.
  test.each([
    [179, 'fail'],
    [180, 'pass'],
  ])('is, at a budget of %i, a %s', async (budget, outcome) => {
    const { report } = await scripted(base, recovered, { budget });
    expect(report.outcome).toBe(outcome);
    expect(report.recheck.attempts).toBeLessThanOrEqual(budget);
  });

  test('is not blamed again on the check that failed with it', async () => {
    const { report } = await scripted(base, steady(12, 'fP', 'hit'));
    expect([report.outcome, doubtsOf(report)]).toEqual(['pass', []]);
  });
});

describe('a protected case', () => {
  const config = 'protect: [{ case: refund }]';

  // Where the base always passes, 5 of 8, 10 of 16 and 20 of 32 give evidence of 3.4, 30, 2700. It takes 50.
  test.each([
    ['always passes', 'P', ['1×6'], undefined, 'pass'],
    ['fails once', 'PPPFP', ['1×6', '3×8', '1×8', '1×16'], 'noise', 'pass'],
    [
      'passes at first, and then 5 times in 8',
      `PPPPPPF${'PPPPPFFF'.repeat(4)}`,
      ['1×6', '3×8', '1×8', '1×16'],
      'broke',
      'fail',
    ],
    ['is shown broken like any other', 'F', ['3×2', '1×2'], 'broke', 'fail'],
  ])('that %s', async (_, refund, sizes, state, outcome) => {
    const { rounds, states, report } = await scripted(SUITE, { refund }, { config });
    expect([sizesOf(rounds), states.refund, report.outcome]).toEqual([sizes, state, outcome]);
  });

  test.each([
    ['outside the default budget', true, 'fail', []],
    ["within the user's", false, 'pass', ['recheck-unsettled']],
  ])('is run %s', async (_, isDefault, outcome, doubts) => {
    const { report } = await scripted(SUITE, { refund: 'PF' }, { config, budget: 5, isDefault });
    expect([report.outcome, doubtsOf(report)]).toEqual([outcome, doubts]);
  });
});

test.each([
  ['this commit', 'P', 'check: polite, gate: all', 'fail', ['breach']],
  ['both commits', 'PpP', 'check: polite, gate: all', 'pass', ['doubt']],
  ['this commit', 'P', 'check: polite, gate: 99%', 'pass', []],
])('a fresh failure on %s, with the base at %s, under `%s` is a %s', async (_, base, rule, outcome, severities) => {
  const { report } = await scripted({ ...SUITE, refund: base }, { refund: 'FpP' }, { config: `rules: [{ ${rule} }]` });
  const found = report.findings.filter(({ code }) => code === 'fresh-check-fails');
  expect([report.outcome, found.map(({ severity }) => severity)]).toEqual([outcome, severities]);
});

describe('a borderline group', () => {
  const base = { ...steady(20), ...steady(3, 'P', 'fell'), ...steady(7, 'P', 'later') };

  // Three cases fell, for a p of 1/8, and prove to be noise. In the retest k others fail once, for a p of 2^-k.
  test.each([
    [1, 'cleared', 1, 'pass'],
    [4, 'cleared', 3, 'pass'],
    [6, 'cleared', 3, 'pass'],
    [7, 'confirmed', 1, 'fail'],
  ])('in which %i cases then fail is %s in round %i', async (later, state, retests, outcome) => {
    const { rounds, report } = await scripted(base, { ...steady(3, 'FP', 'fell'), ...steady(later, 'PFP', 'later') });
    expect([groupStates(report), retestsIn(rounds), report.outcome]).toEqual([[state], retests, outcome]);
  });

  test('is not retested at a p of 1/4', async () => {
    expect(sizesOf((await scripted(base, steady(2, 'FP', 'fell'))).rounds)).toEqual(['4×2']);
  });
});

describe('a trade', () => {
  const base = { ...steady(3, 'P', 'old'), ...steady(3, 'F', 'new'), ...steady(24) };

  // A lucky case passed in the first run only.
  test.each([
    [1, 1, 0, 'pass'],
    [1, 0, 1, 'fail'],
    [2, 2, 0, 'pass'],
    [2, 1, 0, 'fail'],
    [2, 1, 1, 'fail'],
    [2, 2, 1, 'pass'],
    [3, 3, 0, 'pass'],
    [3, 2, 1, 'fail'],
  ])('of %i breaks for %i fixes and %i lucky passes is a %s', async (breaks, fixes, lucky, outcome) => {
    const changes = {
      ...steady(breaks, 'F', 'old'),
      ...steady(fixes + lucky, 'PF', 'new'),
      ...steady(fixes, 'P', 'new'),
    };
    const { report } = await scripted(base, changes);
    expect([report.outcome, doubtsOf(report).includes('trade')]).toEqual([outcome, outcome === 'pass']);
  });

  test.each([
    [5, 'fail'],
    [6, 'pass'],
  ])('of two breaks in a slice of %i cases is a %s', async (size, outcome) => {
    const slice = Object.keys({ ...steady(2, 'P', 'old'), ...steady(size - 2) });
    const extra = (name) => ({ tags: { topic: slice.includes(name) ? 'refunds' : 'other' } });
    const { report } = await scripted(base, { ...steady(2, 'F', 'old'), ...steady(2, 'P', 'new') }, { extra });
    expect(report.outcome).toBe(outcome);
  });

  test.each(['allowTrades: false', 'protect: [{ case: "old*" }]'])('is not looked for under %s', async (config) => {
    const { report, states } = await scripted(base, { 'old 0': 'F', 'new 0': 'P' }, { config });
    expect([report.outcome, states]).toEqual(['fail', { 'old 0': 'broke' }]);
  });
});

// A case's first round takes 4 attempts in each model, and all the suspects' may take only half the budget.
test.each([
  [['small'], 8, ['2×2']],
  [['small'], 7, []],
  [['small', 'large'], 16, ['2×2']],
  [['small', 'large'], 15, []],
])('with the models %j, a budget of %i buys the rounds %j', async (models, budget, sizes) => {
  const extra = () => models.map((harness) => ({ harness }));
  const { rounds, report } = await scripted(SUITE, { refund: 'F' }, { budget, extra });
  expect([sizesOf(rounds), report.recheck.status, doubtsOf(report)]).toEqual([sizes, 'budget', ['recheck-unsettled']]);
});

test('a result that matches no test of the scan is a doubt', async () => {
  const { recheck, judged } = await scripted(SUITE, { refund: 'F' });
  const report = judged({ ...recheck, cases: recheck.cases.map((result) => ({ ...result, testId: 'unknown' })) });
  expect(doubtsOf(report)).toEqual(['recheck-unsettled']);
});
