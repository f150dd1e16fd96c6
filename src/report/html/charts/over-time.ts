// A history's measures by run, with their steps marked.

import { scaleLinear } from 'd3-scale';
import { area, line as lineThrough } from 'd3-shape';
import { groupBy } from '../../../model/collections.js';
import { type MeasureSeries, seriesOf, suiteSeries } from '../../measure-series.js';
import type { History } from '../../types/history.js';
import type { Level } from '../../types/suite.js';
import { printable } from '../../writers/untrusted.js';
import { lineOfText } from '../case-table/rows.js';
import { html, type Markup } from '../markup.js';

const MOST_PARTS = 60;
/** The characters of labels that fit under a chart on a phone. */
const LABEL_ROOM = 30;
const LONGEST_LABEL = 14;
const WORD_BREAK = /[^\p{L}\p{N}]/u;

/** Positions are percentages of the width, so a chart fits any screen and its text keeps its size. */
const xScale = (runs: number, left: number) => scaleLinear([0, runs - 1], [left, 98]);

type Scale = (value: number) => number;

/** Partial runs are hollow dots beside the line, and a step is a dashed rule before its first run. */
function trace({ levels, steps }: MeasureSeries, { runs }: History, x: Scale, y: Scale, height: number): Markup {
  const points = levels.flatMap((level, at) =>
    level ? [{ ...level, at, isPartial: runs[at]?.partial !== undefined }] : [],
  );
  const full = points.filter(({ isPartial }) => !isPartial);
  const band = area<Level & { at: number }>()
    .digits(1)
    .defined(({ lo }) => lo !== null)
    .x(({ at }) => x(at))
    .y0(({ lo }) => y(lo ?? 0))
    .y1(({ hi }) => y(hi ?? 0));
  const path = lineThrough<Level & { at: number }>()
    .digits(1)
    .x(({ at }) => x(at))
    .y(({ mean }) => y(mean));
  const dots = points
    .filter(({ isPartial }) => isPartial || (height > 100 && points.length <= 40))
    .map(
      ({ at, mean, isPartial }) =>
        html`<circle class="${isPartial ? 'partial' : 'dot plain'}" cx="${x(at)}%" cy="${y(mean)}" r="3"/>`,
    );
  const rules = steps.map(
    ({ at, isWorse }) =>
      html`<line class="step ${isWorse ? 'worse' : 'better'}" x1="${x(at - 0.5)}%" x2="${x(at - 0.5)}%" y1="0" y2="${height}"/>`,
  );
  return html`<svg width="100%" height="${height}" viewBox="0 0 100 ${height}" preserveAspectRatio="none"><path class="band" d="${band(full) ?? ''}"/><path class="trace" d="${path(full) ?? ''}"/></svg>${dots}${rules}`;
}

/** How many characters all the names start with, up to the end of a word. */
function sharedStart(names: string[][]): number {
  const [first = []] = names;
  const differs = first.findIndex((character, at) => names.some((name) => name[at] !== character));
  return first.slice(0, Math.max(0, differs)).findLastIndex((character) => WORD_BREAK.test(character)) + 1;
}

