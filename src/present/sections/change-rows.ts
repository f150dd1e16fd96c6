// The rows of a before-and-after table, which the totals and the breakdown share.

import { countOf } from '../../model/message.js';
import type { Effect } from '../../model/report/report.js';
import type { EffortChange, PartReport, RateChange, ScoreChange } from '../../model/report/suite.js';
import type { Metric } from '../../model/run.js';
import { decimalsFor, EFFORT_NAMES, fixed, interval, measure, percent, points } from '../../wording/figures.js';
import type { Block, Inline, Line, Mark, Span } from '../blocks.js';
import { column, table } from '../blocks.js';
import type { Sides } from './sides.js';

export interface ChangeRow {
  mark?: Mark;
  name: Line;
  before: string;
  after: string;
  change: string;
  range: Line;
  effect?: Effect | null;
  span?: Span;
}

export function groupName({ scope, name, cases }: Pick<PartReport, 'scope' | 'name' | 'cases'>): Line {
  const kind = { suite: '', harness: 'model ', eval: 'eval ', cell: '', slice: '', case: 'case ', check: 'check ' }[
    scope
  ];
  return [kind, { code: name }, cases > 1 && scope !== 'check' ? { aside: countOf(cases, 'case').text } : ''];
}

export function rateRow(
  name: Line,
  { rate, controlRate, points: lift, lo, hi }: Pick<RateChange, 'rate' | 'controlRate' | 'points' | 'lo' | 'hi'>,
): ChangeRow {
  return {
    name,
    before: percent(controlRate),
    after: percent(rate),
    change: points(lift),
    range: [interval({ lo, hi })],
    span: { points: lift, lo, hi },
  };
}

export function scoreRow(
  name: Line,
  { mean, controlMean, change, lo, hi }: Pick<ScoreChange, 'mean' | 'controlMean' | 'change' | 'lo' | 'hi'>,
): ChangeRow {
  const decimals = decimalsFor(mean, controlMean);
  const withSign = (value: number) => fixed(value, decimals).replace(/^\d/, '+$&');
  const range = lo === null || hi === null ? [] : [`${withSign(lo)}…${withSign(hi)}`];
  return { name, before: fixed(controlMean, decimals), after: fixed(mean, decimals), change: withSign(change), range };
}

export function namedScoreRow(score: ScoreChange): ChangeRow {
  const name: Line = [{ code: score.name }, score.better === 'lower' ? { aside: 'lower is better' } : ''];
  return { ...scoreRow(name, score), ...(score.identical && { range: ['identical'] }) };
}

export function effortRow(
  metric: Metric,
  { total, controlTotal, attempts, controlAttempts, increase, lo, hi }: EffortChange,
): ChangeRow {
  // Totals over different numbers of attempts cannot be set side by side.
  const [per, controlPer] = attempts === controlAttempts ? [1, 1] : [attempts, controlAttempts];
  const range: Inline[] = lo === null || hi === null ? [] : [`${points(lo - 1)}…${points(hi - 1)}%`];
  const isUneven = increase !== null && lo !== null && hi !== null && (increase < lo - 1.005 || increase > hi - 0.995);
  return {
    name: [EFFORT_NAMES[metric], attempts === controlAttempts ? '' : ' per attempt'],
    before: measure(metric, controlTotal / controlPer),
    after: measure(metric, total / per),
    change: increase === null ? '' : `${points(increase)}%`,
    range: isUneven ? [...range, { aside: 'typical attempt' }] : range,
  };
}

export function changeTable(rows: ChangeRow[], { before, after }: Sides, plots: boolean): Block[] {
  return table(
    [
      { title: [], least: 10 },
      { title: before, right: true },
      { title: after, right: true },
      column('change', true),
      column('95% interval', true),

      { title: [{ axis: 'span' }] },
    ],
    rows.map((row) => [
      row.mark ? [{ mark: row.mark }, ' ', ...row.name] : row.name,
      [row.before],
      [row.after],
      row.effect ? [row.change, { aside: row.effect }] : [row.change],
      row.range,
      row.span && plots ? [{ span: row.span }] : [],
    ]),
  );
}
