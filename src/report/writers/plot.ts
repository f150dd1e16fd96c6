import type { Figure } from '../blocks.js';

// Every character of a plot is in WGL4, which each of GitHub's monospace fonts covers.

const AXIS = '0%        50%    100%';
const WIDTH = AXIS.length;

function sharePlot(chance: number): string {
  return '─'
    .repeat(Math.round(chance * (WIDTH - 1)))
    .concat('●')
    .padEnd(WIDTH, '·');
}

const BARS = '▁▂▃▄▅▆▇█';
const MOST_BARS = 40;

/** It spans at least a fifth of its top, so that noise does not fill it. It need line up with nothing. */
function sparkline({ series, isWholeScale }: Extract<Figure, { series: unknown }>): string {
  const shown = series.slice(-MOST_BARS);
  const known = [...shown.filter((value) => value !== null), ...(isWholeScale ? [0, 1] : [])];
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
  if ('series' in figure) return sparkline(figure);
  return 'axis' in figure ? AXIS : sharePlot(figure.share);
}
