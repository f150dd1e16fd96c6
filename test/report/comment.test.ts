import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { annotationsOf } from '../../src/report/annotations.js';
import { summaryMarkdown } from '../../src/report/fit.js';
import { COMMENT_LIMITS, layOut, NO_LIMITS } from '../../src/report/layout.js';
import { drawn } from '../../src/report/writers/plot.js';
import { toText } from '../../src/report/writers/terminal.js';
import { commentOf, gate, textOf } from '../support/gate.js';
import { plain, record, recordOf, rows, tries } from '../support/results.js';
import { supportAgent } from '../support/support-agent.js';

const headingOf = async (results, inputs) => commentOf(await gate(results, inputs)).split('\n')[0];
const manyEvals = (count, arms, name = (index) => `eval ${index}`) =>
  Array.from({ length: count }, (_, index) => rows(arms, { eval: name(index), checks: { builds: true } })).flat();

test.each([
  [rows({ only: 'P' }), {}, '## ✅ Clear to merge: 1 of 1 attempt passed'],
  [rows({ a: 'P', b: 'F', c: 'E' }), {}, '## ❌ Blocked: `b` failed 1 of 1 attempt, under `gate: all`'],
  [rows({ a: 'P', c: 'E' }), {}, '## ⛔ Blocked: `c` could not be judged (nothing but errors)'],
  [{ ...recordOf(plain('P')), status: 'budget' }, {}, '## ⛔ Blocked: the run is incomplete'],
  [
    rows({ only: 'F' }),
    { 'report-only': true },
    '## ❌ Would block, but only reports: this run failed 1 of 1 attempt, under `gate: all`',
  ],
  [
    rows({ control: 'P', change: 'F' }),
    { 'compare-gate': 'none' },
    "## ℹ️ Nothing gated: can't tell yet whether `change` helps (−100 points)",
  ],
  [record([]), { 'allow-empty': true }, '## ℹ️ Nothing gated: there are no results, which `allow-empty` allows'],
  [
    rows({ only: 'S' }),
    { 'allow-empty': true },
    '## ℹ️ Nothing gated: every eval was skipped, which `allow-empty` allows',
  ],
])('the heading is the verdict, %#', async (results, inputs, heading) => {
  expect(await headingOf(results, inputs)).toBe(heading);
});

test('failures come first and open, and what passed is folded', async () => {
  const [open, folded] = commentOf(
    await gate([...rows({ only: 'P' }, { eval: 'fine' }), ...rows({ only: 'F' }, { eval: 'broken' })]),
  ).split('<details>');
  expect([open.includes('broken'), open.includes('fine'), folded.includes('fine')]).toEqual([true, false, true]);
});

test('a near miss is not rounded into the bar that it missed', async () => {
  expect(commentOf(await gate(rows({ only: tries(799, 1000) }), { gate: 0.8 }))).toMatch(
    /passes 79\.9%, under `gate: 80%`/,
  );
  expect(textOf((await gate(rows({ control: 'FF', change: 'PP' }), { 'min-lift': 0.072 })).findings)).toMatch(
    /as low as \+7,.*asks for \+7\.2/,
  );
});

test('text lines up wide characters, and is coloured only on request', async () => {
  const blocks = layOut((await gate(rows({ 日本語: 'F', abcdef: 'F' }))).inner, NO_LIMITS, {});
  expect(toText(blocks, false)).toMatch(/^ {2}FAIL 日本語( +)0 of 1\n {2}FAIL abcdef\1(0 of 1)$/m);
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
  expect(annotationsOf(report.inner, 5)).toEqual([
    { title: 'greets', message: expect.stringContaining('expected a greeting'), ...place },
  ]);
});

test("an annotation's title stays within 255 characters, however much it needs defusing", async () => {
  const [{ title }] = annotationsOf((await gate(rows({ only: 'F' }, { eval: '##['.repeat(200) }))).inner, 1);
  expect(title.length).toBeLessThanOrEqual(255);
});

