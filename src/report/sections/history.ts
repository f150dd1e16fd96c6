import { inSection } from '../../model/finding.js';
import { type Block, column, type Line, paragraph, table } from '../blocks.js';
import { seriesLine, suiteSeries } from '../measure-series.js';
import { interval, points } from '../text/figures.js';
import { cellsIn, type FactorEffect, type Report } from '../types/report.js';
import { atMost } from './remarks.js';

const MOST_REMARKS = 3;

/** A sparkline of the earlier runs, and the remarks on them. Changes for the worse are shown with the other cautions. */
export function historySection({ history, findings }: Report): Block[] {
  const [series] = history ? suiteSeries(history) : [];
  const remarks = atMost(inSection(findings, 'history'), MOST_REMARKS).map(paragraph);
  if (!history || !series?.ends.length || history.runs.length < 2) return remarks;
  const line = [
    `Over the ${history.runs.length} runs before this one, `,
    series.title,
    ': ',
    ...seriesLine(series, history),
  ];
  return [{ kind: 'paragraph', line }, ...remarks];
}

const TIER_ORDER: FactorEffect['tier'][] = ['pooled', 'observed', 'paired', 'controlled', 'not_measured'];

const EFFECT_COLUMNS = [
  ...['eval', 'factor', 'tier', 'cells'].map((name) => column(name)),
  ...['lift', '95% interval'].map((name) => column(name, true)),
  ...['pass rate', 'tool calls'].map((name) => column(name)),
];

function rowOf(effect: FactorEffect): Line[] {
  const { eval: id, factor, tier, cell, vs, points: lift, lo, hi, passVerdict, effortVerdict } = effect;
  return [
    id === null ? ['all evals'] : [{ code: id }],
    // A factor can be the name of a fingerprint part, which comes from the file.
    [{ code: factor }],
    [tier],
    cell === undefined ? [] : [{ code: cell }, ...(vs === undefined ? [] : [' against ', { code: vs }])],
    lift === null ? [] : [points(lift)],
    lo === null || hi === null ? [] : [interval({ lo, hi })],
    passVerdict ? [passVerdict] : [],
    effortVerdict ? [effortVerdict] : [],
  ];
}

/** Where the scan's estimate decides a cell, this run's effect would be a second, different figure for it. */
function shownEffects(report: Report): FactorEffect[] {
  const byScan = new Set(
    cellsIn(report).flatMap(({ evalId, key, versus: { control: lift } }) =>
      lift?.answer.by === 'scan' ? [`${evalId}\0${key}\0${lift.vs}`] : [],
    ),
  );
  return report.effects.filter(
    ({ eval: id, cell, vs, tier }) => tier === 'pooled' || !byScan.has(`${id}\0${cell}\0${vs}`),
  );
}

export function effectsTable(report: Report, most: number): Block[] {
  const effects = shownEffects(report);
  if (effects.every(({ points: lift }) => lift === null)) return [];
  const shown = effects.toSorted((a, b) => TIER_ORDER.indexOf(a.tier) - TIER_ORDER.indexOf(b.tier)).slice(0, most);
  return table(EFFECT_COLUMNS, shown.map(rowOf));
}
