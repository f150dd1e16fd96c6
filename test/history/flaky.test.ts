import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { pageOf, tableIn } from '../support/page.js';
import { rows } from '../support/results.js';

const runOf = (refund) => rows({ only: { refund, greeting: 'P', billing: 'P' } });

/** What each output says of the case `refund`, which took one attempt in each earlier run. */
async function shown(earlier, now, base = 'P') {
  const history = [...earlier].map((letter, night) => [`history/${night}.json`, runOf(letter)]);
  const files = { ...Object.fromEntries(history), 'base.json': runOf(base), 'head.json': runOf(now) };
  const args = ['head.json', '--base', 'base.json', '--gate', 'all', ...(earlier ? ['--history', 'history/*'] : [])];
  const inFormat = async (format) => (await cli([...args, '--format', format], files)).stdout;
  const row = tableIn(await pageOf(args, files)).rows.find(({ name }) => name === 'refund');
  return {
    // "Broken or flaky" and "broken from flaky" call nothing flaky.
    comment: /(?<!or |from )flaky/.test(await inFormat('markdown')),
    page: row.states.includes('flaky'),
    offersQuarantine: row.quarantineAs !== undefined,
    json: JSON.parse(await inFormat('json')).evals[0].cells[0].flaky,
  };
}

const FLAKY = { comment: true, page: true, offersQuarantine: true, json: true };
// The JSON's `flaky` pools this run in, so any mix of passes and failures sets it.
const NOT_FLAKY = { comment: false, page: false, offersQuarantine: false, json: true };

test.each(['P', 'F'])('a case that was flaky is shown so, when it now goes %s', async (now) => {
  expect(await shown('PFPPFPFP', now)).toEqual(FLAKY);
});

test('a case that always passed, and that this change broke, is not shown as flaky', async () => {
  expect(await shown('PPPPPPPP', 'F')).toEqual(NOT_FLAKY);
});

test('nor is a flaky one that now fails too often for its record', async () => {
  // At 5 passes in 8, three failures in a row have a chance of 5.3%, and four of 2.0%.
  expect(await shown('PFPPFPFP', 'FFF')).toEqual(FLAKY);
  expect(await shown('PFPPFPFP', 'FFFF')).toEqual(NOT_FLAKY);
});

test('nor one that regressed against the base, though its record allows for this run', async () => {
  expect(await shown('PFPPFPFP', 'PF'.repeat(10), 'P'.repeat(20))).toEqual(NOT_FLAKY);
});

test('with no history, no case is shown as flaky', async () => {
  expect(await shown('', 'PPPPPF')).toEqual(NOT_FLAKY);
});

test('a case that this change broke on one model is not shown as flaky on another', async () => {
  const run = (small, large) => [
    ...rows({ only: { refund: small } }, { harness: 'small' }),
    ...rows({ only: { refund: large } }, { harness: 'large' }),
  ];
  const history = [...'PFPPFPFP'].map((letter, night) => [`history/${night}.json`, run(letter, letter)]);
  const flakyRows = async (now) => {
    const files = { ...Object.fromEntries(history), 'head.json': run('P', now) };
    const table = tableIn(await pageOf(['head.json', '--history', 'history/*'], files));
    return table.rows.filter(({ states }) => states.includes('flaky')).length;
  };
  expect([await flakyRows('F'), await flakyRows('FFFFFF')]).toEqual([2, 0]);
});
