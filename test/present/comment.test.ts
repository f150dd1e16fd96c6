import { describe, expect, test } from 'vitest';
import { annotationsOf } from '../../src/present/annotations.js';
import { layOut } from '../../src/present/layout.js';
import { commentMarkdown, summaryMarkdown } from '../../src/present/size/fit.js';
import { UNLIMITED_ROOM } from '../../src/present/size/room.js';
import { drawn } from '../../src/present/writers/plot.js';
import { toText } from '../../src/present/writers/terminal.js';
import { gate } from '../support/gate.js';
import { plain, record, recordOf, rows, tries } from '../support/results.js';

const headingOf = async (results, inputs) => commentMarkdown(await gate(results, inputs)).split('\n')[0];
const manyEvals = (count, arms, name = (index) => `eval ${index}`) =>
  Array.from({ length: count }, (_, index) => rows(arms, { eval: name(index), checks: { builds: true } })).flat();

test.each([
  [rows({ only: 'P' }), {}, '## ✅ Clear to merge: 1 of 1 gating cell passed'],
  [rows({ a: 'P', b: 'F', c: 'E' }), {}, '## ❌ Blocked: 1 of 3 gating cells failed'],
  [rows({ a: 'P', c: 'E' }), {}, '## ⚠️ Blocked: 1 of 2 gating cells could not be judged'],
  [{ ...recordOf(plain('P')), status: 'budget' }, {}, '## ⚠️ Blocked: the run is incomplete'],
  [rows({ only: 'F' }), { 'report-only': true }, '## ❌ Would block, but only reports: 1 of 1 gating cell failed'],
  [
    rows({ control: 'P', change: 'F' }),
    { 'compare-gate': 'none' },
    '## ℹ️ Nothing gated: these results are for information only',
  ],
  [record([]), { 'allow-empty': true }, '## ℹ️ Nothing gated: there are no results, which `allow-empty` allows'],
  [
    rows({ only: 'S' }),
    { 'allow-empty': true },
    '## ℹ️ Nothing gated: every gating cell was skipped, which `allow-empty` allows',
  ],
])('the heading is the verdict, %#', async (results, inputs, heading) => {
  expect(await headingOf(results, inputs)).toBe(heading);
});

test('failures come first and open, and what passed is folded', async () => {
  const [open, folded] = commentMarkdown(
    await gate([...rows({ only: 'P' }, { eval: 'fine' }), ...rows({ only: 'F' }, { eval: 'broken' })]),
  ).split('<details>');
  expect([open.includes('broken'), open.includes('fine'), folded.includes('fine')]).toEqual([true, false, true]);
});

test('arms that fail with no control are pointed to the input, in the open', async () => {
  const visibleOf = async (arms) => commentMarkdown(await gate(rows(arms))).split('<details>')[0];
  expect(await visibleOf({ old: 'F', new: 'P' })).toContain('name it with `control`');
  expect(await visibleOf({ control: 'P', new: 'F' })).not.toContain('name it with');
});

test('a near miss is not rounded into the bar that it missed', async () => {
  expect(commentMarkdown(await gate(rows({ only: tries(799, 1000) }), { gate: 0.8 }))).toMatch(
    /is 79\.9%.*asks for 80%/,
  );
  expect(commentMarkdown(await gate(rows({ control: 'FF', change: 'PP' }), { 'min-lift': 0.072 }))).toMatch(
    /as low as \+7,.*asks for \+7\.2/,
  );
});

test.each([
  [{ lo: 0.07, points: 1, hi: 1 }, '··········┊━━━━━━━━━●'],
  [{ lo: -0.2, points: 0.3, hi: 0.5 }, '········━━┿━━●━━·····'],
  [{ lo: 0.001, points: 0.02, hi: 0.04 }, '··········┊●·········'],
  [{ lo: -1, points: -0.5, hi: -0.001 }, '━━━━━●━━━━┊··········'],
])('%j is drawn on its own side of zero', (lift, plot) => {
  expect(drawn({ span: lift })).toBe(plot);
});

