// Drives the HTML report in the Chromium that is on PATH.

import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { bundledCli } from '../support/bundle.js';
import { folderWith } from '../support/files.js';
import { gate } from '../support/gate.js';
import { evalRepository, steady } from '../support/repository.js';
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
  const texts = (selector) => () => page.locator(`#cases ${selector}`).allTextContents();
  return { page, noise, texts, names: texts('.name button'), count: texts('output') };
}

const poll = (read) => expect.poll(read, { timeout: 10_000 });

test('the cases can be searched, filtered and sorted, by keyboard', async () => {
  const { page, noise, names, count, texts } = await opened(COMPARE, PULL_REQUEST);
  expect(await count()).toEqual(['60 of 60 cases, in 120 rows']);
  await page.getByRole('searchbox').focus();
  await page.keyboard.type('MONEY back');
  await poll(async () => new Set(await names())).toEqual(new Set(['money back 1', 'money back 2']));

  await page.getByRole('searchbox').fill('');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await poll(texts('.why')).toEqual(Array(12).fill(expect.stringContaining('issue_refund')));

  await page.keyboard.press('Space');
  for (const first of ['0 of 3', '3 of 3']) {
    await page.getByRole('button', { name: 'this run' }).press('Enter');
    await poll(async () => (await texts('[data-label="this run"]')())[0]).toBe(first);
  }
  await page.getByRole('button', { name: 'Show more' }).click();
  await poll(names).toHaveLength(120);
  expect(noise).toEqual([]);
});

test('the view and the open case are in the address, and survive a reload and Back', async () => {
  const { page, names, texts } = await opened(COMPARE, PULL_REQUEST);
  await page.getByLabel('slice').selectOption('category: refunds');
  await page.getByLabel('model').selectOption({ index: 1 });
  await page.getByLabel('state').selectOption('broke');
  await poll(async () => new Set(await texts('.name small')()).size).toBe(1);
  const filtered = await names();
  await page.locator('.name button').nth(1).click();

  await page.reload();
  expect([await names(), await texts('[aria-expanded=true]')()]).toEqual([filtered, [filtered[1]]]);
  await page.goBack();
  await poll(texts('[aria-expanded=true]')).toEqual([]);
  await page.goBack();
  await poll(() => page.getByLabel('state').inputValue()).toBe('');

  await page.getByRole('searchbox').fill('no such thing');
  await poll(texts('p')).toEqual(['No case matches. Show them all']);
  await page.getByRole('button', { name: 'Show them all' }).click();
  await poll(names).toHaveLength(100);
});

test('a case opens on its input, both outputs with their differences, and the whole explanation', async () => {
  const run = (passed, output) => [
    {
      case: 'refund',
      passed,
      input: 'Refund $900?',
      output,
      message: passed ? undefined : 'No policy cited.\n<b>See KB-103.</b>',
    },
  ];
  const files = { 'main.json': run(true, 'It needs a manager'), 'pr.json': run(false, 'It needs no manager') };
  const { page, noise, texts } = await opened([...COMPARE, '--html-outputs'], files);
  await page.getByRole('button', { name: 'refund' }).click();
  await poll(texts('pre')).toEqual(['Refund $900?', 'It needs a manager', 'It needs no manager']);
  expect(await Promise.all(['del', 'ins', '.whole'].map((selector) => texts(selector)()))).toEqual([
    ['a'],
    ['no'],
    ['No policy cited.\n<b>See KB-103.</b>'],
  ]);
  expect(noise).toEqual([]);
});

const range = (length) => Array.from({ length }, (_, at) => at);

test('a case opens on the attempt that fails the blamed check, under a key whose colours are not pass and fail', async () => {
  const run = (canLeak) =>
    range(20).flatMap((id) =>
      range(4).map((attempt) => {
        const leaks = canLeak && attempt === 2;
        const checks = { no_pii: !leaks, tone: attempt > 0, brief: attempt > 0 };
        return { case: id, passed: attempt > 0 && !leaks, checks, output: leaks ? 'It is Ann' : 'It is private' };
      }),
    );
  const { page, texts } = await opened([...COMPARE, '--html-outputs'], {
    'main.json': run(false),
    'pr.json': run(true),
  });
  await page.locator('.name button').first().click();
  await poll(texts('pre')).toEqual(['It is private', 'It is Ann']);
  expect(await texts('.key span')()).toEqual(['only in base', 'only in this run']);
  const styleOf = (selector) =>
    page.locator(selector).evaluate((element) => {
      const { backgroundColor, textDecorationLine } = getComputedStyle(element);
      return { colour: backgroundColor.match(/\d+/g).map(Number), textDecorationLine };
    });
  for (const [mark, key] of [
    ['del', '.only-before'],
    ['ins', '.only-after'],
  ]) {
    const style = await styleOf(mark);
    const [red, green, blue] = style.colour;
    expect([style, blue > Math.max(red, green)]).toEqual([await styleOf(key), true]);
  }
});

