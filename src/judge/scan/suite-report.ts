import { effectOf } from '../../compare/lift.js';
import type { RatioEstimate } from '../../compare/methods/padded-t.js';
import { type StratifiedEstimate, stratified } from '../../compare/methods/stratified.js';
import { mapValues } from '../../model/collections.js';
import type { Effect } from '../../model/report/report.js';
import type { EffortChange, PartReport, RateChange, ScoreChange, SuiteReport } from '../../model/report/suite.js';
import { counted } from '../../model/tally.js';
import { smallestDrop } from '../../stats/smallest-drop.js';
import { kindsOf } from '../../stats/strata.js';
import { round3, sum } from '../../stats/summary.js';
import { tidy } from './drop.js';
import { estimateOfGroup, type RateScan } from './rates.js';
import type { Scan } from './scan.js';
import type { ScoredSuite } from './scores.js';
import { distinctCases } from './suites.js';

function rateChangeOf(estimate: StratifiedEstimate, cases: number): RateChange {
  return {
    cases,
    rate: round3(estimate.head),
    controlRate: round3(estimate.base),
    variant: estimate.variant,
    control: estimate.control,
    points: round3(estimate.change),
    lo: round3(estimate.interval.lo),
    hi: round3(estimate.interval.hi),
    effect: estimate.effect,
  };
}

const OPPOSITE: Record<Effect, Effect> = {
  helped: 'made it worse',
  'made it worse': 'helped',
  "can't tell yet": "can't tell yet",
};

function scoreChangeOf(
  { name, kind: { better = 'higher', average }, estimate, tested }: ScoredSuite,
  share: number,
): ScoreChange {
  const { interval, identical } = estimate;
  // The suite's own test may have only half of the score's share.
  const visible = tested ? estimate.visibleAt?.(share / 2) : undefined;
  const ifHigher = identical ? null : effectOf(estimate);
  return {
    name,
    better,
    mean: tidy(estimate.head),
    controlMean: tidy(estimate.base),
    change: tidy(estimate.change),
    lo: interval ? tidy(interval.lo) : null,
    hi: interval ? tidy(interval.hi) : null,
    effect: ifHigher && better === 'lower' ? OPPOSITE[ifHigher] : ifHigher,
    identical,
    tested,
    smallestDrop: visible && tidy(visible),
    average,
  };
}

export function effortChangeOf({ head, base, totals, attempts, ratio, interval, zeros }: RatioEstimate): EffortChange {
  return {
    total: tidy(totals.head),
    controlTotal: tidy(totals.base),
    attempts: attempts.head,
    controlAttempts: attempts.base,
    increase: base > 0 ? round3(head / base - 1) : null,
    ratio: ratio === undefined ? null : round3(ratio),
    lo: interval ? round3(interval.lo) : null,
    hi: interval ? round3(interval.hi) : null,
    zeros,
  };
}

function partReports({ groups }: RateScan): PartReport[] {
  return groups.flatMap((rated) => {
    const { scope, name, cases } = rated.group;
    // A cell has its own lift in the report.
    const estimate = scope === 'suite' || scope === 'cell' ? undefined : estimateOfGroup(rated);
    return estimate ? [{ scope, name, ...rateChangeOf(estimate, distinctCases(cases)) }] : [];
  });
}

export function suiteReport(
  { suite, measures, rates, rateAlpha, scores, scoreShare, effort, couldTest }: Scan,
  coverage: number,
): SuiteReport {
  const passRateTested = measures.rated.length > 0;
  const cases = passRateTested ? measures.rated : suite.cases;
  const tested = passRateTested ? rates.groups[0]?.tested : undefined;
  const kinds = kindsOf(cases);
  const estimate = stratified(kinds, tested);
  const visible = passRateTested && couldTest ? smallestDrop(kinds, rateAlpha) : null;
  return {
    against: suite.against,
    arm: suite.arm,
    ...rateChangeOf(estimate, distinctCases(cases)),
    passRateTested,
    scanned: couldTest,
    cells: suite.cells.length,
    allCases: sum(suite.cells, ({ counts }) => counted(counts)) === suite.attempts.head,
    p: round3(estimate.p),
    limit: tidy(tested?.limit ?? 0),
    coverage: round3(coverage),
    smallestDrop: visible && round3(visible),
    scores: scores.map((score) => scoreChangeOf(score, scoreShare)),
    effort: Object.fromEntries(mapValues(effort, effortChangeOf)),
    parts: partReports(rates),
  };
}
