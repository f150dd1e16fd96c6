import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shortLabels } from '../../../src/report/html/charts/over-time.js';
import { cli } from '../../support/cli.js';
import { folderWith } from '../../support/files.js';
import { pageOf, tableIn } from '../../support/page.js';
import { rows } from '../../support/results.js';
import { supportAgent } from '../../support/support-agent.js';

const compared = (base, head) => pageOf(['compare', 'a.json', 'b.json'], { 'a.json': base, 'b.json': head });

/** A forest row's colours, and the side of zero that its interval's ends and its dot are on. */
function forestRow(page, label) {
  const [row] = page.split(`<span>${label}</span>`)[1].split('</div>');
  const [, zero] = /class="zero" x1="(.*?)%"/.exec(row);
  const [, bar, lo, hi] = /class="bar (\w+)" x1="(.*?)%" x2="(.*?)%"/.exec(row);
  const [, dot, at] = /class="dot (\w+)" cx="(.*?)%"/.exec(row);
  return { tones: [bar, dot], sides: [lo, at, hi].map((x) => Math.sign(x - zero)) };
}

const caseRows = (page) =>
  tableIn(page).rows.map(({ name, states, figures }) =>
    [name, states[0], ...figures.map((figure) => figure?.text)].join(' | '),
  );

const LOSS = { tones: ['worse', 'worse'], sides: [-1, -1, -1] };
const GAIN = { tones: ['better', 'better'], sides: [1, 1, 1] };
const twenty = (fieldsOf) => Array.from({ length: 20 }, (_, index) => ({ case: index, ...fieldsOf(index) }));

test('a pass rate that fell is drawn left of zero as worse, and one that rose right of it as better', async () => {
  const passingIn = (good) =>
    twenty((index) => ({ passed: good.includes(index % 2), tags: { topic: ['refunds', 'billing'][index % 2] } }));
  const swapped = await compared(passingIn([0]), passingIn([1]));
  expect([forestRow(swapped, 'topic: refunds'), forestRow(swapped, 'topic: billing')]).toEqual([LOSS, GAIN]);
  expect(forestRow(await compared(passingIn([0, 1]), passingIn([])), 'All cases')).toEqual(LOSS);
});

test.each([0, -1])('so is a score, with its scale moved by %i', async (shift) => {
  const run = (tone, style) =>
    twenty((index) => ({
      passed: true,
      scores: { tone: shift + tone + index / 1000, style: shift + style + index / 1000 },
    }));
  const page = await compared(run(0.8, 0.4), run(0.4, 0.8));
  expect([forestRow(page, 'tone'), forestRow(page, 'style')]).toEqual([LOSS, GAIN]);
});

test("a case's change is now less before, and the loss comes first", async () => {
  const page = await compared(
    rows({ only: { rose: 'PFFF', fell: 'PPPP' } }),
    rows({ only: { rose: 'PPPF', fell: 'PFFF' } }),
  );
  expect(caseRows(page)).toEqual(['fell | fell | 4 of 4 | 1 of 4 | −75', 'rose | improved | 1 of 4 | 3 of 4 | +50']);
});

test("a case's name cannot end the element that holds the table", async () => {
  const name = '</script><b>x';
  const run = rows({ only: { [name]: 'P', other: 'P' } });
  const page = await compared(run, run);
  expect(page).not.toContain(name);
  expect(tableIn(page).rows.map((row) => row.name)).toContain(name);
});

test('a row shows the measure that blocked', async () => {
  const run = (tone) => twenty((index) => ({ passed: true, scores: { tone: tone + index / 1000 } }));
  const [{ states, figures }] = tableIn(await compared(run(0.8), run(0.4))).rows;
  expect([states, figures]).toMatchObject([
    ['broke'],
    [{ order: expect.closeTo(0.81, 1) }, { order: expect.closeTo(0.41, 1) }, { text: '−0.40', aside: 'tone' }],
  ]);
});

test("each row has its own model's reason, and a model that did no worse is not blamed", async () => {
  const run = (outcomes) =>
    Object.entries(outcomes).flatMap(([harness, passed]) =>
      twenty(() => ({ harness, passed, message: `${harness} went wrong` })),
    );
  const { rows } = tableIn(await compared(run({ a: true, b: true, c: true }), run({ a: false, b: false, c: true })));
  const told = rows.filter(({ name }) => name === '0').map(({ model, states, reason }) => [model, states[0], reason]);
  expect(told).toEqual([
    ['a', 'broke', 'a went wrong'],
    ['b', 'broke', 'b went wrong'],
    ['c', 'passing', undefined],
  ]);
});