/** Short labels that keep the part in which the names differ: `runs/night-7.json` becomes `night-7`, or `7` if that is too long. */
export function shortLabels(names: string[]): string[] {
  const spelled = names.map((name) => [...printable(name, Infinity)]);
  const end = sharedStart(spelled.map((name) => name.toReversed()));
  const stems = spelled.map((name) => name.slice(0, name.length - end));
  const start = sharedStart(stems);
  const folder = (stems[0] ?? []).slice(0, start).lastIndexOf('/') + 1;
  const from = stems.every(({ length }) => length - folder <= LONGEST_LABEL) ? folder : start;
  return stems.map((stem) => {
    const label = stem.slice(from);
    return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1).join('')}…` : label.join('');
  });
}

function runLabels({ runs }: History, x: Scale, top: number): Markup[] {
  const labels = shortLabels(runs.map(({ name }) => name));
  const count = Math.min(
    labels.length,
    Math.max(2, Math.floor(LABEL_ROOM / (2 + Math.max(...labels.map(({ length }) => length))))),
  );
  return Array.from({ length: count }, (_, tick) => {
    const at = Math.round((tick * (labels.length - 1)) / (count - 1));
    const anchor = tick === 0 ? 'start' : tick === count - 1 ? 'end' : 'middle';
    return html`<line class="zero" x1="${x(at)}%" x2="${x(at)}%" y1="${top}" y2="${top + 4}"/><text class="tick" x="${x(at)}%" y="${top + 17}" text-anchor="${anchor}">${labels[at] ?? ''}</text>`;
  });
}

function stepList({ steps, show }: MeasureSeries): Markup[] {
  return steps.map(
    ({ run = '', before, after, isWorse }) =>
      html`<p class="small"><b class="${isWorse ? 'worse' : 'better'}">Step</b> at ${lineOfText(run)}: ${show(before)} → ${show(after)}</p>`,
  );
}

/** The axis spans at least a fifth of the highest value, or noise would look like a large change. */
function yScale(series: MeasureSeries[], bottom: number, top: number) {
  const values = series.flatMap(({ levels }) =>
    levels.flatMap((level) => (level ? [level.lo ?? level.mean, level.hi ?? level.mean] : [])),
  );
  const highest = values.reduce((most, value) => Math.max(most, value));
  const lowest =
    series[0]?.kind === 'cost'
      ? 0
      : values.reduce((least, value) => Math.min(least, value), highest - Math.abs(highest) / 5);
  return scaleLinear(lowest === highest ? [0, 1] : [lowest, highest], [bottom, top]);
}

/** With its 95% interval as a band. */
function suiteChart(series: MeasureSeries, history: History): Markup {
  const [x, y] = [xScale(history.runs.length, 16), yScale([series], 150, 10).nice(4)];
  const ticks = y
    .ticks(4)
    .map(
      (tick) =>
        html`<line class="rule" x1="16%" x2="98%" y1="${y(tick)}" y2="${y(tick)}"/><text class="tick" x="14%" y="${y(tick) + 4}" text-anchor="end">${series.show(tick)}</text>`,
    );
  const caption = `${lineOfText(series.measure)}, by run`;
  return html`<figure><figcaption>${caption}</figcaption><svg height="174" role="img" aria-label="${caption}">${ticks}${trace(series, history, x, y, 152)}${runLabels(history, x, 152)}</svg>${stepList(series)}</figure>`;
}

/** A small chart for each slice or model, all on one scale. */
function partsChart(all: MeasureSeries[], history: History, noun: string): Markup {
  const shown = all.toSorted((a, b) => b.steps.length - a.steps.length).slice(0, MOST_PARTS);
  const [x, y] = [xScale(history.runs.length, 2), yScale(shown, 33, 4)];
  const lines = shown.map((series) => {
    const ends = series.ends.map(series.show).join(' → ');
    return html`<div class="line"><span>${lineOfText(series.name)}</span><small>${ends}</small><svg height="36" aria-hidden="true"><line class="rule" x1="2%" x2="98%" y1="35" y2="35"/>${trace(series, history, x, y, 36)}</svg>${stepList(series)}</div>`;
  });
  const more =
    all.length > shown.length ? html`<p class="small">The JSON has ${all.length - shown.length} more.</p>` : '';
  return html`<figure><figcaption>${lineOfText(shown[0]?.measure ?? '')} of each ${noun}, by run</figcaption>${lines}<svg height="22" aria-hidden="true">${runLabels(history, x, 0)}</svg>${more}</figure>`;
}

export function historyCharts(history: History): Markup[] {
  if (history.runs.length < 2) return [];
  const parts = groupBy(
    history.lines.filter(({ scope }) => scope !== 'suite'),
    ({ scope }) => scope,
  );
  return [
    ...suiteSeries(history).map((series) => suiteChart(series, history)),
    ...[...parts].map(([scope, lines]) =>
      partsChart(
        lines.map((line) => seriesOf(line, history)),
        history,
        scope === 'slice' ? 'slice' : 'model',
      ),
    ),
  ];
}
