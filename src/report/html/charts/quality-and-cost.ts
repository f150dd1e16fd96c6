import { scaleLinear } from 'd3-scale';
import { decimalsFor, fixed, measure, percent } from '../../text/figures.js';
import type { Choice } from '../../types/suite.js';
import { lineOfText } from '../case-table/rows.js';
import { html, type Markup } from '../markup.js';

const MOST_CHOICES = 30;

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
  const dots = points.map(
    ({ cost, quality }, at) =>
      html`<circle class="dot plain" cx="${x(cost)}%" cy="${y(quality)}" r="9"/><text class="number" x="${x(cost)}%" y="${y(quality) + 4}" text-anchor="middle">${at + 1}</text>`,
  );
  const legend = points.map(
    ({ name, cost, quality }) =>
      html`<li>${lineOfText(name)} <small>${show(quality)} for ${measure('cost', cost)}</small></li>`,
  );
  const caption = `${score === undefined ? 'Pass rate' : lineOfText(score)} against the cost of an attempt`;
  return [
    html`<figure><figcaption>${caption}</figcaption><svg height="216" role="img" aria-label="${caption}">${ticks}${dots}</svg><ol>${legend}</ol></figure>`,
  ];
}
