import { differenceOf } from '../compare/lift.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import type { RatioEstimate } from '../compare/methods/padded-t.js';
import { type StratifiedEstimate, stratified } from '../compare/methods/stratified.js';
import { entryOf, groupBy, mapValues } from '../model/collections.js';
import { counted } from '../model/tally.js';
import { type Answer, type CellReport, type Difference, mainAgainst } from '../report/types/report.js';
import type {
  EffortChange,
  PartReport,
  RateChange,
  Regression,
  ScoreChange,
  SuiteReport,
} from '../report/types/suite.js';
import { groupAlike } from '../stats/exact-test.js';
import { smallestDrop } from '../stats/power.js';
import { sum } from '../stats/summary.js';
import { casesInRegressions, mayBeUpsideDown, scanAnswer, scoreComparison, withoutDoubtfulGain } from './answers.js';
import { regressionOf } from './drop.js';
import { type Group, wholeSuite } from './groups.js';
import { PASS_RATE } from './measures.js';
import { estimateOfGroup } from './rates.js';
import { onTwoScales } from './scales.js';
import type { Scan } from './scan.js';
import type { ScoredSuite } from './scores.js';
import { distinctCases, type SuiteCase } from './suites.js';

/** A cell's own report, where it has been judged. */
type ReportOfCell = (cell: MeasuredCell) => CellReport | undefined;

/** Answers for any group of a scan's cases, in the pass rate or in a check. */
function groupAnswerer({ suite, drops }: Scan, reportOf: ReportOfCell) {
  const byCell = groupBy(suite.cases, ({ cell }) => cell);
  const regressed = casesInRegressions(drops);
  const checksOf = ({ checks }: CellReport) => groupBy(checks, ({ label }) => label);
  const checksByLabel = new Map<CellReport, ReturnType<typeof checksOf>>();
  // A group that is one whole cell is that cell's comparison, and has its answer.
  const ofItsCell = ([first, ...rest]: SuiteCase[], check?: string) => {
    if (!first || rest.some(({ cell }) => cell !== first.cell)) return undefined;
    const report = reportOf(first.cell);
    if (check === undefined)
      return byCell.get(first.cell)?.length === rest.length + 1 ? report?.versus[suite.against] : undefined;
    const isShown = mainAgainst(first.cell.cell) === suite.against;
    return isShown && report ? entryOf(checksByLabel, report, () => checksOf(report)).get(check)?.[0].lift : undefined;
  };
  return ({ cases }: Group, estimate: Difference, check?: string): Answer => {
    const own = ofItsCell(cases, check)?.answer;
    return own && !own.score ? own : scanAnswer(estimate, cases, regressed);
  };
}

type Answerer = ReturnType<typeof groupAnswerer>;

function rateChangeOf(group: Group, scanned: StratifiedEstimate, scan: Scan, answerFor: Answerer): RateChange {
  const { name, cases, scope } = group;
  const estimate = differenceOf(scanned, scanned.effect);
  const answer = answerFor(group, estimate, scope === 'check' ? name : undefined);
  const change = { cases: distinctCases(cases), before: scanned.control, after: scanned.variant, estimate, answer };
  return withoutDoubtfulGain(change, cases, scan.hasUnsoundBase || mayBeUpsideDown(name, cases));
}

function scoreChangeOf(score: ScoredSuite, { scoreShare, drops, suite, hasUnsoundBase }: Scan): ScoreChange {
  const { name, kind, estimate, tested, tolerance, cases } = score;
  // The suite's own test may have only half of the score's share.
  const visible = tested && !estimate.hasTooFewResults ? estimate.visibleAt?.(scoreShare / 2) : undefined;
  const compared = scoreComparison(score, estimate, cases, casesInRegressions(drops, name));
  const isRescaled = suite.against === 'base' && onTwoScales(name, cases) !== undefined;
  return {
    ...withoutDoubtfulGain(compared, cases, hasUnsoundBase || isRescaled || mayBeUpsideDown(name, cases)),
    name,
    better: kind.better ?? 'higher',
    identical: estimate.identical,
    tested,
    smallestDrop: visible && Math.max(visible, tolerance),
    average: kind.average,
  };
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
  const kinds = groupAlike(cases);
  const estimate = stratified(kinds, tested);
  const visible = passRateTested && couldTest ? smallestDrop(kinds, rateAlpha) : null;
  const parts = rates.groups.flatMap((rated): PartReport[] => {
    const { scope, name } = rated.group;
    // A cell has its own lift in the report.
    const isShown = rated.test === PASS_RATE ? scope !== 'suite' && scope !== 'cell' : scope === 'check';
    const ofPart = isShown ? estimateOfGroup(rated) : undefined;
    return ofPart ? [{ scope, name, ...rateChangeOf(rated.group, ofPart, scan, answerFor) }] : [];
  });
  return {
    against: suite.against,
    arm: suite.arm,
    ...rateChangeOf({ ...wholeSuite(suite), cases }, estimate, scan, answerFor),
    passRateTested,
    scanned: couldTest,
    cells: suite.cells.length,
    allCases: sum(suite.cells, (cell) => counted((cell.firstRun ?? cell).counts)) === suite.attempts.head,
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
    const { test, group, rechecked } = drop;
    const estimate = differenceOf(drop.estimate, drop.estimate.effect);
    const better = estimate.change > 0 ? 'lower' : 'higher';
    const score = test.kind === 'score' ? ({ name: test.name, better } as const) : undefined;
    const answer =
      score || rechecked
        ? { ...scanAnswer(estimate, group.cases, casesInRegressions([drop], score?.name)), score }
        : answerFor(group, estimate, test.kind === 'check' ? test.name : undefined);
    return { ...regressionOf(drop), answer };
  });
}
