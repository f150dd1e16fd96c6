import type { Estimate } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import type { RatioEstimate } from '../compare/methods/padded-t.js';
import { type StratifiedEstimate, stratified } from '../compare/methods/stratified.js';
import { entryOf, groupBy, mapValues } from '../model/collections.js';
import { counted } from '../model/tally.js';
import { type Answer, type CellReport, type Effect, leadingComparison } from '../report/types/report.js';
import type {
  EffortChange,
  PartReport,
  RateChange,
  Regression,
  ScoreChange,
  SuiteReport,
} from '../report/types/suite.js';
import { regressionOf } from '../scan/drop.js';
import { type Group, wholeSuite } from '../scan/groups.js';
import { PASS_RATE, scoreEffect } from '../scan/measure-test.js';
import { estimateOfGroup } from '../scan/rates.js';
import type { Scan } from '../scan/scan.js';
import type { ScoredSuite } from '../scan/scores.js';
import { distinctCases, type SuiteCase } from '../scan/suites.js';
import { smallestDrop } from '../stats/smallest-drop.js';
import { kindsOf } from '../stats/strata.js';
import { sum } from '../stats/summary.js';
import { casesInRegressions, isMeasuredOtherwise, mayBeUpsideDown, scanAnswer, withoutCredit } from './answers.js';

/** A cell's own report, where it has been judged. */
type ReportOfCell = (cell: MeasuredCell) => CellReport | undefined;

/** Answers for any group of a scan's cases, in the pass rate or in a check. */
function groupAnswerer({ suite, drops }: Scan, reportOf: ReportOfCell) {
  const byCell = groupBy(suite.cases, ({ cell }) => cell);
  const regressed = casesInRegressions(drops.filter(({ test }) => test.kind !== 'score'));
  const checksOf = ({ checks }: CellReport) => groupBy(checks, ({ label }) => label);
  const checksByLabel = new Map<CellReport, ReturnType<typeof checksOf>>();
  // A group that is one whole cell is that cell's comparison, and has its answer.
  const ofItsCell = ([first, ...rest]: SuiteCase[], check?: string) => {
    if (!first || rest.some(({ cell }) => cell !== first.cell)) return undefined;
    const report = reportOf(first.cell);
    if (check === undefined)
      return byCell.get(first.cell)?.length === rest.length + 1 ? report?.[suite.comparison] : undefined;
    const isShown = leadingComparison(first.cell.cell) === suite.comparison;
    return isShown && report ? entryOf(checksByLabel, report, () => checksOf(report)).get(check)?.[0].lift : undefined;
  };
  return ({ cases }: Group, estimate: Estimate, effect: Effect | null, check?: string): Answer =>
    ofItsCell(cases, check)?.answer ?? scanAnswer(estimate, effect, cases, regressed);
}

function credited<Figure extends RateChange | ScoreChange>(
  { name, cases }: Pick<Group, 'name' | 'cases'>,
  figure: Figure,
): Figure {
  return isMeasuredOtherwise(cases) || mayBeUpsideDown(name, cases) ? withoutCredit(figure) : figure;
}

function rateChangeOf(
  group: Group,
  estimate: StratifiedEstimate,
  answerFor: ReturnType<typeof groupAnswerer>,
): RateChange {
  return credited(group, {
    cases: distinctCases(group.cases),
    rate: estimate.head,
    controlRate: estimate.base,
    variant: estimate.variant,
    control: estimate.control,
    points: estimate.change,
    ...estimate.interval,
    effect: estimate.effect,
    answer: answerFor(group, estimate, estimate.effect, group.scope === 'check' ? group.name : undefined),
  });
}

function scoreChangeOf(
  { name, kind, estimate, tested, tolerance, cases }: ScoredSuite,
  { scoreShare, drops }: Scan,
): ScoreChange {
  const { interval, identical } = estimate;
  // The suite's own test may have only half of the score's share.
  const visible = tested && !estimate.underFloor ? estimate.visibleAt?.(scoreShare / 2) : undefined;
  const effect = scoreEffect(estimate, kind);
  return credited<ScoreChange>(
    { name, cases },
    {
      name,
      better: kind.better ?? 'higher',
      mean: estimate.head,
      controlMean: estimate.base,
      change: estimate.change,
      lo: interval?.lo ?? null,
      hi: interval?.hi ?? null,
      effect,
      identical,
      tested,
      smallestDrop: visible && Math.max(visible, tolerance),
      average: kind.average,
      answer: scanAnswer(
        estimate,
        effect,
        cases,
        casesInRegressions(drops.filter(({ test }) => test.kind === 'score' && test.name === name)),
      ),
    },
  );
}

export function effortChangeOf({ head, base, totals, attempts, ratio, interval, zeros }: RatioEstimate): EffortChange {
  return {
    total: totals.head,
    controlTotal: totals.base,
    attempts: attempts.head,
    controlAttempts: attempts.base,
    increase: base > 0 ? head / base - 1 : null,
    ratio: ratio ?? null,
    lo: interval?.lo ?? null,
    hi: interval?.hi ?? null,
    zeros,
  };
}

export function suiteReport(scan: Scan, coverage: number, reportOf: ReportOfCell = () => undefined): SuiteReport {
  const { suite, measures, rates, rateAlpha, couldTest } = scan;
  const answerFor = groupAnswerer(scan, reportOf);
  const passRateTested = measures.rated.length > 0;
  const cases = passRateTested ? measures.rated : suite.cases;
  const tested = passRateTested ? rates.groups[0]?.tested : undefined;
  const kinds = kindsOf(cases);
  const estimate = stratified(kinds, tested);
  const visible = passRateTested && couldTest ? smallestDrop(kinds, rateAlpha) : null;
  const parts = rates.groups.flatMap((rated): PartReport[] => {
    const { scope, name } = rated.group;
    // A cell has its own lift in the report.
    const isShown = rated.test === PASS_RATE ? scope !== 'suite' && scope !== 'cell' : scope === 'check';
    const ofPart = isShown ? estimateOfGroup(rated) : undefined;
    return ofPart ? [{ scope, name, ...rateChangeOf(rated.group, ofPart, answerFor) }] : [];
  });
  return {
    against: suite.against,
    arm: suite.arm,
    ...rateChangeOf({ ...wholeSuite(suite), cases }, estimate, answerFor),
    passRateTested,
    scanned: couldTest,
    cells: suite.cells.length,
    allCases: sum(suite.cells, ({ counts }) => counted(counts)) === suite.attempts.head,
    p: estimate.p,
    limit: tested?.limit ?? 0,
    coverage,
    smallestDrop: visible && Math.max(visible, PASS_RATE.toleranceOf(cases)),
    scores: scan.scores.map((score) => scoreChangeOf(score, scan)),
    effort: Object.fromEntries(mapValues(scan.effort, effortChangeOf)),
    parts,
  };
}

export function regressionReports(scan: Scan, reportOf: ReportOfCell): Regression[] {
  const answerFor = groupAnswerer(scan, reportOf);
  return scan.drops.map((drop) => {
    const { test, group, estimate, rechecked } = drop;
    const { effect } = estimate;
    const answer =
      test.kind === 'score' || rechecked
        ? scanAnswer(estimate, effect, group.cases, casesInRegressions([drop]))
        : answerFor(group, estimate, effect, test.kind === 'check' ? test.name : undefined);
    return { ...regressionOf(drop), answer };
  });
}