test.each(['vitest-swap', 'promptfoo-category'])('what broke in %s is what the report says broke', async (name) => {
  const files = { 'a.json': supportAgent(name.replace(/-.*/, '-main')), 'b.json': supportAgent(name) };
  const { broke } = JSON.parse((await cli(['compare', 'a.json', 'b.json', '--format', 'json'], files)).stdout);
  const marked = tableIn(await pageOf(['compare', 'a.json', 'b.json'], files)).rows.filter(
    ({ states }) => states[0] === 'broke',
  );
  expect(broke).not.toEqual([]);
  expect(new Set(marked.map(({ caseId }) => caseId))).toEqual(new Set(broke.map(({ caseId }) => caseId)));
});

test("cases under a missed gate keep the control's figure, and only those that fell broke", async () => {
  const files = {
    'run.json': rows({
      control: { lifted: 'PFFF', same: 'PPFF', fell: 'PPPP' },
      skill: { lifted: 'PPPF', same: 'PPFF', fell: 'PPPF' },
    }),
  };
  const args = ['run.json', '--gate', '90%'];
  expect(caseRows(await pageOf(args, files))).toEqual([
    'fell | broke | 4 of 4 | 3 of 4 | −25',
    'same | falls short | 2 of 4 | 2 of 4 | +0',
    'lifted | falls short | 1 of 4 | 3 of 4 | +50',
  ]);
  const { stdout } = await cli([...args, '--format', 'markdown'], files);
  expect(stdout).toMatch(/What broke.*`fell` \| 4 of 4.*What falls short.*`same` \| 2 of 4.*`lifted` \| 1 of 4/s);
});

test('a case that was flaky either broke or is flaky, and never both', async () => {
  const earlier = Array.from({ length: 12 }, (_, at) => [
    `old/${at}.json`,
    rows({ only: { wobbles: 'PPPF', dies: 'PPPF' } }),
  ]);
  const files = {
    ...Object.fromEntries(earlier),
    'a.json': rows({ only: { wobbles: 'PPPP', dies: 'PPPP' } }),
    'b.json': rows({ only: { wobbles: 'PPPF', dies: 'FFFF' } }),
  };
  const args = ['b.json', '--base', 'a.json', '--history', 'old', '--gate', 'all'];
  expect(tableIn(await pageOf(args, files)).rows.map(({ name, states }) => [name, ...states])).toEqual([
    ['dies', 'broke'],
    ['wobbles', 'falls short', 'flaky'],
  ]);
});

test('a settled lift shows each round, and the last is the one in the table', async () => {
  const cwd = folderWith({ 'evals.cjs': readFileSync('examples/lift/evals.cjs') });
  execFileSync('node', ['evals.cjs'], { cwd });
  const flags = ['--gate', 'lift-only', '--min-lift', '0', '--recheck-base', 'none', '--recheck-budget', '$5'];
  const { stdout: page } = await cli(
    ['results.jsonl', ...flags, '--recheck', 'node evals.cjs', '--format', 'html'],
    {},
    { cwd },
  );
  const [, before, after] = /<table>.*?>(\d+ of 40)<.*?>(\d+ of 40)</s.exec(page);
  expect([...page.matchAll(/<span>(.*?)<\/span><small>.*?(\w+)<\/small><svg/g)].map(([, ...parts]) => parts)).toEqual([
    [expect.stringMatching(/^First run: . of 5 → . of 5$/), 'open'],
    [expect.stringMatching(/^Round 1: .* of 10$/), 'open'],
    [expect.stringMatching(/^Round 2: .* of 20$/), 'open'],
    [`Round 3: ${before} → ${after}`, 'proven'],
  ]);
});

test('arms are named', async () => {
  const page = await pageOf(['run.json'], { 'run.json': rows({ baseline: { a: 'PF' }, terse: { a: 'PP' } }) });
  expect(tableIn(page).columns).toEqual(['baseline', 'terse', 'change']);
});

test.each([
  [
    ['runs/night-9.json', 'runs/night-10.json'],
    ['night-9', 'night-10'],
  ],
  [
    ['out/support-agent-nightly-2026-03-04/results.json', 'out/support-agent-nightly-2026-04-01/results.json'],
    ['03-04', '04-01'],
  ],
  [
    ['1a2b3c4', '1a9f000'],
    ['1a2b3c4', '1a9f000'],
  ],
])('the labels of %j keep the part that differs', (names, labels) => {
  expect(shortLabels(names)).toEqual(labels);
});
