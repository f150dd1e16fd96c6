// How the scan tests one measure. A recheck puts its fresh attempts to the same test.

import { compare, type Estimate, type Measure, type Pair, valuesOf } from '../compare/estimate.js';
import { effectOf } from '../compare/lift.js';
import { noErrorRate, passRate, scoreValues } from '../compare/measures.js';
import { type MeanEstimate, meanDifference } from '../compare/methods/padded-t.js';
import { aboveMean } from '../compare/methods/score-values.js';
import { stratifiedOver, stratumOf } from '../compare/methods/stratified.js';
import { settingIn } from '../config/policy.js';
import type { Culprit } from '../model/finding.js';
import type { CaseTally, Sample, ScoreKind } from '../model/run.js';
import { counted, signOf } from '../model/tally.js';
import type { Effect } from '../report/types/report.js';
import type { MeasureKind } from '../report/types/suite.js';
import { ALPHA } from '../stats/distributions.js';
import { exactTest, isAtMost } from '../stats/exact-test.js';
import { excessOf, kindsOf, type Stratum } from '../stats/strata.js';
import { mean, sum } from '../stats/summary.js';
import type { ScoreMeasure } from './measures.js';
import type { SuiteCase } from './suites.js';

export interface MeasureTest {
  kind: MeasureKind;
  name: string;
  /** Evals that differ in a score's settings have separate measures of one name. This numbers them from 0. */
  ordinal: number;
  /** A case's passes and fails. Absent for a score. */
  sampleOf?: Measure<Sample>;
  /** A case's rate or mean, negated where lower is better. */
  levelOf: Measure<number>;
  /** How much a case adds to a drop. Negative for a gain. */
  dropOf(pair: Pair<CaseTally>): number;
  /** The chance of a drop this large in these cases, if nothing changed. */
  pOf(cases: Pair<CaseTally>[]): number;
  /** `effect` goes by the 95% interval, so a flagged drop may still be `can't tell yet`. */
  estimateOf(cases: Pair<CaseTally>[]): (Estimate & { effect: Effect | null }) | undefined;
  /** A smaller drop in these cases is no regression. */
  toleranceOf(cases: SuiteCase[]): number;
}

/** A test's measure, as a finding's cases name it. */
export function measureAtFault({ kind, name }: MeasureTest): Pick<Culprit, 'check' | 'score' | 'errors'> {
  return { rate: {}, check: { check: name }, score: { score: name }, errors: { errors: true } }[kind];
}

/** Whether these cases, tested alone, would show a drop. */
export function showsDrop(test: MeasureTest, cases: Pair<CaseTally>[]): boolean {
  return isAtMost(test.pOf(cases), ALPHA);
}

/** How far a case's level fell. It is 0 where a side lacks the measure. */
export function fallOf({ levelOf }: MeasureTest, pair: Pair<CaseTally>): number {
  return sum(valuesOf([pair], levelOf), ({ head, base }) => base - head);
}

/** Where cells differ in their tolerance, the lowest holds. */
function lowestTolerance(cases: SuiteCase[]): number {
  const cells = [...new Set(cases.map(({ cell }) => cell))];
  return cells.reduce((lowest, { layers }) => Math.min(lowest, settingIn(layers, 'tolerance')?.value ?? 0), 1);
}

export function rateTest(kind: MeasureKind, name: string, sampleOf: Measure<Sample>, ordinal = 0): MeasureTest {
  const estimateOf = (cases: Pair<CaseTally>[]) => compare(cases, sampleOf, stratifiedOver);
  return {
    kind,
    name,
    ordinal,
    sampleOf,
    levelOf(tally) {
      const sample = sampleOf(tally);
      return sample && sample.pass / counted(sample);
    },
    dropOf: (pair) => -sum(valuesOf([pair], sampleOf).map(stratumOf), excessOf),
    pOf: (cases) => estimateOf(cases)?.p ?? 1,
    estimateOf,
    toleranceOf: lowestTolerance,
  };
}

export const PASS_RATE = rateTest('rate', 'pass rate', passRate);
export const ERRORS = rateTest('errors', 'errors', noErrorRate);

const OPPOSITE: Record<Effect, Effect> = {
  helped: 'made it worse',
  'made it worse': 'helped',
  "can't tell yet": "can't tell yet",
};

export function scoreEffect(estimate: MeanEstimate, { better }: ScoreKind): Effect | null {
  const ifHigher = estimate.identical ? null : effectOf(estimate);
  return ifHigher && better === 'lower' ? OPPOSITE[ifHigher] : ifHigher;
}

/** The one-sided p of a change for the worse. It is 1 where there are too few results for a t test. */
export function pWorse(estimate: MeanEstimate | undefined, { better }: ScoreKind): number {
  if (!estimate || estimate.underFloor) return 1;
  return (better === 'lower' ? estimate.pUp : estimate.p) ?? 1;
}

/** For the exact test: how many of each case's scores are better than its mean, on each side. */
export function scoreStrata(cases: Pair<CaseTally>[], { name, kind }: Pick<ScoreMeasure, 'name' | 'kind'>): Stratum[] {
  return valuesOf(cases, scoreValues(name)).map((pair) => aboveMean(pair, signOf(kind)));
}

export function scoreTest({ name, ordinal, kind, tolerance }: ScoreMeasure): MeasureTest {
  const valuesIn = scoreValues(name);
  const test: MeasureTest = {
    kind: 'score',
    name,
    ordinal,
    levelOf(tally) {
      const values = valuesIn(tally);
      return values && signOf(kind) * mean(values);
    },
    dropOf: (pair) => fallOf(test, pair),
    pOf(cases) {
      const estimate = compare(cases, valuesIn, meanDifference);
      return estimate?.underFloor ? exactTest(kindsOf(scoreStrata(cases, { name, kind }))).p : pWorse(estimate, kind);
    },
    estimateOf(cases) {
      const estimate = compare(cases, valuesIn, meanDifference);
      return estimate && { ...estimate, effect: scoreEffect(estimate, kind) };
    },
    toleranceOf: () => tolerance,
  };
  return test;
}