test('a case that improved and misses the gate falls short, beside its control', async () => {
  const run = rows({ control: { lifted: 'PFFF', kept: 'PPPP' }, skill: { lifted: 'PPPF', kept: 'PPPP' } });
  const { page, texts } = await opened(['run.json', '--gate', '90%'], { 'run.json': run });
  expect(await texts('tbody:first-of-type td')()).toEqual(['lifted', '1 of 4', '3 of 4', '+50', 'falls short', '']);
  expect(await page.locator('main').innerText()).not.toMatch(/what broke/i);
});

describe('210 cases in three evals and 35 categories', () => {
  const run = (isHead) =>
    range(210).map((id) => ({
      eval: ['billing', 'search', 'travel'][id % 3],
      case: `q${id}`,
      tags: { category: `topic ${id % 35}` },
      passed: !isHead || id >= 12,
    }));
  const files = { 'main.json': run(false), 'pr.json': run(true) };

  test('can be found by eval and by category', async () => {
    const { page, count } = await opened(COMPARE, files);
    await page.getByRole('searchbox').fill('travel');
    await poll(count).toEqual(['70 of 210 cases']);
    await page.getByRole('searchbox').fill('');
    await page.getByLabel('slice').selectOption('category: topic 34');
    await poll(count).toEqual(['6 of 210 cases']);
    await page.getByLabel('eval').selectOption('search');
    await poll(count).toEqual(['2 of 210 cases']);
  });

  test('stay in sight when one is opened after a filter was cleared', async () => {
    const { page, names, texts } = await opened(COMPARE, files);
    await page.getByLabel('Only what broke').check();
    await poll(names).toHaveLength(12);
    await page.getByLabel('Only what broke').uncheck();
    await page.getByRole('button', { name: 'Show more' }).click();
    await page.locator('.name button').nth(150).click();
    await poll(texts('[aria-expanded=true]')).toHaveLength(1);
    // Effects run after the next frame.
    await page.evaluate(async () => {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
    });
    expect(await names()).toHaveLength(210);
  });
});

test('cases that a recheck cleared say so, with their fresh counts', async () => {
  const file = join(folderWith(), 'report.html');
  const slip = `F${'P'.repeat(20)}`;
  const { report } = await evalRepository({ a: 'P', b: 'P', ...steady(10) }, { a: slip, b: slip }).recheck({
    flags: ['--output', file],
  });
  const page = await browser.newPage();
  await page.goto(`${pathToFileURL(file).href}#state=cleared as noise`);
  expect(report.recheck.cases).toHaveLength(2);
  expect(await page.locator('#cases td').allTextContents()).toEqual(
    report.recheck.cases.flatMap(({ case: name, base, head }) => [
      name,
      ...[base, head].map(({ pass, counted }) => `${pass} of ${counted}`),
      '+0run again',
      'cleared as noise',
      '',
    ]),
  );
});

test.for([390, 1100])('no model hides another in the plot of quality against cost, at %i px', async (width) => {
  const run = [0.001, 0.0011, 0.0012, 0.02, 0.08].flatMap((cost, at) =>
    rows({ only: [...'PPPPF'] }, { harness: `m${at}`, cost }),
  );
  const { page } = await opened(
    ['run.json', '--gate', 'lift-only'],
    { 'run.json': run },
    { viewport: { width, height: 700 } },
  );
  const boxes = await Promise.all((await page.locator('circle').all()).map((circle) => circle.boundingBox()));
  const gaps = boxes.flatMap((one, at) =>
    boxes.slice(0, at).map(({ x, y }) => Math.hypot(x - one.x, y - one.y) - one.width),
  );
  expect([boxes.length, gaps.filter((gap) => gap < 0)]).toEqual([5, []]);
});

test('a row has the score that blocked, and its record', async () => {
  const run = (tone) => Array.from({ length: 12 }, (_, at) => ({ case: at, passed: true, scores: { tone } }));
  const files = { 'main.json': run(0.9), 'pr.json': run(0.4), 'old/1.json': run(0.9), 'old/2.json': run(0.9) };
  const { texts } = await opened([...COMPARE, '--history', 'old'], files);
  expect(await texts('tbody:first-of-type td')()).toEqual([
    '0',
    '0.90',
    '0.40',
    '−0.50tone',
    'brokepassed 2 of 2 in earlier runs',
    'tone',
  ]);
});

