// Drives the HTML report in the Chromium that is on PATH.
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { bundledCli } from '../support/bundle.js';
import { folderWith } from '../support/files.js';
import { rows } from '../support/results.js';
import { series } from '../support/series.js';
import { supportAgent } from '../support/support-agent.js';

const browser = await chromium.launch({ executablePath: String(execSync('command -v chromium')).trim() });
afterAll(() => browser.close());

const COMPARE = ['compare', 'main.json', 'pr.json'];
const PULL_REQUEST = { 'main.json': supportAgent('promptfoo-main'), 'pr.json': supportAgent('promptfoo-category') };

/** `noise` gathers whatever the page logs, throws or requests. */
async function opened(args, files, options) {
  const cwd = folderWith(files);
  await bundledCli([...args, '--output', 'report.html'], {}, { cwd });
  const url = pathToFileURL(join(cwd, 'report.html')).href;
  const page = await browser.newPage(options);
  const noise = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.message));
  page.on('request', (request) => request.url() !== url && noise.push(request.url()));
  await page.goto(url);
  return { page, noise, column: (number) => page.locator(`#cases td:nth-child(${number})`).allTextContents() };
}

test('the cases can be searched, filtered and sorted, by keyboard', async () => {
  const { page, noise, column } = await opened(COMPARE, PULL_REQUEST);
  expect(await page.locator('#count').textContent()).toBe('120 of 120');
  await page.getByRole('searchbox').focus();
  await page.keyboard.type('MONEY back small');
  expect((await column(1)).sort()).toEqual(['money back 1', 'money back 2']);

  await page.getByRole('searchbox').fill('');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  expect(await column(6)).toEqual(Array(12).fill(expect.stringContaining('issue_refund')));

  await page.keyboard.press('Space');
  await page.getByRole('button', { name: 'Now' }).press('Enter');
  expect((await column(4))[0]).toBe('0 of 3');
  await page.getByRole('button', { name: 'Now' }).press('Enter');
  expect((await column(4))[0]).toBe('3 of 3');
  await page.getByRole('button', { name: 'Show more' }).click();
  expect([(await column(1)).length, noise]).toEqual([120, []]);
});

test('the verdict and the charts show with scripts off, and fit a phone', async () => {
  const options = { javaScriptEnabled: false, viewport: { width: 375, height: 700 } };
  for (const [args, files, heading, charts] of [
    [COMPARE, PULL_REQUEST, 'refunds', 2],
    [['trend', 'runs/*'], series(), 'has slid', 4],
  ]) {
    const { page, noise } = await opened(args, files, options);
    expect(await page.locator('h1').textContent()).toContain(heading);
    expect([await page.locator('figure svg:visible').count(), noise]).toEqual([charts, []]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  }
});

test('names stay text, and the policy stops any other script', async () => {
  const name = (index) => `</script></title><img src=x onerror=alert(1)>"'<!--${index}`;
  const files = series({ name });
  for (const args of [
    ['trend', 'runs/*'],
    ['compare', 'runs/run-1.jsonl', 'runs/run-20.jsonl', '--history', 'runs/run-1?.jsonl'],
  ]) {
    const { page, noise, column } = await opened(args, files);
    expect(await column(1)).toContain(name(0));
    expect([await page.locator('img').count(), await page.locator('script').count(), noise]).toEqual([0, 2, []]);
    await expect(page.addScriptTag({ content: 'window.ran = true' })).rejects.toThrow('Content Security Policy');
  }
});

test('10,000 cases are drawn a page at a time, and all can be found', async () => {
  const run = (last) => rows({ only: Array.from({ length: 10_000 }, (_, index) => (index === 9999 ? last : 'P')) });
  const { page, column } = await opened(COMPARE, { 'main.json': run('P'), 'pr.json': run('F') });
  expect(await column(1)).toHaveLength(100);
  await page.getByRole('searchbox').fill('9876');
  expect(await column(1)).toEqual(['9876']);
});
