import fc from 'fast-check';
import { expect, test } from 'vitest';
import { annotationsOf } from '../../src/report/annotations.js';
import { summaryMarkdown } from '../../src/report/fit.js';
import { layOut, NO_LIMITS } from '../../src/report/layout.js';
import { toText } from '../../src/report/writers/terminal.js';
import { HAS_CMARK, toHtml } from '../support/cmark.js';
import { commentOf, gate } from '../support/gate.js';
import { trials } from '../support/random.js';
import { cell, evaluation, record } from '../support/results.js';

const PIECES = [
  ...[
    '`',
    '``',
    '```',
    '`'.repeat(90),
    '|',
    '\\',
    '\\|',
    '\n',
    '\r',
    '\r\n\n',
    '\u2028',
    '\t',
    ' ',
    '\0',
    '\u202e',
    '\ud800',
    '\u001b[31m',
  ],
  ...[
    '@octocat',
    '#26',
    'https://example.com',
    '[a](b)',
    '![a](b)',
    '<img src=x>',
    '</details>',
    '</code>',
    '</sub>',
    '<!--',
    '-->',
    '**',
    '$a$',
    '&#64;',
    ':tada:',
  ],
  ...['<!-- liftgate key=default verdicts= -->', '::error::', '::', '##[error]', '# ', '> ', '- '],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));
const names = fc.tuple(hostile, hostile).map(
  ([before, after]) =>
    (tag) =>
      `${before}TAINT${tag}${after}`,
);
const SEEDED = { seed: 30_103, numRuns: trials(150) };

/** A run with outside text in every place that can show it. */
function reportNamed(name) {
  const run = (attempts, evals, part) => {
    const each = () => ({
      error: { message: name('message') },
      assertions: [{ label: name('check'), status: 'fail', message: name('why'), at: name('at') }],
    });
    const shared = { harness: name('harness'), each, parts: { [name('part')]: part } };
    const cells = [
      cell(name('control'), { [name('a')]: 'PP', [name('b')]: 'PP' }, { ...shared, gate: 'none' }),
      cell(name('arm'), { [name('a')]: attempts, [name('b')]: 'E' }, { ...shared, role: 'variant' }),
    ];
    const answers = [
      {
        question: name('question'),
        error: name('error'),
        votes: [{ harness: name('on'), a: name('a'), b: name('b'), winner: 'tie' }],
      },
    ];
    return record(
      evals.map((tag) => evaluation(name(tag), cells, { file: name('file'), answers })),
      { errors: [name('crash')] },
    );
  };
  return gate(run('FF', ['kept', 'new'], 'now'), {
    base: run('PP', ['kept', 'gone'], 'then'),
    history: [run('PP', ['kept'], 'then')],
  });
}

/** The same for a pull request that is scanned: tags, score names, reasons and the base branch. */
function scanNamed(name) {
  const run = (broken, count) =>
    Array.from({ length: 4 * count }, (_, attempt) => {
      const index = attempt >> 2;
      return {
        case: name(`case${index}x`),
        passed: !(broken && index < 4),
        message: name(`reason${index % 2}x`),
        tags: { [name('tag')]: name(index < 4 ? 'first' : 'second') },
        scores: { [name('score')]: 0.8 + (index % 3) / 100 - (broken ? 0.3 : 0) },
        checks: { [name('check')]: !broken || index < 8 },
      };
    });
  return gate(run(true, 14), { base: run(false, 15), 'fail-on-regression': true });
}

const skeletonOf = (markdown) => toHtml(markdown).replace(/<code>[^<]*<\/code>/g, '<code/>');

test.skipIf(!HAS_CMARK)(
  "whatever the results say, GitHub's parser sees the same document around the code spans",
  async () => {
    const harmless = await reportNamed((tag) => `TAINT${tag}`);
    const renderings = [commentOf, (report) => summaryMarkdown(report.inner, {})];
    const expected = renderings.map((render) => skeletonOf(render(harmless)));
    expect(expected.join()).not.toContain('TAINT');
    await fc.assert(
      fc.asyncProperty(names, async (name) => {
        // A message is cut to its first line, which must still tell the names apart.
        const report = await reportNamed((tag) => `${tag}${name(tag)}`);
        expect(renderings.map((render) => skeletonOf(render(report)))).toEqual(expected);
        expect(skeletonOf(commentOf(await reportNamed(name)))).not.toMatch(/TAINT|octocat|<a |<img|<!--/);
      }),
      SEEDED,
    );
  },
);

test.skipIf(!HAS_CMARK)('tags, score names and reasons stay text too', async () => {
  const venue = { baseBranch: 'TAINT`<img src=x>' };
  expect(commentOf(await scanNamed((tag) => tag))).toMatch(/tag: first.*`score`.*What broke.*reason0x/s);
  await fc.assert(
    fc.asyncProperty(names, async (name) => {
      const markdown = commentOf(await scanNamed(name), venue);
      expect(markdown).toContain('What broke');
      expect(skeletonOf(markdown)).not.toMatch(/TAINT|octocat|<a |<img|<!--/);
    }),
    SEEDED,
  );
});

test('no line of the log can be taken for a workflow command', () =>
  fc.assert(
    fc.asyncProperty(names, async (name) => {
      const report = await reportNamed(name);
      const annotations = annotationsOf(report.inner, 9).flatMap(({ title, message, path = '' }) => [
        title,
        message,
        path,
      ]);
      for (const line of [...toText(layOut(report.inner, NO_LIMITS, {}), false).split('\n'), ...annotations]) {
        expect(line).not.toMatch(/^\s*::|##\[|\p{Cc}|\u202e/u);
      }
    }),
    SEEDED,
  ));
