import { expect, test } from 'vitest';
import { listOf, say } from '../../src/model/message.js';
import { matches } from '../../src/model/names.js';

test.each([
  ['*checkout*', 'evals/shop/checkout.eval.ts › pays', true],
  ['*CHECKOUT*', 'checkout', true],
  ['checkout', 'checkout flow', false],
  ['a*b*c', 'a-c-b', false],
  ['ab*bc', 'abc', false],
  ['a.c', 'abc', false],
  ['caf\u00e9*', 'cafe\u0301 menu', true],
  [`${'*a'.repeat(40)}*b`, 'a'.repeat(5000), false],
])('match pattern %#', (pattern, id, expected) => {
  expect(matches(pattern, id)).toBe(expected);
});

test('a message keeps outside text apart from its own', () => {
  expect(say`${1200} in ${listOf(['a', 'b', 'c'], 1)}`.parts).toEqual([
    '1,200',
    ' in ',
    { code: 'a' },
    ' and ',
    '2',
    ' more',
  ]);
});
