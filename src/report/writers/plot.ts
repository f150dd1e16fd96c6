import type { Figure, Span } from '../blocks.js';

// Every character of a plot is in WGL4, which each of GitHub's monospace fonts covers.

const STEPS_A_SIDE = 10;
const WIDTH = 2 * STEPS_A_SIDE + 1;

const AXES = { span: '−100      0      +100', share: '0%        50%    100%' };

/** An interval on the axis that every row shares. */
function spanPlot({ lo, hi, points }: Span): string {
  // Only 0 itself is drawn on the zero line, so that the plot never disagrees with the word beside it.
  const step = (value: number) =>
    Math.sign(Math.round(value * 1000)) * Math.max(1, Math.round(Math.abs(value) * STEPS_A_SIDE));
  const [from, to, estimate] = [step(lo), step(hi), step(points)];
  let plot = '';
  for (let at = -STEPS_A_SIDE; at <= STEPS_A_SIDE; at++) {
    if (at === estimate) plot += '●';
    else if (at >= from && at <= to) plot += at === 0 ? '┼' : '─';
    else plot += at === 0 ? '│' : '·';
  }
  return plot;
}

function sharePlot(chance: number): string {
  return '─'
    .repeat(Math.round(chance * (WIDTH - 1)))
    .concat('●')
    .padEnd(WIDTH, '·');
}

const BARS = '▁▂▃▄▅▆▇█';
const MOST_BARS = 40;

/** It spans at least a fifth of its top, so that noise does not fill it. It need line up with nothing. */
function sparkline(series: (number | null)[]): string {
  const shown = series.slice(-MOST_BARS);
  const known = shown.filter((value) => value !== null);
  const top = Math.max(...known);
  const range = Math.max(top - Math.min(...known), Math.abs(top) / 5) || Infinity;
  return shown
    .map((value) =>
      value === null ? '·' : BARS[top === 0 && range === Infinity ? 0 : Math.round(7 - (7 * (top - value)) / range)],
    )
    .join('');
}

/** A figure in characters, for a monospace font. */
export function drawn(figure: Figure): string {
  if ('series' in figure) return sparkline(figure.series);
  if ('axis' in figure) return AXES[figure.axis];
  return 'span' in figure ? spanPlot(figure.span) : sharePlot(figure.share);
}
