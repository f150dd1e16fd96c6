// Charts are inline SVG, coloured by the page's style sheet, so that they show with scripts off and in either theme.
// Their labels are HTML where they can be, since that wraps.

import { scaleLinear } from 'd3-scale';
import { lineOfText } from '../case-table/rows.js';
import { html, type Markup } from '../markup.js';

function marks({ lo, hi, change, tone }: ForestRow, x: (value: number) => number): Markup {
  return html`<line class="rule" x1="0" x2="100%" y1="8" y2="8"/><line class="zero" x1="${x(0)}%" x2="${x(0)}%" y1="0" y2="16"/><line class="bar ${tone}" x1="${x(lo)}%" x2="${x(hi)}%" y1="8" y2="8"/><circle class="dot ${tone}" cx="${x(change)}%" cy="8" r="4"/>`;
}

export interface ForestRow {
  change: number;
  lo: number;
  hi: number;
  label: string;
  figures: string;
  tone: 'worse' | 'better' | 'plain';
}

/** Each label stands above its interval, which keeps a phone's width for the axis. */
export function forestPlot(caption: string, rows: ForestRow[], show: (value: number) => string): Markup {
  const reach = Math.max(...rows.flatMap(({ lo, hi }) => [-lo, hi]), 0.01);
  const x = scaleLinear([-reach, reach], [7, 93]).nice(4);
  const ticks = x
    .ticks(4)
    .map((tick) => html`<text class="tick" x="${x(tick)}%" y="13" text-anchor="middle">${show(tick)}</text>`);
  const lines = rows.map(
    (row) =>
      html`<div class="line"><span>${lineOfText(row.label)}</span><small>${row.figures}</small><svg height="16" aria-hidden="true">${marks(row, x)}</svg></div>`,
  );
  return html`<figure><figcaption>${caption}</figcaption>${lines}<svg height="16" aria-hidden="true">${ticks}</svg></figure>`;
}
