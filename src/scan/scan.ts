import { compare, effortValues } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { type RatioEstimate, typicalRatio } from '../compare/methods/padded-t.js';
import { type Policy, settingIn } from '../config/policy.js';
import { METRICS, type Metric } from '../model/run.js';
import { FEWEST_ATTEMPTS } from '../report/types/report.js';
import { ALPHA } from '../stats/distributions.js';
import type { Drop, ScanTest, TestedGroup } from './drop.js';
import { type Group, partsOf, singleCase } from './groups.js';
import {
  ERRORS,
  type Measures,
  type MeasureTest,
  measuresOf,
  PASS_RATE,
  type TestedMeasure,
  testedAmong,
} from './measures.js';
import { type RateScan, scanRates } from './rates.js';
import { estimateScores, type ScoredSuite, scanScore } from './scores.js';
import { casesLostToErrors, cellCaseIdOf, type Suite, type SuiteCase, suitesOf } from './suites.js';

export interface Scan {
  suite: Suite;
  /** Its harnesses, evals, cells and slices. */
  parts: Group[];
  measures: Measures;
  rates: RateScan;
  /** The suite's share of the false-alarm budget, and the part of it for the pass rate and the checks. */
  alpha: number;
  rateAlpha: number;
  scores: ScoredSuite[];
  /** The part of it for each tested score. */
  scoreShare: number;
  effort: Map<Metric, RatioEstimate>;
  /** False with too few attempts, or with no measure to test. */
  couldTest: boolean;
  /** Every group that was tested, in every measure, and the single cases that could be flagged. */
  results: TestedGroup[];
  /** The narrowest of the flagged results. */
  drops: Drop[];
  /** The base may be half built, or graded on another scale, so no gain over it is said to have helped. */
  hasUnsoundBase?: boolean;
  /** What its broken cases were traded for, or could have been under `allow-trades`. */
  trade?: { broken: SuiteCase[]; fixed: SuiteCase[]; allowed: boolean };
}

export function scanSuite(suite: Suite, policy: Policy, alpha: number): Scan {
  const measures = measuresOf(suite);
  const parts = partsOf(suite.cases, settingIn(policy.layers, 'sliceBy')?.value);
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
  const ofScores = tested.map((score) => scanScore(score, suite, parts, scoreShare));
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
    results: [...rates.groups, ...rates.singles, ...ofScores.flatMap(({ results }) => results)],
    drops: couldTest ? [rates, ...ofScores].flatMap(({ drops }) => drops) : [],
  };
}

/** Scans a run's suites, or only those `against` one side. Either way, all of them share the false-alarm budget. */
export function scanRun(cells: MeasuredCell[], policy: Policy, against?: Suite['against']): Scan[] {
  const suites = suitesOf(cells);
  return suites
    .filter((suite) => against === undefined || suite.against === against)
    .map((suite) => scanSuite(suite, policy, ALPHA / suites.length));
}

/** Cases that fail here and only errored on the other side, in cells whose pass rate is tested. */
export function casesFailingAfterErrors({ suite, measures }: Scan): SuiteCase[] {
  const rated = new Set(measures.rated.map(({ cell }) => cell));
  return casesLostToErrors(suite).filter(({ cell, head }) => head.fail > 0 && rated.has(cell));
}

/** The measures in which a single case can be tested: the pass rate, the checks, errors, and then the scores. */
export function singleCaseMeasures({ suite, measures }: Scan): TestedMeasure[] {
  const tested = testedAmong(measures);
  const isScore = ({ test }: TestedMeasure) => test.kind === 'score';
  const errors = { test: ERRORS, cases: casesLostToErrors(suite) };
  return [...tested.filter((each) => !isScore(each)), errors, ...tested.filter(isScore)];
}

/** A test has the same id in every scan of a run, whatever the policy. A recheck's results come back by it. */
export function testId({ test, group: { scope, name, cases } }: ScanTest): string {
  if (scope === 'case' && cases[0]) return caseTestId(test, cases[0]);
  return JSON.stringify([test.kind, test.name, scope, test.ordinal, name]);
}

export function caseTestId({ kind, name }: MeasureTest, member: SuiteCase): string {
  return JSON.stringify([kind, name, 'case', cellCaseIdOf(member)]);
}

/** All that a recheck can test again: every tested group, and every single case in every measure. */
export function testsById(scan: Scan): Map<string, ScanTest> {
  const measures = [...singleCaseMeasures(scan), { test: PASS_RATE, cases: casesFailingAfterErrors(scan) }];
  const singles = measures.flatMap(({ test, cases }) =>
    cases.map((member) => ({ test, group: singleCase(member, scan.suite) })),
  );
  return new Map([...scan.results, ...singles].map(({ test, group }) => [testId({ test, group }), { test, group }]));
}
