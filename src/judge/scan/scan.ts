import { compare } from '../../compare/estimate.js';
import { effortValues } from '../../compare/measures.js';
import { type RatioEstimate, typicalRatio } from '../../compare/methods/padded-t.js';
import { type Policy, settingIn } from '../../config/policy.js';
import { FEWEST_ATTEMPTS } from '../../model/report/report.js';
import { METRICS, type Metric } from '../../model/run.js';
import { ALPHA } from '../../stats/distributions.js';
import type { MeasuredCell } from '../measure.js';
import type { Drop } from './drop.js';
import { type Group, partsOf } from './groups.js';
import { type Measures, measuresOf } from './measures.js';
import { type RateScan, scanRates } from './rates.js';
import { estimateScores, type ScoredSuite, scanScore } from './scores.js';
import { type Suite, type SuiteCase, suitesOf } from './suites.js';

export interface Scan {
  suite: Suite;
  /** Its harnesses, evals, cells and slices. */
  parts: Group[];
  measures: Measures;
  rates: RateScan;
  /** The share of the false-alarm budget that the pass rate and the checks had. */
  rateAlpha: number;
  scores: ScoredSuite[];
  /** The share that each tested score had. */
  scoreShare: number;
  effort: Map<Metric, RatioEstimate>;
  /** Whether there was enough of anything to test. */
  couldTest: boolean;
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
  const drops = couldTest
    ? [...rates.drops, ...tested.flatMap((score) => scanScore(score, suite, parts, scoreShare))]
    : [];
  return { suite, parts, measures, rates, rateAlpha, scores, scoreShare, effort: new Map(effort), couldTest, drops };
}

/** Every suite of a run, under one budget of false alarms. */
export function scanRun(cells: MeasuredCell[], policy: Policy): Scan[] {
  const suites = suitesOf(cells);
  return suites.map((suite) => scanSuite(suite, policy, ALPHA / suites.length));
}
