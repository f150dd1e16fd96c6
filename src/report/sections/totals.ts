import { countOf, say } from '../../model/message.js';
import { METRICS, type Metric } from '../../model/run.js';
import { type Block, column, type Line, table, title } from '../blocks.js';
import { decimalsFor, EFFORT_NAMES, fixed, measure, passes, percent } from '../text/figures.js';
import type { Answer, CellReport, Report } from '../types/report.js';
import type { EffortChange, Level, Overall, Regression, ScoreChange, SuiteName, SuiteReport } from '../types/suite.js';
import {
  type ChangeRow,
  changeTable,
  effortRow,
  groupName,
  measureIn,
  namedScoreRow,
  rateRow,
  scoreRow,
} from './change-rows.js';
import { isChoosing, isOutage } from './choices.js';
import type { JobContext } from './footer.js';
import { sidesOf } from './sides.js';

const MOST_SCORES = 5;
const MOST_REGRESSIONS = 6;
const MOST_SUITES = 3;

export function effortsIn<Value>(effort: Partial<Record<Metric, Value>>): [Metric, Value][] {
  return METRICS.flatMap((metric) => {
    const value = effort[metric];
    return value === undefined ? [] : [[metric, value]];
  });
}

/** Those of the first run. A recheck's have a table of their own. */
function regressionsOf({ regressions }: Report, { against, arm }: SuiteName): Regression[] {
  return regressions.filter((found) => found.against === against && found.arm === arm && !found.rechecked);
}

function marked(row: ChangeRow, regression: Regression | undefined): ChangeRow {
  if (!regression) return row;
  const word = regression.answer.effect === 'made it worse' ? row.word : undefined;
  return { ...row, mark: regression.blocking ? 'fail' : 'warning', word };
}

function regressionRow(found: Regression): ChangeRow {
  const { kind, answer } = found;
  const name = measureIn(found, groupName(found));
  const row = kind === 'score' ? scoreRow(name, answer, answer.change > 0 ? 'lower' : 'higher') : rateRow(name, answer);
  return marked(row, found);
}

/** A tool's own average of its scores says nothing beside them. Those that moved come first. */
export function scoresInSight({ scores, passRateTested }: SuiteReport): ScoreChange[] {
  const moved = ({ effect }: ScoreChange) => (effect === 'made it worse' ? 2 : Number(effect === 'helped'));
  return scores
    .filter(({ average, tested }) => tested || !average || !passRateTested)
    .sort((a, b) => moved(b) - moved(a))
    .slice(0, MOST_SCORES);
}

/** Cost, or else tokens; and whatever a finding speaks of. */
export function effortsInSight({ effort }: SuiteReport, { findings }: Report): [Metric, EffortChange][] {
  const isSpokenOf = (metric: Metric) =>
    findings.some(
      ({ code, figures = {} }) => (code === 'effort-rose' && metric in figures) || figures.effort === metric,
    );
  return effortsIn(effort).filter(([metric]) => metric === (effort.cost ? 'cost' : 'tokens') || isSpokenOf(metric));
}

/** One arm against its control, or one cell under a rule on its lift, is best read in the table of cells. */
export function isToldByItsCell({ answer, against }: SuiteReport, { evals }: Report): boolean {
  if (answer.by !== 'cell' || evals.length > MOST_SUITES) return false;
  const hasLiftRule = ({ rule }: CellReport) => rule?.minLift !== undefined || rule?.failOnWorse;
  return against === 'control' || evals.some(({ cells }) => cells.some(hasLiftRule));
}

function passRateName(cases: number, unit: string): Line {
  return cases === 1 ? ['Pass rate'] : ['Pass rate', { aside: countOf(cases, unit).text }];
}

function suiteRows(suite: SuiteReport, report: Report): ChangeRow[] {
  const found = regressionsOf(report, suite);
  const ofWhole = (kind: Regression['kind'], name?: string) =>
    found.find((each) => each.scope === 'suite' && each.kind === kind && (name === undefined || each.measure === name));
  // Against the base, only a change is worth a word.
  const worded = (row: ChangeRow, { effect }: Answer) =>
    suite.against === 'base' && effect === "can't tell yet" ? { ...row, word: undefined } : row;
  const name = passRateName(suite.cases, suite.allCases ? 'case' : 'shared case');
  const rate = marked(worded(rateRow(name, suite.answer), suite.answer), ofWhole('rate'));
  const overBudget = (metric: Metric) =>
    report.findings.some(({ code, figures }) => code === 'effort-budget' && figures?.effort === metric);
  return [
    ...(suite.passRateTested && !isToldByItsCell(suite, report) ? [rate] : []),
    ...found
      .filter(({ scope }) => scope !== 'suite')
      .slice(0, MOST_REGRESSIONS)
      .map(regressionRow),
    ...scoresInSight(suite).map((score) =>
      marked(worded(namedScoreRow(score), score.answer), ofWhole('score', score.name)),
    ),
    ...effortsInSight(suite, report).map(
      ([metric, change]): ChangeRow => ({
        ...effortRow(metric, change),
        mark: overBudget(metric) ? 'fail' : undefined,
      }),
    ),
  ];
}

function overallTable({ cases, rate, scores, effort, ...counts }: Overall, context: JobContext): Block[] {
  const range = ({ lo, hi }: Level, show: (value: number) => string) =>
    lo === null || hi === null ? [] : [`${show(lo)}…${show(hi)}`];

  const rows: Line[][] = [
    ...(rate
      ? [
          [
            passRateName(cases, 'case'),
            [
              percent(rate.mean),
              { aside: Math.abs(rate.mean - counts.pass / counts.counted) < 0.005 ? passes(counts) : 'mean of cases' },
            ],
            range(rate, percent),
          ],
        ]
      : []),
    ...scores
      .filter(({ average }) => !average || !rate)
      .slice(0, MOST_SCORES)
      .map((score) => {
        const show = (value: number) => fixed(value, decimalsFor(score.mean));
        return [[{ code: score.name }], [show(score.mean)], range(score, show)];
      }),
    ...effortsIn(effort)
      .filter(([metric]) => metric === (effort.cost === undefined ? 'tokens' : 'cost'))
      .map(([metric, total]) => [[EFFORT_NAMES[metric]], [measure(metric, total)]]),
  ];
  return table([column(''), { title: sidesOf({}, context).after, right: true }, column('95% interval', true)], rows);
}

/** The pass rate, the scores and the cost of the whole run, and each regression within it. */
export function totalsSection(report: Report, context: JobContext): Block[] {
  if (report.overall) return isChoosing(report) || isOutage(report) ? [] : overallTable(report.overall, context);
  const hasRegression = (suite: SuiteReport) => Number(regressionsOf(report, suite).length > 0);
  // The table of choices stands for an arm's, unless that has a fault to show.
  const isTold = (suite: SuiteReport) =>
    isChoosing(report) && suite.against === 'control' && !suiteRows(suite, report).some(({ mark }) => mark);
  return report.suites
    .filter((suite) => !isTold(suite))
    .toSorted((a, b) => hasRegression(b) - hasRegression(a))
    .slice(0, MOST_SUITES)
    .flatMap((suite) => {
      const tables = changeTable(suiteRows(suite, report), sidesOf(suite, context), true);
      const name =
        suite.arm === undefined ? say`What gates, against the base run` : say`${suite.arm} against the control`;
      return tables.length > 0 && report.suites.length > 1 ? [title(name.parts), ...tables] : tables;
    });
}
