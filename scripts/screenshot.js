// Shows comments as a reviewer sees them, side by side. Needs cmark-gfm and chromium on PATH.
// Usage: node scripts/screenshot.js [--dark] [--open] [--width 820] OUT.png COMMENT.md...
import { execFileSync, execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { dark: { type: 'boolean' }, open: { type: 'boolean' }, width: { type: 'string', default: '820' } },
});
const [out, ...files] = positionals;
const stylesheet = values.dark
  ? import.meta.resolve('github-markdown-css/github-markdown-dark.css')
  : import.meta.resolve('github-markdown-css/github-markdown-light.css');
const css = readFileSync(new URL(stylesheet), 'utf8');
const layout = `body { margin: 0; display: inline-flex; gap: 8px }
  .markdown-body { flex: none; box-sizing: border-box; width: ${values.width}px; padding: 16px; font-size: 14px }`;
const comments = files.map((file) => {
  const html = execFileSync('cmark-gfm', ['--unsafe', '-e', 'table', '-e', 'autolink', file], { encoding: 'utf8' });
  return `<div class="markdown-body">${values.open ? html.replaceAll('<details>', '<details open>') : html}</div>`;
});

const browser = await chromium.launch({ executablePath: String(execSync('command -v chromium')).trim() });
const page = await browser.newPage({ viewport: { width: (Number(values.width) + 8) * files.length, height: 800 } });
await page.setContent(`<!doctype html><meta charset="utf-8"><style>${css}${layout}</style>${comments.join('')}`);
await page.locator('body').screenshot({ path: out });
await browser.close();
