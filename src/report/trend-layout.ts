import { countOf, grouped, type Message, say, trusted } from '../model/message.js';
import { SLACK } from '../model/run.js';
import { counted } from '../model/tally.js';
import { type Block, column, folded, type Line, lineOf, paragraph, small, table } from './blocks.js';
import { type MeasureSeries, seriesLine, seriesOf, suiteSeries } from './measure-series.js';
import { answerRow, effortsIn, groupName, rowTable, scoreRow, totalEffortRow } from './sections/rows.js';
import { decimalsFor, EFFORT_NAMES, fixed, passes } from './text/figures.js';
import { CASE_STATES, type CaseHistory, type CaseState, type Drift, hasState, type Trend } from './types/history.js';

const MOST_ROWS = 20;
/** A step takes two full runs on each side. */
const FEWEST_FOR_A_STEP = 4;

const casesIn = (some: CaseHistory[]) => new Set(some.map(({ caseId }) => caseId)).size;

/** A row for each model or arm that gives a case its state. */
function thatAre(wanted: CaseState, cases: CaseHistory[]): CaseHistory[] {
  return cases.filter((past) => hasState(past, wanted));
}

/** The first row of the drift's table whose interval leaves out 0. */
function driftBrief({ passRateTested, answer, scores, effort }: Drift): Message | undefined {
  const rows = [
    ...(passRateTested ? [{ what: say`the pass rate`, ...answer }] : []),
    ...scores.slice(0, MOST_ROWS).map((score) => ({ what: say`${score.name}`, ...score.answer })),
    // The table shows a ratio as a change in whole percents.
    ...effortsIn(effort).map(([metric, { lo, hi }]) => ({
      what: say`${trusted(EFFORT_NAMES[metric])}`,
      lo: Math.round(100 * ((lo ?? 1) - 1)),
      hi: Math.round(100 * ((hi ?? 1) - 1)),
    })),
  ];
  const moved = rows.find(({ lo, hi }) => (lo ?? 0) > SLACK || (hi ?? 0) < -SLACK);
  return moved && say`${moved.what} ended ${(moved.lo ?? 0) > 0 ? say`higher` : say`lower`}`;
}

function nothingFound({ runs, drift }: Trend): Message {
  if (!drift) return say`nothing can be compared`;
  const isShort = runs.filter(({ partial }) => !partial).length < FEWEST_FOR_A_STEP;
  const moved = driftBrief(drift);
  if (moved) return say`${moved}, though not by a clear step or slide`;
  return isShort ? say`there are too few to tell a step or a slide` : say`no step or slide stands out from noise`;
}

function trendHeading(trend: Trend): Block {
  const { findings, broken, runs } = trend;
  const largest = findings.find(({ code }) => code === 'drift');
  const broke = broken.length > 0 ? countOf(casesIn(broken), 'case is broken', 'cases are broken') : undefined;
  const what =
    largest?.brief && broke ? say`${largest.brief}, and ${broke}` : (largest?.brief ?? broke ?? nothingFound(trend));
  const mark = largest?.severity === 'caution' || broke ? 'warning' : 'info';
  return { kind: 'heading', line: [{ mark }, ' ', ...lineOf(say`Over ${runs.length} runs, ${what}`)] };
}

function changesTable(trend: Trend): Block[] {
  const all = [...trend.changes, ...trend.slides];
  const rows = all.slice(0, MOST_ROWS).map((change): Line[] => {
    const { title, show } = seriesOf({ ...change, values: [change.before, change.after] }, trend);
    return [
      [
        { mark: change.isWorse ? 'warning' : 'info' },
        ' ',
        title,
        ...(change.scope === 'suite' ? [] : [' in ', ...groupName({ ...change, cases: 0 })]),
      ],
      [show(change.before)],
      [show(change.after)],
      change.run === undefined
        ? [change.besideSteps ? 'a little at a time, not counting steps' : 'a little at a time']
        : ['in one step, at ', { code: change.run }],
    ];
  });
  return table([column('What changed'), column('from', true), column('to', true), column('when')], rows, all.length);
}

/** It shows no effect words: its intervals assume independent attempts, so they could contradict the table of changes. */
function driftTable(drift: Drift | null): Block[] {
  if (!drift) return [];
  const rows = [
    ...(drift.passRateTested ? [answerRow(['Pass rate'], drift.answer)] : []),
    ...drift.scores.slice(0, MOST_ROWS).map(scoreRow),
    ...effortsIn(drift.effort).map(([metric, change]) => {
      const perRun = { ...change, total: change.total / drift.runs, controlTotal: change.controlTotal / drift.runs };
      return totalEffortRow(metric, change.attempts === change.controlAttempts ? perRun : change);
    }),
  ];
  const third = drift.runs === 1 ? 'run' : `${drift.runs} runs`;
  const shared = say`This table covers only the ${countOf(drift.cases, 'case')} that the oldest and the newest runs share.`;
  return [
    ...rowTable(
      rows.map((row) => ({ ...row, note: [] })),
      { before: [`oldest ${third}`], after: [`newest ${third}`] },
    ),
    ...(drift.allCases ? [] : [small(shared)]),
  ];
}

