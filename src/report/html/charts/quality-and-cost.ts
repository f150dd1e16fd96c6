import { scaleLinear } from 'd3-scale';
import { decimalsFor, fixed, measure, percent } from '../../text/figures.js';
import type { Choice } from '../../types/suite.js';
import { lineOfText } from '../case-table/rows.js';
import { html, type Markup } from '../markup.js';

const MOST_CHOICES = 30;

type Spot = [percent: number, pixels: number];

/** The room that a point takes, even on a phone. */
const [WIDE, TALL] = [6, 20];
const STEPS = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5];

/** The nearest spot within the axes at which a point covers no other. */
function freeSpot([x, y]: Spot, taken: Spot[]): Spot {
  const isFree = ([left, top]: Spot) =>
    taken.every(([otherLeft, otherTop]) => Math.hypot((left - otherLeft) / WIDE, (top - otherTop) / TALL) > 0.99);
  const spots = STEPS.flatMap((down) => STEPS.map((across): Spot => [across, down]))
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
    .map(([across, down]): Spot => [x + WIDE * across, y + TALL * down])
    .filter(([left, top]) => left >= 16 && left <= 98 && top >= 14 && top <= 186);
  return spots.find(isFree) ?? [x, y];
}

/** Points are numbered, since their names would cover each other. */
export function qualityAndCost(choices: Choice[]): Markup[] {
  const score = choices.some(({ rate }) => rate !== undefined) ? undefined : choices[0]?.scores[0]?.name;
  const points = choices.slice(0, MOST_CHOICES).flatMap(({ name, cost, rate, scores }) => {
    const quality = score === undefined ? rate : scores.find((each) => each.name === score)?.mean;
    return cost === undefined || quality === undefined ? [] : [{ name, cost, quality }];
  });
  if (points.length < 2) return [];
  const qualities = points.map(({ quality }) => quality);
  const show = score === undefined ? percent : (value: number) => fixed(value, decimalsFor(...qualities));
  const highest = Math.max(...qualities) || 1;
  const x = scaleLinear([0, Math.max(...points.map(({ cost }) => cost)) || 1], [16, 92]).nice(3);
  const y = scaleLinear([Math.min(...qualities, highest - Math.abs(highest) / 5), highest], [186, 14]).nice(4);
  const ticks = [
    ...y
      .ticks(4)
      .map(
        (tick) =>
          html`<line class="rule" x1="16%" x2="98%" y1="${y(tick)}" y2="${y(tick)}"/><text class="tick" x="12%" y="${y(tick) + 4}" text-anchor="end">${show(tick)}</text>`,
      ),
    ...x
      .ticks(3)
      .map(
        (tick) => html`<text class="tick" x="${x(tick)}%" y="212" text-anchor="middle">${measure('cost', tick)}</text>`,
      ),
  ];
  const spots: Spot[] = [];
  const leaders = points.map(({ cost, quality }) => {
    const [left, top] = freeSpot([x(cost), y(quality)], spots);
    spots.push([left, top]);
    return html`<line class="zero" x1="${x(cost)}%" y1="${y(quality)}" x2="${left}%" y2="${top}"/>`;
  });
  const dots = spots.map(
    ([left, top], at) =>
      html`<circle class="dot plain" cx="${left}%" cy="${top}" r="8"/><text class="number" x="${left}%" y="${top + 4}" text-anchor="middle">${at + 1}</text>`,
  );
  const isCrowded = points.some(({ cost, quality }, at) => spots[at]?.[0] !== x(cost) || spots[at][1] !== y(quality));
  const legend = points.map(
    ({ name, cost, quality }) =>
      html`<li>${lineOfText(name)} <small>${show(quality)} for ${measure('cost', cost)}</small></li>`,
  );
  const caption = `${score === undefined ? 'Pass rate' : lineOfText(score)} against the cost of an attempt`;
  return [
    html`<figure><figcaption>${caption}</figcaption><svg height="216" role="img" aria-label="${caption}">${ticks}${leaders}${dots}</svg>${isCrowded ? html`<p class="small">A point that would hide another is moved. Its line leads to its place.</p>` : ''}<ol>${legend}</ol></figure>`,
  ];
}
