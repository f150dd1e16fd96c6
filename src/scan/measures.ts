// Which of a suite's measures are tested, and whether as a rate or as a score.

import { passingValue } from '../compare/checks.js';
import {
  checkRate,
  compare,
  type Estimate,
  type Measure,
  noErrorRate,
  type Pair,
  passRate,
  scoreValues,
  valuesOf,
} from '../compare/estimate.js';
import { effectOf } from '../compare/lift.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { type MeanEstimate, meanDifference } from '../compare/methods/padded-t.js';
import { aboveMean, pooledValues } from '../compare/methods/score-values.js';
import { stratifiedOver, stratumOf } from '../compare/methods/stratified.js';
import { scoreSettings, settingIn } from '../config/policy.js';
import { scoreWithoutThreshold } from '../model/cells.js';
import { entryOf, groupBy } from '../model/collections.js';
import type { Culprit } from '../model/finding.js';
import type { CaseTally, Cell, Sample, ScoreKind } from '../model/run.js';
import { counted, hasMeasure, measureNames, signOf } from '../model/tally.js';
import type { Effect } from '../report/types/report.js';
import type { MeasureKind } from '../report/types/suite.js';
import { ALPHA } from '../stats/distributions.js';
import { exactTest, excessOf, groupAlike, isAtMost, type Stratum } from '../stats/exact-test.js';
import { mean, sum } from '../stats/summary.js';
import type { Suite, SuiteCase } from './suites.js';

export interface ScoreMeasure extends Pick<MeasureTest, 'name' | 'ordinal'> {
  kind: ScoreKind;
  cases: SuiteCase[];
  /** False for one that is only shown. */
  tested: boolean;
  tolerance: number;
}

/** A measure that is tested, and the cases that have it on both sides. */
export interface TestedMeasure {
  test: MeasureTest;
  cases: SuiteCase[];
}

export interface Measures {
  /** The cases whose pass rate is tested. */
  rated: SuiteCase[];
  checks: TestedMeasure[];
  scores: ScoreMeasure[];
}

/** The cases and cells that have one check or score on both sides. */
interface MeasureUse {
  name: string;
  cases: SuiteCase[];
  cells: Set<MeasuredCell>;
  /** The cases that have it as a score on both sides. */
  scored: SuiteCase[];
}

/** Evals that differ in a score's settings have separate measures of one name. */
function measureUses(cases: SuiteCase[]): MeasureUse[] {
  const keyOf = ({ layers, cell }: MeasuredCell, name: string) => {
    const { reportOnly = false, tolerance = 0 } = scoreSettings(layers, name);
    return `${cell.scores.get(name)?.better === 'lower'} ${reportOnly} ${tolerance} ${name}`;
  };
  // Remembered, since each of a cell's cases asks.
  const keys = new Map<MeasuredCell, Map<string, string>>();
  const byKey = new Map<string, MeasureUse>();
  for (const member of cases) {
    const { head, base, cell } = member;
    const ownKeys = entryOf(keys, cell, () => new Map<string, string>());
    for (const name of measureNames(head).filter((each) => hasMeasure(base, each))) {
      const key = entryOf(ownKeys, name, () => keyOf(cell, name));
      const use = entryOf(byKey, key, (): MeasureUse => ({ name, cases: [], cells: new Set(), scored: [] }));
      if (head.scores?.has(name) && base.scores?.has(name)) use.scored.push(member);
      use.cases.push(member);
      use.cells.add(cell);
    }
  }
  return [...byKey.values()];
}

/** The largest share of partial credit at which the rest of a score's values are still passes and fails. */
const MOST_PARTIAL = 1 / 10;

/** Such a score is tested as a rate too, unless the policy says how far it may move. */
function isNearlyPassOrFail(name: string, cases: SuiteCase[]): boolean {
  const { reportOnly, tolerance } = scoreSettings(cases[0]?.cell.layers ?? [], name);
  const values = valuesOf(cases, scoreValues(name)).flatMap(pooledValues);
  const partial = values.filter((value) => value !== 0 && value !== 1);
  const isRare = values.length > 0 && partial.length <= MOST_PARTIAL * values.length;
  return isRare && !reportOnly && !tolerance && partial.every((value) => value > 0 && value < 1);
}