describe('size', () => {
  function expectWithin(markdown, bytes) {
    expect(Buffer.byteLength(markdown)).toBeLessThan(bytes);
    expect(markdown.split('<details').length).toBe(markdown.split('</details>').length);
    expect(markdown).toMatch(/<\/sub>\n$/);
  }

  test('200 passing comparisons keep a row each', async () => {
    const markdown = commentOf(await gate(manyEvals(200, { control: 'FFFFF', change: 'PPPPP' })));
    expectWithin(markdown, 62_000);
    expect(markdown.match(/\+39…\+100.*helped/g).length).toBeGreaterThanOrEqual(200);
  });

  test('3,000 failing evals with non-Latin names keep true totals, failures first, and say what is left out', async () => {
    const failing = manyEvals(3000, { control: 'PPPP', change: 'PFFF' }, (index) => `${'評価🧪'.repeat(30)} ${index}`);
    const report = await gate([...manyEvals(50, { only: 'P' }, (index) => `passing ${index}`), ...failing]);
    for (const [markdown, bytes] of [
      [commentOf(report), 62_000],
      [summaryMarkdown(report.inner, {}), 2 ** 20],
    ]) {
      expectWithin(markdown, bytes);
      expect(Buffer.byteLength(markdown)).toBeGreaterThan(bytes / 3);
      expect(markdown).toContain('3,000 of 3,050 evals fail `gate: all`');
      const shown = new Set(markdown.match(/(?<=^\| ❌ `[^`]*🧪) \d+/gmu)).size;
      expect(markdown.replaceAll(',', '')).toContain(`…and ${3050 - shown} more`);
      expect(markdown).not.toContain('passing 0');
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
      commentOf(await gate(attempts, { base: attempts.slice(0, 7).map((row) => ({ ...row, outcome: 'pass' })) })),
      62_000,
    );
  });
});

test('many regressions, with long tags, score names and reasons, fit', async () => {
  const long = (index) => `${index}${'🧪'.repeat(35)}`;
  const run = (drop) =>
    Array.from({ length: 1200 }, (_, attempt) => {
      const index = attempt % 300;
      const many = (value) =>
        Object.fromEntries(Array.from({ length: 30 }, (_, each) => [long(each).repeat(4), value(each)]));
      return {
        case: long(index).repeat(6),
        passed: !(drop && index % 20 < 2),
        message: long(index).repeat(6),
        tags: many((each) => long((index + each) % 20)),
        scores: many((each) => 0.5 + ((index + each) % 7) / 50 - drop),
      };
    });
  const markdown = commentOf(await gate(run(0.2), { base: run(0), 'fail-on-regression': true }));
  expect([Buffer.byteLength(markdown) < 62_000, markdown.includes('What broke')]).toEqual([true, true]);
});

test('two cases whose names start alike stay two rows', async () => {
  const question = (end) => `${'Read the policy. '.repeat(9)}\n${end}\n${'Be brief. '.repeat(9)}`;
  const results = ['refund', 'cancel'].map((end) => ({
    success: false,
    prompt: {},
    vars: { question: question(end) },
  }));
  const report = await gate({ results: { results } });
  expect(new Set(report.broke.map((found) => found.case)).size).toBe(2);
  expect(
    commentOf(report)
      .split('What broke')[1]
      .match(/0 of 1/g),
  ).toHaveLength(2);
});

test('the check that broke is blamed, and not one that failed before too', async () => {
  const run = (cites) => rows({ only: Array(8).fill('FF') }, { checks: { polite: false, cites } });
  const report = await gate(run(false), { base: run(true) });
  expect(report.broke[0].check).toBe('cites');
});

test.each([
  [
    'a collapse is not told to add cases',
    rows({ control: Array(8).fill('P'), change: Array(8).fill('F') }),
    { 'min-lift': -0.1 },
    /takes about|add cases/,
  ],
  ['a safety check is not told to loosen', rows({ only: tries(9, 10) }, { eval: 'no secrets leak' }), {}, /passRate/],
])('%s', async (_, results, inputs, wrong) => {
  expect(commentOf(await gate(results, inputs)).split('<details')[0]).toSatisfy(
    (markdown) => /[Ff]ix/.test(markdown) && !wrong.test(markdown),
  );
});

test.each([40, 72])('text keeps within a terminal of %i columns', async (width) => {
  const report = await gate(supportAgent('promptfoo-category'), { base: supportAgent('promptfoo-main') });
  const text = toText(layOut(report.inner, COMMENT_LIMITS, {}), false, width);
  expect(Math.max(...text.split('\n').map(({ length }) => length))).toSatisfy(
    (longest) => longest <= Math.max(width, 56),
  );
});

const FONTS = ['Liberation Mono', 'DejaVu Sans Mono'];
const familiesWith = (pattern) => String(spawnSync('fc-list', [pattern, 'family']).stdout).split('\n');

test.skipIf(!FONTS.every((font) => familiesWith(':').includes(font)))(
  "the plot's characters are in GitHub's monospace fonts",
  () => {
    const characters = new Set([{ share: 0.4 }, { axis: 'share' }].map(drawn).join(''));
    for (const character of characters)
      expect(familiesWith(`:charset=${character.codePointAt(0).toString(16)}`)).toEqual(expect.arrayContaining(FONTS));
  },
);
