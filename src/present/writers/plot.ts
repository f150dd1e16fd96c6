const STEPS_A_SIDE = 10;
const WIDTH = 2 * STEPS_A_SIDE + 1;

export const AXIS = '−100      0      +100';

/** An interval on the axis that every row shares. */
export function intervalPlot({ lo, hi, points }: { lo: number; hi: number; points: number }): string {
  // Only 0 itself is drawn on the zero line, so that the plot never disagrees with the word beside it.
  const step = (value: number) => Math.sign(value) * Math.max(1, Math.round(Math.abs(value) * STEPS_A_SIDE));
  const [from, to, estimate] = [step(lo), step(hi), step(points)];
  let plot = '';
  for (let at = -STEPS_A_SIDE; at <= STEPS_A_SIDE; at++) {
    if (at === estimate) plot += '●';
    else if (at >= from && at <= to) plot += at === 0 ? '┿' : '━';
    else plot += at === 0 ? '┊' : '·';
  }
  return plot;
}

export const CHANCE_AXIS = '0%        50%    100%';

export function chancePlot(chance: number): string {
  return '━'
    .repeat(Math.round(chance * (WIDTH - 1)))
    .concat('●')
    .padEnd(WIDTH, '·');
}
