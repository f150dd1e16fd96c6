import { createHash } from 'node:crypto';
import SCRIPT from '#page-script';
import type { Block } from '../blocks.js';
import { toHtml } from '../writers/html.js';
import type { CaseTable } from './case-table/data.js';
import { embeddedJson, html, Markup } from './markup.js';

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

const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2230; --dim: #5b6577; --line: #dfe3ea; --accent: #2b59d0; --bad: #c62839; --good: #147a45; --warn: #9a6200; --calm: #b9dcc7; --after: #d5e2ff; --before: #ecdcf7 }
@media (prefers-color-scheme: dark) { :root { --page: #0f1218; --card: #181c25; --ink: #e7eaf0; --dim: #9aa4b6; --line: #2b3240; --accent: #82a6ff; --bad: #ff7b86; --good: #58c98b; --warn: #e8b04b; --calm: #2d5a3f; --after: #24407a; --before: #503168 } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1100px; margin: auto; padding: 20px 12px 48px }
section, figure { margin: 0 0 16px; padding: 16px clamp(12px, 3vw, 24px); background: var(--card); border: 1px solid var(--line); border-radius: 12px; min-width: 0 }
h1 { margin: 4px 0 16px; font-size: clamp(20px, 4vw, 27px); line-height: 1.3 }
h2, figcaption { margin: 0 0 10px; font-size: 16px; font-weight: 600; overflow-wrap: anywhere }
h3, h4 { margin: 14px 0 6px; font-size: 14px; font-weight: 600 } h4 { margin-top: 0 }
figcaption::first-letter { text-transform: uppercase }
code { padding: 1px 5px; border-radius: 5px; background: var(--page); font: .9em ui-monospace, monospace; overflow-wrap: anywhere }
a { color: var(--accent) }
small, .small, output { color: var(--dim); font-size: 13px }
td small, th small { display: block; font-weight: 400 }
.quote { padding: 6px 12px; border-left: 3px solid var(--warn); background: var(--page) }
.mark { display: inline-grid; place-items: center; width: 1.25em; height: 1.25em; border-radius: 50%; background: var(--dim); color: var(--card); font-size: .85em; font-weight: 700; line-height: 1 }
.mark.pass { background: var(--good) } .mark.fail, .mark.error { background: var(--bad) } .mark.warning { background: var(--warn) }
.scroll { overflow-x: auto; margin: 12px 0 } pre.scroll { white-space: pre-wrap }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 7px 10px } tr { border-bottom: 1px solid var(--line) }
th { color: var(--dim); font-size: 13px; font-weight: 600 }
.left { text-align: left } .right { text-align: right; white-space: nowrap }
summary { padding: 6px 0; cursor: pointer; font-weight: 500 }
button, input, select { font: inherit; color: inherit }
button { padding: 0; border: 0; background: none; cursor: pointer; text-align: inherit }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }

