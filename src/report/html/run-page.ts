import { unmarked } from '../../model/message.js';
import type { LiftRounds } from '../../model/recheck.js';
import { COMMENT_LIMITS, layOut } from '../layout.js';
import { hasLiftAttempts } from '../sections/figures.js';
import type { JobContext } from '../sections/footer.js';
import { verdictLine } from '../sections/headline.js';
import { interval, passes, percent, points, scorePair, signed } from '../text/figures.js';
import type { Effect, Report } from '../types/report.js';
import type { RateChange, Scope, SuiteReport } from '../types/suite.js';
import { printable } from '../writers/untrusted.js';
import { tableOfRun } from './case-table/of-run.js';
import { type ForestRow, forestPlot } from './charts/intervals.js';
import { historyCharts } from './charts/over-time.js';
import { qualityAndCost } from './charts/quality-and-cost.js';
import type { Markup } from './markup.js';
import { page } from './page.js';

const MOST_FOREST_ROWS = 40;
const SCOPE_WORDS: Partial<Record<Scope, string>> = { harness: 'model ', eval: 'eval ', check: 'check ' };
const MOST_SETTLED_LIFTS = 12;
const ROUND_TONES = { proven: 'better', short: 'worse', open: 'plain' } as const;

const tick = (value: number) => signed(Number((100 * value).toFixed(1)));

function toneOf(effect: Effect | null, isRegression: boolean): ForestRow['tone'] {
  return isRegression ? 'worse' : effect === 'helped' ? 'better' : 'plain';
}

function forests(suite: SuiteReport, { regressions, recheck }: Report): Markup[] {
  const found = regressions.filter(({ against, arm }) => against === suite.against && arm === suite.arm);
  const ofBase = recheck?.attempts ? 'against the base, before the recheck' : 'against the base run';
  const against = suite.arm === undefined ? ofBase : `of ${printable(suite.arm)} against the control`;
  const rateRowOf = (label: string, { answer }: RateChange, isRegression: boolean): ForestRow => ({
    change: answer.change,
    lo: answer.lo ?? answer.change,
    hi: answer.hi ?? answer.change,
    label,
    figures: `${percent(answer.before)} → ${percent(answer.after)}`,
    tone: toneOf(answer.effect, isRegression),
  });
  const isFound = (scope: Scope, name: string) =>
    found.some((each) => each.kind !== 'score' && each.scope === scope && each.name === name);
  const parts = suite.parts.toSorted((a, b) => a.answer.change - b.answer.change).slice(0, MOST_FOREST_ROWS);
  const rates = [
    ...(suite.passRateTested ? [rateRowOf('All cases', suite, isFound('suite', 'suite'))] : []),
    ...parts.map((part) =>
      rateRowOf(`${SCOPE_WORDS[part.scope] ?? ''}${part.name}`, part, isFound(part.scope, part.name)),
    ),
  ];
  // Scores have scales of their own, so each is drawn as a share of what it was.
  const scores = suite.scores
    .slice(0, MOST_FOREST_ROWS)
    .flatMap(({ name, answer: { before: controlMean, after: mean, change, lo, hi, effect } }): ForestRow[] => {
      const unit = Math.abs(controlMean);
      const tone = toneOf(
        effect,
        found.some(({ kind, measure }) => kind === 'score' && measure === name),
      );
      return unit > 0
        ? [
            {
              label: name,
              figures: scorePair(controlMean, mean).join(' → '),
              tone,
              change: change / unit,
              lo: (lo ?? change) / unit,
              hi: (hi ?? change) / unit,
            },
          ]
        : [];
    });
  return [
    ...(rates.length > 0
      ? [forestPlot(`Change in pass rate ${against}, in points, with 95% intervals`, rates, tick)]
      : []),
    ...(scores.length > 0 ? [forestPlot(`Change in scores ${against}`, scores, (value) => `${tick(value)}%`)] : []),
  ];
}

/** How the interval narrowed as a recheck bought attempts. */
function roundsChart({ name, bar, looks }: LiftRounds): Markup {
  const rows = looks.map(
    ({ before, after, level = 0.95, state, ...lift }, round): ForestRow => ({
      ...lift,
      label: `${round === 0 ? 'First run' : `Round ${round}`}: ${passes(before)} → ${passes(after)}`,
      figures: `${points(lift.change)}, ${interval(lift)} at ${percent(level)}: ${state}`,
      tone: ROUND_TONES[state],
    }),
  );
  return forestPlot(
    `The lift of ${printable(unmarked(name))} by round, in points. To be proven, its interval must clear ${tick(bar)}`,
    rows,
    tick,
  );
}

export function runPage(report: Report, context: JobContext = {}): string {
  // The suites hold the first run's figures, which a settled lift has replaced.
  const suites = report.suites.filter(({ against }) => against === 'base' || !hasLiftAttempts(report));
  const charts = [
    ...(report.recheck?.lifts.slice(0, MOST_SETTLED_LIFTS).map(roundsChart) ?? []),
    ...qualityAndCost(report.choices ?? []),
    ...suites.slice(0, 4).flatMap((suite) => forests(suite, report)),
    ...(report.history ? historyCharts(report.history) : []),
  ];
  const name = `liftgate: ${printable(unmarked(verdictLine(report, context)))}`;
  return page(
    name,
    layOut(report, COMMENT_LIMITS, { ...context, pageUrl: undefined }),
    charts,
    tableOfRun(report, context),
  );
}
