import { countOf, say } from '../model/message.js';
import type { CaseHistory, Drift, Trend } from '../model/report/trend.js';
import { passes } from '../wording/figures.js';
import { type Block, column, folded, type Line, lineOf, paragraph, table } from './blocks.js';
import { changeTable, effortRow, namedScoreRow, rateRow } from './sections/change-rows.js';
import { effortsIn } from './sections/totals.js';
import { type MeasureSeries, measureSeries, seriesLine } from './series.js';

const MOST_CASES = 20;

function trendHeading({ findings, broken, runs, drift }: Trend): Block {
  const moved = findings.find(({ code }) => code === 'drift');
  const broke = broken.length > 0 ? say`, and ${countOf(broken.length, 'case')} broke` : say``;
  const what = moved?.brief ?? (drift ? say`no drift stands out from noise` : say`nothing can be compared`);
  const mark = moved?.severity === 'caution' || broken.length > 0 ? 'warning' : 'info';
  return { kind: 'heading', line: [{ mark }, ' ', ...lineOf(say`Over ${runs.length} runs, ${what}${broke}`)] };
}

function driftTable(drift: Drift | null): Block[] {
  if (!drift) return [];
  const rows = [
    ...(drift.passRateTested ? [rateRow(['Pass rate'], drift.answer)] : []),
    ...drift.scores.slice(0, MOST_CASES).map(namedScoreRow),
    ...effortsIn(drift.effort).map(([metric, change]) => {
      const perRun = { ...change, total: change.total / drift.runs, controlTotal: change.controlTotal / drift.runs };
      return effortRow(metric, change.attempts === change.controlAttempts ? perRun : change);
    }),
  ];
  const third = drift.runs === 1 ? 'run' : String(drift.runs);
  return changeTable(rows, { before: [`oldest ${third}`], after: [`newest ${third}`] }, true);
}

function casesTable<Found extends CaseHistory>(
  first: string,
  cases: Found[],
  second: string,
  cell: (found: Found) => Line,
): Block[] {
  const rows = cases
    .slice(0, MOST_CASES)
    .map((found): Line[] => [
      [{ code: found.label }],
      cell(found),
      [{ series: found.runs }],
      found.reason ? [{ code: found.reason }] : [],
    ]);
  const more = cases.length > MOST_CASES ? [[say`…and ${cases.length - MOST_CASES} more`.parts]] : [];
  return table([column(first), column(second), column('by run'), column('latest reason')], [...rows, ...more]);
}

function runsTable({ runs, replay }: Trend): Block[] {
  const series = measureSeries(runs);
  const reds = new Map(replay.red.map(({ run, why }) => [run, why]));
  const levelIn = ({ levels, show }: MeasureSeries, index: number): Line => {
    const level = levels[index];
    if (!level) return [];
    return level.lo === null || level.hi === null
      ? [show(level.mean)]
      : [show(level.mean), { aside: `${show(level.lo)}…${show(level.hi)}` }];
  };
  return table(
    [column('run'), ...series.map(({ name }) => ({ title: [name], right: true })), column('against the run before')],
    runs.map(({ name, unfinished }, index) => {
      const why = reds.get(name);
      return [
        [{ code: name }],
        ...series.map((each) => levelIn(each, index)),
        why ? [{ mark: 'fail' }, ' ', ...lineOf(why)] : unfinished ? ['unfinished'] : [],
      ];
    }),
  );
}

/** Where there are `charts`, they stand in for the sparklines and the list of flaky cases. */
export function layOutTrend(trend: Trend, charts = false): Block[] {
  const { runs, drift, broken, flaky, findings } = trend;
  const sparklines = table(
    [column(''), column('by run, oldest first')],
    measureSeries(runs).map((series) => [[series.name], seriesLine(series)]),
  );
  const steady =
    broken.length + flaky.length === 0 ? [paragraph(say`No case broke, and none is known to be flaky.`)] : [];
  return [
    trendHeading(trend),
    ...(charts ? [] : sparklines),
    ...driftTable(drift),
    ...findings.map(paragraph),
    ...casesTable('Broke', broken, 'since', ({ since }) => [{ code: since }]),
    ...(charts ? [] : casesTable('Flaky', flaky, 'passed', (found) => [passes(found)])),
    ...steady,
    ...folded('Each run, with its 95% intervals', runsTable(trend)),
  ];
}
