// Which of a suite's measures are tested, and whether as a rate or as a score.

import { passingValue } from '../compare/checks.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { checkRate } from '../compare/measures.js';
import { scoreSettings } from '../config/policy.js';
import { scoreWithoutThreshold } from '../model/cells.js';
import { entryOf } from '../model/collections.js';
import type { Cell, ScoreKind } from '../model/run.js';
import { hasMeasure, measureNames } from '../model/tally.js';
import { type MeasureTest, PASS_RATE, rateTest, scoreTest } from './measure-test.js';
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
  const keys = new Map<MeasuredCell, Map<string, string>>();
  const keyOf = (cell: MeasuredCell, name: string) =>
    entryOf(
      entryOf(keys, cell, () => new Map<string, string>()),
      name,
      () => {
        const { reportOnly = false, tolerance = 0 } = scoreSettings(cell.layers, name);
        return `${cell.cell.scores.get(name)?.better === 'lower'} ${reportOnly} ${tolerance} ${name}`;
      },
    );
  const byKey = new Map<string, MeasureUse>();
  for (const member of cases) {
    const { head, base, cell } = member;
    for (const name of measureNames(head).filter((each) => hasMeasure(base, each))) {
      const use = entryOf(
        byKey,
        keyOf(cell, name),
        (): MeasureUse => ({ name, cases: [], cells: new Set(), scored: [] }),
      );
      if (head.scores?.has(name) && base.scores?.has(name)) use.scored.push(member);
      use.cases.push(member);
      use.cells.add(cell);
    }
  }
  return [...byKey.values()];
}

export function measuresOf({ cases, partlyScored, cells, comparison }: Suite): Measures {
  const unthresholded = new Map(cells.map((cell) => [cell, scoreWithoutThreshold(cell.cell, cell[comparison]?.other)]));
  const hasOtherMeasures = ({ checks, scores }: Cell) => checks.size > 0 || scores.size > 1;
  const measures: Measures = {
    rated: cases.filter(({ cell }) => unthresholded.get(cell) === undefined),
    checks: [],
    scores: [],
  };
  const timesSeen = new Map<string, number>();
  for (const { name, cases: own, cells: cellSet, scored } of measureUses([...cases, ...partlyScored])) {
    const ordinal = timesSeen.get(name) ?? 0;
    timesSeen.set(name, ordinal + 1);
    const ownCells = [...cellSet];
    const kinds = ownCells.flatMap((cell) =>
      [cell.cell, cell[comparison]?.other].flatMap((side) => side?.scores.get(name) ?? []),
    );
    const [kind = {}] = kinds;
    const { reportOnly = false, tolerance = 0 } = scoreSettings(ownCells[0]?.layers ?? [], name);
    const decides = ownCells.some((cell) => unthresholded.get(cell) === name);
    // An average of measures that are tested themselves would be the same test twice.
    const isAverageOfOthers = kind.average && ownCells.some(({ cell }) => hasOtherMeasures(cell));
    const tested = !reportOnly && !isAverageOfOthers && (decides || !kind.aside);
    if (kinds.some(({ graded }) => graded)) {
      if (scored.length > 0) measures.scores.push({ name, ordinal, kind, cases: scored, tested, tolerance });
    } else if (tested && ownCells.some(({ cell }) => cell.decidedBy?.score !== name)) {
      measures.checks.push({ test: rateTest('check', name, checkRate(name, passingValue(kind)), ordinal), cases: own });
    }
  }
  return measures;
}

/** The pass rate, then the checks, then the scores. */
export function testedAmong({ rated, checks, scores }: Measures): TestedMeasure[] {
  const tested = scores
    .filter((score) => score.tested)
    .map((score) => ({ test: scoreTest(score), cases: score.cases }));
  return [{ test: PASS_RATE, cases: rated }, ...checks, ...tested];
}
