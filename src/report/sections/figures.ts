// A table of figures: the totals first, then the cells, the regressions, the scores and the effort. What is left goes in folds.

import { groupBy } from '../../model/collections.js';
import type { Finding } from '../../model/finding.js';
import { countOf, distinct, grouped, joined, say } from '../../model/message.js';
import { type Metric, type Outcome, type Role, UNNAMED } from '../../model/run.js';
import { type Block, column, folded, type Line, lineOf, title } from '../blocks.js';
import type { SizeLimits } from '../layout.js';
import {
  decimalsFor,
  EFFORT_NAMES,
  effortChanges,
  effortWord,
  fixed,
  measure,
  passes,
  percent,
} from '../text/figures.js';
import { evalName } from '../text/subjects.js';
import {
  type Answer,
  type CellFigures,
  type CellReport,
  type Comparison,
  cellsIn,
  mainAgainst,
  mainLift,
  type Report,
} from '../types/report.js';
import type {
  Level,
  MeasureKind,
  Overall,
  PartReport,
  Regression,
  Scope,
  ScoreChange,
  SuiteReport,
} from '../types/suite.js';
import { cellRow, lostAttempts, reasonsIn } from './cell-row.js';
import { type FigureTable, isOutage } from './figure-tables.js';
import type { JobContext } from './footer.js';
import {
  answerRow,
  differingEfforts,
  effortsIn,
  groupName,
  measureIn,
  medianEffortRow,
  type Row,
  rowTable,
  runTitles,
  scoreRow,
  sideTitles,
  type Titles,
  totalEffortRow,
} from './rows.js';

const MOST_SCORES = 5;
const MOST_REGRESSIONS = 6;

function passRateName(cases: number, unit = 'case'): Line {
  return cases === 1 ? ['Pass rate'] : ['Pass rate', { aside: countOf(cases, unit).text }];
}

/** The lifts then rest on more attempts than the suites' figures, which are the first run's. */
export function hasLiftAttempts(report: Report): boolean {
  return cellsIn(report).some((cell) => mainLift(cell)?.answer.level);
}

/** Cost, or else tokens. */
const mainEffort = (effort: Partial<Record<Metric, unknown>>): Metric =>
  effort.cost === undefined ? 'tokens' : 'cost';

function overallRows({ cases, rate, scores, effort, ...counts }: Overall): Row[] {
  const levelRow = (name: Line, { mean, lo, hi }: Level, show: (value: number) => string, aside?: string): Row => ({
    name,
    after: aside ? [show(mean), { aside }] : [show(mean)],
    more: lo === null || hi === null ? [] : [[column('95% interval', true), [`${show(lo)}…${show(hi)}`]]],
  });
  const isPlainShare = rate && Math.abs(rate.mean - counts.pass / counts.counted) < 0.005;
  return [
    ...(rate ? [levelRow(passRateName(cases), rate, percent, isPlainShare ? passes(counts) : 'mean of cases')] : []),
    ...scores
      .filter(({ average }) => !average || !rate)
      .slice(0, MOST_SCORES)
      .map((score) => levelRow([{ code: score.name }], score, (value) => fixed(value, decimalsFor(score.mean)))),
    ...effortsIn(effort)
      .filter(([metric]) => metric === mainEffort(effort))
      .map(([metric, total]) => ({ name: [EFFORT_NAMES[metric]], after: [measure(metric, total)] })),
  ];
}

/** A tool's own average of its scores says nothing beside them. Those that moved come first. */
function scoresInSight({ scores, passRateTested }: SuiteReport): ScoreChange[] {
  const moved = ({ estimate: { effect } }: ScoreChange) =>
    effect === 'made it worse' ? 2 : Number(effect === 'helped');
  return scores
    .filter(({ average, tested }) => tested || !average || !passRateTested)
    .sort((a, b) => moved(b) - moved(a))
    .slice(0, MOST_SCORES);
}

/** The findings about a kind of effort. */
function findingsOnEffort({ findings }: Report, metric: Metric): Finding[] {
  return findings.filter(({ efforts }) => efforts?.includes(metric));
}

