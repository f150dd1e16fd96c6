// Drives a trend's table of cases in the Chromium that is on PATH.

import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { gate } from '../support/gate.js';
import { pageOf } from '../support/page.js';

const browser = await chromium.launch({ executablePath: String(execSync('command -v chromium')).trim() });
afterAll(() => browser.close());

const [STEADY, COIN, MOSTLY] = ['P'.repeat(20), 'PF'.repeat(10), 'PPPFPPPPFPPPPPPFPPPP'];
const BROKEN = 'P'.repeat(10) + 'F'.repeat(10);

/** Each case has a letter a run, and its row's fields. */
const runAt = (cases, run) => cases.map(([letters, fields]) => ({ ...fields, passed: letters[run] === 'P' }));

async function trendOf(cases) {
  const files = Object.fromEntries([...STEADY].map((_, run) => [`runs/${run}.json`, runAt(cases, run)]));
  const page = await browser.newPage();
  await page.setContent(await pageOf(['trend', 'runs/*'], files));
  return page;
}

test('the offered entries make one policy together, which leaves a namesake in another eval gating', async () => {
  const cases = [
    [COIN, { eval: 'billing', case: 'greeting' }],
    [MOSTLY, { eval: 'billing', case: 'say "hi", {name}: #1' }],
    [STEADY, { eval: 'search', case: 'greeting' }],
  ];
  const page = await trendOf(cases);
  let config = 'quarantine:\n';
  for (const at of [0, 1]) {
    await page.locator('.name button').nth(at).click();
    config += await page.locator('#cases tbody').nth(at).locator('.open pre').textContent();
  }
  const { quarantined } = await gate(runAt(cases, 0), { config });
  expect(quarantined).toMatchObject(cases.slice(0, 2).map(([, fields]) => fields));
});

test('the flakiest case comes first', async () => {
  const page = await trendOf([
    [STEADY, { case: 'steady' }],
    [MOSTLY, { case: 'mostly' }],
    [COIN, { case: 'half' }],
  ]);
  expect(await page.locator('.name button').allTextContents()).toEqual(['half', 'mostly', 'steady']);
});

test('on two models, the filter counts each case once, as the summary does', async () => {
  const page = await trendOf(
    [BROKEN, COIN, STEADY].flatMap((letters, at) => [
      [letters, { case: at, harness: 'small' }],
      [STEADY, { case: at, harness: 'large' }],
    ]),
  );
  expect(await page.getByText('Cases:').textContent()).toBe('Cases: 1 broken, 1 flaky, 1 steady.');
  const options = await page.getByLabel('state').locator('option').allTextContents();
  expect(options.slice(1)).toEqual(['broken (1)', 'flaky (1)', 'steady (1)']);
});
