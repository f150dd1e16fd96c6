import { expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { rows } from '../../support/results.js';

async function pageOf(base, head) {
  return (await cli(['compare', 'a.json', 'b.json', '--format', 'html'], { 'a.json': base, 'b.json': head })).stdout;
}

/** A forest row's colours, and the side of zero that its interval's ends and its dot are on. */
function forestRow(page, label) {
  const [row] = page.split(`<g><title>${label}: `)[1].split('</g>');
  const [, zero] = /class="zero" x1="(.*?)"/.exec(row);
  const [, bar, lo, hi] = /class="bar (\w+)" x1="(.*?)" x2="(.*?)"/.exec(row);
  const [, dot, at] = /class="dot (\w+)" cx="(.*?)"/.exec(row);
  return { tones: [bar, dot], sides: [lo, at, hi].map((x) => Math.sign(x - zero)) };
}

function caseRows(page) {
  const table = JSON.parse(/<script type="application\/json" id="data">(.*?)<\/script>/s.exec(page)[1]);
  return table.rows.map(({ cells }) => Object.fromEntries(table.columns.map((name, index) => [name, cells[index]])));
}

const LOSS = { tones: ['worse', 'worse'], sides: [-1, -1, -1] };
const GAIN = { tones: ['better', 'better'], sides: [1, 1, 1] };
const twenty = (fieldsOf) => Array.from({ length: 20 }, (_, index) => ({ case: index, ...fieldsOf(index) }));

test('a pass rate that fell is drawn left of zero as worse, and one that rose right of it as better', async () => {
  const passingIn = (good) =>
    twenty((index) => ({ passed: good.includes(index % 2), tags: { topic: ['refunds', 'billing'][index % 2] } }));
  const swapped = await pageOf(passingIn([0]), passingIn([1]));
  expect([forestRow(swapped, 'topic: refunds'), forestRow(swapped, 'topic: billing')]).toEqual([LOSS, GAIN]);
  expect(forestRow(await pageOf(passingIn([0, 1]), passingIn([])), 'All cases')).toEqual(LOSS);
});

test.each([0, -1])('so is a score, with its scale moved by %i', async (shift) => {
  const run = (tone, style) =>
    twenty((index) => ({
      passed: true,
      scores: { tone: shift + tone + index / 1000, style: shift + style + index / 1000 },
    }));
  const page = await pageOf(run(0.8, 0.4), run(0.4, 0.8));
  expect([forestRow(page, 'tone'), forestRow(page, 'style')]).toEqual([LOSS, GAIN]);
});

test("a case's change is now less before, and the loss comes first", async () => {
  const page = await pageOf(
    rows({ only: { rose: 'PFFF', fell: 'PPPP' } }),
    rows({ only: { rose: 'PPPF', fell: 'PFFF' } }),
  );
  expect(caseRows(page)).toMatchObject([
    { Case: 'fell', Before: ['4 of 4', 1], Now: ['1 of 4', 0.25], Change: ['−75', -0.75] },
    { Case: 'rose', Before: ['1 of 4', 0.25], Now: ['3 of 4', 0.75], Change: ['+50', 0.5] },
  ]);
});

test("a case's name cannot end the element that holds the table", async () => {
  const name = '</script><b>x';
  const run = rows({ only: { [name]: 'P', other: 'P' } });
  const page = await pageOf(run, run);
  expect(page).not.toContain(name);
  expect(caseRows(page).map(({ Case }) => Case)).toContain(name);
});