/* The table of cases */
.controls { display: flex; flex-wrap: wrap; gap: 10px 14px; align-items: center; margin-bottom: 8px }
[type=search], select, .action { max-width: 100%; padding: 7px 10px; border: 1px solid var(--dim); border-radius: 8px; background: var(--page) }
[type=search] { flex: 1 1 220px } select { max-width: min(240px, 100%) } .action { margin-top: 8px }
th button { padding: 6px 0 }
[aria-sort=ascending] button::after { content: " ↑" } [aria-sort=descending] button::after { content: " ↓" }
#cases td { vertical-align: top } #cases td.left, #cases th, #cases small, .open { overflow-wrap: anywhere; white-space: normal }
#cases th.right { overflow-wrap: break-word }
.name { width: 27% } .why { width: 28%; font-size: 13px } .state { width: 19%; min-width: 110px }
.name button { color: var(--accent) } .name button::before { content: "▸ " / "" } .name [aria-expanded=true]::before { content: "▾ " / "" }
.broke > tr:first-child { box-shadow: inset 3px 0 var(--bad) } .broke .name button { font-weight: 600 }
[data-state] { color: var(--dim); font-size: 13px; font-weight: 600 }
[data-state=broke], [data-state="falls short"], [data-state=broken], [data-state=fail] { color: var(--bad) }
[data-state=fell], [data-state=open], [data-state=flaky], [data-state=errors], [data-state=error] { color: var(--warn) }
[data-state=improved], [data-state=fixed], [data-state=pass] { color: var(--good) }
.newest { display: block; margin-top: 3px } .passed { fill: var(--calm) } .failed { fill: var(--bad) } .absent { fill: var(--page) }
.open > td { padding: 2px 14px 14px } .open p { margin: 8px 0 }
.open pre { max-height: 420px; margin: 0; padding: 10px; overflow-y: auto; border-radius: 8px; background: var(--page); font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap }
ins, .only-after { background: var(--after) } del, .only-before { background: var(--before) }
ins, .sides del { text-decoration: none } .key span { padding: 1px 6px; border-radius: 4px; color: var(--ink) }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 16px }
.attempt { margin-left: 4px; padding: 2px 9px; border: 1px solid var(--line); border-radius: 12px } .attempt[aria-pressed=true] { border-color: currentColor; background: var(--page) }
.grades, .each-run { margin: 8px 0 0; padding: 0; list-style: none; font-size: 13px } .each-run { columns: 300px }
.open .whole { margin: 2px 0 8px; font-size: 13px; white-space: pre-wrap }

/* Charts */
.charts:has(figure + figure) { columns: 400px; column-gap: 16px; orphans: 1; widows: 1 } figure { display: inline-block; width: 100% }
figure > svg, .line > svg { display: block; width: 100%; overflow: visible }
figure p, figure ol { margin: 4px 0 0; overflow-wrap: anywhere }
.line { display: grid; grid-template-columns: 1fr auto; gap: 0 10px; margin-bottom: 4px; font-size: 14px; overflow-wrap: anywhere }
.line > svg, .line > p { grid-column: 1 / -1 } .line > small { white-space: nowrap }
.tick { fill: var(--dim); font-size: 12px } .number { fill: var(--card); font-size: 11px; font-weight: 700 }
.span { width: 140px; height: 16px; vertical-align: middle }
.spark { color: var(--accent); font-family: ui-monospace, monospace; white-space: nowrap }
.rule { stroke: var(--line) } .zero { stroke: var(--dim) }
.plain { color: var(--accent) } .worse { color: var(--bad) } .better { color: var(--good) }
.bar { stroke: currentColor; stroke-width: 3; stroke-linecap: round; opacity: .6 } .dot { fill: currentColor }
.band { fill: var(--accent); opacity: .16 } .trace { fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke }
.step { stroke: currentColor; stroke-width: 1.5; stroke-dasharray: 4 3 } .partial { fill: var(--card); stroke: var(--warn); stroke-width: 1.5 }

/* On a phone each row is a card, so that nothing lies out of sight to the right. */
@media (max-width: 640px) {
  table, thead, tbody { display: block }
  tr { display: flex; flex-wrap: wrap; gap: 4px 16px; padding: 8px 0 8px 8px }
  th, td { padding: 0; min-width: 0; font-size: 14px } .right { text-align: left; white-space: normal }
  .scroll th:not(:first-child), .scroll thead:has(th:first-child:empty), #cases th:not(:has(button)), td:empty, td:has(.span) { display: none }
  .scroll td:first-child, .name, .state, .why, .open > td { width: 100% }
  td:not(:first-child)[data-label]::before { content: attr(data-label); display: block; color: var(--dim); font-size: 12px; overflow-wrap: anywhere }
  .state { display: flex; flex-wrap: wrap; gap: 0 10px; align-items: center } .open > td { padding: 0 }
  .spark { font-size: 11px }
}
`;
