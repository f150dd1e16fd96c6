import { unmarked } from '../../model/message.js';
import { COMMENT_LIMITS, layOut } from '../layout.js';
import type { JobContext } from '../sections/footer.js';
import { verdictLine } from '../sections/headline.js';
import { percent, scorePair, signed } from '../text/figures.js';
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

function toneOf(effect: Effect | null, isRegression: boolean): ForestRow['tone'] {
  return isRegression ? 'worse' : effect === 'helped' ? 'better' : 'plain';
}

function forests(suite: SuiteReport, { regressions }: Report): Markup[] {
  const found = regressions.filter(({ against, arm }) => against === suite.against && arm === suite.arm);
  const against = suite.arm === undefined ? 'against the base run' : `of ${printable(suite.arm)} against the control`;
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
  const tick = (value: number) => signed(Number((100 * value).toFixed(1)));
  return [
    ...(rates.length > 0
      ? [forestPlot(`Change in pass rate ${against}, in points, with 95% intervals`, rates, tick)]
      : []),
    ...(scores.length > 0 ? [forestPlot(`Change in scores ${against}`, scores, (value) => `${tick(value)}%`)] : []),
  ];
}

export function runPage(report: Report, context: JobContext = {}): string {
  const charts = [
    ...qualityAndCost(report.choices ?? []),
    ...report.suites.slice(0, 4).flatMap((suite) => forests(suite, report)),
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