function effortsInSight({ effort }: SuiteReport, report: Report, { showsLifts }: FigureTable) {
  return effortsIn(effort).filter(
    ([metric, { increase }]) =>
      (!showsLifts && metric === mainEffort(effort) && increase !== 0) || findingsOnEffort(report, metric).length > 0,
  );
}

/** A suite's pass rate, unless the cells' rows give it; and its regressions, scores and effort. */
function suiteRows(suite: SuiteReport, report: Report, figures: FigureTable): { rate: Row[]; rest: Row[] } {
  // A recheck's regressions have a table of their own.
  const found = report.regressions.filter(
    ({ against, arm, rechecked }) => against === suite.against && arm === suite.arm && !rechecked,
  );
  const marked = (row: Row, { effect }: Answer, regression: Regression | undefined): Row => ({
    ...row,
    mark: regression && (regression.blocking ? 'fail' : 'warning'),
    // In a search for regressions, most figures cannot tell, and that is no news.
    note: effect === "can't tell yet" && (regression || !figures.showsLifts) ? [] : row.note,
  });
  const ofWhole = (kind: MeasureKind, name?: string) =>
    found.find((each) => each.scope === 'suite' && each.kind === kind && (name === undefined || each.measure === name));
  const rate = answerRow(passRateName(suite.cases, suite.allCases ? 'case' : 'shared case'), suite.answer);
  const shownScores = new Set(
    figures.showsLifts ? [...figures.pools, ...figures.inSight].map((cell) => mainLift(cell)?.answer.score?.name) : [],
  );
  const hasOwnRow = ({ scope, kind }: Regression) =>
    scope === 'suite' || (figures.showsLifts && kind === 'rate' && scope !== 'slice' && scope !== 'case');
  return {
    rate: suite.passRateTested && !figures.showsLifts ? [marked(rate, suite.answer, ofWhole('rate'))] : [],
    rest: [
      ...found
        .filter((each) => !hasOwnRow(each))
        .slice(0, MOST_REGRESSIONS)
        .map((each) => marked(answerRow(measureIn(each, groupName(each)), each.answer), each.answer, each)),
      ...scoresInSight(suite)
        .filter(({ name }) => !shownScores.has(name))
        .map((score) => marked(scoreRow(score), score.answer, ofWhole('score', score.name))),
      ...effortsInSight(suite, report, figures).map(([metric, change]): Row => {
        const findings = findingsOnEffort(report, metric);
        const note = findings.length > 0 && (change.lo ?? 0) > 1 ? [{ strong: ['more'] }] : [];
        return {
          ...totalEffortRow(metric, change, hasLiftAttempts(report)),
          note,
          mark: findings.some(({ blocks }) => blocks) ? 'fail' : undefined,
        };
      }),
    ],
  };
}

const verdictsOf = ({ effort }: CellFigures) =>
  effortsIn(effort)
    .map(([metric, each]) => effortWord(metric, each))
    .join();

/** Adds each cell's effort, and the rules that it broke, unless all broke the same, which the heading then names. */
function withRulesAndEffort(cells: CellFigures[], figures: FigureTable, rowOf: (cell: CellFigures) => Row): Row[] {
  const briefsOf = (cell: CellFigures) =>
    reasonsIn(cell, figures.against).flatMap(({ found }) => (found.subject && found.brief) || []);
  const broken = cells.map((cell) => joined(distinct(briefsOf(cell)), ', '));
  const differ = distinct(broken.filter(({ text }) => text)).length > 1;
  return cells.map((cell, index) => {
    const row = rowOf(cell);
    // An eval need not repeat what its pool says of effort.
    const isTold =
      cell.inPool && figures.pools.some((pool) => pool.arm === cell.arm && verdictsOf(pool) === verdictsOf(cell));
    const hasEffort = figures.showsLifts && cells.length > 1 && figures.against === mainAgainst(cell) && !isTold;
    const effort = hasEffort ? effortChanges(cell.effort)[0] : '';
    const more: Row['more'] = [
      [{ ...column('Why'), least: 17 }, differ ? lineOf(broken[index] ?? say``) : []],
      ...(row.more ?? []),
      [{ ...column('Effort'), least: 19 }, effort ? [effort] : []],
    ];
    return { ...row, more };
  });
}