test('text lines up wide characters, and is coloured only on request', async () => {
  const blocks = layOut(await gate(rows({ 日本語: 'F', abcdef: 'F' })), UNLIMITED_ROOM, {});
  expect(toText(blocks, false)).toMatch(/^ {2}FAIL {2}日本語 {2}0 of 1\n {2}FAIL {2}abcdef {2}0 of 1$/m);
  expect([false, true].map((colour) => toText(blocks, colour).includes('\u001b[31mFAIL'))).toEqual([false, true]);
});

test.each([
  ['evals\\a.eval.ts:12:5', { path: 'evals/a.eval.ts', line: 12 }],
  ['/etc/passwd:1', { path: 'evals/skill.eval.ts' }],
  ['../outside.ts:1', { path: 'evals/skill.eval.ts' }],
  ['nonsense', { path: 'evals/skill.eval.ts' }],
])('an assertion at %s is annotated at %j', async (at, place) => {
  const report = await gate(
    recordOf(plain('F', { each: () => ({ assertions: [{ label: 'a', status: 'fail', at }] }) })),
  );
  expect(annotationsOf(report, 5)).toEqual([
    { title: 'greets', message: expect.stringContaining('expected a greeting'), ...place },
  ]);
});

test("an annotation's title stays within 255 characters, however much it needs defusing", async () => {
  const [{ title }] = annotationsOf(await gate(rows({ only: 'F' }, { eval: '##['.repeat(200) })), 1);
  expect(title.length).toBeLessThanOrEqual(255);
});

describe('size', () => {
  function expectWithin(markdown, bytes) {
    expect(Buffer.byteLength(markdown)).toBeLessThan(bytes);
    expect(markdown.split('<details').length).toBe(markdown.split('</details>').length);
    expect(markdown).toMatch(/<\/sub>\n$/);
  }

  test('200 passing comparisons keep a row each', async () => {
    const markdown = commentMarkdown(await gate(manyEvals(200, { control: 'FFFFF', change: 'PPPPP' })));
    expectWithin(markdown, 62_000);
    expect(markdown.match(/helped.*\+39…\+100/g).length).toBeGreaterThanOrEqual(200);
  });

  test('3,000 failing evals with non-Latin names keep true totals, failures first, and say what is left out', async () => {
    const failing = manyEvals(3000, { control: 'PPPP', change: 'PFFF' }, (index) => `${'評価🧪'.repeat(30)} ${index}`);
    const report = await gate([...manyEvals(50, { only: 'P' }, (index) => `passing ${index}`), ...failing]);
    for (const [markdown, bytes] of [
      [commentMarkdown(report), 62_000],
      [summaryMarkdown(report, {}), 2 ** 20],
    ]) {
      expectWithin(markdown, bytes);
      expect(Buffer.byteLength(markdown)).toBeGreaterThan(bytes / 3);
      expect(markdown).toContain('3,000 of 3,050 gating cells failed');
      const shown = new Set(markdown.match(/(?<=^(\*\*|\|.*?)`[^`]*🧪) \d+/gmu)).size;
      expect(markdown.replaceAll(',', '')).toContain(
        `Left out to fit: ${3000 - shown} evals that did not pass; 50 evals that passed`,
      );
    }
  });

  test('one eval of very many cells, cases and checks, all with long names, fits too', async () => {
    const long = (index) => `${index}${'🧪'.repeat(400)}`;
    const attempts = Array.from({ length: 600 }, (_, index) => ({
      eval: long(index % 12),
      arm: long(index),
      harness: long(index),
      case: long(index),
      outcome: 'fail',
      message: long(index),
      checks: { [long(index)]: false },
    }));
    expectWithin(
      commentMarkdown(await gate(attempts, { base: attempts.slice(0, 7).map((row) => ({ ...row, outcome: 'pass' })) })),
      62_000,
    );
  });
});
