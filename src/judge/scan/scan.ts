import { compare } from '../../compare/estimate.js';
import { effortValues } from '../../compare/measures.js';
import { type RatioEstimate, typicalRatio } from '../../compare/methods/padded-t.js';
import { type Policy, settingIn } from '../../config/policy.js';
import { FEWEST_ATTEMPTS } from '../../model/report.js';
import { METRICS, type Metric } from '../../model/run.js';
import { ALPHA } from '../../stats/distributions.js';
import type { MeasuredCell } from '../measure.js';
import type { Drop } from './drop.js';
import { type Gauges, gaugesOf } from './gauges.js';
import { partsOf } from './groups.js';
import { type RateScan, scanRates } from './rates.js';
import { estimateScores, type ScoredSuite, scanScore } from './scores.js';
import { type Suite, suitesOf } from './suites.js';

export interface Scan {
  suite: Suite;
  gauges: Gauges;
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
}

export function scanSuite(suite: Suite, policy: Policy, alpha: number): Scan {
  const gauges = gaugesOf(suite);
  const parts = partsOf(suite, settingIn(policy.layers, 'sliceBy')?.value);
  const scores = estimateScores(gauges);
  const tested = scores.filter((score) => score.tested);
  const hasRates = gauges.rated.length > 0 || gauges.checks.length > 0;
  const rateAlpha = tested.length > 0 ? alpha / 2 : alpha;
  const rates = scanRates(suite, parts, gauges, rateAlpha);
  const scoreShare = (hasRates ? alpha / 2 : alpha) / tested.length;
  const attempts = Math.min(suite.attempts.ours, suite.attempts.theirs);
  const couldTest = attempts >= FEWEST_ATTEMPTS && (hasRates || tested.length > 0);
  const effort = METRICS.flatMap((metric) => {
    const estimate = compare(suite.cases, effortValues(metric), typicalRatio);
    return estimate ? [[metric, estimate] as const] : [];
  });
  const drops = couldTest
    ? [...rates.drops, ...tested.flatMap((score) => scanScore(score, suite, parts, scoreShare))]
    : [];
  return { suite, gauges, rates, rateAlpha, scores, scoreShare, effort: new Map(effort), couldTest, drops };
}

/** Every suite of a run, under one budget of false alarms. */
export function scanRun(cells: MeasuredCell[], policy: Policy): Scan[] {
  const suites = suitesOf(cells);
  return suites.map((suite) => scanSuite(suite, policy, ALPHA / suites.length));
}
