import { createHash } from 'node:crypto';
import SCRIPT from '#page-script';
import type { Block } from '../blocks.js';
import { toHtml } from '../writers/html.js';
import type { CaseTable } from './case-table/data.js';
import { embeddedJson, html, Markup } from './markup.js';
import { STYLE } from './style.js';

/** A Content Security Policy source that allows exactly this text. */
const hashSource = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

function casesSection(table: CaseTable): Markup {
  return html`<section id="cases" hidden></section>
<noscript><p class="small">The table of every case needs scripts.</p></noscript>
<script type="application/json" id="data">${embeddedJson(table)}</script>`;
}

/** One file that requests nothing, and can run no script or style but its own. */
export function page(name: string, blocks: Block[], charts: Markup[], cases: CaseTable): string {
  const policy = `default-src 'none'; script-src ${hashSource(SCRIPT)}; style-src ${hashSource(STYLE)}; img-src data:; base-uri 'none'; form-action 'none'`;
  const firstFold = blocks.findIndex(({ kind }) => kind === 'fold');
  const [summary, folds] = firstFold < 0 ? [blocks, []] : [blocks.slice(0, firstFold), blocks.slice(firstFold)];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,"><title>${name}</title>
<style>${new Markup(STYLE)}</style></head>
<body><main><section>${toHtml(summary)}${charts.length > 2 && cases.rows.length > 0 ? html`<a href="#cases">Go to every case</a>` : ''}</section>
<div class="charts">${charts}</div>
${cases.rows.length > 0 ? casesSection(cases) : ''}
${folds.length > 0 ? html`<section><h2>Details</h2>${toHtml(folds)}</section>` : ''}
</main><script>${new Markup(SCRIPT)}</script></body></html>
`.source;
}