function casesTable(first: string, cases: CaseHistory[]): Block[] {
  const rows = cases
    .slice(0, MOST_ROWS)
    .map(({ label, since, record, score, runs, reason }): Line[] => [
      [{ code: label }],
      since === undefined ? [] : [{ code: since }],
      [score ? `scored ${fixed(score.mean, decimalsFor(score.mean))}` : `passed ${passes(record)}`],
      [{ series: score?.runs ?? runs, isWholeScale: true }],
      reason ? [{ code: reason }] : [],
    ]);
  const columns = [first, 'since', 'record', 'by run', 'latest reason'].map((name) => column(name));
  return table(columns, rows, cases.length);
}

function quarantineTable({ quarantined }: Trend): Block[] {
  const rows = quarantined
    .slice(0, MOST_ROWS)
    .map((found): Line[] => [
      [{ code: found.case || found.eval }],
      [passes({ pass: found.pass, counted: counted(found) })],
      found.until ? [found.until] : [],
      found.reason ? [{ code: found.reason }] : [],
    ]);
  const columns = [column('Quarantined, and left out'), column('newest run', true), column('until'), column('reason')];
  return table(columns, rows, quarantined.length);
}

function runsTable(trend: Trend): Block[] {
  const { runs, replay } = trend;
  const series = suiteSeries(trend);
  const blocked = new Map<string, Line>([
    ...replay.red.map(({ run, why }): [string, Line] => [run, [{ mark: 'fail' }, ' ', ...lineOf(why)]]),
    ...replay.errored.map(({ run, why }): [string, Line] => [run, [{ mark: 'error' }, ' ', ...lineOf(why)]]),
  ]);
  const levelIn = ({ levels, show }: MeasureSeries, index: number): Line => {
    const level = levels[index];
    if (!level) return [];
    return level.lo === null || level.hi === null
      ? [show(level.mean)]
      : [show(level.mean), { aside: `${show(level.lo)}…${show(level.hi)}` }];
  };
  return table(
    [column('run'), ...series.map(({ title }) => ({ title: [title], right: true })), column('against the run before')],
    runs.map(({ name, partial }, index) => [
      [{ code: name }, ...(partial ? [{ aside: `partial: ${partial}` }] : [])],
      ...series.map((each) => levelIn(each, index)),
      blocked.get(name) ?? [],
    ]),
  );
}

function stateCounts({ cases }: Trend): Block[] {
  const told = CASE_STATES.flatMap((state) => {
    const count = casesIn(thatAre(state, cases));
    return count > 0 ? [`${grouped(count)} ${state === 'too few runs to tell' ? 'with ' : ''}${state}`] : [];
  });
  return told.length > 0 ? [{ kind: 'paragraph', line: [`Cases: ${told.join(', ')}.`] }] : [];
}

/** `isPage` is for the HTML page, whose charts replace the sparklines and whose table of cases makes the lists secondary. */
export function layOutTrend(trend: Trend, isPage = false): Block[] {
  const { drift, cases, broken, flaky, findings } = trend;
  const sparklines = table(
    [column(''), column('by run, oldest first')],
    suiteSeries(trend).map((series) => [[series.title], seriesLine(series, trend)]),
  );
  const lists = [
    ...casesTable('Fixed', thatAre('fixed', cases)),
    ...casesTable('Flaky', thatAre('flaky', flaky)),
    ...casesTable('Removed', thatAre('removed', cases)),
    ...quarantineTable(trend),
  ];
  // Only the largest change for the worse gets a sentence. The table of changes has the rest.
  const [largest] = findings.filter(({ code, severity }) => code === 'drift' && severity === 'caution');
  const remarks = findings.filter((each) => each === largest || each.code !== 'drift');
  return [
    trendHeading(trend),
    ...(isPage ? [] : sparklines),
    ...changesTable(trend),
    ...remarks.map(paragraph),
    ...driftTable(drift),
    ...stateCounts(trend),
    ...casesTable('Broken', broken),
    ...(isPage ? folded('Fixed, flaky, removed and quarantined cases', lists) : lists),
    ...folded('Each run, with its 95% intervals', runsTable(trend)),
  ];
}