function titlesOf(report: Report, figures: FigureTable, context: JobContext): Titles {
  const [evaluation, another] = report.evals;
  const name =
    evaluation && !another && evaluation.title !== UNNAMED && figures.showsLifts ? evalName(evaluation).parts : [];
  const change: Line | undefined = figures.showsLifts
    ? ['Lift', { aside: `${percent(figures.level ?? 0.95)} interval` }]
    : undefined;
  if (figures.against !== 'control') return { ...runTitles(context), name, change };
  const cells = report.evals.flatMap((each) => (each.cells.some(({ versus }) => versus.control) ? each.cells : []));
  const titleOf = (wanted: Role): Line => {
    const [only, other] = distinct(cells.filter(({ role }) => role === wanted).map(({ names }) => names.arm));
    return only && !other ? only.parts : [wanted];
  };
  return { name, change, before: titleOf('control'), after: figures.rowPerArm ? ['Pass'] : titleOf('variant') };
}

/** A lone cell's effort has room for rows of its own: its cost, and whatever else differs beyond noise. */
function loneEffortRows(cell: CellReport, report: Report): Row[] {
  return differingEfforts(cell.effort)
    .filter(
      ([metric, effort]) =>
        (metric === 'cost' || effortWord(metric, effort)) && findingsOnEffort(report, metric).length === 0,
    )
    .map(([metric, effort]) => medianEffortRow(metric, effort));
}

/** Its row would be a pass rate, and there is no usable `pass-score` to make one. */
function hasMeaninglessRate(cell: CellReport): boolean {
  return cell.reasons.some(({ kind }) => kind === 'no-pass-score') && !mainLift(cell)?.answer.score;
}

function rowsInSight(report: Report, figures: FigureTable): Row[] {
  const { pools, inSight, folded, suites, showsLifts, offersChoice, against } = figures;
  const scoreNames = offersChoice
    ? [...new Set(report.choices?.flatMap(({ scores }) => scores.map(({ name }) => name)))]
    : undefined;
  // Where a pool decides, a tick beside one of its evals would read as that eval's own proof.
  const isPoolHeld = pools.some(({ gating }) => gating);
  const cells = withRulesAndEffort([...pools, ...inSight], figures, (cell) => {
    const row = cellRow(cell, figures, scoreNames);
    return isPoolHeld && cell.inPool && row.mark === 'pass' ? { ...row, mark: undefined } : row;
  });
  const ofSuites = suites.map((suite) => ({ arm: suite.arm, ...suiteRows(suite, report, figures) }));
  const totals =
    report.overall && !offersChoice && !isOutage(report)
      ? overallRows(report.overall)
      : ofSuites.flatMap(({ rate }) => rate);
  // Several arms' other measures would crowd the table, so only their faults stay in sight.
  const rest = ofSuites.flatMap(({ arm = '', rest: rows }) =>
    suites.length === 1
      ? rows
      : rows.filter(({ mark }) => mark).map((row) => ({ ...row, name: [{ code: arm }, ' · ', ...row.name] })),
  );
  const [lone, another] = [...inSight, ...folded];
  if (lone && [...inSight, ...folded].every(hasMeaninglessRate))
    return [...(report.overall ? overallRows({ ...report.overall, rate: undefined }) : []), ...rest];
  if (!lone || another) return [...totals.slice(0, 1), ...cells, ...totals.slice(1), ...rest];
  if (showsLifts) return [...cells, ...rest, ...(against === mainAgainst(lone) ? loneEffortRows(lone, report) : [])];
  // The totals are those of the one cell.
  const [first, ...others] = totals;
  const note = [...lostAttempts(lone), ...(lone.flakyCases ? ['flaky'] : [])].join(', ');
  if (!first) return [...cells, ...rest];
  return [
    { ...first, mark: first.mark ?? cells[0]?.mark, more: [...(first.more ?? []), [column(''), note ? [note] : []]] },
    ...others,
    ...rest,
  ];
}

