// The rows of a before-and-after table, which the totals and the breakdown share.

import { countOf } from '../../model/message.js';
import type { Metric } from '../../model/run.js';
import { type Block, column, type Inline, type Line, type Mark, type Span, table } from '../blocks.js';
import {
  boundsText,
  decimalsFor,
  EFFORT_NAMES,
  fixed,
  interval,
  measure,
  percent,
  points,
  withSign,
} from '../text/figures.js';
import type { Answer } from '../types/report.js';
import type { EffortChange, PartReport, Regression, ScoreChange } from '../types/suite.js';
import type { Sides } from './sides.js';

/** Any nearer to 0, a bound is 0 to the rules. */
const SMALLEST_SHOWN = 0.0005;

export interface ChangeRow {
  mark?: Mark;
  name: Line;
  before: string;
  after: string;
  change: string;
  range: Line;
  word?: string;
  span?: Span;
}

export function groupName({ scope, name, cases }: Pick<PartReport, 'scope' | 'name' | 'cases'>): Line {
  const kind = { suite: '', harness: 'model ', eval: 'eval ', cell: '', slice: '', case: 'case ', check: 'check ' }[
    scope
  ];
  return [kind, { code: name }, cases > 1 && scope !== 'check' ? { aside: countOf(cases, 'case').text } : ''];
}

/** A group, after the check or score that fell in it. */
export function measureIn({ kind, measure, scope }: Pick<Regression, 'kind' | 'measure' | 'scope'>, where: Line): Line {
  if (kind === 'score') return [{ code: measure }, ' in ', ...where];
  return kind === 'check' && scope !== 'check' ? ['check ', { code: measure }, ' in ', ...where] : where;
}

/** `can't tell yet` beside an interval that excludes 0 needs its reason. */
export function isUnderFloor({ effect, lo, hi }: Answer): boolean {
  return effect === "can't tell yet" && ((lo ?? 0) >= SMALLEST_SHOWN || (hi ?? 0) <= -SMALLEST_SHOWN);
}

function wordOf(answer: Answer): string | undefined {
  return isUnderFloor(answer) ? 'too few to tell' : (answer.effect ?? undefined);
}

export function spanOf({ change, lo, hi, effect }: Answer) {
  return { points: change, change, lo: lo ?? change, hi: hi ?? change, effect };
}

export function rateRow(name: Line, answer: Answer): ChangeRow {
  const span = spanOf(answer);
  const [before, after] = [percent(answer.before), percent(answer.after)];
  return { name, before, after, change: points(answer.change), range: [interval(span)], word: wordOf(answer), span };
}

export function scoreRow(name: Line, answer: Answer, better?: ScoreChange['better']): ChangeRow {
  const decimals = decimalsFor(answer.before, answer.after);
  return {
    name: better === 'lower' ? [...name, { aside: 'lower is better' }] : name,
    before: fixed(answer.before, decimals),
    after: fixed(answer.after, decimals),
    change: withSign(answer.change, decimals),
    range: answer.lo === null ? [] : [boundsText(spanOf(answer), decimals)],
    word: wordOf(answer),
  };
}

export function namedScoreRow({ name, answer, better, identical }: ScoreChange): ChangeRow {
  return { ...scoreRow([{ code: name }], answer, better), ...(identical && { range: ['identical'] }) };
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
      row.word ? [row.change, { aside: row.word }] : [row.change],
      row.range,
      row.span && plots ? [{ span: row.span }] : [],
    ]),
  );
}