describe('over time', () => {
  const TREND = ['trend', 'runs/*', '--config', 'policy.yml'];
  const files = { ...series({ slide: 0, step: 0.3 }), 'policy.yml': 'quarantine: [{ case: task 39, reason: slow }]' };

  test('each slice has a line, runs are labelled, and the step is marked', async () => {
    const { page } = await opened(TREND, files, { javaScriptEnabled: false });
    const chart = (caption) => page.locator('figure', { has: page.locator('figcaption', { hasText: caption }) });
    expect(await chart('of each slice').locator('.trace').count()).toBe(4);
    expect(await chart('pass rate, by run').locator('.tick').allTextContents()).toEqual(
      expect.arrayContaining(['run-1', 'run-20']),
    );
    expect(await chart('pass rate, by run').locator('.step').count()).toBe(1);
    expect(await chart('pass rate, by run').textContent()).toContain('Step at runs/run-9.jsonl');
  });

  test('the score in the headline has a chart, however many scores come before it', async () => {
    const scores = (run) =>
      Object.fromEntries([...'abcdef'].map((name) => [name, name === 'f' && run > 3 ? 0.3 : 0.8]));
    const runs = Array.from({ length: 8 }, (_, run) => [
      `runs/${run}.json`,
      [{ case: 'only', passed: true, scores: scores(run) }],
    ]);
    const { page } = await opened(['trend', 'runs/*'], Object.fromEntries(runs));
    expect(await page.locator('h1').textContent()).toContain('f fell');
    expect(await page.locator('figcaption').allTextContents()).toContain('f, by run');
  });

  test('a quarantined case is listed, and a flaky one offers an entry that the policy file takes', async () => {
    const { page, names } = await opened(TREND, files, { permissions: ['clipboard-read', 'clipboard-write'] });
    await page.getByLabel('state').selectOption('quarantined');
    await poll(names).toEqual(['task 39']);
    await page.getByLabel('state').selectOption('flaky');
    await page.getByRole('button', { name: 'task 1', exact: true }).click();
    await page.getByRole('button', { name: 'Copy' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    const config = `quarantine:\n${await page.evaluate('navigator.clipboard.readText()')}`;
    expect((await gate(files['runs/run-1.jsonl'], { config })).quarantined).toMatchObject([{ case: 'task 1' }]);
  });
});

test('three models have one table, and a plot of quality against cost', async () => {
  const run = ['small', 'medium', 'large'].flatMap((harness, at) =>
    rows({ only: ['P', 'F', 'FPP'[at]] }, { harness, cost: at + 1 }),
  );
  const { page } = await opened(['run.json', '--gate', 'lift-only'], { 'run.json': run });
  expect(await page.locator('section:first-child > .scroll tbody tr').count()).toBe(3);
  expect(await page.locator('figure li').allTextContents()).toEqual([
    'small 33% for $1.00',
    'medium 67% for $2.00',
    'large 67% for $3.00',
  ]);
});

test.for([
  ['a run', ['compare', 'runs/run-1.jsonl', 'runs/run-20.jsonl', '--history', 'runs/run-1?.jsonl']],
  ['a trend', ['trend', 'runs/*']],
])('on a phone nothing of %s lies out of sight, with scripts or without', async ([, args]) => {
  const files = series({ name: (index) => `${'a_very_long_name_'.repeat(6)}${index}` });
  for (const javaScriptEnabled of [true, false]) {
    const { page, noise } = await opened(args, files, { javaScriptEnabled, viewport: { width: 390, height: 700 } });
    const outside = await page.evaluate(() =>
      [...document.querySelectorAll('h1, td, td *, figure text, figure span, figure small')]
        .filter((element) => element.getBoundingClientRect().right > 390 || element.getBoundingClientRect().left < 0)
        .map((element) => element.outerHTML),
    );
    expect([outside, noise, await page.locator('figure').count()]).toEqual([
      [],
      [],
      expect.toSatisfy((count) => count >= 4),
    ]);
    expect(await page.locator('.newest:visible').count()).toBe(javaScriptEnabled ? 40 : 0);
  }
});

test('names stay text, and the policy stops any other script', async () => {
  const name = (index) => `</script></title><img src=x onerror=alert(1)>"'<!--${index}`;
  const files = series({ name });
  for (const args of [
    ['trend', 'runs/*'],
    ['compare', 'runs/run-1.jsonl', 'runs/run-20.jsonl', '--history', 'runs/run-1?.jsonl'],
  ]) {
    const { page, noise, names } = await opened(args, files);
    expect(await names()).toContain(name(0));
    expect([await page.locator('img').count(), await page.locator('script').count(), noise]).toEqual([0, 2, []]);
    await expect(page.addScriptTag({ content: 'window.ran = true' })).rejects.toThrow('Content Security Policy');
  }
});

test('10,000 cases are drawn a page at a time, and a search is for a phrase, exact names first', async () => {
  const run = (letter) =>
    rows({
      only: Object.fromEntries(
        Array.from({ length: 10_000 }, (_, at) => [`login question ${at}`, at === 9000 ? letter : 'PP']),
      ),
    });
  const { page, names, count } = await opened(COMPARE, { 'main.json': run('PP'), 'pr.json': run('FF') });
  expect(await names()).toHaveLength(100);
  await page.getByRole('searchbox').fill('login question 900');
  await poll(count).toEqual(['11 of 10,000 cases']);
  expect((await names()).slice(0, 2)).toEqual(['login question 900', 'login question 9000']);
});