export function figuresInSight(report: Report, tables: FigureTable[], context: JobContext): Block[] {
  return tables.flatMap((figures, index) => {
    const blocks = rowTable(rowsInSight(report, figures), titlesOf(report, figures, context));
    return index > 0 && blocks.length > 0 ? [title(['Against the base run']), ...blocks] : blocks;
  });
}

function foldSummary({ folded, inSight, namesEval, against }: FigureTable): string {
  const isEachAnEval =
    namesEval && new Set([...inSight, ...folded].map(({ evalId }) => evalId)).size === inSight.length + folded.length;
  const words: Record<Outcome, string> = { fail: 'failed', error: 'in error', pass: 'passed', skipped: 'skipped' };
  const states = groupBy(folded, ({ gating, outcome }) => (gating ? words[outcome] : 'only reporting'));
  const rows = countOf(folded.length, `${inSight.length > 0 ? 'more ' : ''}${isEachAnEval ? 'eval' : 'row'}`).text;
  const counts = [...states].map(([state, some]) => (states.size > 1 ? `${grouped(some.length)} ${state}` : state));
  return `${rows}${against === 'base' ? ' against the base run' : ''}: ${counts.join(', ')}`;
}

/** The cells that are not in sight. One that is alone in its table would only repeat the totals. */
export function cellFold(report: Report, figures: FigureTable, context: JobContext, most: number): Block[] {
  const { folded: cells, inSight } = figures;
  if (cells.length + inSight.length === 1) return [];
  const layout = { ...figures, rowPerArm: false };
  const rows = withRulesAndEffort(cells.slice(0, most), layout, (cell) => cellRow(cell, layout));
  return folded(foldSummary(figures), rowTable(rows, titlesOf(report, layout, context), cells.length));
}

const PART_KINDS: [Scope, string][] = [
  ['harness', 'model'],
  ['slice', 'slice'],
  ['check', 'check'],
];

/** The slices and checks that moved, with the falls first, and the scores and effort that are not in sight. */
export function breakdownFold(report: Report, figures: FigureTable, context: JobContext, limits: SizeLimits): Block[] {
  const hasMoved = ({ answer }: Pick<Comparison, 'answer'>) =>
    answer.effect === 'helped' || answer.effect === 'made it worse';
  const kinds = new Set<string>();
  const tables = figures.suites.slice(0, Math.min(limits.detailed, 5)).flatMap((suite) => {
    const isAlone = figures.suites.length === 1;
    const [scores, efforts] = isAlone
      ? [scoresInSight(suite), effortsInSight(suite, report, figures).map(([metric]) => metric)]
      : [[], []];
    // A lone lift's checks are in the fold of details.
    const isShownElsewhere = (part: PartReport) =>
      (part.after.pass === suite.after.pass && part.before.pass === suite.before.pass) ||
      (part.scope !== 'slice' && figures.showsLifts && (part.scope === 'harness' || suite.cells === 1)) ||
      report.regressions.some(
        ({ scope, name, kind }) => kind !== 'score' && scope === part.scope && name === part.name,
      );
    const parts = PART_KINDS.flatMap(([scope, word]) => {
      const moved = suite.parts.filter((part) => part.scope === scope && hasMoved(part) && !isShownElsewhere(part));
      if (moved.length > 0) kinds.add(word);
      return moved.sort((a, b) => a.answer.change - b.answer.change);
    });
    const rows = [
      ...parts.map((part) => answerRow(groupName(part), part.answer)),
      ...suite.scores.filter((score) => !scores.includes(score) && hasMoved(score)).map(scoreRow),
      ...effortsIn(suite.effort)
        .filter(
          ([metric, { lo, hi }]) =>
            !figures.showsLifts && !efforts.includes(metric) && ((lo ?? 1) > 1 || (hi ?? 1) < 1),
        )
        .map(([metric, change]) => totalEffortRow(metric, change)),
    ];
    // These are many tests with no correction, so a word would claim too much.
    return rowTable(
      rows.slice(0, limits.rows).map((row) => ({ ...row, note: [] })),
      sideTitles(suite, context),
      rows.length,
    );
  });
  return folded(kinds.size > 0 ? `What moved, by ${[...kinds].join(' and ')}` : 'What else moved', tables);
}
