import { describe, expect, test } from 'vitest';
import { accountOf, isExpected, isLost, isRemoved } from '../../src/baseline/account.js';
import { errorsIn } from '../../src/baseline/losses.js';
import { emptyTally } from '../../src/model/tally.js';

/** A letter for each attempt: Pass, Fail, Error, Skipped, or Unscored, which is one kind of skipped. */
function cellOf(cases, fields = {}) {
  const tallies = Object.entries(cases).map(([key, letters]) => {
    const count = (wanted) => [...letters].filter((letter) => wanted.includes(letter)).length;
    const counts = {
      pass: count('P'),
      fail: count('F'),
      error: count('E'),
      skipped: count('SU'),
      unscored: count('U'),
    };
    return [key, { ...emptyTally({ key }), ...counts, ...fields }];
  });
  return { cases: new Map(tallies) };
}

describe('the account of a case', () => {
  const viewsOf = (entry) => [isExpected, isLost, isRemoved].filter((view) => view(entry)).map(({ name }) => name);
  const sideOf = (letters, fields) => cellOf(letters ? { a: letters } : {}, fields);

  test.each([
    ['P', 'FE', 'paired', ['isExpected']],
    ['', 'P', 'new', []],
    ['F', '', 'gone', ['isExpected', 'isLost', 'isRemoved']],
    ['E', '', 'gone', []],
    ['P', 'S', 'skipped', ['isExpected', 'isLost', 'isRemoved']],
    ['P', 'ES', 'errored', ['isExpected', 'isLost']],
    ['E', 'P', 'errored', []],
    ['S', 'P', 'skipped', []],
    ['E', 'S', 'skipped', []],
  ])('that was %j and is %j says %s', (before, now, fate, views) => {
    const account = accountOf(sideOf(now), sideOf(before));
    expect(account.map((entry) => [entry.fate, viewsOf(entry)])).toEqual([[fate, views]]);
  });

  test('that was regraded still expects it', () => {
    const [entry] = accountOf(sideOf('P'), sideOf('P', { regraded: true }));
    expect([entry.fate, viewsOf(entry)]).toEqual(['regraded', ['isExpected']]);
  });

  test.each([
    ['F', []],
    ['S', ['isRemoved']],
  ])('that was edited and is %j exempts it', (now, views) => {
    const [entry] = accountOf(sideOf(now), sideOf('P'), new Set(['a']));
    expect([entry.fate, viewsOf(entry)]).toEqual(['edited', views]);
  });
});

test('an error summary adds up its cells, and leaves out what was skipped', () => {
  expect(errorsIn([cellOf({ a: 'PE', b: 'EE', c: 'SS' }), cellOf({ a: 'FU' })])).toEqual({
    erroredAttempts: { count: 3, of: 5 },
    erroredCases: { count: 1, of: 3 },
  });
});
