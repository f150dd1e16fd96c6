// Inline SVG, coloured by the page's style sheet, so that it shows with scripts off and in either theme.
import { scaleLinear } from 'd3-scale';
import { area, line as lineThrough } from 'd3-shape';
import { countOf, shorten } from '../../model/message.js';
import { lastStep } from '../../model/names.js';
import type { Level } from '../../model/report/suite.js';
import type { CaseHistory } from '../../model/report/trend.js';
import { percent } from '../../wording/figures.js';
import type { Span } from '../blocks.js';
import type { MeasureSeries } from '../series.js';
import { printable } from '../writers/untrusted.js';
import { html, type Markup } from './markup.js';

type Scale = (value: number) => number;

function intervalMarks({ lo, hi, points: change }: Span, x: Scale, y: number, tone: string): Markup {
  return html`<line class="bar ${tone}" x1="${x(lo)}" x2="${x(hi)}" y1="${y}" y2="${y}"/><circle class="dot ${tone}" cx="${x(change)}" cy="${y}" r="4"/>`;
}

/** An interval in a table's cell. The cells beside it have its figures. */
export function spanChart(span: Span): Markup {
  const x = scaleLinear([-1, 1], [6, 134]);
  return html`<svg class="span" viewBox="0 0 140 16" aria-hidden="true"><line class="rule" x1="6" x2="134" y1="8" y2="8"/><line class="zero" x1="70" x2="70" y1="0" y2="16"/>${intervalMarks(span, x, 8, 'plain')}</svg>`;
}

export interface ForestRow extends Span {
  label: string;
  figures: string;
  tone: 'worse' | 'better' | 'plain';
}

const WIDTH = 480;
const FOREST_ROW = 38;

/** Each label stands above its interval, which keeps a phone's width for the axis. */
export function forestPlot(caption: string, rows: ForestRow[], show: (value: number) => string): Markup {
  const reach = Math.max(...rows.flatMap(({ lo, hi }) => [-lo, hi]), 0.01);
  const x = scaleLinear([-reach, reach], [24, WIDTH - 24]).nice(4);
  const bottom = rows.length * FOREST_ROW + 4;
  const ticks = x
    .ticks(4)
    .map(
      (tick) => html`<text class="tick" x="${x(tick)}" y="${bottom + 16}" text-anchor="middle">${show(tick)}</text>`,
    );
  const marks = rows.map((row, index) => {
    const y = index * FOREST_ROW + 28;
    const guides = html`<line class="rule" x1="24" x2="${WIDTH - 24}" y1="${y}" y2="${y}"/><line class="zero" x1="${x(0)}" x2="${x(0)}" y1="${y - 7}" y2="${y + 7}"/>`;
    return html`<g><title>${printable(row.label)}: ${row.figures}</title><text x="0" y="${y - 12}">${shorten(printable(row.label), 34)}</text><text class="tick" x="${WIDTH}" y="${y - 12}" text-anchor="end">${row.figures}</text>${guides}${intervalMarks(row, x, y, row.tone)}</g>`;
  });
  return html`<figure><figcaption>${caption}</figcaption><svg viewBox="0 0 ${WIDTH} ${bottom + 22}" role="img" aria-label="${caption}">${marks}${ticks}</svg></figure>`;
}

/** A measure by run, with its 95% interval as a band. */
export function trendChart({ name, kind, levels, show }: MeasureSeries, runs: string[]): Markup {
  const values = levels.flatMap((level) => (level ? [level.lo ?? level.mean, level.hi ?? level.mean] : []));
  const highest = Math.max(...values);
  // An axis that hugged the values would make noise look like news.
  const lowest = kind === 'cost' ? 0 : Math.min(...values, highest - Math.abs(highest) / 5);
  const x = scaleLinear([0, levels.length - 1], [52, WIDTH - 10]);
  const y = scaleLinear(lowest === highest ? [0, 1] : [lowest, highest], [160, 10]).nice(4);
  const band = area<Level | null>()
    .digits(1)
    .defined((level) => level !== null && level.lo !== null)
    .x((_, index) => x(index))
    .y0((level) => y(level?.lo ?? 0))
    .y1((level) => y(level?.hi ?? 0));
  const path = lineThrough<Level | null>()
    .digits(1)
    .defined(Boolean)
    .x((_, index) => x(index))
    .y((level) => y(level?.mean ?? 0));
  const ticks = y
    .ticks(4)
    .map(
      (tick) =>
        html`<line class="rule" x1="52" x2="${WIDTH - 10}" y1="${y(tick)}" y2="${y(tick)}"/><text class="tick" x="46" y="${y(tick) + 4}" text-anchor="end">${show(tick)}</text>`,
    );
  const dots = levels.flatMap((level, index) =>
    level
      ? [
          html`<circle class="dot plain" cx="${x(index)}" cy="${y(level.mean)}" r="${levels.length > 40 ? 1.5 : 3}"><title>${printable(runs[index] ?? '')}: ${show(level.mean)}</title></circle>`,
        ]
      : [],
  );
  const end = (index: number) => shorten(printable(lastStep(runs.at(index) ?? '') || '-'), 26);
  const caption = `${typeof name === 'string' ? name : 'code' in name ? printable(name.code) : ''}, by run`;
  return html`<figure><figcaption>${caption}</figcaption><svg viewBox="0 0 ${WIDTH} 184" role="img" aria-label="${caption}">${ticks}<path class="band" d="${band(levels) ?? ''}"/><path class="trace" d="${path(levels) ?? ''}"/>${dots}<text class="tick" x="52" y="180">${end(0)}</text><text class="tick" x="${WIDTH - 10}" y="180" text-anchor="end">${end(-1)}</text></svg></figure>`;
}

const MOST_GRID_ROWS = 40;

/** Cases by runs. A square's height is its share of failures, so that colour is not all that tells. */
export function caseGrid(cases: CaseHistory[], runs: string[]): Markup {
  const shown = cases.slice(0, MOST_GRID_ROWS);
  const x = scaleLinear([0, runs.length], [230, Math.min(900, 230 + 26 * runs.length)]);
  const width = 0.88 * (x(1) - x(0));
  const rows = shown.map(({ label, runs: rates }, row) => {
    const squares = rates.map((rate, index) => {
      if (rate === null) return '';
      const failed =
        rate < 1
          ? html`<rect class="failed" x="${x(index)}" y="${20 * row + 17 * rate}" width="${width}" height="${17 * (1 - rate)}"/>`
          : '';
      return html`<g><title>${printable(runs[index] ?? '')}: ${percent(rate)}</title><rect class="passed" x="${x(index)}" y="${20 * row}" width="${width}" height="17"/>${failed}</g>`;
    });
    return html`<text x="222" y="${20 * row + 13}" text-anchor="end">${shorten(printable(label), 32)}</text>${squares}`;
  });
  const caption = `${shown.length < cases.length ? `${shown.length} of the` : 'The'} ${countOf(cases.length, 'broken or flaky case').text}, by run, oldest first. Red is the share that failed.`;
  return html`<figure class="wide"><figcaption>${caption}</figcaption><div class="scroll" tabindex="0"><svg width="${x(runs.length)}" height="${20 * shown.length}" role="img" aria-label="${caption}">${rows}</svg></div></figure>`;
}
