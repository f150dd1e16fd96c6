import { createHash } from 'node:crypto';
import type { Passes } from '../../model/report/report.js';
import type { History } from '../../model/report/trend.js';
import { passes } from '../../wording/figures.js';
import type { Block } from '../blocks.js';
import { measureSeries } from '../series.js';
import { toHtml } from '../writers/html.js';
import { printable } from '../writers/untrusted.js';
import { type CaseTable, caseTableMarkup, driveCaseTable, type TableCell } from './case-table.js';
import { caseGrid, trendChart } from './charts.js';
import { html, Markup } from './markup.js';
import { STYLE } from './style.js';

const SCRIPT = `(${driveCaseTable})()`;

const allowed = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One file that requests nothing, and can run no script or style but its own. */
export function page(name: string, blocks: Block[], charts: Markup[], cases: CaseTable): string {
  const policy = `default-src 'none'; script-src ${allowed(SCRIPT)}; style-src ${allowed(STYLE)}; img-src data:; base-uri 'none'; form-action 'none'`;
  const firstFold = blocks.findIndex(({ kind }) => kind === 'fold');
  const [summary, folds] = firstFold < 0 ? [blocks, []] : [blocks.slice(0, firstFold), blocks.slice(firstFold)];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,"><title>${name}</title>
<style>${new Markup(STYLE)}</style></head>
<body><main><section>${toHtml(summary)}</section>
<div class="charts">${charts}</div>
${cases.rows.length > 0 ? caseTableMarkup(cases) : ''}
${folds.length > 0 ? html`<section><h2>Details</h2>${toHtml(folds)}</section>` : ''}
</main><script>${new Markup(SCRIPT)}</script></body></html>
`.source;
}

export function passesCell(counts: Passes | undefined): TableCell {
  return counts && counts.counted > 0 ? [passes(counts), counts.pass / counts.counted] : ['', -1];
}

export const textCell = (text: string | undefined) => (text ? printable(text) : '');

/** The trend lines, and the grid of the cases that were not steady. */
export function historyCharts({ runs, broken, flaky }: History): Markup[] {
  const names = runs.map(({ name }) => name);
  const unsteady = [...broken, ...flaky];
  return runs.length < 2
    ? []
    : [
        ...measureSeries(runs).map((series) => trendChart(series, names)),
        ...(unsteady.length > 0 ? [caseGrid(unsteady, names)] : []),
      ];
}
