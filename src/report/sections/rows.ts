// The one row of figures, and its table. Totals, cells, checks, effort and cases are all shown with it.

import { countOf } from '../../model/message.js';
import { METRICS, type Metric } from '../../model/run.js';
import { type Block, type Column, type Line, type Mark, table } from '../blocks.js';
import {
  boundsText,
  decimalsFor,
  EFFORT_NAMES,
  effortWord,
  fixed,
  measure,
  percent,
  points,
  withSign,
} from '../text/figures.js';
import type { Answer, Difference, Effort, Efforts } from '../types/report.js';
import type { EffortChange, PartReport, Regression, Scope, ScoreChange, SuiteName } from '../types/suite.js';
import type { JobContext } from './footer.js';

export interface Row {
  name: Line;
  mark?: Mark;
  before?: Line;
  after?: Line;
  change?: Line;
  /** The effect word or, for a case, why it broke. */
  note?: Line;
  /** Further columns. */
  more?: [Column, Line][];
}

export type Titles = Partial<Record<'name' | 'before' | 'after' | 'change' | 'note', Line>>;

const CHANGE: Line = ['Change', { aside: '95% interval' }];

/** A column that no row fills is left out. `total` counts the rows that there was no room for too. */
export function rowTable(rows: Row[], titles: Titles, total = rows.length): Block[] {
  const { name = [], before = [], after = [], change = CHANGE, note = ['Effect'] } = titles;
  const keyOf = ({ title }: Column) => JSON.stringify(title);
  const extras = [...new Map(rows.flatMap(({ more = [] }) => more.map(([extra]) => [keyOf(extra), extra]))).values()];
  const lines = rows.map((row): Line[] => [
    row.mark ? [{ mark: row.mark }, ' ', ...row.name] : row.name,
    ...[row.before, row.after, row.change, row.note].map((line) => line ?? []),
    ...extras.map((wanted) => row.more?.find(([extra]) => keyOf(extra) === keyOf(wanted))?.[1] ?? []),
  ]);
  const columns: Column[] = [
    { title: name, least: 10 },
    ...[before, after, change].map((line) => ({ title: line, right: true })),
    { title: note, least: titles.note ? 0 : 11 },
    ...extras,
  ];
  return table(columns, lines, total);
}

/** What the base run and this one are called. */
export function runTitles({ baseBranch }: JobContext): Required<Pick<Titles, 'before' | 'after'>> {
  return baseBranch === undefined
    ? { before: ['base'], after: ['this run'] }
    : { before: [{ code: baseBranch }], after: ['this PR'] };
}

export function sideTitles({ against, arm }: Partial<SuiteName>, context: JobContext): Titles {
  if (against !== 'control') return runTitles(context);
  return { before: ['control'], after: arm === undefined ? ['variant'] : [{ code: arm }] };
}

const SCOPE_WORDS: Partial<Record<Scope, string>> = {
  harness: 'model ',
  eval: 'eval ',
  case: 'case ',
  check: 'check ',
};

export function groupName({ scope, name, cases }: Pick<PartReport, 'scope' | 'name' | 'cases'>): Line {
  const kind = SCOPE_WORDS[scope] ?? '';
  return [kind, { code: name }, cases > 1 && scope !== 'check' ? { aside: countOf(cases, 'case').text } : ''];
}

/** A group's name, after the check or score that fell in it. */
export function measureIn({ kind, measure, scope }: Pick<Regression, 'kind' | 'measure' | 'scope'>, where: Line): Line {
  if (kind === 'score') return [{ code: measure }, ' in ', ...where];
  return kind === 'check' && scope !== 'check' ? ['check ', { code: measure }, ' in ', ...where] : where;
}

/** Any nearer to 0, a bound is 0 to the rules. */
const SMALLEST_SHOWN = 0.0005;

/** `tooFew` explains a `can't tell yet` beside an interval that excludes 0. */
export function effectLine({ effect, lo, hi }: Difference, tooFew = 'too few results'): Line {
  if (effect !== "can't tell yet") return effect ? [{ strong: [effect] }] : [];
  const excludesZero = (lo ?? 0) >= SMALLEST_SHOWN || (hi ?? 0) <= -SMALLEST_SHOWN;
  return excludesZero ? [effect, { aside: tooFew }] : [effect];
}

/** Pass rates in percent with the change in points, or a score's means. */
export function answerRow(name: Line, answer: Answer): Row {
  const { before, after, change, lo, hi, score } = answer;
  const [scale, decimals] = score ? [1, decimalsFor(before, after)] : [100, 0];
  const level = (value: number) => [score ? fixed(value, decimals) : percent(value)];
  const range =
    lo === null || hi === null ? [] : [{ aside: boundsText({ ...answer, lo: scale * lo, hi: scale * hi }, decimals) }];
  return {
    name: score?.better === 'lower' ? [...name, { aside: 'lower is better' }] : name,
    before: level(before),
    after: level(after),
    change: [withSign(scale * change, decimals), ...range],
    note: effectLine(answer),
  };
}

export function scoreRow({ name, answer, identical }: ScoreChange): Row {
  return { ...answerRow([{ code: name }], answer), ...(identical && { change: ['identical'] }) };
}

export function effortsIn<Value>(effort: Partial<Record<Metric, Value>>): [Metric, Value][] {
  return METRICS.flatMap((metric) => {
    const value = effort[metric];
    return value === undefined ? [] : [[metric, value]];
  });
}

/** An interval for a ratio says nothing once its ends are further apart than this factor. */
const WIDEST_RATIO = 5;

/** Effort in total, over the cases that both sides ran. */
export function totalEffortRow(metric: Metric, change: EffortChange, perAttempt = false): Row {
  const { total, controlTotal, attempts, controlAttempts, increase, lo, hi } = change;
  // Totals over different numbers of attempts cannot be set side by side.
  const isTotal = attempts === controlAttempts && !perAttempt;
  const [per, controlPer] = isTotal ? [1, 1] : [attempts, controlAttempts];
  const row = {
    name: [EFFORT_NAMES[metric], isTotal ? '' : ' per attempt'],
    before: [measure(metric, controlTotal / controlPer)],
    after: [measure(metric, total / per)],
  };
  if (increase === null) return row;
  const size = `${points(increase)}%`;
  if (lo === null || hi === null || hi > WIDEST_RATIO * lo) return { ...row, change: [size] };
  // The interval is for the typical attempt, so a few costly ones can put the total outside it.
  const isUneven = increase < lo - 1.005 || increase > hi - 0.995;
  return { ...row, change: [size, { aside: `${points(lo - 1)}…${points(hi - 1)}%${isUneven ? ' typically' : ''}` }] };
}

/** Leaves out each kind of effort that is the same on both sides. */
export function differingEfforts(efforts: Efforts): [Metric, Effort][] {
  return effortsIn(efforts).filter(([metric, each]) => each.median !== each.controlMedian || effortWord(metric, each));
}

/** The median effort of an attempt, with the rank test's verdict. */
export function medianEffortRow(metric: Metric, effort: Effort): Row {
  const { median, controlMedian = median, verdict } = effort;
  const word = effortWord(metric, effort);
  return {
    name: [EFFORT_NAMES[metric], { aside: 'median' }],
    before: [measure(metric, controlMedian)],
    after: [measure(metric, median)],
    change: controlMedian > 0 ? [`${points(median / controlMedian - 1)}%`] : [],
    note: word ? [{ strong: [word] }] : [verdict === 'noise' ? 'within noise' : 'too few to test'],
  };
}