export function measuresOf({ cases, partlyScored, cells, against }: Suite): Measures {
  const unthresholded = new Map(
    cells.map((cell) => [cell, scoreWithoutThreshold(cell.cell, cell.versus[against]?.other)]),
  );
  const hasOtherMeasures = ({ checks, scores }: Cell) => checks.size > 0 || scores.size > 1;
  const onlyScored = new Set<MeasuredCell>();
  for (const [cell, own] of groupBy(cases, (member) => member.cell)) {
    const score = unthresholded.get(cell);
    if (score !== undefined && !isNearlyPassOrFail(score, own)) onlyScored.add(cell);
  }
  const measures: Measures = { rated: cases.filter(({ cell }) => !onlyScored.has(cell)), checks: [], scores: [] };
  const timesSeen = new Map<string, number>();
  for (const { name, cases: own, cells: cellSet, scored } of measureUses([...cases, ...partlyScored])) {
    const ordinal = timesSeen.get(name) ?? 0;
    timesSeen.set(name, ordinal + 1);
    const ownCells = [...cellSet];
    const kinds = ownCells.flatMap((cell) =>
      [cell.cell, cell.versus[against]?.other].flatMap((side) => side?.scores.get(name) ?? []),
    );
    const [kind = {}] = kinds;
    const { reportOnly = false, tolerance = 0 } = scoreSettings(ownCells[0]?.layers ?? [], name);
    const decides = ownCells.some((cell) => unthresholded.get(cell) === name);
    // An average of measures that are tested themselves would be the same test twice.
    const isAverageOfOthers = kind.average && ownCells.some(({ cell }) => hasOtherMeasures(cell));
    const tested = !reportOnly && !isAverageOfOthers && (decides || !kind.aside);
    const isGraded = kinds.some(({ graded }) => graded);
    if (isGraded && scored.length > 0) measures.scores.push({ name, ordinal, kind, cases: scored, tested, tolerance });
    const isCheck = tested && ownCells.some(({ cell }) => cell.decidedBy?.score !== name);
    if (isCheck && (!isGraded || (!kind.average && isNearlyPassOrFail(name, scored)))) {
      measures.checks.push({ test: rateTest('check', name, checkRate(name, passingValue(kind)), ordinal), cases: own });
    }
  }
  return measures;
}

/** The pass rate, then the checks, then the scores. */
export function testedAmong({ rated, checks, scores }: Measures): TestedMeasure[] {
  const ofScores = scores.filter(({ tested }) => tested).map((score) => ({ ...score, test: scoreTest(score) }));
  return [{ test: PASS_RATE, cases: rated }, ...checks, ...ofScores];
}

// How the scan tests one measure. A recheck puts its fresh attempts to the same test.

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

export function totalFall(test: MeasureTest, cases: Pair<CaseTally>[]): number {
  return sum(cases, (pair) => fallOf(test, pair));
}

/** Where cells differ in their tolerance, the lowest holds. */
function lowestTolerance(cases: SuiteCase[]): number {
  const cells = [...new Set(cases.map(({ cell }) => cell))];
  return cells.reduce((lowest, { layers }) => Math.min(lowest, settingIn(layers, 'tolerance')?.value ?? 0), 1);
}

function rateTest(kind: MeasureKind, name: string, sampleOf: Measure<Sample>, ordinal = 0): MeasureTest {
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

const OPPOSITE: Partial<Record<Effect, Effect>> = { helped: 'made it worse', 'made it worse': 'helped' };

export function scoreEffect(estimate: MeanEstimate, { better }: ScoreKind): Effect | null {
  const ifHigher = estimate.identical ? null : effectOf(estimate);
  return (ifHigher && better === 'lower' && OPPOSITE[ifHigher]) || ifHigher;
}

/** The one-sided p of a change for the worse. It is 1 where there are too few results for a t test. */
export function pWorse(estimate: MeanEstimate | undefined, { better }: ScoreKind): number {
  if (!estimate || estimate.hasTooFewResults) return 1;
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
      return estimate?.hasTooFewResults
        ? exactTest(groupAlike(scoreStrata(cases, { name, kind }))).p
        : pWorse(estimate, kind);
    },
    estimateOf(cases) {
      const estimate = compare(cases, valuesIn, meanDifference);
      return estimate && { ...estimate, effect: scoreEffect(estimate, kind) };
    },
    toleranceOf: () => tolerance,
  };
  return test;
}
