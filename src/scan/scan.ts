import { compare } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { effortValues } from '../compare/measures.js';
import { type RatioEstimate, typicalRatio } from '../compare/methods/padded-t.js';
import { type Policy, settingIn } from '../config/policy.js';
import { METRICS, type Metric } from '../model/run.js';
import { FEWEST_ATTEMPTS } from '../report/types/report.js';
import { ALPHA } from '../stats/distributions.js';
import type { Drop } from './drop.js';
import { dropsOf } from './drop.js';
import { type Group, partsOf } from './groups.js';
import { type MeasureTest, scoreTest } from './measure-test.js';
import { type Measures, measuresOf } from './measures.js';
import type { Flagged } from './narrowest.js';
import { type RateScan, scanRates } from './rates.js';
import { estimateScores, flagScore, type ScoredSuite } from './scores.js';
import { type Suite, type SuiteCase, suitesOf } from './suites.js';

export interface Scan {
  suite: Suite;
  /** Its harnesses, evals, cells and slices. */
  parts: Group[];
  measures: Measures;
  rates: RateScan;
  /** Its share of the false-alarm budget, and the part of that which the pass rate and the checks had. */
  alpha: number;
  rateAlpha: number;
  scores: ScoredSuite[];
  /** The share that each tested score had. */
  scoreShare: number;
  effort: Map<Metric, RatioEstimate>;
  /** Whether there was enough of anything to test. */
  couldTest: boolean;
  /** Every group and single case that fell beyond its limit, of which `drops` names the narrowest. */
  flagged: (Flagged & { test: MeasureTest })[];
  drops: Drop[];
  /** What its broken cases were traded for, or could have been under `allow-trades`. */
  trade?: { broken: SuiteCase[]; fixed: SuiteCase[]; allowed: boolean };
}

export function scanSuite(suite: Suite, policy: Policy, alpha: number): Scan {
  const measures = measuresOf(suite);
  const parts = partsOf(suite, settingIn(policy.layers, 'sliceBy')?.value);
  const scores = estimateScores(measures);
  const tested = scores.filter((score) => score.tested);
  const hasRates = measures.rated.length > 0 || measures.checks.length > 0;
  const rateAlpha = tested.length > 0 ? alpha / 2 : alpha;
  const rates = scanRates(suite, parts, measures, rateAlpha);
  const scoreShare = (hasRates ? alpha / 2 : alpha) / tested.length;
  const attempts = Math.min(suite.attempts.head, suite.attempts.base);
  const couldTest = attempts >= FEWEST_ATTEMPTS && (hasRates || tested.length > 0);
  const effort = METRICS.flatMap((metric) => {
    const estimate = compare(suite.cases, effortValues(metric), typicalRatio);
    return estimate ? [[metric, estimate] as const] : [];
  });
  const ofScores = tested.map((score) => ({
    test: scoreTest(score),
    found: flagScore(score, suite, parts, scoreShare),
  }));
  const flagged = [
    ...rates.flagged,
    ...ofScores.flatMap(({ test, found }) => found.map((each) => ({ ...each, test }))),
  ];
  const drops = couldTest
    ? [...rates.drops, ...ofScores.flatMap(({ test, found }) => dropsOf(suite, test, found))]
    : [];
  return {
    suite,
    parts,
    measures,
    rates,
    alpha,
    rateAlpha,
    scores,
    scoreShare,
    effort: new Map(effort),
    couldTest,
    flagged,
    drops,
  };
}

/** Every suite of a run, under one budget of false alarms. */
export function scanRun(cells: MeasuredCell[], policy: Policy): Scan[] {
  const suites = suitesOf(cells);
  return suites.map((suite) => scanSuite(suite, policy, ALPHA / suites.length));
}
